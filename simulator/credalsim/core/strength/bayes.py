"""The `bayes` strength of every argument, for every agent."""

from collections.abc import Mapping
from typing import Any

import numpy as np

from credalsim.core.arrays import Floats, Ints, pack
from credalsim.core.conditionals import Likelihoods
from credalsim.core.framework import Framework
from credalsim.core.machine.compiled import inlined, kernel, spread
from credalsim.core.machine.lanes import LANES, as_bits, filled, first_lanes, greatest, least, load, store, where
from credalsim.core.strength.stages import in_stages

SETTLED = 1e-14
# Beside this, 1 - p no longer shows in a float, so capping there avoids inf / inf and changes nothing.
OVERWHELMING = 1e300
AGENTS_PER_SLAB, AGENTS_PER_CYCLE = 512, 64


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
        credal, result = np.ascontiguousarray(credal), np.empty(credal.shape) if out is None else out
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
    agents = credal.shape[1]
    updates, moving = np.empty((largest_stage, AGENTS_PER_CYCLE)), np.empty(AGENTS_PER_CYCLE)
    for first in range(start, stop, AGENTS_PER_SLAB):
        last = min(first + AGENTS_PER_SLAB, stop)
        for argument in unsupported:
            for agent in range(first, last, LANES):
                store(result, argument * agents + agent, load(credal, argument * agents + agent), last - agent)
        for stage in range(len(stage_starts) - 1):
            begin, end = stage_starts[stage], stage_starts[stage + 1]
            if end - begin > 1:
                for agent in range(first, last, AGENTS_PER_CYCLE):
                    width = min(AGENTS_PER_CYCLE, last - agent)
                    _climb(
                        credal,
                        result,
                        stage_members[begin:end],
                        agent,
                        width,
                        link_starts,
                        supporters,
                        gains,
                        updates,
                        moving,
                    )
                continue
            argument = stage_members[begin]
            for agent in range(first, last, LANES):
                strength = _weighed(credal, result, argument, agent, link_starts, supporters, gains)
                store(result, argument * agents + agent, strength, last - agent)


@inlined
def _weighed(
    credal: Floats, strengths: Floats, argument: int, agent: int, link_starts: Ints, supporters: Ints, gains: Floats
) -> Any:
    """p R / (p R + 1 - p), in lanes. The product starts from p, so p = 0 gives 0 however large R is."""
    weight = prior = load(credal, argument * credal.shape[1] + agent)
    for link in range(np.uint64(link_starts[argument]), np.uint64(link_starts[argument + 1])):
        weight *= 1 + gains[link] * load(strengths, supporters[link] * credal.shape[1] + agent)
    weight = least(weight, OVERWHELMING)
    return weight / (weight + (1 - prior))


@inlined
def _climb(
    credal: Floats,
    result: Floats,
    members: Ints,
    first: int,
    width: int,
    link_starts: Ints,
    supporters: Ints,
    gains: Floats,
    updates: Floats,
    moving: Floats,
) -> None:
    """Take some agents up to a cycle's least fixed point. `moving` has a 1 for each who is not yet there.

    An agent who has settled is left alone, so its result does not depend on who shares its slab. The test
    is relative, because a tiny strength can still be growing fast.
    """
    agents, unsettled = credal.shape[1], True
    for offset in range(0, width, LANES):
        store(moving, offset, where(first_lanes(width - offset), 1, 0), LANES)
        for argument in members:
            index = argument * agents + first + offset
            store(result, index, load(credal, index), width - offset)
    while unsettled:
        for member in range(len(members)):
            for offset in range(0, width, LANES):
                update = _weighed(credal, result, members[member], first + offset, link_starts, supporters, gains)
                store(updates, member * AGENTS_PER_CYCLE + offset, update, LANES)
        unsettled = False
        for offset in range(0, width, LANES):
            is_moving, moved = load(moving, offset) > 0, filled(0)
            for member in range(len(members)):
                index = members[member] * agents + first + offset
                old = load(result, index)
                new = where(is_moving, greatest(load(updates, member * AGENTS_PER_CYCLE + offset), old), old)
                moved = where(new - old > SETTLED * new, 1, moved)
                store(result, index, new, width - offset)
            moved = where(is_moving, moved, 0)
            store(moving, offset, moved, LANES)
            unsettled |= as_bits(moved > 0) != 0
