"""What a stage must do."""

from abc import ABC, abstractmethod
from math import inf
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
    steps_before_log
        For how many steps before the first that is logged it must run. One that only measures needs few.
    """

    runs_at_step_zero: ClassVar[bool] = False
    steps_before_log: ClassVar[float] = inf

    def __init__(self, spec: Scenario, options: RunOptions) -> None:
        self.settings = spec.settings
        self.options = options

    @abstractmethod
    def apply(self, state: State) -> None:
        """Change the state."""
