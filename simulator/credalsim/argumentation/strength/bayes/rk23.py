"""Which resting point of `bayes` an agent is bound for, where a cycle may have several.

ds/dt = f(s) - s is integrated roughly, by an adaptive Runge-Kutta method. That is enough unless the agent starts near
the boundary between two basins. Then it slows as it nears a saddle and speeds up again, and is marked for a finer
integrator.
"""

import numpy as np

from credalsim._kernels.arrays import Flags, Floats, Ints
from credalsim._kernels.compiled import inlined, kernel, subroutine
from credalsim._kernels.lanes import (
    TILE,
    Vector,
    as_bits,
    clamped,
    filled_tile,
    greatest,
    least,
    load_tile,
    magnitude,
    store_tile,
    where,
)
from credalsim.argumentation.strength.bayes.update import OddsLinks, updated_tile
from credalsim.argumentation.strength.tiles import empty_tiles, read_tile

FIRST_STEP, MOST_STEPS = 0.5, 200
STEP_ERROR, STEP_ERROR_SHARE = 1e-3, 0.1
NEARLY_AT_REST, SPEEDING_UP = 4e-3, 2.0
# Bogacki and Shampine's weights on the slopes so far: for each further stage, and last for the error.
WEIGHTS = np.array([[1 / 2, 0, 0, 0], [0, 3 / 4, 0, 0], [2 / 9, 1 / 3, 4 / 9, 0], [-5 / 72, 1 / 12, 1 / 9, -1 / 8]])
STAGES = len(WEIGHTS) - 1


@kernel
def integrate_roughly(start: int, stop: int, links: OddsLinks, members: Ints, values: Floats, doubtful: Flags) -> None:
    """Move the `members` from their base scores, in `values`, to near their limits. They include their ancestors."""
    size = len(values)
    priors, state, ahead = empty_tiles(size), empty_tiles(size), empty_tiles(size)
    slopes, scratch = empty_tiles((STAGES + 1) * size), empty_tiles(1)
    for first in range(start, stop, TILE):
        width = min(TILE, stop - first)
        read_tile(values, first, width, priors)
        marked = _integrate_tile(links, members, priors, state, ahead, slopes, scratch)
        for agent in range(width):
            doubtful[first + agent] = bool(marked >> agent & 1)
        for argument in members:
            for agent in range(width):
                values[argument, first + agent] = state[argument, agent]


@subroutine
def _integrate_tile(
    links: OddsLinks, members: Ints, priors: Floats, state: Floats, ahead: Floats, slopes: Floats, scratch: Floats
) -> int:
    """Each agent has its own step size. Return a bit for each who sped up, or came to no rest."""
    size = len(priors)
    for argument in members:
        store_tile(state, argument, load_tile(priors, argument))
    rate = slowest = _store_slopes(links, members, priors, state, scratch, slopes, 0)
    step, sped_up = filled_tile(FIRST_STEP), filled_tile(0)
    for _ in range(MOST_STEPS):
        step = where(where(sped_up > 0, 0, rate) > NEARLY_AT_REST, step, 0)
        if not as_bits(step > 0):
            break
        rate_ahead, error = rate, filled_tile(0)
        for stage in range(STAGES):
            for argument in members:
                moved = load_tile(state, argument) + step * _weighted(slopes, size, stage, argument)
                store_tile(ahead, argument, clamped(moved))
            rate_ahead = _store_slopes(links, members, priors, ahead, scratch, slopes, stage + 1)
        for argument in members:
            error = greatest(step * magnitude(_weighted(slopes, size, STAGES, argument)), error)

        # Held to a share of the rate too, or steps would grow until they only bounced about the limit.
        allowed = least(STEP_ERROR_SHARE * rate, STEP_ERROR)
        is_taken = error <= allowed
        for argument in members:
            store_tile(state, argument, where(is_taken, load_tile(ahead, argument), load_tile(state, argument)))
            last = load_tile(slopes, STAGES * size + argument)
            store_tile(slopes, argument, where(is_taken, last, load_tile(slopes, argument)))
        rate = where(is_taken, rate_ahead, rate)
        slowest, sped_up = least(rate, slowest), where(rate > SPEEDING_UP * slowest, 1, sped_up)
        step *= where(is_taken, where(4 * error < allowed, 1.5, 1), 0.6)
    return int(np.int64(as_bits(rate > NEARLY_AT_REST)))


@inlined
def _store_slopes(
    links: OddsLinks, members: Ints, priors: Floats, state: Floats, scratch: Floats, slopes: Floats, stage: int
) -> Vector:
    """Store f(s) - s as one stage's slopes, and return the greatest in size."""
    fastest = filled_tile(0)
    for argument in members:
        slope = updated_tile(links, argument, priors, state, scratch) - load_tile(state, argument)
        store_tile(slopes, stage * len(priors) + argument, slope)
        fastest = greatest(magnitude(slope), fastest)
    return fastest


@inlined
def _weighted(slopes: Floats, size: int, stage: int, argument: int) -> Vector:
    total = WEIGHTS[stage, 0] * load_tile(slopes, argument)
    for earlier in range(1, stage + 1):
        total += WEIGHTS[stage, earlier] * load_tile(slopes, earlier * size + argument)
    return total
