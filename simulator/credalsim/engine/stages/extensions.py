"""Whenever the arguments or the agents change, a new segment starts, with the extensions of its graph."""

import numpy as np
import pyarrow as pa

from credalsim.argumentation.catalogue import ExtensionSolver, catalogue_of
from credalsim.credal.ranking import UNRANKED
from credalsim.engine.options import RunOptions
from credalsim.engine.segment import Segment
from credalsim.engine.stages.base import Stage
from credalsim.engine.state import State
from credalsim.scenario.dynamics.events import GraphChange, in_time_order
from credalsim.scenario.scenario import Scenario


class ExtensionStage(Stage):
    """Sets `state.segment`, and lays the previous step's credal sets and ranks out to match it."""

    runs_at_step_zero = True

    def __init__(self, spec: Scenario, options: RunOptions) -> None:
        super().__init__(spec, options)
        settings, limits = spec.settings, spec.settings.limits
        search = tuple(settings.semantics), limits.extensions, settings.partial, limits.seconds
        self._solver = options.cached((search, spec.framework.signature), lambda: ExtensionSolver(*search))

    def apply(self, state: State) -> None:
        changes = state.changes["framework"] + state.changes["agents"] + state.changes["policy"]
        if state.step == 0:
            self._solve_known_graphs(state)
        elif changes == state.changes["segment"]:
            return
        segment = self._new_segment(state)
        _lay_out_previous_step(state, segment)
        state.segment = segment
        state.changes["segment"] = changes

    def _solve_known_graphs(self, state: State) -> None:
        """So that too many extensions are refused before the run. A debate's graphs are not known in advance."""
        self._solver.solve(state.framework, step=0)
        if not state.private and self.options.kind == "simulation":
            events = in_time_order(state.spec.events)
            last_graphs = {e.step: e.outcome.framework for e in events if isinstance(e.outcome, GraphChange)}
            for step, framework in last_graphs.items():
                self._solver.solve(framework, step)

    def _new_segment(self, state: State) -> Segment:
        spec, names = state.spec, state.spec.everyone.names
        solutions = self._solver.solve(state.framework, state.step)
        catalogue = catalogue_of(state.framework, solutions, spec.tracked, state.set_labels)
        new_labels = [label for label in catalogue.members if label not in state.labels_used]
        state.labels_used.update(new_labels)
        by_group = self.settings.by_group and len(spec.everyone.groups) > 1
        return Segment(
            first_step=state.step,
            framework=state.framework,
            agent_ids=state.agent_ids,
            agents=pa.array([names[agent] for agent in state.agent_ids.tolist()], pa.string()),
            groups={group.name: rows for group, rows in state.groups.items()} if by_group else {},
            elicited=state.elicited(),
            catalogue=catalogue,
            new_labels=new_labels,
        )


def _lay_out_previous_step(state: State, new: Segment) -> None:
    """With NaN and UNRANKED for what was not there."""
    arguments = new.framework.arguments
    credal = np.full((len(arguments), len(new.agent_ids)), np.nan)
    rank = np.full(len(arguments), UNRANKED)
    if state.step:
        old = state.segment
        places = np.array([old.framework.index.get(argument, -1) for argument in arguments])
        columns = np.flatnonzero(places >= 0)
        old_columns = places[columns]
        _, rows, old_rows = np.intersect1d(new.agent_ids, old.agent_ids, assume_unique=True, return_indices=True)
        credal[np.ix_(columns, rows)] = state.credal[np.ix_(old_columns, old_rows)]
        rank[columns] = state.rank[old_columns]
    state.credal, state.rank = credal, rank
