"""The limit of ds/dt = f(s) - s by an adaptive Runge-Kutta method, where interval iteration cannot find it."""

from collections.abc import Callable

import numpy as np
from numba.extending import register_jitable

from credalsim._kernels.arrays import Flags, Floats
from credalsim._kernels.compiled import inlined
from credalsim._kernels.lanes import LANES, Vector, clamped, filled, greatest, load, magnitude, store, where
from credalsim.argumentation.strength.bipolar.update import VALUES_PER_BATCH, update_argument
from credalsim.argumentation.strength.formulas import Aggregation, Influence
from credalsim.argumentation.strength.links import Links

AT_REST, STILL_GROWING = 1e-14, 1e-6
FIRST_STEP, STEP_ERROR, STEP_ERROR_SHARE = 0.1, 1e-7, 0.1
HORIZON, MOST_STEPS = 400.0, 5_000
AGENTS_PER_BATCH = 64
# Dormand and Prince's weights on the slopes so far: for each further stage, and last for the error.
WEIGHTS = np.array(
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
STAGES = len(WEIGHTS) - 1


@register_jitable  # type: ignore[untyped-decorator]
def is_at_rest(state: Floats, rate: Floats) -> Flags:
    """The second test is relative, because a tiny strength can still be growing fast. No opinion is at rest too."""
    return ((np.abs(rate) <= AT_REST) & (rate <= STILL_GROWING * state)) | np.isnan(state)


def dormand_prince(aggregation: Aggregation, influence: Influence) -> Callable[..., None]:
    """Make the kernel that takes Dormand-Prince steps from the base scores, until rest or the horizon.

    `out` gets the strengths and their rates, and `invalid` any strength outside [0, 1]. `depth` is how many links a
    change may have to travel. Each agent has its own step size. One who finishes gives its lane to the next, whose
    first step has size 0.
    """

    def integrate(start: int, stop: int, links: Links, depth: int, base: Floats, out: Floats, invalid: Floats) -> None:
        size = len(base)
        lanes = max(1, min(AGENTS_PER_BATCH, stop - start, VALUES_PER_BATCH // 10 // size))
        scores, state, ahead = np.empty((size, lanes)), np.empty((size, lanes)), np.empty((size, lanes))
        slopes, totals = np.zeros((STAGES + 1, size, lanes)), np.empty((2, lanes))
        step, time = np.empty(lanes), np.empty(lanes)
        error, fastest, out_of_range = np.empty(lanes), np.empty(lanes), np.empty(lanes)
        agents, steps = np.empty(lanes, np.int64), np.empty(lanes, np.int64)
        width, waiting = 0, start
        while width or waiting < stop:
            while width < lanes and waiting < stop:
                for argument in range(size):
                    scores[argument, width] = state[argument, width] = base[argument, waiting]
                    slopes[0, argument, width] = 0.0
                agents[width], steps[width] = waiting, 0
                step[width] = time[width] = out_of_range[width] = 0.0
                width, waiting = width + 1, waiting + 1

            for stage in range(STAGES):
                for argument in range(size):
                    for lane in range(0, width, LANES):
                        at = argument * lanes + lane
                        moved = load(state, at) + load(step, lane) * _weighted(slopes, stage, at)
                        store(ahead, at, clamped(moved), width - lane)
                for argument in range(size):
                    slope, own = slopes[stage + 1, argument], scores[argument, :width]
                    update_argument(aggregation, influence, links, argument, own, ahead, ahead, totals, slope)
                    for lane in range(0, width, LANES):
                        value, score = load(slope, lane), load(scores, argument * lanes + lane)
                        outlier = where(clamped(value) == value, load(out_of_range, lane), value)
                        outlier = where(score == score, outlier, load(out_of_range, lane))
                        store(out_of_range, lane, outlier, width - lane)
                        store(slope, lane, value - load(ahead, argument * lanes + lane), width - lane)
            for lane in range(0, width, LANES):
                errors, rates = filled(0), filled(0)
                for at in range(lane, size * lanes, lanes):
                    errors = greatest(magnitude(_weighted(slopes, STAGES, at)), errors)
                    rates = greatest(magnitude(load(slopes, at)), rates)
                store(error, lane, errors * load(step, lane), width - lane)
                store(fastest, lane, rates, width - lane)

            for lane in range(width - 1, -1, -1):
                # Held to a share of the rate too, or steps would grow until they only bounced about the limit.
                allowed = min(STEP_ERROR, STEP_ERROR_SHARE * fastest[lane] + AT_REST / 10)
                resting = False
                if error[lane] <= allowed:
                    time[lane], resting = time[lane] + step[lane], True
                    for argument in range(size):
                        state[argument, lane] = ahead[argument, lane]
                        slopes[0, argument, lane] = slopes[STAGES, argument, lane]
                        resting &= is_at_rest(state[argument, lane], slopes[0, argument, lane])
                growth = min(max(0.85 * np.sqrt(np.sqrt(allowed / (error[lane] + 1e-300))), 0.2), 3.0)
                step[lane] = step[lane] * growth if steps[lane] else FIRST_STEP
                steps[lane] += 1
                is_late = time[lane] > HORIZON + 2 * depth or steps[lane] > MOST_STEPS + 10 * depth
                if resting or is_late or out_of_range[lane] != 0:
                    agent, width = agents[lane], width - 1
                    invalid[agent] = out_of_range[lane]
                    for argument in range(size):
                        out[0, argument, agent] = state[argument, lane]
                        out[1, argument, agent] = slopes[0, argument, lane]
                        scores[argument, lane], state[argument, lane] = scores[argument, width], state[argument, width]
                        slopes[0, argument, lane] = slopes[0, argument, width]
                    agents[lane], steps[lane], step[lane] = agents[width], steps[width], step[width]
                    time[lane], out_of_range[lane] = time[width], out_of_range[width]

    return integrate


@inlined
def _weighted(slopes: Floats, stage: int, index: int) -> Vector:
    total = WEIGHTS[stage, 0] * load(slopes, index)
    for earlier in range(1, stage + 1):
        total += WEIGHTS[stage, earlier] * load(slopes, earlier * slopes.shape[1] * slopes.shape[2] + index)
    return total
