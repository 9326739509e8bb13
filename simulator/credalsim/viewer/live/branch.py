"""One course of a live run: the scenario with the changes that a visitor has made, and a model that follows it."""

import copy
from collections.abc import Sequence
from functools import reduce
from time import monotonic
from typing import Any

from credalsim.errors import CredalsimError
from credalsim.model.model import DeliberationModel
from credalsim.results.run import Run
from credalsim.scenario.interventions import EventData, with_events
from credalsim.scenario.scenario import Scenario
from credalsim.viewer.live.controls import settings
from credalsim.viewer.privacy import Privacy
from credalsim.viewer.runs.events import described
from credalsim.viewer.runs.frames import Frame, FrameMaker
from credalsim.viewer.runs.steps import latest_step

# The model's log and the page's frames both grow by a row for each argument and set at each step.
MOST_ROWS, ROWS_PER_STEP = 500_000, 50
# A slow model answers with fewer steps than were asked for, so that Pause is soon heard.
PATIENCE = 0.25


def changed(scenario: Scenario, changes: Sequence[EventData]) -> Scenario:
    """The scenario with each change added in its turn."""
    return reduce(lambda so_far, change: with_events(so_far, [change]), changes, scenario)


class Branch:
    """A model, and the frames that it gives. All follows from the scenario and the changes, so it can be made again."""

    def __init__(self, scenario: Scenario, changes: Sequence[EventData]) -> None:
        self.changes = list(changes)
        self._spec = changed(scenario, changes)
        self._restart()

    def fork(self, change: EventData) -> Branch:
        """A branch that goes on from this one's step, with one more change still to come."""
        other = copy.copy(self)
        other.changes, other._model = [*self.changes, change], self._model.fork([change])
        other._spec, other._maker = other._model.spec, copy.copy(self._maker)
        return other

    @property
    def step(self) -> int:
        """The latest that is done."""
        return self._model.step_count

    @property
    def spec(self) -> Scenario:
        """The scenario with the changes."""
        return self._spec

    def frames(self, first: int, count: int) -> dict[str, Any]:
        """Up to `count` frames from step `first`, and why the run ends with them, if it does."""
        if first <= self.step and (first or self.step):
            self._restart()
        found = [] if first else [self._frame()]
        try:
            self._advance(first - 1)
            started = monotonic()
            while len(found) < count and not self._ending() and (not found or monotonic() - started < PATIENCE):
                self._model.step()
                found.append(self._frame())
        except CredalsimError as error:
            self._restart()
            return {"frames": found, "ending": f"The next step fails: {error}"}
        return {"frames": found, "ending": self._ending()}

    def run_through(self, step: int) -> Run:
        """The run so far, which has at least that step."""
        self._advance(step)
        return self._model.to_run()

    def _restart(self) -> None:
        self._model = DeliberationModel(self._spec, datacollector=None)
        self._maker = FrameMaker(self._spec.to_dict(), Privacy())
        self._maker.note(latest_step(self._model._simulation))

    def _advance(self, step: int) -> None:
        """Catch up on steps whose frames the page already has."""
        while self.step < step and not self._ending():
            self._model.step()
            if self._model.state.events:
                self._maker.note(latest_step(self._model._simulation))

    def _frame(self) -> Frame:
        state = self._model.state
        frame = self._maker.frame(latest_step(self._model._simulation))
        logged = [{"step": state.step, "kind": kind, "description": words} for kind, words in state.events]
        timeline = [
            {"step": own.step, "kind": own.kind, **own.keys} for own in self._spec.events if own.step == state.step
        ]
        return frame | {"events": described(logged, timeline, Privacy()), "settings": settings(state)}

    def _ending(self) -> str | None:
        if not self._model.running:
            return "The run ends here." if self.step == self._spec.last_step else "The opinions have settled."
        catalogue = self._model._simulation.catalogue
        rows = len(self._model.arguments) * (1 + len(self._model.state.segment.groups))
        if self.step * (ROWS_PER_STEP + rows + len(catalogue.labels) + len(catalogue.positions)) >= MOST_ROWS:
            return "This is as far as the dashboard goes with a run of this size; credalsim run has no such limit."
        return None
