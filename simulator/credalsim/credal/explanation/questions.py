"""A question about one step, and its answer. A saved run and a running model both ask through here."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any, NamedTuple

import numpy as np

from credalsim.argumentation.strength.constellation.sampled import Sampling
from credalsim.credal.bounding import Bounding
from credalsim.credal.explanation import positions
from credalsim.credal.explanation.details import with_details
from credalsim.credal.explanation.ranking import ArgumentRow, Ranking
from credalsim.credal.explanation.records import Explanation
from credalsim.credal.explanation.sets import SetSummary, explain_sets
from credalsim.credal.ranking import UNRANKED, Criterion
from credalsim.credal.snapshot import Snapshot
from credalsim.words import counted

EVENTS_SHOWN = 5
Rows = Sequence[Mapping[str, Any]]


class History(NamedTuple):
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
    positions: Rows
    members: Mapping[str, frozenset[str]]
    rank_by: Criterion
    elicited: Sequence[str]
    bounding: Bounding
    agents: int
    texts: Mapping[str, str]
    snapshot: Snapshot | str | None
    """A string says why there is none, and None asks for brief answers."""
    sampling: Sampling

    @cached_property
    def ranking(self) -> Ranking:
        """The ranking of the step's arguments."""
        entries = {}
        for row in self.arguments:
            entry = ArgumentRow._make(row[field] for field in ArgumentRow._fields)
            entries[row["argument"]] = entry._replace(rank=entry.rank or UNRANKED)
        return Ranking(
            self.step, entries, self.rank_by, self.elicited, self.bounding, self.agents, self.texts, self.sampling
        )

    def why(self, argument: str | None, extension: str | None, position: int | None, than: str | None) -> Explanation:
        """Any question that needs no other step."""
        if argument is None:
            return self._why_set([label for label in (extension, than) if label is not None])
        if than is not None:
            return self._with_details(self.ranking.why_against(argument, than))
        assert position is not None
        return self._with_details(self.ranking.why_not_at(argument, position))

    def why_since(self, argument: str, history: History) -> Explanation:
        """A T-contrast, with the events and the repairs in between."""
        earlier, events, repairs, own = history
        found = self.ranking.why_since(argument, earlier)
        shown = [f"- Step {step}: {description}" for step, description in events[:EVENTS_SHOWN]]
        if len(events) > EVENTS_SHOWN:
            shown.append(f"- And {len(events) - EVENTS_SHOWN:,} more.")
        summary = f"In between, repair lowered {counted(repairs, 'value')}"
        summary += f", {own:,} of them for {argument}" if repairs and own is not None else ""
        summary += f"; the run logged {counted(len(events), 'event') if events else 'no event'}"
        sentences = [*found.sentences, summary + (":" if events else "."), *shown]
        return self._with_details(replace(found, sentences=sentences, events=list(events), repairs=own))

    def _why_set(self, labels: Sequence[str]) -> Explanation:
        entries: dict[str, SetSummary] = {}
        for row in (*self.extensions, *self.positions):
            label, witnesses = row["extension"], (row["lower_witness"], row["upper_witness"])
            # A run that was saved without the sets' means has None.
            logs = np.array([row["log_lower"], row["log_upper"], row["log_mean"]], float)
            entry = entries.setdefault(label, SetSummary(self.members[label], logs, row["holders"], witnesses, []))
            if row["rank"] is not None:
                entry.places.append((_list_of(row), row["rank"]))
        snapshot = self.snapshot if isinstance(self.snapshot, Snapshot) else None

        def explained(asked: Sequence[str]) -> Explanation:
            return explain_sets(self.step, asked, entries, self.rank_by, self.bounding, self.agents, snapshot)

        sides = positions.under_one_semantics(labels, self.positions)
        shares = {row["extension"]: row for row in reversed(sides) if row["extension"] in labels}
        if shares and len(set(labels)) == 2:
            # Positions are ranked by share, so a contrast of their bounds would not be the reason.
            first, second = (explained([label]) for label in labels)
            found = replace(
                first,
                kind="O",
                reasons=positions.contrast(*(shares.get(label) for label in labels)),
                sentences=[*first.sentences, *second.sentences],
                witnesses={**first.witnesses, **second.witnesses},
                bottlenecks=[*first.bottlenecks, *second.bottlenecks],
            )
        else:
            found = explained(labels)
        opening = [sentence for label in labels for sentence in self._on_sides(label, sides)]
        return self._noting_omissions(replace(found, sentences=[*opening, *found.sentences]))

    def _on_sides(self, label: str, sides: Rows) -> Iterator[str]:
        if any(row["extension"] == label for row in sides):
            return positions.on_position(label, sides, self.members)
        with_positions = {row["semantics"] for row in self.positions}
        own = (row["semantics"] for row in self.extensions if row["extension"] == label)
        semantics = next((name for name in own if name in with_positions), "")
        return positions.on_extension(label, semantics, self.positions, self.members)

    def _with_details(self, found: Explanation) -> Explanation:
        dispute = positions.on_argument(found.argument, self.positions, self.members)
        found = replace(found, sentences=[*found.sentences, *dispute])
        if isinstance(self.snapshot, Snapshot):
            return with_details(found, self.ranking, self.snapshot)
        return self._noting_omissions(found)

    def _noting_omissions(self, found: Explanation) -> Explanation:
        if not isinstance(self.snapshot, str):
            return found
        return replace(found, sentences=[*found.sentences, f"Removals and absences were not tried: {self.snapshot}."])


def _list_of(row: Mapping[str, Any]) -> str:
    """What a set's rank is among."""
    if "dispute" in row:
        return f"{row['semantics']} positions of {row['dispute']}, by share"
    return f"{'partial list of ' if row['partial'] else ''}{row['semantics']} sets"
