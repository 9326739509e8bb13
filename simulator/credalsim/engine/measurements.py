"""What each step measures, and what the tables derive from that, for many steps at once."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from weakref import WeakKeyDictionary

import numpy as np
from numpy.typing import NDArray

from credalsim._kernels.arrays import Flags, Floats, Ints
from credalsim.argumentation.framework import Framework
from credalsim.credal.assessor import Assessed, Findings
from credalsim.credal.measures import OpinionMeasures
from credalsim.credal.ranking import UNRANKED
from credalsim.credal.rationality import RationalityReport
from credalsim.credal.verdicts import ACCEPTED, defended, verdicts


@dataclass(eq=False)
class Measurements:
    """What one step found. Later steps make new arrays, so an observer may keep these.

    Attributes
    ----------
    previous_findings
        Those of the step before, if it was assessed.
    opinions
        A row for each field of `OpinionMeasures`.
    """

    rationality: RationalityReport
    findings: Findings
    previous_findings: Findings | None
    opinions: Floats
    components: int | None
    tie_distance: float


# By the last of the steps, and then by their number.
_shared: WeakKeyDictionary[Measurements, dict[int, MeasuredSteps]] = WeakKeyDictionary()


class MeasuredSteps:
    """The measurements of consecutive steps on one graph, among everyone. Arrays are steps x arguments.

    Attributes
    ----------
    assessed
        Its arrays are flat.
    rationality
        With a value for each step in place of each number.
    """

    def __init__(self, steps: Sequence[Measurements], framework: Framework, threshold: float) -> None:
        self._framework, self._threshold, self._before = framework, threshold, steps[0].previous_findings
        self.assessed = Assessed([step.findings for step in steps])
        self.rationality = RationalityReport(np.array([step.rationality.totals for step in steps]))
        opinions = np.concatenate([step.opinions for step in steps], axis=1)
        self.opinions = OpinionMeasures(*opinions.reshape(len(opinions), len(steps), -1))

    @classmethod
    def shared(cls, steps: Sequence[Measurements], framework: Framework, threshold: float) -> MeasuredSteps:
        """One for all the tables that ask for the same steps. It goes when the last of those steps does."""
        by_number = _shared.setdefault(steps[-1], {})
        if len(steps) not in by_number:
            by_number[len(steps)] = cls(steps, framework, threshold)
        return by_number[len(steps)]

    def by_step[Item: np.generic](self, values: NDArray[Item]) -> NDArray[Item]:
        """One of the arguments' flat arrays, as steps x arguments."""
        return values.reshape(self.assessed.rows, -1)

    @cached_property
    def verdicts(self) -> Ints:
        """As indices into `VERDICTS`."""
        base = self.assessed.base
        believers, doubters, holders = map(self.by_step, (base.above_half, base.below_half, base.holders))
        return verdicts(believers, doubters, holders, self.assessed.agents[:, None], self._threshold)

    @cached_property
    def defended(self) -> Flags:
        """Which arguments are accepted and can be defended."""
        return defended(self._framework, self.verdicts == ACCEPTED)

    @property
    def rank(self) -> Ints:
        """By the scenario's criterion."""
        return self.by_step(self.assessed.rank)

    @cached_property
    def previous_rank(self) -> Ints:
        """A step earlier, with UNRANKED for what was not there."""
        before, earlier = self._before, {}
        if before is not None:
            earlier = dict(zip(before.layout.arguments, Assessed([before]).rank.tolist(), strict=True))
        first = [earlier.get(argument, UNRANKED) for argument in self._framework.arguments]
        return np.concatenate([[first], self.rank[:-1]])
