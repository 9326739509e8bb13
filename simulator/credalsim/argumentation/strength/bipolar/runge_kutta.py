"""Adaptive Runge-Kutta methods for ds/dt = f(s) - s, in which each agent has its own step size."""

from collections.abc import Callable
from typing import NamedTuple

import numpy as np

from credalsim._kernels.arrays import Flags, Floats
from credalsim._kernels.compiled import inlined_subroutine
from credalsim._kernels.lanes import (
    Vector,
    clamped,
    filled_tile,
    greatest,
    least,
    load_tile,
    magnitude,
    store_tile,
    where,
)
from credalsim.argumentation.strength.bipolar.lane_queue import ALL_LANES, fill_lane, lanes_where, pop_lane
from credalsim.argumentation.strength.bipolar.update import Update, store_rates
from credalsim.argumentation.strength.formulas import Aggregation, Influence
from credalsim.argumentation.strength.links import Links

AT_REST, STILL_GROWING = 1e-14, 1e-6
STEP_ERROR_SHARE = 0.1
STEPS_PER_TIME = 12
AGENT, STEP, STEPS, TIME, UNTIL, RATE, SLOWEST, SLOWEST_TIME = range(8)


class Method(NamedTuple):
    """An embedded pair, and when to stop it."""

    weights: Floats
    """On the slopes so far: for each further stage, and last for the error."""
    first_step: float
    longest_step: float
    step_error: float
    resting_rate: float
    growing_share: float
    """A strength that rises by more than this share of itself is not at rest, however small it is."""
    speeding_up: float
    """An agent is stopped when its rate is this many times its slowest so far."""
    horizon: float


class Ends(NamedTuple):
    """Where each agent's path stopped, why and when, and when it had been slowest."""

    rates: Floats
    """Agents x arguments."""
    at_rest: Flags
    sped_up: Flags
    time: Floats
    slowest_time: Floats


BOGACKI_SHAMPINE = np.array(
    [[1 / 2, 0, 0, 0], [0, 3 / 4, 0, 0], [2 / 9, 1 / 3, 4 / 9, 0], [-5 / 72, 1 / 12, 1 / 9, -1 / 8]]
)
DORMAND_PRINCE = np.array(
    [
        [1 / 5, 0, 0, 0, 0, 0, 0],
        [3 / 40, 9 / 40, 0, 0, 0, 0, 0],
        [44 / 45, -56 / 15, 32 / 9, 0, 0, 0, 0],
        [19372 / 6561, -25360 / 2187, 64448 / 6561, -212 / 729, 0, 0, 0],
        [9017 / 3168, -355 / 33, 46732 / 5247, 49 / 176, -5103 / 18656, 0, 0],
        [35 / 384, 0, 500 / 1113, 125 / 192, -2187 / 6784, 11 / 84, 0],
        [-71 / 57600, 0, 71 / 16695, -71 / 1920, 17253 / 339200, -22 / 525, 1 / 40],
    ]
)
# A rough path can end at the wrong resting point only from near a watershed. There it slows, and then speeds up again.
ROUGH = Method(BOGACKI_SHAMPINE, 0.3, 1.5, 1e-3, 2e-3, np.inf, 1.5, 60.0)
# A spiral speeds up too, and often. A closer path can bear that, since its error is so much smaller to begin with.
CLOSER = Method(DORMAND_PRINCE, 0.1, np.inf, 1e-5, 2e-4, np.inf, 15.0, 60.0)
FINE = Method(DORMAND_PRINCE, 0.1, np.inf, 1e-7, AT_REST, STILL_GROWING, 100.0, 400.0)
LENGTHY = FINE._replace(horizon=10 * FINE.horizon)
TILES = 3 + len(DORMAND_PRINCE)


def runge_kutta(update: Update, aggregation: Aggregation, influence: Influence) -> Callable[..., None]:
    """Make the kernel that moves each agent's `states` on, `until` a time of its own at the latest, and fills `ends`.

    `states` and `base` are agents x arguments.
    """

    def integrate(
        start: int,
        stop: int,
        links: Links,
        tiles: Floats,
        notes: Floats,
        scratch: Floats,
        method: Method,
        base: Floats,
        states: Floats,
        until: Floats,
        ends: Ends,
    ) -> None:
        pieces = update, aggregation, influence
        scores, state, ahead, slopes = tiles[0], tiles[1], tiles[2], tiles[3:]
        size, stages = len(scores), len(method.weights) - 1
        waiting, busy, free = start, 0, ALL_LANES
        while True:
            while free:
                lane, free = pop_lane(free)
                fill_lane(lane, waiting, stop, base, states, scores, state)
                # A first step of size 0 finds the slope.
                notes[AGENT, lane], notes[STEP, lane], notes[STEPS, lane], notes[TIME, lane] = waiting, 0.0, 0.0, 0.0
                notes[RATE, lane] = notes[SLOWEST, lane] = 1.0
                notes[SLOWEST_TIME, lane], notes[UNTIL, lane] = 0.0, until[min(waiting, stop - 1)]
                busy, waiting = busy | int(waiting < stop) << lane, waiting + 1
            if not busy:
                break

            step, error = load_tile(notes, STEP), filled_tile(0)
            for stage in range(stages + 1):
                for argument in range(size):
                    change = step * _weighted(method.weights, slopes, stage, argument)
                    if stage < stages:
                        store_tile(ahead, argument, clamped(load_tile(state, argument) + change))
                    else:
                        error = greatest(magnitude(change), error)
                if stage < stages:
                    store_rates(pieces, links, scores, ahead, scratch, slopes[stage + 1])

            # Held to a share of the rate too, or steps would grow until they only bounced about the limit.
            allowed = least(STEP_ERROR_SHARE * load_tile(notes, RATE) + AT_REST / 10, method.step_error)
            is_taken = error <= allowed
            rate, growth = filled_tile(0), filled_tile(0)
            for argument in range(size):
                value = where(is_taken, load_tile(ahead, argument), load_tile(state, argument))
                slope = where(is_taken, load_tile(slopes[stages], argument), load_tile(slopes[0], argument))
                store_tile(state, argument, value)
                store_tile(slopes[0], argument, slope)
                rate, growth = greatest(magnitude(slope), rate), greatest(slope - method.growing_share * value, growth)

            steps, time = load_tile(notes, STEPS) + 1, load_tile(notes, TIME) + where(is_taken, step, 0)
            slowest = least(rate, load_tile(notes, SLOWEST))
            step = least(step * _step_factor(error / allowed), method.longest_step)
            time_left = load_tile(notes, UNTIL) - time
            store_tile(notes, STEP, least(where(steps > 1, step, method.first_step), greatest(time_left, 0)))
            store_tile(notes, SLOWEST_TIME, where(rate <= slowest, time, load_tile(notes, SLOWEST_TIME)))
            store_tile(notes, STEPS, steps)
            store_tile(notes, TIME, time)
            store_tile(notes, RATE, rate)
            store_tile(notes, SLOWEST, slowest)

            resting = lanes_where(rate <= method.resting_rate) & ~lanes_where(growth > 0)
            late = lanes_where(time_left <= 0) | lanes_where(steps > STEPS_PER_TIME * method.horizon)
            sped_up = ~resting & lanes_where(rate > method.speeding_up * slowest)
            free = done = busy & (resting | late | sped_up)
            busy &= ~done
            while done:
                lane, done = pop_lane(done)
                agent = int(notes[AGENT, lane])
                ends.at_rest[agent], ends.sped_up[agent] = resting >> lane & 1, sped_up >> lane & 1
                ends.time[agent], ends.slowest_time[agent] = notes[TIME, lane], notes[SLOWEST_TIME, lane]
                for argument in range(size):
                    states[agent, argument] = state[argument, lane]
                    ends.rates[agent, argument] = slopes[0, argument, lane]

    return integrate


@inlined_subroutine
def _weighted(weights: Floats, slopes: Floats, stage: int, argument: int) -> Vector:
    total = weights[stage, 0] * load_tile(slopes, argument)
    for earlier in range(1, stage + 1):
        total = total + weights[stage, earlier] * load_tile(slopes, earlier * slopes.shape[1] + argument)
    return total


@inlined_subroutine
def _step_factor(error_share: Vector) -> Vector:
    """From about 2 for no error, through 0.87 at the allowed error, to 0.2. It is like the usual root, but cheaper."""
    return greatest(0.2 + 0.75 / (1 + 0.15 * error_share), 0) * (1 + 1.1 / (1 + 25 * error_share)) * 0.98
