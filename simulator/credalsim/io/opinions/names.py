"""The agents' names in a table: which column has them, and what is wrong with them."""

from itertools import compress
from typing import Any

from credalsim.errors import InputError, Problem
from credalsim.io import values
from credalsim.io.addresses import has_address, without_addresses
from credalsim.io.checker import Checker
from credalsim.io.opinions.keys import OpinionsFile
from credalsim.io.surveys.columns import (
    bookkeeping_columns,
    safe_names,
    titled_person_column,
)
from credalsim.io.table import FEW, NAME_TITLES, Table, tidy
from credalsim.words import listed


def row_names(table: Table, names_at: int | None, checker: Checker) -> list[str] | None:
    """The agents of a wide table: from its column of names, or else from a DataFrame's own index."""
    if names_at is None:
        return read_names(table, table.cells.index.tolist(), checker) if table.has_index else None
    return read_names(table, table.cells.iloc[:, names_at].tolist(), checker)


def long_name_column(table: Table, keys: OpinionsFile, long: tuple[int, int]) -> int:
    """The column of a long table that names the agents."""
    position = table.find(NAME_TITLES, keys.agent, "agent")
    position = titled_person_column(table, long) if position is None else position
    if position is None:
        raise InputError(Problem(table.place(), "a long table needs a column of agents; name it as `agent`"))
    return position


def name_column(table: Table, columns: list[str | None]) -> int | None:
    """A column titled as one for names, or else the first, unless that is bookkeeping or needed for something else."""
    if (titled := titled_person_column(table, set(compress(range(len(columns)), columns)))) is not None:
        return titled
    if not columns or (columns[0] is not None and columns[0] not in columns[1:]):
        return None
    # Addresses tell people apart, here and in other tables, and get pseudonyms.
    is_address = any(map(has_address, table.head(1).words(0)))
    return 0 if is_address or 0 not in bookkeeping_columns(table) else None


def read_names(table: Table, cells: list[Any], checker: Checker) -> list[str]:
    """Each row's agent. The names that are faulty, and those that are repeated, go to the checker as problems."""
    names, faulty = [], {}
    for row, cell in enumerate(cells):
        try:
            names.append(values.identifier(cell if table.lines is None else tidy(cell)))
        except ValueError as error:
            names.append(f"(row {row + 1})")
            faulty[row] = (
                f"{without_addresses(str(error))}; fill it in, `ignore` the column, or name another as `agent`"
            )
    names = safe_names(names, checker.pseudonyms, checker.report)
    repeated = {}
    if len(set(names)) < len(names):
        cure = "remove or rename one, choose rows with `where`, `ignore` the column, or name another as `agent`"
        first_row: dict[str, int] = {}
        for row, name in enumerate(names):
            if first_row.setdefault(name, row) != row:
                repeated[row] = f"the agent {name!r} is repeated from {table.place(first_row[name])}; {cure}"
        row = next(iter(repeated))
        pair = table.cells.iloc[[first_row[names[row]], row]].to_numpy(object).T
        if differing := [title for title, own in zip(table.header, pair, strict=True) if tidy(own[0]) != tidy(own[1])]:
            repeated[row] += f". The two rows differ in {listed(differing, 3)}"
    for causes in (faulty, repeated):
        others = f". In all, {len(causes):,} rows have this fault" if len(causes) > FEW else ""
        checker.add(Problem(table.place(row), causes[row] + others) for row in list(causes)[: 1 if others else FEW])
    return names
