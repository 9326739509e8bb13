"""The limit of ds/dt = f(s) - s, where closing in from both sides cannot find it."""

import warnings
from collections.abc import Callable

import numpy as np
from scipy.integrate import RK45, ode

from credalsim.core.arrays import Flags, Floats

Rates = Callable[[Floats, Floats], Floats]
"""From base scores and strengths, both arguments x agents."""

AT_REST, STILL_GROWING = 1e-14, 1e-6
STEP_ERROR, STEP_ERROR_SHARE = 1e-7, 0.1
HORIZON, MOST_STEPS = 400.0, 5_000
NEARLY_AT_REST = 1e-2
FIRST_SPAN, LAST_SPAN, MOST_SPANS = 1e7, 1e11, 12
LATE_DRIFT, LATE_RATE = 5e-7, 1e-11
MOST_LATE_STEPS, MOST_LATE_ARGUMENTS = 1_000, 2_000
NUDGE = 1e-6


def follow(rates: Rates, base: Floats, depth: int) -> tuple[Floats, Floats]:
    """Dormand-Prince steps from the base scores, each agent with its own step size, until rest or the horizon.

    Return the strengths and their rates. `depth` is how many links a change may have to travel.
    """
    final = np.empty((2, *base.shape))
    agents, state, rate = np.arange(base.shape[1]), base, rates(base, base)
    size, time = np.full(len(agents), 0.1), np.zeros(len(agents))
    for steps_left in range(MOST_STEPS + 10 * depth, -1, -1):
        done = is_at_rest(state, rate).all(axis=0) | (time > HORIZON + 2 * depth) | (steps_left == 0)
        if done.any():
            final[0][:, agents[done]], final[1][:, agents[done]] = state[:, done], rate[:, done]
            if done.all():
                break
            agents, size, time, base, state, rate = (
                values.compress(~done, axis=-1) for values in (agents, size, time, base, state, rate)
            )
        slopes = [rate]
        for weights in (*RK45.A[1:], RK45.B):
            ahead = (state + size * _weighted(weights, slopes)).clip(0, 1)
            slopes.append(rates(base, ahead))
        error = size * np.abs(_weighted(RK45.E, slopes)).max(axis=0)
        # Held to a share of the rate too, or steps would grow until they only bounced about the limit.
        allowed = np.minimum(STEP_ERROR, STEP_ERROR_SHARE * np.abs(rate).max(axis=0) + AT_REST / 10)
        taken = error <= allowed
        state, rate, time = np.where(taken, ahead, state), np.where(taken, slopes[-1], rate), time + size * taken
        # Square roots, unlike powers, round alike whatever an agent's place in the array.
        size = size * np.clip(0.85 * np.sqrt(np.sqrt(allowed / (error + 1e-300))), 0.2, 3)
    return final[0], final[1]


def is_at_rest(state: Floats, rate: Floats) -> Flags:
    """The second test is relative, because a tiny strength can still be growing fast."""
    return (np.abs(rate) <= AT_REST) & (rate <= STILL_GROWING * state)


def follow_to_the_end(rates: Rates, base: Floats, state: Floats, active: Flags) -> tuple[Floats, Flags]:
    """For one agent whose `active` strengths creep, as slowly as 1/t. Return them, and which have a limit."""
    if np.count_nonzero(active) > MOST_LATE_ARGUMENTS:
        return state, ~active
    moving, settled = np.flatnonzero(active), ~active

    def rates_at(columns: Floats) -> Floats:
        whole = np.repeat(state[:, None], columns.shape[1], axis=1)
        whole[moving] = columns.clip(0, 1)
        own: Floats = rates(np.broadcast_to(base[:, None], whole.shape), whole)[moving] + (whole[moving] - columns)
        return own

    def jacobian(_: float, values: Floats) -> Floats:
        """Nudged inward, since a limit is often at 0 or 1."""
        nudges = np.where(values < 0.5, NUDGE, -NUDGE)
        nudged = rates_at(values.clip(0, 1)[:, None] + np.column_stack([np.diag(nudges), 0 * nudges]))
        slopes: Floats = (nudged[:, :-1] - nudged[:, -1:]) / nudges
        return slopes

    solver = ode(lambda _, y: rates_at(y[:, None])[:, 0], jacobian)
    solver.set_integrator("lsoda", rtol=1e-8, atol=1e-8, nsteps=MOST_LATE_STEPS)
    result, span = state.copy(), FIRST_SPAN
    for _ in range(MOST_SPANS):
        earlier = result[moving]
        # It can stumble where a strength meets 0 or 1, and then goes on from wherever it got to.
        with warnings.catch_warnings(action="ignore"):
            later = solver.set_initial_value(earlier).integrate(span).clip(0, 1)
        rate, is_telling = rates_at(later[:, None])[:, 0], solver.successful() and span > FIRST_SPAN
        growing = (later > 2 * earlier) & (rate > 0)
        steady = is_telling & (np.abs(later - earlier) <= LATE_DRIFT) & (np.abs(rate) <= LATE_RATE) & ~growing
        result[moving], settled[moving] = later, steady | (not rate.any())
        span *= 10 if solver.successful() else 1
        if settled.all() or span > LAST_SPAN:
            break
    return result, settled


def _weighted(weights: Floats, slopes: list[Floats]) -> Floats:
    """Not a matrix product, whose rounding would depend on how many agents there are."""
    total: Floats = weights[0] * slopes[0]
    for weight, slope in zip(weights[1:], slopes[1:], strict=False):
        total += weight * slope
    return total
