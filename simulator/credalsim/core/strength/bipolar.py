"""Bipolar semantics, lifted per agent: the limit of ds/dt = f(s) - s from the agent's own opinions."""

from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager

import numpy as np
from numba.core.errors import NumbaError

from credalsim.core.arrays import Flags, Floats, Ints, pack
from credalsim.core.digraph import Digraph
from credalsim.core.framework import Framework
from credalsim.core.machine.compiled import spread
from credalsim.core.strength.flow import is_at_rest
from credalsim.core.strength.kernels import compile_kernels
from credalsim.core.strength.pieces import Aggregation, Influence, are_built_in, reciprocal
from credalsim.core.strength.stages import in_stages
from credalsim.core.strength.update import Links
from credalsim.errors import RuleError

TYPICAL_SWEEPS, TYPICAL_UPDATES = 40, 400


class BipolarStrength:
    def __init__(self, framework: Framework, aggregation: Aggregation, influence: Influence) -> None:
        self.unconverged: Mapping[tuple[str, ...], int] = {}
        self._ids, self._place = framework.arguments, framework.id_order.tolist()
        self._whole = _Equations.of(framework, aggregation, influence)
        graph = self._whole.graph
        stages = in_stages(graph.edges, graph.nodes)
        # Where a cycle has several resting points, the way there decides. So all that feeds it moves with it.
        feeding = graph.ancestors(stage[0] for stage in stages if _is_cycle(stage, graph))
        self._rest = np.array([stage[0] for stage in stages if stage[0] not in feeding], np.int64)
        systems = (sorted(members, key=self._place.__getitem__) for members in graph.components(feeding))
        self._systems = [(members, _System(self._whole.among(members))) for members in systems]

    def strengths(self, credal: Floats, out: Floats | None = None) -> Floats:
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


def _is_cycle(stage: list[int], graph: Digraph) -> bool:
    return len(stage) > 1 or stage[0] in graph.sources[stage[0]]


class _Equations:
    """The function f. `parents` holds each argument's weighted supporters, and then its attackers."""

    def __init__(self, parents: list[list[tuple[int, float]]], aggregation: Aggregation, influence: Influence) -> None:
        self._parents, self._pieces = parents, (aggregation, influence)
        self.kernels, self.is_built_in = compile_kernels(*self._pieces), are_built_in(*self._pieces)
        self.graph = Digraph(len(parents) // 2, ((a, at // 2) for at, own in enumerate(parents) for a, _ in own))
        weights = np.array([weight for own in parents for _, weight in own], np.float64)
        self.links = Links(*pack([[source for source, _ in own] for own in parents]), weights)

    @classmethod
    def of(cls, framework: Framework, aggregation: Aggregation, influence: Influence) -> "_Equations":
        index, place = framework.index, framework.id_order.tolist()
        parents: list[list[tuple[int, float]]] = [[] for _ in range(2 * len(index))]
        # A link that cannot matter must not spread a missing value either.
        for side, links in enumerate((() if influence is reciprocal else framework.supports, framework.attacks)):
            for source, target, weight in sorted(links, key=lambda link: place[index[link.source]]):
                if weight:
                    parents[2 * index[target] + side].append((index[source], weight))
        return cls(parents, aggregation, influence)

    def among(self, members: Sequence[int]) -> "_Equations":
        """Renumbered. The members must include their own ancestors."""
        number = {member: new for new, member in enumerate(members)}
        lists = (self._parents[2 * member + side] for member in members for side in (0, 1))
        return _Equations([[(number[source], weight) for source, weight in own] for own in lists], *self._pieces)

    def apply(self, order: Ints, base: Floats, state: Floats, out: Floats) -> None:
        with _compiling():
            self.kernels.apply(self.links, order, base, state, out)
        if not self.is_built_in:
            _check_range(out[order])

    def follow(self, base: Floats, depth: int) -> tuple[Floats, Floats]:
        """The strengths at rest or at the horizon, and their rates."""
        final, strays = np.empty((2, *base.shape)), np.empty(base.shape[1])
        with _compiling():
            plan = self.links, depth, np.ascontiguousarray(base), final, strays
            spread(self.kernels.integrate, range(len(strays)), TYPICAL_UPDATES * base.size, *plan)
        _check_range(strays)
        return final[0], final[1]


@contextmanager
def _compiling() -> Iterator[None]:
    try:
        yield
    except NumbaError as error:
        raise RuleError(f"numba cannot compile the aggregation or the influence: {error}") from None


def _check_range(strengths: Floats) -> None:
    if len(wrong := strengths[~((strengths >= 0) & (strengths <= 1))]):
        raise RuleError(f"the aggregation and influence gave the strength {wrong[0]}, which is outside [0, 1]")


class _System:
    """Cycles, with all that feeds them."""

    def __init__(self, equations: _Equations) -> None:
        self._equations, self._everyone = equations, np.arange(len(equations.graph.nodes))
        stages = in_stages(equations.graph.edges)
        self._stages, self._cycles = pack(stages), [stage for stage in stages if _is_cycle(stage, equations.graph)]

    def solve(self, base: Floats) -> tuple[Floats, list[tuple[list[int], int]]]:
        """The strengths, and each cycle and agent for which they are no limit."""
        equations, result = self._equations, np.empty_like(base)
        stuck = np.full(base.shape[1], not equations.is_built_in, np.int64)
        if equations.is_built_in:
            plan = equations.links, *self._stages, base, result, stuck
            spread(equations.kernels.squeeze, range(len(stuck)), TYPICAL_SWEEPS * base.size, *plan)
        failures = list(self._integrate(base, np.flatnonzero(stuck), result)) if stuck.any() else []
        return result, failures

    def _integrate(self, base: Floats, agents: Ints, result: Floats) -> Iterator[tuple[list[int], int]]:
        # A crowd that has agreed, or that votes yes or no, has few different opinions.
        rows = np.ascontiguousarray(base.T[agents])
        _, first, kind = np.unique(rows.view(f"V{rows[0].nbytes}"), return_index=True, return_inverse=True)
        distinct, failed = rows[first].T, {}
        states, rates = self._equations.follow(distinct, depth=len(self._stages.starts))
        for at in np.flatnonzero(~is_at_rest(states, rates).all(axis=0)):
            states[:, at], failed[at] = self._finish(distinct[:, at], states[:, at], rates[:, at])
        result[:, agents] = states[:, kind.ravel()]
        for at, cycles in failed.items():
            yield from ((cycle, agent) for cycle in cycles for agent in agents[kind.ravel() == at].tolist())

    def _finish(self, base: Floats, state: Floats, rate: Floats) -> tuple[Floats, list[list[int]]]:
        """For one agent who has not come to rest: the strengths, and the cycles that reach no limit."""
        from credalsim.core.strength import creep  # SciPy's integrators are slow to import, and seldom needed

        # A cycle that is still swinging is given up, so that the others can be followed much further.
        swinging, active = self._blame(np.abs(rate) > creep.NEARLY_AT_REST)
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
