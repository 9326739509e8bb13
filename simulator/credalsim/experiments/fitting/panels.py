"""People's probabilities over rounds of discussion, read from a table."""

import re
import warnings
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from itertools import pairwise
from os import PathLike
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd

from credalsim._kernels.arrays import Floats, Ints
from credalsim.errors import CredalsimWarning, InputError, Problem, first_few, unknown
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
    """One row per person in a *sitting*: a panel on an item, from one round to the next. Sittings are contiguous."""

    before: Floats
    after: Floats
    """NaN for those who gave no later value. They are heard, but not scored."""
    first: Floats
    truth: Floats
    item: Ints
    starts: Ints
    """Each sitting's first row."""
    description: str

    @property
    def items(self) -> int:
        return int(self.item.max()) + 1


def read_panels(
    source: pd.DataFrame | str | PathLike[str],
    columns: Mapping[str, str | None],
    where: Mapping[str, Any],
    scale: float | None,
    rounds: Sequence[Any] | None,
    sheet: str | None = None,
) -> Panels:
    """`columns` gives the header for each role. With no `panel`, that column is used if it is there."""
    titles = [title for title in (*columns.values(), *where, *map(tidy, rounds or ())) if title]
    is_frame = isinstance(source, pd.DataFrame)
    table = frame_table(source, "the table") if is_frame else read_table(Path(source).expanduser(), titles, sheet=sheet)  # type: ignore[arg-type]
    by_round = table.columns_for([tidy(name) for name in rounds or ()])
    if any(by_round) and not any(table.columns_for([str(columns["round"])])):
        header = [name or title for name, title in zip(by_round, table.header, strict=True)]
        positions = [position for position, name in enumerate(by_round) if name]
        table = replace(table, header=header).stacked(positions, (str(columns["round"]), str(columns["value"])))
    if columns["panel"] is None and "panel" in table.columns_for(["panel"]):
        columns = {**columns, "panel": "panel"}
    places = _places(
        table, {**{role: title for role, title in columns.items() if title}, **{f"where {t}": t for t in where}}
    )
    if table.cells.empty:
        raise InputError(Problem(table.source, "there are no rows under the header"))
    text = pd.DataFrame({role: [tidy(cell) for cell in table.cells.iloc[:, at]] for role, at in places.items()})
    for title, wanted in where.items():
        text = _filtered(text, f"where {title}", wanted, table)
    if rounds is not None:
        text = _filtered(text, "round", rounds, table)
    blank = text["value"].str.lower().isin(BLANKS)
    rows = text[~blank].assign(**({} if "panel" in text else {"panel": "all"}))
    if problems := first_few(_identity_faults(rows, table)):
        raise InputError(*problems)
    rows["value"] = _numbers(rows["value"], table, table.header[places["value"]], scale)
    rows["truth"] = _truths(rows, table) if "truth" in rows else np.nan
    order = [tidy(name) for name in rounds] if rounds is not None else _in_order(list(rows["round"].unique()), table)
    return _sittings(rows, order, int(blank.sum()), table)


def _places(table: Table, titles: Mapping[str, str]) -> dict[str, int]:
    found, problems = table.columns_for(set(titles.values())), []
    for role, title in titles.items():
        if title not in found:
            cure = "" if role.startswith("where") else f"; name the right one with --{role}"
            cure += ", or, if each round has a column, list those with --rounds" * (role == "round")
            problems.append(Problem(table.place(), unknown("column", title, table.header) + cure))
        elif found.count(title) > 1:
            problems.append(Problem(table.place(), f"two columns are called {title}"))
    if problems:
        raise InputError(*problems)
    return {role: found.index(title) for role, title in titles.items()}


def _filtered(rows: pd.DataFrame, role: str, wanted: Any, table: Table) -> pd.DataFrame:
    allowed = [tidy(value) for value in (wanted if isinstance(wanted, list | tuple) else [wanted])]
    present = dict.fromkeys(rows[role])
    for value in (value for value in allowed if value not in present):
        raise InputError(Problem(table.source, f"{role}: {unknown('value', value, present)}"))
    return rows[rows[role].isin(allowed)]


def _identity_faults(rows: pd.DataFrame, table: Table) -> Iterator[Problem]:
    for role in IDENTITY:
        yield from (Problem(table.place(row), f"the {role} is blank") for row in rows.index[rows[role] == ""])
    repeats = rows[rows.duplicated(IDENTITY)]
    for row, item, _, person, round_ in repeats[IDENTITY][:1].itertuples():
        cause = (
            f"{person} already has a value on {item} in {round_}, and {counted(len(repeats), 'row')} in all repeat one"
        )
        yield Problem(
            table.place(row), f"{cause}; keep one kind of answer with --where COLUMN=VALUE, or name the --panel column"
        )


def _numbers(cells: "pd.Series[str]", table: Table, title: str, scale: float | None) -> Floats:
    ratings = checked(_Scale, {"scale": scale}, "")
    shares, _ = ratings.probabilities(cells.to_frame())
    numbers = shares[:, 0]

    def problems() -> Iterator[Problem]:
        for row, cell in cells[np.isnan(numbers)].drop_duplicates()[:3].items():
            yield Problem(f"{table.place(row)}, column {title}", ratings.fault(cell))  # type: ignore[arg-type]

    if found := list(problems()):
        raise InputError(*found)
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
        raise InputError(
            Problem(table.source, f"the order of the rounds {listed(rounds)} is not clear; give it with --rounds")
        )
    return sorted(rounds, key=numbers.__getitem__)


def _sittings(rows: pd.DataFrame, order: list[str], blanks: int, table: Table) -> Panels:
    wide = rows.pivot(index=[*IDENTITY[:3], "truth"], columns="round", values="value").reindex(columns=order)
    first, steps = wide.bfill(axis=1).iloc[:, 0] if order else None, []
    for number, (earlier, later) in enumerate(pairwise(order)):
        step = pd.DataFrame({"before": wide[earlier], "after": wide[later], "first": first, "number": number})
        steps.append(step.dropna(subset="before").reset_index())
    sitting = ["item", "panel", "number"]
    moves = (
        pd.concat(steps).sort_values([*sitting, "person"], ignore_index=True)
        if steps
        else pd.DataFrame(columns=[*sitting, "after"])
    )
    moves = moves[moves.groupby(sitting)["after"].transform("count") > 0]
    if moves["item"].nunique() < 2:
        cause = "a fit needs two or more items on which someone gave a value in two rounds in a row"
        raise InputError(Problem(table.source, f"{cause}, and this has {moves['item'].nunique()}"))
    starts, scored = np.flatnonzero(~moves.duplicated(sitting)), int(moves["after"].count())
    used = wide.notna() & (wide.shift(1, axis=1).notna() | wide.shift(-1, axis=1).notna())
    description = (
        f"{counted(scored, 'revision')} by {moves['person'].nunique():,} people on {moves['item'].nunique():,} items, "
        f"in {counted(len(starts), 'sitting')}, over the rounds {listed(order)}."
    )
    if (unpaired := len(rows) - int(used.to_numpy().sum())) or blanks:
        description += (
            f" Not scored: {counted(unpaired, 'value')} with no neighbouring round, and {counted(blanks, 'blank')}."
        )
    before, after, firsts, truth = (np.array(moves[name], float) for name in ("before", "after", "first", "truth"))
    return Panels(before, after, firsts, truth, pd.factorize(moves["item"])[0], starts, description)
