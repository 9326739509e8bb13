"""Bipolar semantics, lifted per agent: the limit of ds/dt = f(s) - s from the agent's own opinions."""

from collections import defaultdict
from collections.abc import Mapping
from itertools import product

import numpy as np

from credalsim._kernels.arrays import Flags, Floats, Ints, pack
from credalsim.argumentation.framework import Framework
from credalsim.argumentation.strength.bipolar.equations import Equations
from credalsim.argumentation.strength.bipolar.rk45 import is_at_rest
from credalsim.argumentation.strength.formulas import Aggregation, Influence, reciprocal
from credalsim.argumentation.strength.links import Parents, is_cycle, restricted, strong_components, weighted_parents


class BipolarStrength:
    """A gradual semantics made of an aggregation and an influence, prepared for one graph.

    The aggregation combines `weight * strength` over an argument's supporters into S, and over its attackers into A.
    The influence then gives the argument's strength from the agent's opinion p, S and A. With E = S - A:

    | `strength` | Aggregation | Influence | Strength |
    | --- | --- | --- | --- |
    | `df-quad` | `product` | `linear` | `p + (1 - p) E` if E >= 0, else `p + p E` |
    | `quadratic-energy` | `sum` | `quadratic` | `p + (1 - p) h` if E >= 0, else `p - p h`; `h = E² / (1 + E²)` |
    | `euler` | `sum` | `euler` | `1 - (1 - p²) / (1 + p exp(E))` |
    | `h-categoriser` | `sum` | `reciprocal` | `p / (1 + A)` |

    Calling that update f, the strengths on a cycle are the limit of `ds/dt = f(s) - s` from s = p. Interval iteration
    is tried first, then an adaptive Runge-Kutta method, and last a stiff integrator. An agent who reaches no limit
    gets NaN for all that depends on that cycle.

    Parameters
    ----------
    framework
        The graph.
    aggregation
        From a running total, which starts at 0, and one more weighted strength, to the new total.
    influence
        From p, S and A to a strength in [0, 1].
    parents
        The weighted links, if they are not the framework's as they stand.

    Attributes
    ----------
    unconverged : mapping
        The cycles that reached no limit in the latest call, and for how many agents.

    Examples
    --------
    Under `df-quad`, an attacker of strength 0.5 halves its target:

    >>> import numpy as np
    >>> from credalsim import Framework
    >>> from credalsim.argumentation.strength.formulas import linear, probabilistic_sum
    >>> df_quad = BipolarStrength(Framework("ab", attacks=[("a", "b")]), probabilistic_sum, linear)
    >>> df_quad.strengths(np.array([[0.5], [0.8]])).tolist()
    [[0.5], [0.4]]
    """

    def __init__(
        self, framework: Framework, aggregation: Aggregation, influence: Influence, parents: Parents | None = None
    ) -> None:
        self.unconverged: Mapping[tuple[str, ...], int] = {}
        self._ids, place = framework.arguments, framework.id_order.tolist()
        parents = parents or weighted_parents(framework, support_gain=0.0 if influence is reciprocal else 1.0)
        self._whole = Equations(parents, aggregation, influence)
        graph = self._whole.graph
        components = strong_components(graph.edges, graph.nodes)
        # Where a cycle has several resting points the trajectory decides, so its ancestors are solved with it.
        feeding = graph.ancestors(component[0] for component in components if is_cycle(component, graph))
        self._acyclic = np.array([component[0] for component in components if component[0] not in feeding], np.int64)
        self._systems = []
        for connected in graph.components(feeding):
            members = sorted(connected, key=place.__getitem__)
            equations = Equations(restricted(parents, members), aggregation, influence)
            self._systems.append((members, _CyclicSystem(equations)))

    def strengths(self, credal: Floats, out: Floats | None = None) -> Floats:
        """Work out every agent's strengths.

        Parameters
        ----------
        credal
            The opinions, as arguments x agents, with NaN for no opinion.
        out
            An array of the same shape to fill, in place of a new one.

        Returns
        -------
        numpy.ndarray
            Arguments x agents, with NaN where the agent has no opinion or reaches no limit.

        Raises
        ------
        RuleError
            If numba cannot compile a user's own function, or it gives a strength outside [0, 1].
        """
        result = np.empty_like(credal) if out is None else out
        failures: dict[tuple[int, ...], list[int]] = defaultdict(list)
        for members, system in self._systems:
            result[members], failed = system.solve(credal[members])
            for cycle, agent in failed:
                failures[tuple(members[member] for member in cycle)].append(agent)
        self._whole.apply(self._acyclic, credal, result, result)
        self.unconverged = {tuple(self._ids[a] for a in cycle): len(who) for cycle, who in failures.items()}
        for lost, agents in failures.items():
            result[np.ix_(list(self._whole.graph.descendants(lost)), agents)] = np.nan
        return result


class _CyclicSystem:
    """Cycles, with all that feeds them."""

    def __init__(self, equations: Equations) -> None:
        self._equations, self._all_arguments = equations, np.arange(len(equations.graph.nodes))
        components = strong_components(equations.graph.edges)
        self._components = pack(components)
        self._cycles = [component for component in components if is_cycle(component, equations.graph)]

    def solve(self, base: Floats) -> tuple[Floats, list[tuple[list[int], int]]]:
        """The strengths, and each cycle and agent for which they are no limit."""
        result = np.empty_like(base)
        stuck = self._equations.iterate_intervals(self._components, base, result)
        return result, self._integrate(base, stuck, result) if len(stuck) else []

    def _integrate(self, base: Floats, agents: Ints, result: Floats) -> list[tuple[list[int], int]]:
        # A crowd that has agreed, or that votes yes or no, has few different opinions.
        rows = np.ascontiguousarray(base.T[agents])
        _, first, which = np.unique(rows.view(f"V{rows[0].nbytes}"), return_index=True, return_inverse=True)
        distinct, which = rows[first].T, which.ravel()
        states, rates = self._equations.integrate(distinct, len(self._components.starts))
        failures: list[tuple[list[int], int]] = []
        for at in np.flatnonzero(~is_at_rest(states, rates).all(axis=0)):
            states[:, at], cycles = self._finish(distinct[:, at], states[:, at], rates[:, at])
            failures += product(cycles, agents[which == at].tolist())
        result[:, agents] = states[:, which]
        return failures

    def _finish(self, base: Floats, state: Floats, rate: Floats) -> tuple[Floats, list[list[int]]]:
        """For one agent who has not come to rest: the strengths, and the cycles that reach no limit."""
        # SciPy's integrators are slow to import, and seldom needed.
        from credalsim.argumentation.strength.bipolar import stiff_ode

        # A cycle that is still oscillating is given up, so that the others can be followed much further.
        oscillating, active = self._first_moving(np.abs(rate) > stiff_ode.NEARLY_AT_REST)
        active &= ~np.isnan(base)
        _, resting = self._first_moving(~is_at_rest(state, rate))
        if resting[active].all():
            return state, oscillating
        state, settled = stiff_ode.integrate_to_limit(self._rates, base, state, active)
        return state, oscillating + self._first_moving(active & ~resting & ~settled)[0]

    def _first_moving(self, moving: Flags) -> tuple[list[list[int]], Flags]:
        """The moving cycles that follow no other moving one, and which arguments depend on none of them."""
        first, unaffected = [], np.ones(len(moving), bool)
        for cycle in self._cycles:
            if unaffected[cycle[0]] and moving[cycle].any():
                first.append(cycle)
                unaffected[list(self._equations.graph.descendants(cycle))] = False
        return first, unaffected

    def _rates(self, base: Floats, state: Floats) -> Floats:
        rates = np.empty(state.shape)
        self._equations.apply(self._all_arguments, np.ascontiguousarray(base), np.ascontiguousarray(state), rates)
        rates -= state
        return rates
