"""Following ds/dt = f(s) - s from the base scores, by ever finer and slower methods until one is sure of the limit."""

from itertools import product

import numpy as np

from credalsim._kernels.arrays import Flags, Floats, Ints
from credalsim._kernels.compiled import kernel
from credalsim.argumentation.strength.bipolar.equations import Equations
from credalsim.argumentation.strength.bipolar.runge_kutta import AT_REST, CLOSER, FINE, LENGTHY, ROUGH, STILL_GROWING
from credalsim.argumentation.strength.bipolar.saddles import drifts_truly, follow_finely
from credalsim.argumentation.strength.links import is_cycle

OSCILLATING, FAR = 1e-2, 0.05

Failures = list[tuple[list[int], int]]
"""Each cycle and agent for which there is no limit."""


class Trajectories:
    """The limits on some cycles, which come with all that feeds them."""

    def __init__(self, equations: Equations) -> None:
        self._equations = equations
        components = equations.components
        self._cycles = [component for component in components if is_cycle(component, equations.graph)]
        self._on_cycles = np.concatenate(self._cycles)
        # A change may have to travel through every component.
        self._rough, self._closer, self._fine, self._lengthy = (
            method._replace(horizon=method.horizon + 2 * len(components)) for method in (ROUGH, CLOSER, FINE, LENGTHY)
        )

    def follow(self, rows: Ints, agents: Ints, credal: Floats, result: Floats) -> Failures:
        """Fill in the cycles' strengths for some agents. Arrays are arguments x agents, and ours are in `rows`."""
        base = np.empty((len(agents), len(rows)))
        _gather(credal, rows, agents, base)
        states, is_sure = base.copy(), np.zeros(len(agents), bool)
        if self._equations.is_built_in:
            is_sure = self._follow_roughly(base, states)
        failures: Failures = []
        if len(left := np.flatnonzero(~is_sure)):
            states[left], failures = self._follow_closely(base[left], agents[left])
        _scatter(states, self._on_cycles, rows, agents, credal, result)
        return failures

    def _follow_roughly(self, base: Floats, states: Floats) -> Flags:
        """Move the `states` to their limits, and return for whom that is sure."""
        ends = self._equations.integrate(self._rough, base, states)
        if len(again := np.flatnonzero(ends.sped_up)):
            closer = base[again]
            ends.at_rest[again] = self._equations.integrate(self._closer, base[again], closer).at_rest
            states[again] = closer
        self._equations.relax(base, states, ends.at_rest)
        return ends.at_rest

    def _follow_closely(self, base: Floats, agents: Ints) -> tuple[Floats, Failures]:
        """The strengths of agents for whom a rough path is not enough."""
        # A crowd that has agreed, or that votes yes or no, has few different opinions.
        _, first, which = np.unique(base.view(f"V{base[0].nbytes}"), return_index=True, return_inverse=True)
        base, which = base[first], which.ravel()
        states, rates, is_lost = follow_finely(self._equations, self._fine, base)
        unsettled = _is_moving(states, rates)
        if len(slow := np.flatnonzero(unsettled.any(axis=1) & ~is_lost)):
            states[slow], unsettled[slow] = self._finish(base[slow], states[slow], rates[slow])
        failures: Failures = []
        for cycle, failed in self._first_moving(unsettled)[0] if unsettled.any() else ():
            failures += product([cycle], agents[failed[which]].tolist())
        return states[which], failures

    def _finish(self, base: Floats, states: Floats, rates: Floats) -> tuple[Floats, Flags]:
        """For agents who have not come to rest: the strengths, and which of them are no limit."""
        # A cycle that is still oscillating is given up, so that the others can be followed much further.
        active = self._first_moving(np.abs(rates) > OSCILLATING)[1] & ~np.isnan(base)
        resting = self._first_moving(_is_moving(states, rates))[1]
        active[(resting | ~active).all(axis=1)] = False
        earlier = states.copy()
        settled, sped_up = self._equations.integrate_stiffly(base, states, active)
        unsettled = ~(settled | resting | np.isnan(base))
        # Stiff steps upset the exact balances that opinions of 0 or 1 make, so explicit ones must confirm a departure.
        may_balance = np.isin(base, (0, 1)).any(axis=1)
        is_doubted = may_balance & sped_up
        if len(far := np.flatnonzero(may_balance & ~sped_up & (np.abs(states - earlier) > FAR).any(axis=1))):
            is_doubted[far] = ~drifts_truly(self._equations, self._fine, base[far], rates[far])
        if len(doubted := np.flatnonzero(is_doubted)):
            states[doubted], rates, _ = follow_finely(self._equations, self._lengthy, base[doubted])
            unsettled[doubted] = _is_moving(states[doubted], rates)
        return states, unsettled

    def _first_moving(self, moving: Flags) -> tuple[list[tuple[list[int], Flags]], Flags]:
        """The cycles that move and follow no other that does, each with for whom; and what depends on none of them."""
        first, unaffected = [], np.ones(moving.shape, bool)
        for cycle in self._cycles:
            if (agents := unaffected[:, cycle[0]] & moving[:, cycle].any(axis=1)).any():
                first.append((cycle, agents))
                affected = list(self._equations.graph.descendants(cycle))
                unaffected[np.ix_(np.flatnonzero(agents), affected)] = False
        return first, unaffected


def _is_moving(states: Floats, rates: Floats) -> Flags:
    return (np.abs(rates) > AT_REST) | (rates > STILL_GROWING * states)


@kernel
def _gather(credal: Floats, rows: Ints, agents: Ints, base: Floats) -> None:
    for own, agent in enumerate(agents):
        for argument, row in enumerate(rows):
            base[own, argument] = credal[row, agent]


@kernel
def _scatter(states: Floats, arguments: Ints, rows: Ints, agents: Ints, credal: Floats, result: Floats) -> None:
    for own, agent in enumerate(agents):
        for argument in arguments:
            row = rows[argument]
            result[row, agent] = np.nan if np.isnan(credal[row, agent]) else states[own, argument]
