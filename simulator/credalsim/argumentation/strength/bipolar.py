"""Bipolar semantics, lifted per agent: the limit of ds/dt = f(s) - s from the agent's own opinions."""

from collections import defaultdict
from collections.abc import Iterator, Mapping

import numpy as np

from credalsim._kernels.arrays import Flags, Floats, Ints, pack
from credalsim._kernels.compiled import parallel_for
from credalsim.argumentation.framework import Framework
from credalsim.argumentation.strength.equations import Equations, Parents, among, weighted_parents
from credalsim.argumentation.strength.flow import is_at_rest
from credalsim.argumentation.strength.pieces import Aggregation, Influence, reciprocal
from credalsim.argumentation.strength.stages import in_stages, is_cycle

TYPICAL_SWEEPS = 40


class BipolarStrength:
    """The order of work is fixed once per graph.

    Parameters
    ----------
    framework
        The graph.
    aggregation, influence
        The two pieces of the semantics.
    parents
        The weighted links, if they are not the framework's as they stand.
    """

    def __init__(
        self, framework: Framework, aggregation: Aggregation, influence: Influence, parents: Parents | None = None
    ) -> None:
        self.unconverged: Mapping[tuple[str, ...], int] = {}
        self._ids, place = framework.arguments, framework.id_order.tolist()
        parents = parents or weighted_parents(framework, support_gain=0.0 if influence is reciprocal else 1.0)
        self._whole = Equations(parents, aggregation, influence)
        graph = self._whole.graph
        stages = in_stages(graph.edges, graph.nodes)
        # Where a cycle has several resting points, the way there decides. So all that feeds it moves with it.
        feeding = graph.ancestors(stage[0] for stage in stages if is_cycle(stage, graph))
        self._rest = np.array([stage[0] for stage in stages if stage[0] not in feeding], np.int64)
        systems = (sorted(members, key=place.__getitem__) for members in graph.components(feeding))
        self._systems = [(own, _System(Equations(among(parents, own), aggregation, influence))) for own in systems]

    def strengths(self, credal: Floats, out: Floats | None = None) -> Floats:
        """Arguments x agents, with NaN where the agent has no opinion or reaches no limit."""
        result = np.empty_like(credal) if out is None else out
        failures: dict[tuple[int, ...], list[int]] = defaultdict(list)
        for members, system in self._systems:
            result[members], failed = system.solve(credal[members])
            for cycle, agent in failed:
                failures[tuple(members[member] for member in cycle)].append(agent)
        self._whole.apply(self._rest, credal, result, result)
        self.unconverged = {tuple(self._ids[a] for a in cycle): len(who) for cycle, who in failures.items()}
        for lost, agents in failures.items():
            result[np.ix_(list(self._whole.graph.descendants(lost)), agents)] = np.nan
        return result


class _System:
    """Cycles, with all that feeds them."""

    def __init__(self, equations: Equations) -> None:
        self._equations, self._everyone = equations, np.arange(len(equations.graph.nodes))
        stages = in_stages(equations.graph.edges)
        self._stages, self._cycles = pack(stages), [stage for stage in stages if is_cycle(stage, equations.graph)]

    def solve(self, base: Floats) -> tuple[Floats, list[tuple[list[int], int]]]:
        """The strengths, and each cycle and agent for which they are no limit."""
        equations, result = self._equations, np.empty_like(base)
        stuck = np.full(base.shape[1], not equations.is_built_in, np.int64)
        if equations.is_built_in:
            plan = equations.links, *self._stages, base, result, stuck
            parallel_for(equations.kernels.squeeze, range(len(stuck)), TYPICAL_SWEEPS * base.size, *plan)
        failures = list(self._integrate(base, np.flatnonzero(stuck), result)) if stuck.any() else []
        return result, failures

    def _integrate(self, base: Floats, agents: Ints, result: Floats) -> Iterator[tuple[list[int], int]]:
        # A crowd that has agreed, or that votes yes or no, has few different opinions.
        rows = np.ascontiguousarray(base.T[agents])
        _, first, kind = np.unique(rows.view(f"V{rows[0].nbytes}"), return_index=True, return_inverse=True)
        distinct, failed = rows[first].T, {}
        states, rates = self._equations.follow(distinct, len(self._stages.starts))
        for at in np.flatnonzero(~is_at_rest(states, rates).all(axis=0)):
            states[:, at], failed[at] = self._finish(distinct[:, at], states[:, at], rates[:, at])
        result[:, agents] = states[:, kind.ravel()]
        for at, cycles in failed.items():
            yield from ((cycle, agent) for cycle in cycles for agent in agents[kind.ravel() == at].tolist())

    def _finish(self, base: Floats, state: Floats, rate: Floats) -> tuple[Floats, list[list[int]]]:
        """For one agent who has not come to rest: the strengths, and the cycles that reach no limit."""
        from credalsim.argumentation.strength import creep  # SciPy's integrators are slow to import, and seldom needed

        # A cycle that is still swinging is given up, so that the others can be followed much further.
        swinging, active = self._blame(np.abs(rate) > creep.NEARLY_AT_REST)
        active &= ~np.isnan(base)
        _, resting = self._blame(~is_at_rest(state, rate))
        if resting[active].all():
            return state, swinging
        state, settled = creep.follow_to_the_end(self._rates, base, state, active)
        return state, swinging + self._blame(active & ~resting & ~settled)[0]

    def _blame(self, restless: Flags) -> tuple[list[list[int]], Flags]:
        """The restless cycles that follow no other restless one, and which arguments depend on none of them."""
        blamed, unaffected = [], np.ones(len(restless), bool)
        for cycle in self._cycles:
            if unaffected[cycle[0]] and restless[cycle].any():
                blamed.append(cycle)
                unaffected[list(self._equations.graph.descendants(cycle))] = False
        return blamed, unaffected

    def _rates(self, base: Floats, state: Floats) -> Floats:
        rates = np.empty(state.shape)
        self._equations.apply(self._everyone, np.ascontiguousarray(base), np.ascontiguousarray(state), rates)
        rates -= state
        return rates
