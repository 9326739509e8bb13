"""Fixed-point iteration for `bayes`: the arguments are updated in place until no strength moves."""

import numpy as np

from credalsim._kernels.arrays import Flags, Floats, Ints
from credalsim._kernels.bits import NONE
from credalsim._kernels.compiled import inlined, kernel, subroutine
from credalsim._kernels.lanes import TILE, as_bits, greatest, load_tile, magnitude, store_tile, where
from credalsim.argumentation.strength.bayes.schedule import ONCE, RISING, UpdateSchedule
from credalsim.argumentation.strength.bayes.update import updated_tile
from credalsim.argumentation.strength.tiles import empty_tiles, read_tile, write_tile

# As shares of a strength, because a tiny one can still be growing fast.
SETTLED_RISING, SETTLED = 1e-14, 1e-13
MOST_ITERATIONS = 300
WHOLE_TILE = np.uint64(2**TILE - 1)
# A row of the scratch tiles. An update uses the first.
IS_MOVING = 1


@kernel
def iterate_to_fixed_point(
    start: int, stop: int, schedule: UpdateSchedule, base: Floats, first_guess: Floats, result: Floats, unsettled: Flags
) -> None:
    """Fill `result` for some agents, and mark those who do not settle on some cycle."""
    priors, strengths, scratch = empty_tiles(len(base)), empty_tiles(2 * len(base)), empty_tiles(2)
    for first in range(start, stop, TILE):
        width = min(TILE, stop - first)
        read_tile(base, first, width, priors)
        read_tile(first_guess, first, width, strengths)
        moving = _iterate_tile(schedule, priors, strengths, scratch)
        for agent in range(width if moving else 0):
            unsettled[first + agent] |= bool(moving >> agent & 1)
        write_tile(strengths, first, width, base, result)


@subroutine
def _iterate_tile(schedule: UpdateSchedule, priors: Floats, strengths: Floats, scratch: Floats) -> int:
    """Return a bit for each agent who did not settle."""
    unsettled = NONE
    for phase in range(len(schedule.kinds)):
        kind = schedule.kinds[phase]
        members = schedule.members[schedule.phase_starts[phase] : schedule.phase_starts[phase + 1]]
        if kind == RISING:
            # From the opinions themselves, since a first guess might lie above the least fixed point.
            for argument in members:
                store_tile(strengths, argument, load_tile(priors, argument))
        moving, iterations = WHOLE_TILE, 0
        while moving and (kind == RISING or iterations < MOST_ITERATIONS):
            moving, iterations = _sweep(schedule, members, kind, moving, priors, strengths, scratch), iterations + 1
        unsettled |= moving
    return int(np.int64(unsettled))


@inlined
def _sweep(
    schedule: UpdateSchedule,
    members: Ints,
    kind: int,
    moving: np.uint64,
    priors: Floats,
    strengths: Floats,
    scratch: Floats,
) -> np.uint64:
    """Update each member for the agents who are `moving`, and return those who still are.

    One who has settled is left alone, so that its result does not depend on who shares its tile.
    """
    for agent in range(TILE if moving != WHOLE_TILE else 0):
        scratch[IS_MOVING, agent] = np.int64(moving) >> agent & 1
    tolerance, moved = SETTLED_RISING if kind == RISING else SETTLED, NONE
    for argument in members:
        if schedule.keeps_old_value[argument]:
            store_tile(strengths, len(priors) + argument, load_tile(strengths, argument))
        new = updated_tile(schedule.links, argument, priors, strengths, scratch)
        if kind == RISING:
            new = greatest(new, load_tile(strengths, argument))
        if moving != WHOLE_TILE:
            new = where(load_tile(scratch, IS_MOVING) > 0, new, load_tile(strengths, argument))
        # Until the last few sweeps, the first member or two show that everyone is still moving.
        if moved != moving and kind != ONCE:
            moved |= as_bits(magnitude(new - load_tile(strengths, argument)) > tolerance * new)
        store_tile(strengths, argument, new)
    return moved
