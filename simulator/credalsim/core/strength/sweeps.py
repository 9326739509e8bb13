"""The kernel of `bayes`: sweeps over the arguments, for a tile of agents that stays in cache."""

from typing import Any

import numpy as np

from credalsim.core.arrays import Flags, Floats
from credalsim.core.machine.compiled import inlined, kernel
from credalsim.core.machine.lanes import (
    LANES,
    as_bits,
    filled,
    first_lanes,
    greatest,
    least,
    load,
    magnitude,
    prefetch,
    store,
    where,
)
from credalsim.core.strength import pieces
from credalsim.core.strength.schedule import ONCE, RISING, Schedule
from credalsim.core.strength.update import Links

# As shares of a strength, because a tiny one can still be growing fast.
SETTLED_RISING, SETTLED = 1e-14, 1e-13
MOST_SWEEPS = 300
# Beside this, the odds against no longer show in a float, so capping there avoids inf / inf and changes nothing.
OVERWHELMING = 1e300
TILE = 32

_add_logarithm, _shift_log_odds = inlined(pieces.add_logarithm), inlined(pieces.shift_log_odds)


@kernel
def sweep_to_rest(
    start: int,
    stop: int,
    links: Links,
    in_logarithms: Flags,
    schedule: Schedule,
    base: Floats,
    first_guess: Floats,
    result: Floats,
    unsettled: Flags,
) -> None:
    """Fill `result` for some agents, and mark those who do not settle on some cycle.

    Within a tile, no opinion counts as 0. That gives the strength 0, which is the same as not being there.
    """
    size, agents = base.shape
    priors, strengths = np.empty((size, TILE)), np.empty((size, TILE))
    updates, moving, moved = np.empty((schedule.largest_block, TILE)), np.empty(TILE), np.empty(TILE)
    for first in range(start, stop, TILE):
        width = min(TILE, stop - first)
        for argument in range(size):
            for offset in range(0, TILE, LANES):
                index = argument * agents + first + min(offset, width)
                prefetch(base, index + TILE)
                prefetch(result, index)
                store(priors, argument * TILE + offset, greatest(load(base, index), 0), LANES)
                store(strengths, argument * TILE + offset, greatest(load(first_guess, index), 0), LANES)

        for stage, kind in enumerate(schedule.kinds):
            for offset in range(0, TILE, LANES):
                store(moving, offset, where(first_lanes(width - offset), 1, 0), LANES)
            if kind == RISING:
                # From the opinions themselves, since a first guess might lie above the least fixed point.
                block = schedule.stage_starts[stage]
                for argument in schedule.members[schedule.block_starts[block] : schedule.block_starts[block + 1]]:
                    for offset in range(0, TILE, LANES):
                        store(strengths, argument * TILE + offset, load(priors, argument * TILE + offset), LANES)
            sweeps, anyone = 0, True
            while anyone and (kind == RISING or sweeps < MOST_SWEEPS):
                for offset in range(0, TILE, LANES):
                    store(moved, offset, filled(0), LANES)
                for block in range(schedule.stage_starts[stage], schedule.stage_starts[stage + 1]):
                    begin, end = schedule.block_starts[block], schedule.block_starts[block + 1]
                    for place in range(begin, end):
                        argument = schedule.members[place]
                        if in_logarithms[argument]:
                            _weigh_in_logarithms(links, argument, priors, strengths, updates[place - begin])
                        else:
                            _weigh(links, argument, priors, strengths, updates, place - begin)
                    for place in range(begin, end):
                        _take(updates, place - begin, strengths, schedule.members[place], kind == RISING, moving, moved)
                sweeps, anyone = sweeps + 1, False
                for offset in range(0, TILE, LANES):
                    store(moving, offset, load(moved, offset), LANES)
                    anyone |= kind != ONCE and as_bits(load(moved, offset) > 0) != 0
            for agent in range(width if anyone else 0):
                unsettled[first + agent] |= moving[agent] > 0

        for argument in range(size):
            for offset in range(0, width, LANES):
                prior = load(base, argument * agents + first + offset)
                strength = where(prior == prior, load(strengths, argument * TILE + offset), prior)
                store(result, argument * agents + first + offset, strength, width - offset)


@inlined
def _weigh(links: Links, argument: int, priors: Floats, strengths: Floats, updates: Floats, row: int) -> None:
    """p R / (p R + (1 - p) C). The product starts from p, so p = 0 gives 0 however large R is."""
    for offset in range(0, TILE, LANES):
        prior = load(priors, argument * TILE + offset)
        in_favour = least(_times_factors(prior, links, 2 * argument, strengths, offset), OVERWHELMING)
        against = _times_factors(1 - prior, links, 2 * argument + 1, strengths, offset)
        store(updates, row * TILE + offset, in_favour / (in_favour + against), LANES)


@inlined
def _times_factors(product: Any, links: Links, side: int, strengths: Floats, offset: int) -> Any:
    for link in range(np.uint64(links.starts[side]), np.uint64(links.starts[side + 1])):
        product *= 1 + links.weights[link] * load(strengths, links.sources[link] * TILE + offset)
    return product


@kernel
def _weigh_in_logarithms(links: Links, argument: int, priors: Floats, strengths: Floats, update: Floats) -> None:
    for agent in range(TILE):
        support = attack = 0.0
        for link in range(links.starts[2 * argument], links.starts[2 * argument + 1]):
            support = _add_logarithm(support, links.weights[link] * strengths[links.sources[link], agent])
        for link in range(links.starts[2 * argument + 1], links.starts[2 * argument + 2]):
            attack = _add_logarithm(attack, links.weights[link] * strengths[links.sources[link], agent])
        update[agent] = _shift_log_odds(priors[argument, agent], support, attack)


@inlined
def _take(
    updates: Floats, row: int, strengths: Floats, argument: int, rises: bool, moving: Floats, moved: Floats
) -> None:
    """An agent who has settled is left alone, so its result does not depend on who shares its tile."""
    for offset in range(0, TILE, LANES):
        old, new = load(strengths, argument * TILE + offset), load(updates, row * TILE + offset)
        if rises:
            new = greatest(new, old)
        new = where(load(moving, offset) > 0, new, old)
        store(strengths, argument * TILE + offset, new, LANES)
        has_moved = magnitude(new - old) > (SETTLED_RISING if rises else SETTLED) * new
        store(moved, offset, where(has_moved, 1, load(moved, offset)), LANES)
