"""The model as the dashboard drives it."""

import shlex
import threading
from typing import Any, ClassVar

from credalsim.errors import CredalsimError
from credalsim.model.model import DeliberationModel
from credalsim.model.runner import forget
from credalsim.plots.parts.run_view import RunView
from credalsim.scenario.scenario import Scenario
from credalsim.scenario.sources import load_scenario
from credalsim.viewer.dashboard.controls import controls

STEPS_DRAWN = 150


class LiveModel(DeliberationModel):
    """SolaraViz resets by calling the class with the controls' values, so the scenario belongs to the class."""

    served: ClassVar[Scenario]

    def __init__(self, **kwargs: Any) -> None:
        offered = controls(self.served)
        # Mesa 3.5 passes a `scenario` of its own as well.
        self.changes = {
            path: kwargs[path] for path in kwargs if path in offered and kwargs[path] != offered[path]["value"]
        }
        self.settings = ", ".join(f"{own['label']} {kwargs.get(path, own['value'])}" for path, own in offered.items())
        super().__init__(load_scenario(self.served, self.changes), datacollector=None)
        forget(self)
        self.failure = ""
        # Playing steps on one thread while another draws.
        self._lock = threading.Lock()
        self._view: RunView | None = None

    def step(self) -> None:
        with self._lock:
            try:
                if self.running:
                    super().step()
            except CredalsimError as error:
                self.failure, self.running = str(error), False
            self._view = None
            forget(self)

    def view(self) -> RunView:
        """The run so far, made once for all the figures of a step."""
        with self._lock:
            self._view = self._view or RunView(self.to_run(), STEPS_DRAWN)
            return self._view

    @property
    def options(self) -> str:
        """What to add to `credalsim run` to get this very run."""
        settings = {**self.changes, "seed": self.spec.seed}
        return shlex.join(word for path, value in settings.items() for word in ("--set", f"{path}={value}"))
