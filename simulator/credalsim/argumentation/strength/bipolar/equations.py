"""The update function f of a bipolar semantics on one graph, and the kernels that solve s = f(s)."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from functools import cache

import numpy as np
from numba.core.errors import NumbaError
from numba.extending import register_jitable

from credalsim._kernels.arrays import Floats, Ints, Ragged
from credalsim._kernels.compiled import kernel, uncached_kernel
from credalsim._kernels.threads import parallel_for
from credalsim.argumentation.strength.bipolar.interval_iteration import interval_iteration
from credalsim.argumentation.strength.bipolar.rk45 import dormand_prince
from credalsim.argumentation.strength.bipolar.update import update_argument
from credalsim.argumentation.strength.formulas import Aggregation, Influence, are_built_in
from credalsim.argumentation.strength.links import Links, Parents, as_graph, as_links
from credalsim.errors import RuleError

# How often each method updates an argument, which tells whether threads would pay.
TYPICAL_ITERATIONS, TYPICAL_SLOPES = 40, 400


class Equations:
    """Applies f, or finds the limit of ds/dt = f(s) - s, for many agents. Arrays are arguments x agents."""

    def __init__(self, parents: Parents, aggregation: Aggregation, influence: Influence) -> None:
        self.graph, self._links = as_graph(parents), as_links(parents)
        self._apply, self._iterate, self._integrate = _kernels(aggregation, influence)
        self._is_built_in = are_built_in(aggregation, influence)

    def apply(self, order: Ints, base: Floats, state: Floats, out: Floats) -> None:
        """Update some arguments from `state`. If `out` is `state`, each sees those before it."""
        with _compiling():
            self._apply(self._links, order, base, state, out)
        if not self._is_built_in:
            _check_range(out[order][~np.isnan(base[order])])

    def iterate_intervals(self, components: Ragged, base: Floats, out: Floats) -> Ints:
        """Fill `out` by interval iteration, and return the agents for whom that fails.

        They are all of them under a user's own functions, which need not be monotone.
        """
        agents = base.shape[1]
        if not self._is_built_in:
            return np.arange(agents)
        stuck, work = np.zeros(agents, np.int64), TYPICAL_ITERATIONS * base.size
        parallel_for(self._iterate, range(agents), work, self._links, *components, base, out, stuck)
        return np.flatnonzero(stuck)

    def integrate(self, base: Floats, depth: int) -> tuple[Floats, Floats]:
        """The strengths at rest or at the horizon, and their rates. A change may have to travel `depth` links."""
        final, invalid = np.empty((2, *base.shape)), np.empty(base.shape[1])
        with _compiling():
            arguments = self._links, depth, np.ascontiguousarray(base), final, invalid
            parallel_for(self._integrate, range(len(invalid)), TYPICAL_SLOPES * base.size, *arguments)
        _check_range(invalid)
        return final[0], final[1]


@cache
def _kernels(aggregation: Aggregation, influence: Influence) -> list[Callable[..., None]]:
    """The kernels that apply f, iterate intervals and integrate, each with the two functions compiled in."""
    _register(aggregation)
    _register(influence)

    def apply(links: Links, order: Ints, base: Floats, state: Floats, out: Floats) -> None:
        totals = np.empty((2, base.shape[1]))
        for row in order:
            update_argument(aggregation, influence, links, row, base[row], state, state, totals, out[row])

    compiled = kernel if are_built_in(aggregation, influence) else uncached_kernel
    functions = apply, interval_iteration(aggregation, influence), dormand_prince(aggregation, influence)
    return [compiled(function) for function in functions]


@cache
def _register(function: Callable[..., float]) -> None:
    register_jitable(error_model="numpy")(function)


@contextmanager
def _compiling() -> Iterator[None]:
    try:
        yield
    except NumbaError as error:
        raise RuleError(f"numba cannot compile the aggregation or the influence: {error}") from None


def _check_range(strengths: Floats) -> None:
    if len(wrong := strengths[~((strengths >= 0) & (strengths <= 1))]):
        raise RuleError(f"the aggregation and influence gave the strength {wrong[0]}, which is outside [0, 1]")
