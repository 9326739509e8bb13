"""What a stage must do."""

from abc import ABC, abstractmethod
from typing import ClassVar

from credalsim.engine.options import RunOptions
from credalsim.engine.state import State
from credalsim.scenario.scenario import Scenario


class Stage(ABC):
    """One part of a step.

    A stage holds only what it can prepare again from the state, since a copy of a simulation gets new stages.

    Attributes
    ----------
    runs_at_step_zero
        Whether it applies to the opinions as given, too.
    only_measures
        Whether it may be skipped in a step that is not logged.
    """

    runs_at_step_zero: ClassVar[bool] = False
    only_measures: ClassVar[bool] = False

    def __init__(self, spec: Scenario, options: RunOptions) -> None:
        self.settings = spec.settings
        self.options = options

    @abstractmethod
    def apply(self, state: State) -> None:
        """Change the state."""
