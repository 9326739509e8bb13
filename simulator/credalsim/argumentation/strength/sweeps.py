"""The kernel of `bayes`: sweeps over the arguments until no strength moves."""

import numpy as np

from credalsim._kernels.arrays import Flags, Floats
from credalsim._kernels.compiled import borrowing_kernel, kernel
from credalsim._kernels.lanes import (
    LANES,
    TILE,
    as_bits,
    filled_tile,
    greatest,
    load,
    load_tile,
    magnitude,
    prefetch,
    store,
    store_tile,
    where,
)
from credalsim.argumentation.strength.schedule import ONCE, RISING, Schedule
from credalsim.argumentation.strength.update import Links
from credalsim.argumentation.strength.weigh import empty_tiles, fill_tile, weighed

# As shares of a strength, because a tiny one can still be growing fast.
SETTLED_RISING, SETTLED = 1e-14, 1e-13
MOST_SWEEPS = 300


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
    """Fill `result` for some agents, and mark those who do not settle on some cycle."""
    size, agents = base.shape
    priors, strengths, updates = empty_tiles(size), empty_tiles(size), empty_tiles(schedule.largest_block)
    spare = np.empty(TILE)
    for first in range(start, stop, TILE):
        width = min(TILE, stop - first)
        fill_tile(base, first, width, priors)
        fill_tile(first_guess, first, width, strengths)
        moving = _sweep_tile(links, in_logarithms, schedule, priors, strengths, updates, spare)
        for agent in range(width if moving else 0):
            unsettled[first + agent] |= bool(moving >> agent & 1)
        for argument in range(size):
            for offset in range(0, width, LANES):
                index = argument * agents + first + offset
                prefetch(result, index + TILE)
                prior = load(base, index)
                strength = where(prior == prior, load(strengths, argument * TILE + offset), prior)
                store(result, index, strength, width - offset)


@borrowing_kernel
def _sweep_tile(
    links: Links,
    in_logarithms: Flags,
    schedule: Schedule,
    priors: Floats,
    strengths: Floats,
    updates: Floats,
    spare: Floats,
) -> int:
    """Return a bit for each agent who did not settle.

    One who has settled is left alone, so that its result does not depend on who shares its tile.
    """
    kinds, stage_starts, block_starts, members = schedule[:4]
    unsettled = 0
    for stage in range(len(kinds)):
        rises, blocks = kinds[stage] == RISING, range(stage_starts[stage], stage_starts[stage + 1])
        if rises:
            # From the opinions themselves, since a first guess might lie above the least fixed point.
            for place in range(block_starts[blocks.start], block_starts[blocks.stop]):
                store_tile(strengths, members[place], load_tile(priors, members[place]))
        moving, sweeps, tolerance = filled_tile(1) > 0, 0, SETTLED_RISING if rises else SETTLED
        while as_bits(moving) and (rises or sweeps < MOST_SWEEPS):
            excess = filled_tile(0)
            for block in blocks:
                begin, end = block_starts[block], block_starts[block + 1]
                for place in range(begin, end):
                    update = weighed(links, in_logarithms, members[place], priors, strengths, spare)
                    store_tile(updates, place - begin, update)
                for place in range(begin, end):
                    old, new = load_tile(strengths, members[place]), load_tile(updates, place - begin)
                    new = where(moving, greatest(new, old) if rises else new, old)
                    store_tile(strengths, members[place], new)
                    excess = greatest(magnitude(new - old) - tolerance * new, excess)
            moving, sweeps = excess > (np.inf if kinds[stage] == ONCE else 0), sweeps + 1
        unsettled |= int(np.int64(as_bits(moving)))
    return unsettled
