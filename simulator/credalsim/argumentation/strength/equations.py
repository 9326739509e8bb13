"""The function f of a gradual semantics on one graph: who bears on whom, how much, and by which two pieces."""

from collections.abc import Collection, Iterator, Sequence
from contextlib import contextmanager

import numpy as np
from numba.core.errors import NumbaError

from credalsim._kernels.arrays import Floats, Ints, pack
from credalsim._kernels.compiled import parallel_for
from credalsim.argumentation.digraph import Digraph
from credalsim.argumentation.framework import Framework
from credalsim.argumentation.strength.kernels import compile_kernels
from credalsim.argumentation.strength.pieces import Aggregation, Influence, are_built_in
from credalsim.argumentation.strength.update import Links
from credalsim.errors import RuleError

TYPICAL_UPDATES = 400

Parents = list[list[tuple[int, float]]]
"""Argument a's weighted supporters are at 2a, and its attackers at 2a + 1."""


def weighted_parents(
    framework: Framework, support_gain: float = 1.0, attack_gain: float = 1.0, unsupported: Collection[str] = ()
) -> Parents:
    """List the links that bear on each argument, in the order of their sources' ids.

    Parameters
    ----------
    framework
        The graph.
    support_gain, attack_gain
        What the weights are multiplied by. A link whose weight comes to 0 is left out: since it cannot matter, it
        must not spread a missing value either.
    unsupported
        The arguments whose supporters are left out.

    Returns
    -------
    Parents
    """
    index, place = framework.index, framework.id_order.tolist()
    parents: Parents = [[] for _ in range(2 * len(index))]
    supports = [link for link in framework.supports if link.target not in unsupported]
    for side, (links, gain) in enumerate(((supports, support_gain), (framework.attacks, attack_gain))):
        for source, target, weight in sorted(links if gain else (), key=lambda link: place[index[link.source]]):
            if weight:
                parents[2 * index[target] + side].append((index[source], gain * weight))
    return parents


def as_graph(parents: Parents) -> Digraph:
    """The links of both kinds, without their weights."""
    return Digraph(len(parents) // 2, ((source, at // 2) for at, own in enumerate(parents) for source, _ in own))


def as_links(parents: Parents) -> Links:
    """The links, packed for kernels."""
    weights = np.array([weight for own in parents for _, weight in own], np.float64)
    return Links(*pack([[source for source, _ in own] for own in parents]), weights)


def among(parents: Parents, members: Sequence[int]) -> Parents:
    """The links of some arguments, renumbered in their order. They must include their own ancestors."""
    number = {member: new for new, member in enumerate(members)}
    lists = (parents[2 * member + side] for member in members for side in (0, 1))
    return [[(number[source], weight) for source, weight in own] for own in lists]


class Equations:
    """Applies f, or follows ds/dt = f(s) - s, for many agents. Arrays are arguments x agents."""

    def __init__(self, parents: Parents, aggregation: Aggregation, influence: Influence) -> None:
        self.kernels, self.is_built_in = compile_kernels(aggregation, influence), are_built_in(aggregation, influence)
        self.graph, self.links = as_graph(parents), as_links(parents)

    def apply(self, order: Ints, base: Floats, state: Floats, out: Floats) -> None:
        """Update some arguments from `state`. If `out` is `state`, each sees those before it."""
        with _compiling():
            self.kernels.apply(self.links, order, base, state, out)
        if not self.is_built_in:
            _check_range(out[order][~np.isnan(base[order])])

    def follow(self, base: Floats, depth: int) -> tuple[Floats, Floats]:
        """The strengths at rest or at the horizon, and their rates. A change may have to travel `depth` links."""
        final, strays = np.empty((2, *base.shape)), np.empty(base.shape[1])
        with _compiling():
            plan = self.links, depth, np.ascontiguousarray(base), final, strays
            parallel_for(self.kernels.integrate, range(len(strays)), TYPICAL_UPDATES * base.size, *plan)
        _check_range(strays)
        return final[0], final[1]


@contextmanager
def _compiling() -> Iterator[None]:
    try:
        yield
    except NumbaError as error:
        raise RuleError(f"numba cannot compile the aggregation or the influence: {error}") from None


def _check_range(strengths: Floats) -> None:
    if len(wrong := strengths[~((strengths >= 0) & (strengths <= 1))]):
        raise RuleError(f"the aggregation and influence gave the strength {wrong[0]}, which is outside [0, 1]")
