"""Whenever the arguments or the agents change, a new segment starts, with the extensions of its graph."""

import numpy as np

from credalsim._kernels.arrays import Floats, Ints
from credalsim._kernels.compiled import borrowing_kernel
from credalsim.argumentation.catalogue import ExtensionSolver, catalogue_of
from credalsim.engine.options import RunOptions
from credalsim.engine.segment import Segment, has_group_bounds
from credalsim.engine.stages.base import Stage
from credalsim.engine.state import State
from credalsim.scenario.dynamics.events import GraphChange, in_time_order
from credalsim.scenario.scenario import Scenario


class ExtensionStage(Stage):
    """Sets `state.segment`, and lays the previous step's credal sets out to match it."""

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
        spec = state.spec
        if state.step and state.segment.framework is state.framework:
            catalogue = state.segment.catalogue
        else:
            solutions = self._solver.solve(state.framework, state.step)
            catalogue = catalogue_of(state.framework, solutions, spec.tracked, state.set_labels)
        new_labels = [label for label in catalogue.members if label not in state.labels_used]
        state.labels_used.update(new_labels)
        return Segment(
            first_step=state.step,
            framework=state.framework,
            agent_ids=state.agent_ids,
            names=spec.everyone.name_column,
            groups={group.name: rows for group, rows in state.groups.items()} if has_group_bounds(spec) else {},
            elicited=state.elicited(),
            catalogue=catalogue,
            new_labels=new_labels,
        )


def _lay_out_previous_step(state: State, new: Segment) -> None:
    """With NaN for what was not there."""
    arguments = new.framework.arguments
    credal = np.empty((len(arguments), len(new.agent_ids)))
    stayers = 0
    if state.step:
        old = state.segment
        places = np.array([old.framework.index.get(argument, -1) for argument in arguments])
        old_rows = np.flatnonzero(np.isin(old.agent_ids, new.agent_ids))
        _gather(state.credal, places, old_rows, credal)
        stayers = len(old_rows)
    credal[:, stayers:] = np.nan
    state.credal = credal


@borrowing_kernel
def _gather(old: Floats, places: Ints, old_rows: Ints, new: Floats) -> None:
    """Those who stay have the first rows. A new argument has the place -1."""
    for column, place in enumerate(places):
        for row in range(len(old_rows)):
            new[column, row] = old[place, np.uint64(old_rows[row])] if place >= 0 else np.nan
