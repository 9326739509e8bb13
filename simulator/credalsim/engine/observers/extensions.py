"""The tables of extensions and tracked sets: among everyone, and within each group."""

from collections.abc import Sequence

import numpy as np

from credalsim.credal.assessment import Assessment, Bounds
from credalsim.engine.observers.base import Columns, Observer
from credalsim.engine.observers.columns import group_names, ranks, repeated, set_columns
from credalsim.engine.segment import Segment
from credalsim.engine.state import State
from credalsim.results.tables import FLAG, SCHEMAS


class ExtensionObserver(Observer):
    """Each set's bounds and rank."""

    name = "extensions"
    schema = SCHEMAS[name]

    def observe(self, state: State) -> Assessment:
        return state.assessment

    def size(self, observation: Assessment) -> int:
        return len(observation.set_rank)

    def columns(self, segment: Segment, steps: Sequence[int], observations: Sequence[Assessment]) -> Columns:
        columns = _bound_columns(segment, steps, [assessment.overall for assessment in observations])
        return columns | {"rank": ranks(observations, "set_rank")}


class GroupExtensionObserver(Observer):
    """Each set's bounds within each group."""

    name = "group_extensions"
    schema = SCHEMAS[name]

    def observe(self, state: State) -> list[Bounds] | None:
        return state.assessment.groups or None

    def size(self, observation: list[Bounds]) -> int:
        return len(observation) * len(observation[0].sets.mean)

    def columns(self, segment: Segment, steps: Sequence[int], observations: Sequence[list[Bounds]]) -> Columns:
        bounds = [group for groups in observations for group in groups]
        columns = _bound_columns(segment, np.repeat(steps, len(segment.groups)).tolist(), bounds)
        return columns | {"group": group_names(segment, len(steps), len(segment.catalogue.labels))}


def _bound_columns(segment: Segment, steps: Sequence[int], bounds: Sequence[Bounds]) -> Columns:
    catalogue = segment.catalogue
    partial = catalogue.partial
    return {
        **set_columns(segment, steps, catalogue.labels, bounds, "sets"),
        "semantics": repeated(catalogue.semantics, len(steps)),
        "partial": repeated([name in partial for name in catalogue.semantics], len(steps), FLAG),
    }
