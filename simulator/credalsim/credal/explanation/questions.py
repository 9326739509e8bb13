"""A question about one step, and its answer. A saved run and a running model both ask through here."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any, NamedTuple

import numpy as np

from credalsim.credal.explanation.grounds import with_grounds
from credalsim.credal.explanation.ranking import Entry, Ranking
from credalsim.credal.explanation.records import Explanation
from credalsim.credal.explanation.sets import SetEntry, explain_sets
from credalsim.credal.ranking import UNRANKED, Criterion
from credalsim.credal.snapshot import Snapshot
from credalsim.credal.tails import Bounding
from credalsim.words import counted

EVENTS_TOLD = 5
Rows = Sequence[Mapping[str, Any]]


class Interlude(NamedTuple):
    """What happened after one step, up to and including another. `own_repairs` is None if it was not logged."""

    earlier: Ranking
    events: Sequence[tuple[int, str]]
    repairs: int
    own_repairs: int | None


@dataclass(frozen=True)
class StepResults:
    """One step, from its rows in the run's tables."""

    step: int
    arguments: Rows
    extensions: Rows
    members: Mapping[str, frozenset[str]]
    rank_by: Criterion
    elicited: Sequence[str]
    bounding: Bounding
    agents: int
    texts: Mapping[str, str]
    snapshot: Snapshot | str | None
    """Or why there is none, or None for brief answers."""

    @cached_property
    def ranking(self) -> Ranking:
        entries = {row["argument"]: Entry(*(row[field] for field in Entry._fields)) for row in self.arguments}
        entries = {name: entry._replace(rank=entry.rank or UNRANKED) for name, entry in entries.items()}
        return Ranking(self.step, entries, self.rank_by, self.elicited, self.bounding, self.agents, self.texts)

    def why(self, argument: str | None, extension: str | None, position: int | None, than: str | None) -> Explanation:
        """Any question that needs no other step."""
        if argument is None:
            return self._why_set([label for label in (extension, than) if label is not None])
        if than is not None:
            return self._deepened(self.ranking.why_against(argument, than))
        assert position is not None
        return self._deepened(self.ranking.why_not_at(argument, position))

    def why_since(self, argument: str, interlude: Interlude) -> Explanation:
        found, (_, events, repairs, own) = self.ranking.why_since(argument, interlude.earlier), interlude
        told = [f"- Step {step}: {description}" for step, description in events[:EVENTS_TOLD]]
        if len(events) > EVENTS_TOLD:
            told.append(f"- And {len(events) - EVENTS_TOLD:,} more.")
        summary = f"In between, repair lowered {counted(repairs, 'value')}"
        summary += f", {own:,} of them for {argument}" if repairs and own is not None else ""
        summary += f"; the run logged {counted(len(events), 'event') if events else 'no event'}"
        sentences = [*found.sentences, summary + (":" if events else "."), *told]
        return self._deepened(replace(found, sentences=sentences, events=list(events), repairs=own))

    def _why_set(self, labels: Sequence[str]) -> Explanation:
        entries: dict[str, SetEntry] = {}
        for row in self.extensions:
            label, witnesses = row["extension"], (row["lower_witness"], row["upper_witness"])
            # A run that was saved without the sets' means has None.
            logs = np.array([row["log_lower"], row["log_upper"], row["log_mean"]], float)
            entry = entries.setdefault(label, SetEntry(self.members[label], logs, row["holders"], witnesses, []))
            entry.places.append((row["semantics"], row["rank"], row["partial"]))
        snapshot = self.snapshot if isinstance(self.snapshot, Snapshot) else None
        return self._excused(
            explain_sets(self.step, labels, entries, self.rank_by, self.bounding, self.agents, snapshot)
        )

    def _deepened(self, found: Explanation) -> Explanation:
        return (
            with_grounds(found, self.ranking, self.snapshot)
            if isinstance(self.snapshot, Snapshot)
            else self._excused(found)
        )

    def _excused(self, found: Explanation) -> Explanation:
        if not isinstance(self.snapshot, str):
            return found
        return replace(found, sentences=[*found.sentences, f"Removals and absences were not tried: {self.snapshot}."])
