"""Fixed-point iteration for `bayes`: the arguments are updated in place until no strength moves."""

import numpy as np

from credalsim._kernels.arrays import Flags, Floats
from credalsim._kernels.compiled import borrowing_kernel, kernel
from credalsim._kernels.lanes import TILE, as_bits, filled_tile, greatest, load_tile, magnitude, store_tile, where
from credalsim.argumentation.strength.bayes.schedule import ONCE, RISING, UpdateSchedule
from credalsim.argumentation.strength.bayes.update import OddsLinks, updated_tile
from credalsim.argumentation.strength.tiles import empty_tiles, read_tile, write_tile

# As shares of a strength, because a tiny one can still be growing fast.
SETTLED_RISING, SETTLED = 1e-14, 1e-13
MOST_ITERATIONS = 300


@kernel
def iterate_to_fixed_point(
    start: int,
    stop: int,
    links: OddsLinks,
    schedule: UpdateSchedule,
    base: Floats,
    first_guess: Floats,
    result: Floats,
    unsettled: Flags,
) -> None:
    """Fill `result` for some agents, and mark those who do not settle on some cycle."""
    size = len(base)
    priors, strengths, updates = empty_tiles(size), empty_tiles(size), empty_tiles(schedule.largest_block)
    scratch = np.empty(TILE)
    for first in range(start, stop, TILE):
        width = min(TILE, stop - first)
        read_tile(base, first, width, priors)
        read_tile(first_guess, first, width, strengths)
        moving = _iterate_tile(links, schedule, priors, strengths, updates, scratch)
        for agent in range(width if moving else 0):
            unsettled[first + agent] |= bool(moving >> agent & 1)
        write_tile(strengths, first, width, base, result)


@borrowing_kernel
def _iterate_tile(
    links: OddsLinks, schedule: UpdateSchedule, priors: Floats, strengths: Floats, updates: Floats, scratch: Floats
) -> int:
    """Return a bit for each agent who did not settle.

    One who has settled is left alone, so that its result does not depend on who shares its tile.
    """
    kinds, phase_starts, block_starts, members = schedule[:4]
    unsettled = 0
    for phase in range(len(kinds)):
        rises, blocks = kinds[phase] == RISING, range(phase_starts[phase], phase_starts[phase + 1])
        if rises:
            # From the opinions themselves, since a first guess might lie above the least fixed point.
            for place in range(block_starts[blocks.start], block_starts[blocks.stop]):
                store_tile(strengths, members[place], load_tile(priors, members[place]))
        tolerance = SETTLED_RISING if rises else SETTLED
        moving, iterations = filled_tile(1) > 0, 0
        while as_bits(moving) and (rises or iterations < MOST_ITERATIONS):
            excess = filled_tile(0)
            for block in blocks:
                begin, end = block_starts[block], block_starts[block + 1]
                for place in range(begin, end):
                    update = updated_tile(links, members[place], priors, strengths, scratch)
                    store_tile(updates, place - begin, update)
                for place in range(begin, end):
                    old, new = load_tile(strengths, members[place]), load_tile(updates, place - begin)
                    new = where(moving, greatest(new, old) if rises else new, old)
                    store_tile(strengths, members[place], new)
                    excess = greatest(magnitude(new - old) - tolerance * new, excess)
            moving, iterations = excess > (np.inf if kinds[phase] == ONCE else 0), iterations + 1
        unsettled |= int(np.int64(as_bits(moving)))
    return unsettled
