"""What an observer must do."""

from abc import ABC, abstractmethod
from collections.abc import Hashable, Iterable, Mapping, Sequence
from typing import Any, ClassVar, NamedTuple

import pyarrow as pa

from credalsim.credal.assessor import Findings
from credalsim.engine.measurements import MeasuredSteps, Measurements
from credalsim.engine.options import RunOptions
from credalsim.engine.segment import Segment, has_group_bounds
from credalsim.engine.state import State
from credalsim.scenario.scenario import Scenario

Columns = dict[str, Any]


class Record(NamedTuple):
    """What was observed at one step, by table."""

    step: int
    segment: Segment
    observations: Mapping[str, Any]


class Observer(ABC):
    """Reads the state after each step, without changing it, and owns one table of the run.

    The simplest kind returns rows from `observe`. Where making rows would slow a step, `observe` returns arrays, and
    `columns` converts many steps' arrays at once.

    Attributes
    ----------
    name
        The table's name, as in `run.NAME`.
    schema
        Its columns, of which the first is `step`.
    is_needed
        Whether this run has the table.
    """

    name: ClassVar[str]
    schema: ClassVar[pa.Schema]
    is_needed = True

    def __init__(self, spec: Scenario, options: RunOptions) -> None:
        self.spec = spec

    @abstractmethod
    def observe(self, state: State) -> Any:
        """This step's rows, as a list of dicts without `step`, or None if there are none.

        It is kept until the table is written, so it must not be an array that the next step will change.
        """

    def size(self, observation: Any) -> int:
        """Roughly how much memory an observation takes, in rows."""
        return len(observation)

    def alike(self, segment: Segment) -> Hashable:
        """What `columns` reads of a segment. Steps in a row that agree in it are converted together."""
        return segment

    def columns(self, segment: Segment, steps: Sequence[int], observations: Sequence[Any]) -> Columns:
        """The table's columns, for some steps of one segment, or of several that are `alike`."""
        columns: Columns = {
            name: [row[name] for rows in observations for row in rows] for name in self.schema.names[1:]
        }
        columns["step"] = [step for step, rows in zip(steps, observations, strict=True) for _ in rows]
        return columns

    def table(self, segment: Segment, steps: Sequence[int], observations: Sequence[Any]) -> pa.Table:
        """Those columns as Arrow."""
        return pa.table(self.columns(segment, steps, observations), self.schema)

    def rows(self, state: State) -> list[dict[str, Any]]:
        """This step's rows at once, for another observer that needs them."""
        observation = self.observe(state)
        return [] if observation is None else list(self.table(state.segment, [state.step], [observation]).to_pylist())

    def held_back(self, last_step: int) -> Iterable[Record]:
        """What is logged only once it is known that the run ends at this step."""
        return ()


class RowObserver(Observer):
    """For a table whose rows are made in full by `observe`."""

    def alike(self, segment: Segment) -> None:
        return None


class GraphObserver(Observer):
    """For a table whose columns do not depend on who is present, except through what was observed."""

    def alike(self, segment: Segment) -> Hashable:
        return segment.framework


class GroupObserver(Observer):
    """For a table of the groups' own bounds."""

    def __init__(self, spec: Scenario, options: RunOptions) -> None:
        super().__init__(spec, options)
        self.is_needed = has_group_bounds(spec)

    def observe(self, state: State) -> Findings | None:
        return state.findings


class MeasurementObserver(GraphObserver):
    """For a table that follows from each step's measurements."""

    def observe(self, state: State) -> Measurements | None:
        return state.measurements

    def measured(self, segment: Segment, observations: Sequence[Measurements]) -> MeasuredSteps:
        """What follows from those that `columns` is given."""
        return MeasuredSteps.shared(observations, segment.framework, self.spec.settings.vote.threshold)
