"""The `bayes` strength of every argument, for every agent."""

from collections.abc import Mapping

import numpy as np

from credalsim.core.arrays import Floats, Ints, pack
from credalsim.core.compiled import inlined, kernel, spread
from credalsim.core.conditionals import Likelihoods
from credalsim.core.framework import Framework
from credalsim.core.strength.stages import in_stages

SETTLED = 1e-14
# Beside this, 1 - p no longer shows in a float, so capping there avoids inf / inf and changes nothing.
OVERWHELMING = 1e300
AGENTS_PER_SLAB = 256


class BayesStrength:
    """Supporters raise an argument's odds; attacks play no part. The order of work is fixed once per graph."""

    def __init__(self, framework: Framework, evidence: float, elicited: Mapping[str, Likelihoods]) -> None:
        self.unconverged: Mapping[tuple[str, ...], int] = {}
        index, place = framework.index, framework.id_order.tolist()
        links = [link for link in framework.supports if link.target not in elicited]
        links.sort(key=lambda link: (index[link.target], place[index[link.source]]))
        edges = [(index[link.source], index[link.target]) for link in links]
        supporters: list[list[int]] = [[] for _ in framework.arguments]
        for source, target in edges:
            supporters[target].append(source)

        stages = [stage for stage in in_stages(edges) if supporters[stage[0]]]
        unsupported = [index[a] for a in framework.arguments if not supporters[index[a]] and a not in elicited]

        self._elicited = [(index[argument], *pair) for argument, pair in elicited.items()]
        self._plan = (
            np.array(unsupported, np.int64),
            *pack(stages),
            max(map(len, stages), default=0),
            *pack(supporters),
            np.array([(evidence - 1) * link.weight for link in links], np.float64),
        )

    def strengths(self, credal: Floats, out: Floats | None = None) -> Floats:
        """Arguments x agents."""
        result = np.empty_like(credal) if out is None else out
        for argument, likelihood, otherwise in self._elicited:
            _posterior(credal[argument], likelihood, otherwise, result[argument])
        spread(_propagate, range(credal.shape[1]), 2 * credal.size, credal, *self._plan, result)
        return result


@kernel
def _posterior(prior: Floats, likelihood: Floats, otherwise: Floats, result: Floats) -> None:
    for agent in range(len(prior)):
        joint = prior[agent] * likelihood[agent]
        marginal = joint + (1 - prior[agent]) * otherwise[agent]
        result[agent] = joint / marginal if marginal > 0 else prior[agent]


@kernel
def _propagate(
    start: int,
    stop: int,
    credal: Floats,
    unsupported: Ints,
    stage_starts: Ints,
    stage_members: Ints,
    largest_stage: int,
    link_starts: Ints,
    supporters: Ints,
    gains: Floats,
    result: Floats,
) -> None:
    updates = np.empty((largest_stage, min(AGENTS_PER_SLAB, stop - start)))
    moving, moved = np.empty(AGENTS_PER_SLAB, np.int64), np.empty(AGENTS_PER_SLAB, np.int64)
    for first in range(start, stop, AGENTS_PER_SLAB):
        last = min(first + AGENTS_PER_SLAB, stop)
        for argument in unsupported:
            _copy(credal[argument, first:last], result[argument, first:last])
        for stage in range(len(stage_starts) - 1):
            members = stage_members[stage_starts[stage] : stage_starts[stage + 1]]
            if len(members) == 1:
                strength = result[members[0], first:last]
                _weigh(credal, result, members[0], first, link_starts, supporters, gains, strength)
                continue
            for argument in members:
                _copy(credal[argument, first:last], result[argument, first:last])
            for agent in range(last - first):
                moving[agent], moved[agent] = 1, 0
            unsettled = 1
            while unsettled:
                for member in range(len(members)):
                    update = updates[member, : last - first]
                    _weigh(credal, result, members[member], first, link_starts, supporters, gains, update)
                for member in range(len(members)):
                    _climb(result[members[member], first:last], updates[member], moving, moved)
                unsettled = 0
                for agent in range(last - first):
                    unsettled |= moved[agent]
                    moving[agent], moved[agent] = moved[agent], 0


@inlined
def _copy(source: Floats, target: Floats) -> None:
    for agent in range(len(source)):
        target[agent] = source[agent]


@kernel
def _weigh(
    credal: Floats,
    strengths: Floats,
    argument: int,
    first: int,
    link_starts: Ints,
    supporters: Ints,
    gains: Floats,
    out: Floats,
) -> None:
    """p R / (p R + 1 - p). The product starts from p, so p = 0 gives 0 however large R is."""
    prior = credal[argument, first : first + len(out)]
    _copy(prior, out)
    for link in range(link_starts[argument], link_starts[argument + 1]):
        gain, support = gains[link], strengths[supporters[link], first:]
        for agent in range(len(out)):
            out[agent] *= 1 + gain * support[agent]
    for agent in range(len(out)):
        weight = min(out[agent], OVERWHELMING)
        out[agent] = weight / (weight + (1 - prior[agent]))


@inlined
def _climb(strength: Floats, update: Floats, moving: Ints, moved: Ints) -> None:
    """Take one step toward the least fixed point.

    An agent who has settled is left alone, so its result does not depend on who shares its slab. The test
    is relative, because a tiny strength can still be growing fast.
    """
    for agent in range(len(strength)):
        old = strength[agent]
        new = max(old, update[agent])
        new = new if moving[agent] else old
        moved[agent] |= new - old > SETTLED * new
        strength[agent] = new
