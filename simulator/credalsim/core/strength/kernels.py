"""The compiled loops of a bipolar semantics, made once for each aggregation and influence."""

from collections.abc import Callable
from functools import cache
from typing import NamedTuple

import numpy as np
from numba.extending import register_jitable

from credalsim.core.arrays import Floats, Ints
from credalsim.core.compiled import inlined, kernel, uncached_kernel
from credalsim.core.strength.pieces import Aggregation, Influence, are_built_in

CLOSED = 2e-14
# Bounds that close more slowly than this, after the first sweeps, are left to the integrator.
SLOWEST_CLOSING, FREE_SWEEPS = 0.92, 16
AGENTS_PER_SLAB, VALUES_PER_SLAB = 128, 2_000_000


class Links(NamedTuple):
    """Argument a's supporters are `sources[starts[2a]:starts[2a + 1]]`, and its attackers follow them."""

    starts: Ints
    sources: Ints
    weights: Floats


class Kernels(NamedTuple):
    apply: Callable[[Links, Ints, Floats, Floats, Floats], None]
    squeeze: Callable[..., None]


@cache
def compile_kernels(aggregation: Aggregation, influence: Influence) -> Kernels:
    for piece in (aggregation, influence):
        _register(piece)

    def apply(links: Links, order: Ints, base: Floats, state: Floats, out: Floats) -> None:
        """Update some arguments from `state`. If `out` is `state`, each sees those before it."""
        totals = np.empty((2, base.shape[1]))
        for argument in order:
            _update(aggregation, influence, links, argument, base[argument], state, state, totals, out[argument])

    def squeeze(
        start: int, stop: int, links: Links, stages: Ints, members: Ints, base: Floats, out: Floats, stuck: Ints
    ) -> None:
        _squeeze(aggregation, influence, start, stop, links, stages, members, base, out, stuck)

    compiled = kernel if are_built_in(aggregation, influence) else uncached_kernel
    return Kernels(compiled(apply), compiled(squeeze))


@cache
def _register(piece: Callable[..., float]) -> None:
    register_jitable(error_model="numpy")(piece)


@inlined
def _update(
    aggregation: Aggregation,
    influence: Influence,
    links: Links,
    argument: int,
    base: Floats,
    supporting: Floats,
    attacking: Floats,
    totals: Floats,
    out: Floats,
) -> None:
    for side in range(2):
        for agent in range(len(base)):
            totals[side, agent] = 0.0
        strengths = attacking if side else supporting
        for link in range(links.starts[2 * argument + side], links.starts[2 * argument + side + 1]):
            weight, source = links.weights[link], links.sources[link]
            for agent in range(len(base)):
                totals[side, agent] = aggregation(totals[side, agent], weight * strengths[source, agent])
    for agent in range(len(base)):
        out[agent] = influence(base[agent], totals[0, agent], totals[1, agent])


@inlined
def _squeeze(
    aggregation: Aggregation,
    influence: Influence,
    start: int,
    stop: int,
    links: Links,
    stages: Ints,
    members: Ints,
    base: Floats,
    out: Floats,
    stuck: Ints,
) -> None:
    """Close in on each stage's strengths from 0 and from 1, and mark the agents whose bounds do not meet.

    A lower bound comes from the supporters' lower bounds and the attackers' upper ones, and the reverse. Where they
    meet, every trajectory ends there. A cycle's members are updated together, so that symmetric ones tie.
    """
    lanes = max(1, min(AGENTS_PER_SLAB, stop - start, VALUES_PER_SLAB // len(base)))
    bounds, updates = np.empty((2, len(base), lanes)), np.empty((2, len(members), lanes))
    totals, gap, last_gap = np.empty((2, lanes)), np.empty(lanes), np.empty(lanes)
    moving = np.empty(lanes, np.int64)
    for first in range(start, stop, lanes):
        width = min(lanes, stop - first)
        for stage in range(len(stages) - 1):
            begin, end = stages[stage], stages[stage + 1]
            for member in range(begin, end):
                for agent in range(width):
                    bounds[0, members[member], agent], bounds[1, members[member], agent] = 0.0, 1.0
            for agent in range(width):
                moving[agent], last_gap[agent] = 1 - stuck[first + agent], 1.0
            sweeps, anyone = 0, 1
            while anyone:
                for member in range(begin, end):
                    own = base[members[member], first : first + width]
                    for side in range(2):
                        same, opposite, update = bounds[side], bounds[1 - side], updates[side, member]
                        _update(aggregation, influence, links, members[member], own, same, opposite, totals, update)
                for agent in range(width):
                    gap[agent] = 0.0
                for member in range(begin, end):
                    low, high = bounds[0, members[member]], bounds[1, members[member]]
                    # An agent who has finished is left alone, so its result does not depend on who shares its slab.
                    for agent in range(width):
                        low[agent] = updates[0, member, agent] if moving[agent] else low[agent]
                        high[agent] = updates[1, member, agent] if moving[agent] else high[agent]
                        gap[agent] = max(gap[agent], high[agent] - low[agent])
                sweeps, anyone = sweeps + 1, 0
                for agent in range(width):
                    is_open = moving[agent] & (gap[agent] > CLOSED)
                    checked = sweeps % FREE_SWEEPS == 0
                    slow = checked & (gap[agent] > SLOWEST_CLOSING**FREE_SWEEPS * last_gap[agent])
                    last_gap[agent] = gap[agent] if checked else last_gap[agent]
                    stuck[first + agent] |= is_open & slow
                    moving[agent] = is_open & (1 - slow)
                    anyone |= moving[agent]
            for member in range(begin, end):
                low, high, result = bounds[0, members[member]], bounds[1, members[member]], out[members[member], first:]
                for agent in range(width):
                    result[agent] = low[agent] = high[agent] = low[agent] + (high[agent] - low[agent]) / 2
