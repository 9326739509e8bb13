"""Bipolar semantics, lifted per agent: the limit of ds/dt = f(s) - s from the agent's own opinions."""

from collections import defaultdict
from collections.abc import Mapping

import numpy as np

from credalsim._kernels.arrays import Floats
from credalsim.argumentation.framework import Framework
from credalsim.argumentation.strength.bipolar.equations import Equations
from credalsim.argumentation.strength.bipolar.interval_iteration import plan_sweeps
from credalsim.argumentation.strength.bipolar.trajectories import Trajectories
from credalsim.argumentation.strength.formulas import Aggregation, Influence, reciprocal
from credalsim.argumentation.strength.links import Parents, is_cycle, restricted, weighted_parents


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
    is tried first. Where its bounds do not meet, the trajectory is followed: roughly, then finely if that leaves any
    doubt, and last by a stiff integrator. An agent who reaches no limit gets NaN for all that depends on that cycle.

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
        graph, components = self._whole.graph, self._whole.components
        on_cycles = {member for component in components if is_cycle(component, graph) for member in component}
        following, feeding = graph.descendants(on_cycles), graph.ancestors(on_cycles)
        acyclic = [component[0] for component in components if component[0] not in on_cycles]
        self._before = np.array([argument for argument in acyclic if argument not in following], np.int64)
        self._after = np.array([argument for argument in acyclic if argument in following], np.int64)
        # Where a cycle has several resting points the trajectory decides, so its ancestors are integrated with it.
        self._systems = []
        system_of: dict[int, int] = {}
        for number, connected in enumerate(graph.components(feeding)):
            members = sorted(connected, key=place.__getitem__)
            equations = Equations(restricted(parents, members), aggregation, influence)
            self._systems.append((np.array(members), Trajectories(equations)))
            system_of |= dict.fromkeys(members, number)
        swept = [component for component in components if component[0] in following and component[0] in feeding]
        self._sweeps = plan_sweeps(parents, swept, [system_of[component[0]] for component in swept])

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
        credal = np.ascontiguousarray(credal)
        result = np.empty_like(credal) if out is None else out
        self._whole.apply(self._before, credal, result)
        stuck = np.full((len(self._systems), credal.shape[1]), not self._whole.is_built_in)
        if self._systems and self._whole.is_built_in:
            self._whole.iterate_intervals(self._sweeps, credal, result, stuck)
        failures: dict[tuple[int, ...], list[int]] = defaultdict(list)
        for number in np.flatnonzero(stuck.any(axis=1)):
            (members, trajectories), agents = self._systems[number], np.flatnonzero(stuck[number])
            for cycle, agent in trajectories.follow(members, agents, credal, result):
                failures[tuple(members[cycle].tolist())].append(agent)
        self._whole.apply(self._after, credal, result)
        self.unconverged = {tuple(self._ids[a] for a in cycle): len(who) for cycle, who in failures.items()}
        for lost, unconverged in failures.items():
            result[np.ix_(list(self._whole.graph.descendants(lost)), unconverged)] = np.nan
        return result
