"""Agents take turns in the lanes of a tile: one who is done makes way for the next, so that none waits for the slowest.

Lanes never mix, so a result does not depend on which lane an agent gets, or on who has the others. A set of lanes is
the bits of an integer.
"""

from math import isnan, nan

import numpy as np

from credalsim._kernels.arrays import Floats
from credalsim._kernels.bits import lowest_one
from credalsim._kernels.compiled import inlined_subroutine
from credalsim._kernels.lanes import TILE, Vector, as_bits

ALL_LANES = (1 << TILE) - 1


@inlined_subroutine
def lanes_where(flags: Vector) -> int:
    """The lanes whose flag is set."""
    return int(np.int64(as_bits(flags)))


@inlined_subroutine
def pop_lane(lanes: int) -> tuple[int, int]:
    """The first of some lanes, and the rest."""
    return lowest_one(np.uint64(lanes)), lanes & (lanes - 1)


@inlined_subroutine
def fill_lane(lane: int, agent: int, stop: int, base: Floats, initial: Floats, scores: Floats, state: Floats) -> None:
    """Copy in an agent's row of `base` and of `initial`. From `stop` on there is nobody, and so no opinion."""
    for argument in range(len(scores)):
        scores[argument, lane] = score = base[agent, argument] if agent < stop else nan
        state[argument, lane] = 0.0 if isnan(score) else initial[agent, argument]
