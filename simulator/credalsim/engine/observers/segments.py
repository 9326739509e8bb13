"""The tables that have rows only at the first step of a segment, and hold until the next."""

import json
from abc import abstractmethod
from typing import Any

from credalsim.engine.observers.base import RowObserver
from credalsim.engine.segment import Segment
from credalsim.engine.state import State
from credalsim.results.tables import SCHEMAS

Rows = list[dict[str, Any]]


class _SegmentObserver(RowObserver):
    def observe(self, state: State) -> Rows | None:
        return self._rows(state.segment) if state.step == state.segment.first_step else None

    @abstractmethod
    def _rows(self, segment: Segment) -> Rows: ...


class _OfTheGraph(_SegmentObserver):
    """Its rows stay the same while only agents come or go."""

    _latest: tuple[Segment, Rows] | None = None

    def observe(self, state: State) -> Rows | None:
        segment = state.segment
        if state.step != segment.first_step:
            return None
        if self._latest is None or self._latest[0].framework is not segment.framework:
            self._latest = segment, self._rows(segment)
        return self._latest[1]


class MemberObserver(_SegmentObserver):
    """The arguments in each set that the run has not met before."""

    name = "members"
    schema = SCHEMAS[name]

    def _rows(self, segment: Segment) -> Rows:
        if not segment.new_labels:
            return []
        framework, members = segment.framework, segment.catalogue.members
        place = dict(zip(framework.arguments, framework.id_order.tolist(), strict=True))
        return [
            {"extension": new, "members": sorted(members[new], key=place.__getitem__)} for new in segment.new_labels
        ]


class FrameworkObserver(_OfTheGraph):
    """The public graph, and its arguments with conditionals."""

    name = "frameworks"
    schema = SCHEMAS[name]

    def _rows(self, segment: Segment) -> Rows:
        return [{"framework": json.dumps(segment.framework.to_dict()), "elicited": list(segment.elicited)}]


class AcceptanceObserver(_OfTheGraph):
    """Whether each argument is in some extension, and in all."""

    name = "acceptance"
    schema = SCHEMAS[name]

    def _rows(self, segment: Segment) -> Rows:
        return [row._asdict() for solution in segment.catalogue.solutions.values() for row in solution.acceptance]


class LikelihoodObserver(_SegmentObserver):
    """The agents' likelihoods for each argument with conditionals."""

    name = "likelihoods"
    schema = SCHEMAS[name]

    def _rows(self, segment: Segment) -> Rows:
        return [{"argument": argument, **own._asdict()} for argument, own in segment.elicited.items()]
