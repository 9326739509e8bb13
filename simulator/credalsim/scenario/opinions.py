"""A group's given opinions: inline, from a table, or from an array. A faulty value is left as NaN."""

from collections import Counter
from collections.abc import Collection, Iterator, Mapping
from contextlib import suppress
from os import PathLike
from typing import Any, NamedTuple

import numpy as np
import pandas as pd

from credalsim import words
from credalsim.core.arrays import Floats
from credalsim.core.framework import Framework
from credalsim.errors import InputError, Problem, unknown
from credalsim.scenario.formats import read_base_scores
from credalsim.scenario.reading import values
from credalsim.scenario.reading.checker import Checker
from credalsim.scenario.reading.document import KeyPath
from credalsim.scenario.reading.table import Table, frame_table, read_table

NAME_TITLES = ("agent", "name", "id", "participant")


class Given(NamedTuple):
    """`names` is None where the source names nobody."""

    names: list[str] | None
    arguments: tuple[str, ...]
    opinions: Floats
    inline: bool


def read_opinions(
    source: Any, path: KeyPath, framework: Framework, optional: Collection[str], checker: Checker
) -> Given:
    """Opinions on the `optional` arguments may be left out."""
    if isinstance(source, Mapping):
        return _inline(source, path, framework, optional, checker)
    if isinstance(source, str | PathLike) and str(source).lower().endswith(".bag"):
        file = checker.file(source, path)
        return _inline({file.stem: read_base_scores(file)}, path, framework, optional, checker)
    if isinstance(source, np.ndarray | list):
        table = frame_table(_array_frame(source, framework, checker.place(path)), checker.place(path))
    elif isinstance(source, pd.DataFrame):
        table = frame_table(source, checker.place(path))
    else:
        table = read_table(checker.file(source, path), framework.arguments)
    return _from_table(table, framework, optional, checker)


def _inline(
    agents: Mapping[Any, Any], path: KeyPath, framework: Framework, optional: Collection[str], checker: Checker
) -> Given:
    named = checker.named(agents, path)
    opinions = np.full((len(named), len(framework.arguments)), np.nan)

    required = [argument for argument in framework.arguments if argument not in optional]

    def faults() -> Iterator[tuple[KeyPath, str]]:
        for row, (agent, given) in enumerate(named.items()):
            if not isinstance(given, Mapping):
                yield (
                    (*path, agent),
                    f"expected {{argument: probability}}, but found {values.describe(given)}",
                )
                continue
            beliefs = checker.named(given, (*path, agent))
            for argument, belief in beliefs.items():
                if argument not in framework.index:
                    hint = "; write decimals with a point" if belief is None and argument.isdigit() else ""
                    yield (*path, agent, argument), unknown("argument", argument, framework.arguments) + hint
                    continue
                try:
                    opinions[row, framework.index[argument]] = values.probability(belief)
                except ValueError as error:
                    yield (*path, agent, argument), str(error)
            if missing := [argument for argument in required if argument not in beliefs]:
                yield (*path, agent), f"the opinion on {words.listed(missing)} is missing"

    checker.faults(faults())
    return Given(list(named), framework.arguments, opinions, inline=True)


def _array_frame(rows: Any, framework: Framework, place: str) -> pd.DataFrame:
    size = len(framework.arguments)
    array = rows if isinstance(rows, np.ndarray) else np.array(rows, dtype=object)
    if array.ndim != 2 or array.shape[1] != size:
        cause = f"expected one row per agent and {size} columns, one per argument; the shape is {array.shape}"
        raise InputError(Problem(place, cause))
    return pd.DataFrame(array, columns=list(framework.arguments), copy=False)


def _from_table(table: Table, framework: Framework, optional: Collection[str], checker: Checker) -> Given:
    columns = table.columns_for(framework.index)
    names_at = name_column(table, columns)
    if names_at is not None:
        columns[names_at] = None
    checker.add(_header_problems(table, columns, names_at, framework, optional))
    if not len(table.cells):
        checker.problems.append(Problem(table.place(), "the table has no agents"))

    names = None
    if names_at is not None:
        names = read_names(table, table.cells.iloc[:, names_at].tolist(), checker)
    elif table.lines is None and not table.cells.index.equals(pd.RangeIndex(len(table.cells))):
        names = read_names(table, table.cells.index.tolist(), checker)

    opinions = np.full((len(table.cells), len(framework.arguments)), np.nan)
    position_of = {framework.index[argument]: at for at, argument in enumerate(columns) if argument is not None}
    for column, position in position_of.items():
        opinions[:, column] = _probabilities(table.cells.iloc[:, position])
    faulty = np.isnan(opinions) & np.isin(np.arange(opinions.shape[1]), list(position_of))
    for column in position_of.keys() & {framework.index.get(argument) for argument in optional}:
        faulty[:, column] &= ~np.array([_is_blank(cell) for cell in table.cells.iloc[:, position_of[column]]], bool)
    checker.add(
        Problem(
            f"{table.place(row)}{f', agent {names[row]}' if names else ''}, column {framework.arguments[column]}",
            _cell_cause(table.cells.iloc[row, position_of[column]]),
        )
        for row, column in (divmod(int(cell), opinions.shape[1]) for cell in np.flatnonzero(faulty))
    )
    return Given(names, framework.arguments, opinions, inline=False)


def name_column(table: Table, columns: list[str | None]) -> int | None:
    """A column titled as one for names, or else the first, unless that is needed for an argument."""
    for position, title in enumerate(table.header):
        if columns[position] is None and title.casefold() in NAME_TITLES:
            return position
    return 0 if columns and (columns[0] is None or columns[0] in columns[1:]) else None


def stray_column(table: Table, position: int) -> str:
    """The place of the problem with a column that is no argument."""
    return f"{table.place()}, column {position + 1}"


def _header_problems(
    table: Table, columns: list[str | None], names_at: int | None, framework: Framework, optional: Collection[str]
) -> Iterator[Problem]:
    for position, title in enumerate(table.header):
        if columns[position] is None and position != names_at:
            yield Problem(stray_column(table, position), unknown("argument", title, framework.arguments))
    counts = Counter(filter(None, columns))
    if repeated := [argument for argument, count in counts.items() if count > 1]:
        yield Problem(table.place(), f"there is more than one column for {words.listed(repeated)}")
    if missing := [argument for argument in framework.arguments if argument not in counts and argument not in optional]:
        yield Problem(table.place(), f"the opinions on {words.listed(missing)} are missing: there is no such column")


def read_names(table: Table, cells: list[Any], checker: Checker) -> list[str]:
    names: list[str] = []
    first_row: dict[str, int] = {}
    faults = []
    for row, cell in enumerate(cells):
        try:
            names.append(values.identifier(cell))
        except ValueError as error:
            names.append(f"(row {row + 1})")
            faults.append((row, str(error)))
        if first_row.setdefault(names[-1], row) != row:
            faults.append((row, f"the agent {names[-1]!r} is repeated from {table.place(first_row[names[-1]])}"))
    checker.add(Problem(table.place(row), cause) for row, cause in faults)
    return names


def _probabilities(column: "pd.Series[Any]") -> Floats:
    if column.dtype.kind in "fiu":
        numbers: Floats = column.to_numpy(float, na_value=np.nan)
        return np.where((numbers >= 0) & (numbers <= 1), numbers + 0.0, np.nan)
    cells = column.tolist()
    # Text that is all plain decimals, as most is, converts many times faster in one go.
    with suppress(TypeError, ValueError):
        if "_" not in "".join(cells):
            return _probabilities(pd.Series(np.array(cells, dtype=float)))
    numbers = np.full(len(cells), np.nan)
    for row, cell in enumerate(cells):
        with suppress(ValueError):
            numbers[row] = values.probability(cell)
    return numbers


def _is_blank(cell: Any) -> bool:
    return pd.isna(cell) is True or values.describe(cell) == "nothing"


def _cell_cause(cell: Any) -> str:
    if _is_blank(cell):
        return "the opinion is missing"
    try:
        number = values.number(cell)
    except ValueError as error:
        return str(error)
    hint = f"; write a percentage as {number:g}%" if 1 < number <= 100 and "%" not in str(cell) else ""
    return f"{str(cell).strip()} is outside [0, 1]{hint}"
