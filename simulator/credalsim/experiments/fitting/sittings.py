"""People's answers arranged for forecasting: a sitting is one panel, from one round to the next."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import pairwise
from typing import NamedTuple

import numpy as np
import pandas as pd

from credalsim._kernels.arrays import Flags, Floats, Ints

UNITS = "panel", "item", "person"


@dataclass(frozen=True)
class Sitting:
    """Arrays of values are people x items, with NaN for no answer. Panels, people and items go by their codes."""

    panel: int
    round: int
    """The place of the earlier round."""
    people: Ints
    items: Ints
    truths: Floats
    first: Floats
    before: Floats
    after: Floats
    speakers: Floats | None = None
    """Given for a placebo test: the values that people hear, in place of each other's."""
    heard: int = 0
    """How many of those speakers each person hears."""

    @property
    def scored(self) -> Flags:
        """Someone with no later value is heard, but not scored."""
        return ~np.isnan(self.before + self.after)

    def on_items(self, kept: Flags) -> Sitting:
        """With only the items that are marked."""
        values = {name: getattr(self, name)[:, kept] for name in ("first", "before", "after")}
        return replace(self, items=self.items[kept], truths=self.truths[kept], **values)


class Revisions(NamedTuple):
    """The scored values of some sittings, by sitting, then item, then person."""

    sitting: Ints
    panel: Ints
    item: Ints
    person: Ints
    before: Floats
    after: Floats


class Sittings:
    """Some sittings, and their revisions."""

    def __init__(self, sittings: Sequence[Sitting]) -> None:
        self.each = list(sittings)
        parts = []
        for number, own in enumerate(sittings):
            items, people = np.nonzero(own.scored.T)
            labels = np.full(len(items), number), np.full(len(items), own.panel), own.items[items], own.people[people]
            parts.append((*labels, own.before[people, items], own.after[people, items]))
        self.revisions = Revisions(*map(np.concatenate, zip(*parts, strict=True)))

    def __len__(self) -> int:
        return len(self.revisions.after)

    @cached_property
    def starts(self) -> Ints:
        """The first revision of each item in each sitting."""
        is_new = np.diff(self.revisions.sitting, prepend=-1) | np.diff(self.revisions.item, prepend=-1)
        return np.flatnonzero(is_new)

    @cached_property
    def units(self) -> dict[str, Ints]:
        """The ways to group the revisions that give two groups or more, with each one's group, counted from 0."""
        codes = {name: np.unique(getattr(self.revisions, name), return_inverse=True)[1] for name in UNITS}
        return {name: own for name, own in codes.items() if own.max() > 0}


def arrange(answers: pd.DataFrame) -> Sittings:
    """The sittings that have a revision.

    Parameters
    ----------
    answers
        A row per answer: the categories `panel`, `person`, `item` and `round`, and the numbers `value` and `truth`.
    """
    panel, item, person, round_ = (answers[name].cat.codes.to_numpy(np.int64) for name in (*UNITS, "round"))
    values, truths = answers["value"].to_numpy(), np.full(item.max() + 1, np.nan)
    truths[item] = answers["truth"]
    sittings = []
    for rows in pd.Series(panel).groupby(panel).indices.values():
        (people, row), (items, column) = (np.unique(own[rows], return_inverse=True) for own in (person, item))
        rounds = np.full((round_.max() + 1, len(people), len(items)), np.nan)
        rounds[round_[rows], row, column] = values[rows]
        # In order of their truths, so that more sittings are alike and can be forecast together.
        order = truths[items].argsort(kind="stable")
        items, rounds = items[order].astype(np.int64), rounds[:, :, order]
        first = np.take_along_axis(rounds, np.isnan(rounds).argmin(axis=0)[None], axis=0)[0]
        for number, (before, after) in enumerate(pairwise(rounds)):
            present = ~np.isnan(before).all(axis=1)
            own = first[present], before[present], after[present]
            sitting = Sitting(int(panel[rows[0]]), number, people[present].astype(np.int64), items, truths[items], *own)
            if sitting.scored.any():
                sittings.append(sitting.on_items(~np.isnan(before).all(axis=0)))
    return Sittings(sittings)
