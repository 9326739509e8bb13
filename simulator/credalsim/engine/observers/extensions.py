"""The tables of extensions and tracked sets: among everyone, and within each group."""

from collections.abc import Sequence

import numpy as np

from credalsim.credal.assessment import Assessment, Bounds
from credalsim.engine.observers.base import Columns, Observer
from credalsim.engine.observers.columns import group_names, joined, ranks, repeated, witnesses
from credalsim.engine.segment import Segment
from credalsim.engine.state import State
from credalsim.results.tables import FLAG, INT, SCHEMAS

NUMBERS = ("lower", "upper", "mean", "log_lower", "log_upper", "log_mean", "holders")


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
        "step": np.repeat(steps, len(catalogue.labels)),
        "semantics": repeated(catalogue.semantics, len(steps)),
        "extension": repeated(catalogue.labels, len(steps)),
        "partial": repeated([name in partial for name in catalogue.semantics], len(steps), FLAG),
        "size": repeated([len(catalogue.members[label]) for label in catalogue.labels], len(steps), INT),
        **{name: joined(bounds, f"sets.{name}") for name in NUMBERS},
        **{name: witnesses(segment, bounds, f"sets.{name}") for name in ("lower_witness", "upper_witness")},
    }
