"""A run as something to draw: which arguments, sets and steps matter, and their histories."""

from collections.abc import Iterable, Mapping, Sequence
from functools import cached_property
from itertools import cycle
from math import log
from typing import Any, NamedTuple

import numpy as np
import pandas as pd

from credalsim.argumentation.catalogue import POSITION
from credalsim.argumentation.framework import natural_key
from credalsim.credal.explanation.wording import ordinal
from credalsim.errors import QuestionError, unknown
from credalsim.plots.parts.palette import SERIES, argument_colours
from credalsim.plots.parts.wrapping import set_off
from credalsim.results.opinions import evenly
from credalsim.results.remarks import without_extensions
from credalsim.results.run import Run
from credalsim.words import counted, cut, listed, told_apart

MOST_STEPS, MOST_GROUPS = 400, 6
# Sets whose upper bounds all stay below this are drawn on a log axis.
TINY = 0.02
# More agents than this are drawn as a density, and not one by one.
CROWD = 20

Names = str | int | Iterable[str | int] | None
Histories = Mapping[str, pd.DataFrame]


class Shortlist(NamedTuple):
    """The names to draw, what they were chosen by, how many were not, and how many of those tie with one chosen."""

    names: list[str]
    criterion: str = ""
    left_out: int = 0
    tied: int = 0

    @property
    def phrase(self) -> str:
        """As in "the 6 that moved most (44 left out)", or nothing if none is left out."""
        count = "one" if len(self.names) == 1 else f"{len(self.names):,}"
        tied = f", {self.tied:,} of them tied with one shown" if self.tied else ""
        return f"the {count} {self.criterion} ({self.left_out:,} left out{tied})" if self.left_out else ""

    def with_ties(self, scores: pd.Series[Any]) -> Shortlist:
        """Count those left out whose score, by name, equals that of one chosen."""
        is_chosen = scores.index.isin(self.names)
        return self._replace(tied=scores.index[~is_chosen & scores.isin(scores[is_chosen].dropna())].nunique())

    def remark(self, noun: str) -> str:
        """The phrase as a sentence for a caption."""
        return f"{noun}: {self.phrase}." if self.left_out else ""


def shortlist(names: Sequence[str], most: int, criterion: str, total: int | None = None) -> Shortlist:
    """The first few names, out of a `total` that is by default just these."""
    chosen = list(names[:most])
    return Shortlist(chosen, criterion, max((len(names) if total is None else total) - len(chosen), 0))


class RunView:
    """What the figures of one run share: its steps to draw, its colours, and its choice of arguments and sets."""

    def __init__(self, run: Run, most_steps: int = MOST_STEPS) -> None:
        self.run, self._most_steps = run, most_steps
        self.texts = {a: text for framework in run.frameworks.values() for a, text in framework.texts.items()}
        self.peers = [self]
        """This view and any that are drawn beside it. They share colours and scales."""
        self.name = run.name
        self.remarks: list[str] = []

    @classmethod
    def of(cls, run: RunLike) -> RunView:
        """A view of a run, or the view that is given."""
        if not isinstance(run, RunLike):
            raise QuestionError(f"this figure draws a run, such as open_run gives, and not a {type(run).__name__}")
        return run if isinstance(run, RunView) else cls(run)

    @cached_property
    def event_steps(self) -> list[int]:
        """The steps at which something happened, in order."""
        return sorted(set(self.run.events["step"]))

    @cached_property
    def steps(self) -> list[int]:
        """The steps to draw: evenly spaced, and on both sides of each event."""
        around = (step - back for step in evenly(self.event_steps, self._most_steps // 4) for back in (0, 1) if step)
        return sorted({*evenly(range(self.run.last_step + 1), self._most_steps), *around})

    @cached_property
    def is_crowd(self) -> bool:
        """Whether there are too many agents to draw one by one."""
        return bool(self.run.table("summary", [*self.run.frameworks, *self.steps])["agents"].max() > CROWD)

    @cached_property
    def colours(self) -> dict[str, str]:
        """By argument."""
        return argument_colours(argument for view in self.peers for argument in view.texts)

    @cached_property
    def set_colours(self) -> dict[str, str]:
        """By the label of an extension or a tracked set."""
        return dict(zip(dict.fromkeys([*self._sets_in_order, *self.run.members]), cycle(SERIES)))

    @property
    def progress(self) -> str:
        """How far the run got, without the cause of any stop."""
        if self.run.complete:
            return self.run.progress
        return f"incomplete, with steps 0 to {self.run.last_step} of {self.run.resolved['steps']}"

    @property
    def has_inner_bounds(self) -> bool:
        """Whether bounds are trimmed or a coalition's, so that some opinions lie outside them."""
        return bool(self.run.bounding.trim or self.run.bounding.coalition)

    @property
    def caveats(self) -> str:
        """What every figure of this run must say."""
        run, sentences = self.run, list(self.remarks)
        if not run.complete:
            sentences.append(f"The run is {self.progress}.")
        if self.has_blanks:
            sentences.append("Only those who hold an opinion count.")
        if (run.events["kind"] == "unconverged").any():
            sentences.append("A strength leaves out the agents for whom a cycle reaches no limit.")
        return " ".join(filter(None, [*sentences, run.bounding.sentence, run.sampling.sentence]))

    @property
    def extent(self) -> str:
        """What an interval's two ends are."""
        return "the lower and the upper bound" if self.has_inner_bounds else "the least and the greatest"

    @cached_property
    def has_blanks(self) -> bool:
        """Whether some agent lacks an opinion. Only the start or an event can bring that about, or an edit."""
        steps = {*evenly(self.event_steps, self._most_steps), 0, self.run.last_step}
        sizes = self.run.table("summary", steps)
        return bool(self.run.table("arguments", steps)["holders"].sum() < sizes["agents"] @ sizes["arguments"])

    def described(self, argument: str, history: pd.DataFrame | None = None) -> str:
        """An argument's id, with its text if it has one. Given its history, also the step at which it goes."""
        name = argument if history is None else argument + self.until(history)
        return f"{name}: {self.texts[argument]}" if self.texts[argument].strip() else name

    def until(self, history: pd.DataFrame) -> str:
        """As in " (to step 44)", for something that is gone by the end. Its label would seem to mark a last value."""
        there = history.dropna(how="all").index
        return f" (to step {there[-1]})" if len(there) and there[-1] < self.run.last_step else ""

    def spelt_out(self, argument: str) -> str:
        """An argument's id and text as a sentence for a caption, or nothing if it has no text."""
        text = cut(self.texts[argument].strip(), 300)
        return f"{set_off(argument)}: {set_off(text)}{'.' if text[-1].isalnum() else ''}" if text else ""

    def at(self, step: int | None) -> tuple[int, pd.DataFrame]:
        """A step's number and its arguments, best first."""
        step = self.run.last_step if step is None else step
        order = self.run.framework_at(step).id_order
        table = self.run.table("arguments", [step])
        return step, table.iloc[np.lexsort((order, table["rank"]))].set_index("argument")

    def most_moved(self, asked: Names, most: int) -> Shortlist:
        """The arguments asked for, or else those whose opinions changed most."""
        if asked is not None or len(self.texts) <= most:
            return Shortlist(known_names(asked, "argument", self.texts))
        if not self.run.last_step:
            return self.best_ranked(None, most)
        by_argument = self.run.table("arguments", [*self.run.frameworks, self.run.last_step]).groupby("argument")
        # In a crowd the bounds can stay put while nearly everyone moves.
        measures = by_argument[["lower", "upper", "mean", "spread"]]
        moved = (measures.last() - measures.first()).abs() @ np.array([1, 1, 2, 4])
        choice = shortlist(list(moved.sort_values(ascending=False, kind="stable").index), most, "that moved most")
        return choice.with_ties(moved.round(9))._replace(names=sorted(choice.names, key=natural_key))

    def best_ranked(self, asked: Names, most: int, step: int | None = None) -> Shortlist:
        """The arguments asked for, or else the best, in their order at a step."""
        step, table = self.at(step)
        if asked is None:
            return shortlist(list(table.index), most, "ranked highest").with_ties(table["rank"])
        wanted = known_names(asked, "argument", self.texts)
        if absent := [name for name in wanted if name not in table.index]:
            raise QuestionError(f"{absent[0]} is not in the framework at step {step}")
        return Shortlist([name for name in table.index if name in wanted])

    def sets(self, asked: Names, most: int) -> Shortlist:
        """The extensions and tracked sets asked for, or else those that end ranked highest."""
        if asked is not None:
            return Shortlist(known_names(asked, "extension or tracked set", self._set_labels))
        chosen = shortlist(self._sets_in_order, most, "that end ranked highest", len(self._set_labels))
        return chosen.with_ties(self._last_places)

    def set_ties(self, labels: Sequence[str]) -> str:
        """A sentence on those of some sets that end with the same rank in a semantics."""
        places = self._last_places[self._last_places.index.isin(labels)]
        tied = dict.fromkeys(" = ".join(own.index) for _, own in places.groupby(places.to_numpy()) if len(own) > 1)
        return f"Tied at the end: {listed(list(tied), 3)}." if tied else ""

    @cached_property
    def _last_places(self) -> pd.Series[int]:
        """By set, a number for each pair of a semantics and a rank at the last step."""
        last = self.run.table("extensions", [self.run.last_step]).dropna(subset="rank").set_index("extension")
        return last.groupby(["semantics", "rank"]).ngroup()

    def contents(self, labels: Iterable[str], most: int = 6) -> dict[str, str]:
        """What is in each of some sets: up to `most` members, or else what tells it from the others."""
        members = {label: sorted(self.run.members[label], key=natural_key) for label in labels}
        if len(set(map(tuple, members.values()))) == 1 and (size := len(next(iter(members.values())))) > most:
            return dict.fromkeys(members, counted(size, "argument"))
        return told_apart(members, most)

    def ties(self, step: int | None, names: Sequence[str]) -> str:
        """A sentence on the ranks that some of these arguments share, with each other or with any argument."""
        step, table = self.at(step)
        sizes = table["rank"].value_counts()
        shared = sorted(rank for rank in set(table["rank"].filter(list(names)).dropna()) if sizes[rank] > 1)
        clauses = [f"{sizes[rank]:,} tie for {ordinal(int(rank))}" for rank in shared]
        return f"At step {step}, {listed(clauses, 3)}." if clauses else ""

    @property
    def no_extension_note(self) -> str:
        """A clause on the semantics that end with no extension, or nothing."""
        missing = without_extensions(self.run)
        empty, unlisted = ([name for name in missing if missing[name] == exists] for exists in (False, True))
        clauses = [f"it ends with no {' or '.join(empty)} extension"] if empty else []
        return "; ".join(clauses + ([f"its {' and '.join(unlisted)} extensions are not listed"] if unlisted else []))

    def histories(self, table: str, names: Sequence[str]) -> dict[str, pd.DataFrame]:
        """Of some `arguments` or `extensions`: each one's rows by step, with NaN where it is absent."""
        key = table.removesuffix("s")
        return self._by_step(self.run.table(table, self.steps, **{key: names}), key, names)

    def group_histories(self, table: str, names: Sequence[str]) -> tuple[Shortlist, dict[str, dict[str, pd.DataFrame]]]:
        """The same within each of the first few groups."""
        key = table.removesuffix("s")
        rows = self.run.table(f"group_{table}", self.steps, **{key: names})
        groups = shortlist(list(rows["group"].unique()), MOST_GROUPS, "that come first")
        return groups, {group: self._by_step(rows[rows["group"] == group], key, names) for group in groups.names}

    def _by_step(self, rows: pd.DataFrame, key: str, names: Sequence[str]) -> dict[str, pd.DataFrame]:
        if key == "extension":
            # One set may belong to several semantics.
            semantics = rows.drop_duplicates([key, "semantics"]).groupby(key)["semantics"].agg(", ".join)
            rows = rows.drop_duplicates(["step", key]).assign(semantics=lambda kept: kept[key].map(semantics))
        found = dict(iter(rows.set_index("step").groupby(key, sort=False)))
        return {name: found[name].reindex(self.steps) for name in names if name in found}

    @cached_property
    def _set_labels(self) -> list[str]:
        """Those that are not a position's."""
        tracked = self.run.resolved["track"]
        return [label for label in self.run.members if label in tracked or not label.startswith(POSITION)]

    @cached_property
    def _sets_in_order(self) -> list[str]:
        """The first few tracked sets, the best of each semantics in turn, and then those that are gone."""
        run = self.run
        ends = sorted({run.last_step, *(step - 1 for step in run.frameworks if step)})
        table = run.table("extensions", ends[-MOST_STEPS:])
        turn = table.groupby(["step", "semantics"])["rank"].rank(method="first")
        table["turn"] = turn.where((table["semantics"] != "tracked") | (turn > 4), 0)
        return list(table.sort_values(["step", "turn"], ascending=[False, True], kind="stable")["extension"].unique())


RunLike = Run | RunView


def is_tiny(history: pd.DataFrame) -> bool:
    """Whether a set's bounds are too low to see on a linear axis."""
    return bool(-np.inf < history["log_upper"].max() < log(TINY))


def known_names(asked: Names, kind: str, known: Iterable[str]) -> list[str]:
    """The names asked for, each of which must be known; or all that are known, if none is asked for."""
    known = dict.fromkeys(known)
    if asked is None:
        return list(known)
    names = list(dict.fromkeys(map(str, [asked] if isinstance(asked, str | int) else asked)))
    if not names:
        raise QuestionError(f"name at least one {kind}")
    if absent := [name for name in names if name not in known]:
        raise QuestionError(unknown(kind, absent[0], known))
    return names
