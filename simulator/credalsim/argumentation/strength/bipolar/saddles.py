"""Following a trajectory finely, and telling one that passes an unstable resting point from one that ends there.

With opinions of 0 or 1, strengths often stay in exact balance, as when two add up to 1, and so lead straight to such a
point. Rounding upsets the balance, and the upset grows until the computed path ends somewhere else altogether. A true
departure is the same however the path is computed, and one that rounding started is not.
"""

from typing import NamedTuple

import numpy as np

from credalsim._kernels.arrays import Flags, Floats
from credalsim.argumentation.strength.bipolar.equations import Equations
from credalsim.argumentation.strength.bipolar.runge_kutta import Method

STEP_ERROR, FIRST_STEPS, LONGEST_STEPS = 1e-10, (0.1, 0.07), (0.5, 0.35)
AGREEMENT, ROUGH_AGREEMENT, AS_GOOD_AS_RESTING = 0.03, 0.5, 1e-6


class Followed(NamedTuple):
    """Where some agents got to, as agents x arguments."""

    states: Floats
    rates: Floats
    """They are 0 at an unstable resting point."""
    is_lost: Flags
    """By agent: rounding took over before it came to rest, so there is no going on."""


def follow_finely(equations: Equations, fine: Method, base: Floats) -> Followed:
    """Integrate from the base scores, and look again at whoever nearly stops and then speeds up."""
    states, is_lost = base.copy(), np.zeros(len(base), bool)
    ends = equations.integrate(fine, base, states)
    if len(again := np.flatnonzero(ends.sped_up)):
        states[again], ends.rates[again], is_lost[again] = _follow_twice(equations, fine, base[again])
    return Followed(states, ends.rates, is_lost)


def drifts_truly(equations: Equations, fine: Method, base: Floats, rates: Floats) -> Flags:
    """Whether a finer path ends with much the same `rates`. Between two continua, an error alone can cause a drift."""
    finer = fine._replace(longest_step=LONGEST_STEPS[0], step_error=STEP_ERROR, speeding_up=np.inf)
    return _are_alike(rates, equations.integrate(finer, base, base.copy()).rates, ROUGH_AGREEMENT)


def _are_alike(rates: Floats, others: Floats, share: float) -> Flags:
    are_alike: Flags = np.abs(others - rates).max(axis=1) <= share * np.abs(rates).max(axis=1)
    return are_alike


def _follow_twice(equations: Equations, fine: Method, base: Floats) -> Followed:
    """Where two paths with different steps depart alike, go on. Elsewhere, stop where the first was slowest."""
    one, other = (
        fine._replace(first_step=first, longest_step=longest, step_error=STEP_ERROR)
        for first, longest in zip(FIRST_STEPS, LONGEST_STEPS, strict=True)
    )
    states = base.copy()
    ends = equations.integrate(one, base, states)
    rates = equations.integrate(other._replace(speeding_up=np.inf), base, base.copy(), until=ends.time).rates
    are_alike = _are_alike(ends.rates, rates, AGREEMENT)
    leaves, stays = ends.sped_up & are_alike, ends.sped_up & ~are_alike

    onward, slowest = states[leaves], base[stays]
    ends.rates[leaves] = equations.integrate(fine._replace(speeding_up=np.inf), base[leaves], onward).rates
    ends.rates[stays] = equations.integrate(one, base[stays], slowest, until=ends.slowest_time[stays]).rates
    states[leaves], states[stays] = onward, slowest

    is_lost = stays & (np.abs(ends.rates).max(axis=1) > AS_GOOD_AS_RESTING)
    ends.rates[stays & ~is_lost] = 0
    return Followed(states, ends.rates, is_lost)
