"""People's probabilities over rounds of discussion, read from a table."""

import re
import warnings
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from itertools import pairwise
from os import PathLike
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd

from credalsim._kernels.arrays import Floats, Ints
from credalsim.errors import CredalsimWarning, InputError, Problem, raise_if_any, unknown
from credalsim.io import values
from credalsim.io.blocks import checked
from credalsim.io.ratings import BLANKS, Ratings
from credalsim.io.sheets import read_table
from credalsim.io.table import Table, frame_table, tidy
from credalsim.words import counted, listed

IDENTITY = ["item", "panel", "person", "round"]
NUMBERED = re.compile(r"(\D*?)(-?\d+(?:[.,]\d+)?)(\D*)")


class _Scale(Ratings):
    scale_cure = "state the scale, as in --scale 100"
    word_cure = "correct it, or keep other rows with --where"


@dataclass(frozen=True)
class Panels:
    """A row per person in a panel round: a panel on an item, from one round to the next. Its rows are contiguous."""

    before: Floats
    after: Floats
    """NaN for those who gave no later value. They are heard, but not scored."""
    first: Floats
    truth: Floats
    item: Ints
    starts: Ints
    """Each panel round's first row."""
    description: str

    @property
    def items(self) -> int:
        """How many items there are."""
        return int(self.item.max()) + 1


def read_panels(
    source: pd.DataFrame | str | PathLike[str],
    columns: Mapping[str, str | None],
    where: Mapping[str, Any],
    scale: float | None,
    rounds: Sequence[Any] | None,
    sheet: str | None = None,
) -> Panels:
    """Read a table, where `columns` gives the header for each role. A column called `panel` is used by default."""
    titles = [title for title in (*columns.values(), *where, *map(tidy, rounds or ())) if title]
    if isinstance(source, pd.DataFrame):
        table = frame_table(source, "the table")
    else:
        table = read_table(Path(source).expanduser(), titles, sheet=sheet)
    by_round = table.columns_for([tidy(name) for name in rounds or ()])
    if any(by_round) and not any(table.columns_for([str(columns["round"])])):
        header = [name or title for name, title in zip(by_round, table.header, strict=True)]
        positions = [position for position, name in enumerate(by_round) if name]
        table = replace(table, header=header).stacked(positions, (str(columns["round"]), str(columns["value"])))
    if columns["panel"] is None and "panel" in table.columns_for(["panel"]):
        columns = {**columns, "panel": "panel"}
    column_of = _column_positions(table, {role: title for role, title in columns.items() if title}, where)
    if table.cells.empty:
        raise InputError(Problem(table.source, "there are no rows under the header"))
    text = pd.DataFrame({role: [tidy(cell) for cell in table.cells.iloc[:, at]] for role, at in column_of.items()})
    for title, wanted in where.items():
        text = _filtered(text, f"where {title}", wanted, table)
    if rounds is not None:
        text = _filtered(text, "round", rounds, table)
    blank = text["value"].str.lower().isin(BLANKS)
    rows = text[~blank].assign(**({} if "panel" in text else {"panel": "all"}))
    raise_if_any(_identity_faults(rows, table))
    rows["value"] = _numbers(rows["value"], table, table.header[column_of["value"]], scale)
    rows["truth"] = _truths(rows, table) if "truth" in rows else np.nan
    order = [tidy(name) for name in rounds] if rounds is not None else _in_order(list(rows["round"].unique()), table)
    return _panel_rounds(rows, order, int(blank.sum()), table)


def _column_positions(table: Table, roles: Mapping[str, str], where: Iterable[str]) -> dict[str, int]:
    titles = {**roles, **{f"where {title}": title for title in where}}
    found, problems = table.columns_for(set(titles.values())), []
    for role, title in titles.items():
        if title not in found:
            advice = f"; name the right one with --{role}" if role in roles else ""
            if role == "round":
                advice += ", or, if each round has a column, list those with --rounds"
            problems.append(Problem(table.place(), unknown("column", title, table.header) + advice))
        elif found.count(title) > 1:
            problems.append(Problem(table.place(), f"two columns are called {title}"))
    if problems:
        raise InputError(*problems)
    return {role: found.index(title) for role, title in titles.items()}


def _filtered(rows: pd.DataFrame, role: str, wanted: Any, table: Table) -> pd.DataFrame:
    allowed = [tidy(value) for value in (wanted if isinstance(wanted, list | tuple) else [wanted])]
    present = dict.fromkeys(rows[role])
    if absent := [value for value in allowed if value not in present]:
        raise InputError(Problem(table.source, f"{role}: {unknown('value', absent[0], present)}"))
    return rows[rows[role].isin(allowed)]


def _identity_faults(rows: pd.DataFrame, table: Table) -> Iterator[Problem]:
    for role in IDENTITY:
        yield from (Problem(table.place(row), f"the {role} is blank") for row in rows.index[rows[role] == ""])
    repeats = rows[rows.duplicated(IDENTITY)]
    for row, item, _, person, round_ in repeats[IDENTITY][:1].itertuples():
        cause = f"{person} already has a value on {item} in {round_}"
        advice = "keep one kind of answer with --where COLUMN=VALUE, or name the --panel column"
        yield Problem(table.place(row), f"{cause}, and {counted(len(repeats), 'row')} in all repeat one; {advice}")


def _numbers(cells: "pd.Series[str]", table: Table, title: str, scale: float | None) -> Floats:
    ratings = checked(_Scale, {"scale": scale}, "")
    shares, _ = ratings.probabilities(cells.to_frame())
    numbers = shares[:, 0]
    faulty = cells[np.isnan(numbers)].drop_duplicates()[:3]
    raise_if_any(Problem(f"{table.place(row)}, column {title}", ratings.fault(faulty[row])) for row in faulty.index)
    if scale is not None and scale >= 10 and 0 < numbers.max(initial=0) * scale <= 1:
        warnings.warn(f"no value is above 1, though the scale is {scale:g}", CredalsimWarning, stacklevel=4)
    return numbers


def _truths(rows: pd.DataFrame, table: Table) -> Floats:
    spelt = rows["truth"].str.lower().replace(values.TRUTH_WORDS)
    truths = pd.Series(_numbers(spelt, table, "of truths", None), rows.index)
    for item in truths.groupby(rows["item"]).nunique().loc[lambda count: count > 1].index:
        raise InputError(Problem(table.source, f"the item {item} has more than one truth"))
    return np.array(truths, np.float64)


def _in_order(rounds: list[str], table: Table) -> list[str]:
    """Only numbers say which round came first: `after` sorts ahead of `before`."""
    matches = [match for name in rounds if (match := NUMBERED.fullmatch(name))]
    numbers = {match[0]: values.number(match[2].lstrip("-") if match[1] else match[2]) for match in matches}
    if len({(match[1], match[3]) for match in matches}) > 1 or len(set(numbers.values())) < len(rounds):
        cause = f"the order of the rounds {listed(rounds)} is not clear; give it with --rounds"
        raise InputError(Problem(table.source, cause))
    return sorted(rounds, key=numbers.__getitem__)


def _panel_rounds(rows: pd.DataFrame, order: list[str], blanks: int, table: Table) -> Panels:
    wide = rows.pivot(index=[*IDENTITY[:3], "truth"], columns="round", values="value").reindex(columns=order)
    first = wide.bfill(axis=1).iloc[:, 0] if order else None
    steps = []
    for number, (earlier, later) in enumerate(pairwise(order)):
        step = pd.DataFrame({"before": wide[earlier], "after": wide[later], "first": first, "number": number})
        steps.append(step.dropna(subset="before").reset_index())
    panel_round = ["item", "panel", "number"]
    moves = pd.concat(steps) if steps else pd.DataFrame(columns=[*panel_round, "person", "after"])
    moves = moves.sort_values([*panel_round, "person"], ignore_index=True)
    moves = moves[moves.groupby(panel_round)["after"].transform("count") > 0]
    if moves["item"].nunique() < 2:
        cause = "a fit needs two or more items on which someone gave a value in two rounds in a row"
        raise InputError(Problem(table.source, f"{cause}, and this has {moves['item'].nunique()}"))
    starts, scored = np.flatnonzero(~moves.duplicated(panel_round)), int(moves["after"].count())
    used = wide.notna() & (wide.shift(1, axis=1).notna() | wide.shift(-1, axis=1).notna())
    description = (
        f"{counted(scored, 'revision')} by {moves['person'].nunique():,} people on {moves['item'].nunique():,} items, "
        f"in {counted(len(starts), 'sitting')}, over the rounds {listed(order)}."
    )
    if (unpaired := len(rows) - int(used.to_numpy().sum())) or blanks:
        unscored = f"{counted(unpaired, 'value')} with no neighbouring round, and {counted(blanks, 'blank')}"
        description += f" Not scored: {unscored}."
    before, after, firsts, truth = (np.array(moves[name], float) for name in ("before", "after", "first", "truth"))
    return Panels(before, after, firsts, truth, pd.factorize(moves["item"])[0], starts, description)
