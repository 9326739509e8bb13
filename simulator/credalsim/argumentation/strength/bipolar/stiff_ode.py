"""LSODA, a stiff integrator, for limits that are approached too slowly for explicit steps."""

import warnings
from collections.abc import Callable

import numpy as np
from scipy.integrate import ode

from credalsim._kernels.arrays import Flags, Floats

Rates = Callable[[Floats, Floats], Floats]
"""From base scores and strengths, both arguments x agents."""

NEARLY_AT_REST = 1e-2
FIRST_SPAN, LAST_SPAN, MOST_SPANS = 1e7, 1e11, 12
LARGEST_DRIFT, LARGEST_RATE = 5e-7, 1e-11
MOST_STEPS, MOST_ARGUMENTS = 1_000, 2_000
DIFFERENCE_STEP = 1e-6


def integrate_to_limit(rates: Rates, base: Floats, state: Floats, active: Flags) -> tuple[Floats, Flags]:
    """For one agent whose `active` strengths still move, as slowly as 1/t. Return them, and which have a limit."""
    if np.count_nonzero(active) > MOST_ARGUMENTS:
        return state, ~active
    moving, settled = np.flatnonzero(active), ~active

    def rates_at(columns: Floats) -> Floats:
        whole = np.repeat(state[:, None], columns.shape[1], axis=1)
        whole[moving] = columns.clip(0, 1)
        own: Floats = rates(np.broadcast_to(base[:, None], whole.shape), whole)[moving] + (whole[moving] - columns)
        return own

    def jacobian(_: float, values: Floats) -> Floats:
        """By finite differences, taken inward, since a limit is often at 0 or 1."""
        steps = np.where(values < 0.5, DIFFERENCE_STEP, -DIFFERENCE_STEP)
        shifted = rates_at(values.clip(0, 1)[:, None] + np.column_stack([np.diag(steps), 0 * steps]))
        slopes: Floats = (shifted[:, :-1] - shifted[:, -1:]) / steps
        return slopes

    solver = ode(lambda _, y: rates_at(y[:, None])[:, 0], jacobian)
    solver.set_integrator("lsoda", rtol=1e-8, atol=1e-8, nsteps=MOST_STEPS)
    result, span = state.copy(), FIRST_SPAN
    for _ in range(MOST_SPANS):
        earlier = result[moving]
        # It can fail where a strength meets 0 or 1, and then goes on from wherever it got to.
        with warnings.catch_warnings(action="ignore"):
            later = solver.set_initial_value(earlier).integrate(span).clip(0, 1)
        rate = rates_at(later[:, None])[:, 0]
        is_conclusive = solver.successful() and span > FIRST_SPAN
        growing = (later > 2 * earlier) & (rate > 0)
        steady = is_conclusive & (np.abs(later - earlier) <= LARGEST_DRIFT) & (np.abs(rate) <= LARGEST_RATE) & ~growing
        result[moving], settled[moving] = later, steady | (not rate.any())
        span *= 10 if solver.successful() else 1
        if settled.all() or span > LAST_SPAN:
            break
    return result, settled
