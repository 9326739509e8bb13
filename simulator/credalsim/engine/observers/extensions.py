"""The tables of extensions and tracked sets: among everyone, and within each group."""

from collections.abc import Sequence

import numpy as np

from credalsim._kernels.arrays import Ints
from credalsim.credal.assessor import GROUPS, Assessed, Findings
from credalsim.engine.measurements import Measurements
from credalsim.engine.observers.base import Columns, GroupObserver, MeasurementObserver
from credalsim.engine.observers.columns import group_names, rank_column, repeated, set_columns
from credalsim.engine.segment import Segment
from credalsim.results.tables import FLAG, SCHEMAS


class ExtensionObserver(MeasurementObserver):
    """Each set's bounds and rank."""

    name = "extensions"
    schema = SCHEMAS[name]

    def size(self, observation: Measurements) -> int:
        return len(observation.findings.layout.sets.lows)

    def columns(self, segment: Segment, steps: Sequence[int], observations: Sequence[Measurements]) -> Columns:
        assessed = self.measured(segment, observations).assessed
        return _bound_columns(segment, steps, assessed) | {"rank": rank_column(assessed.set_rank)}


class GroupExtensionObserver(GroupObserver):
    """Each set's bounds within each group."""

    name = "group_extensions"
    schema = SCHEMAS[name]

    def size(self, observation: Findings) -> int:
        return observation.groups * len(observation.layout.sets.lows)

    def columns(self, segment: Segment, steps: Sequence[int], observations: Sequence[Findings]) -> Columns:
        columns = _bound_columns(segment, np.repeat(steps, len(segment.groups)), Assessed(observations, GROUPS))
        return columns | {"group": group_names(segment, len(steps), len(segment.catalogue.labels))}


def _bound_columns(segment: Segment, steps: Sequence[int] | Ints, assessed: Assessed) -> Columns:
    catalogue = segment.catalogue
    partial = catalogue.partial
    return {
        **set_columns(segment, steps, catalogue.labels, assessed, assessed.sets),
        "semantics": repeated(catalogue.semantics, len(steps)),
        "partial": repeated([name in partial for name in catalogue.semantics], len(steps), FLAG),
    }
