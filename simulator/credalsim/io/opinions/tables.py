"""Opinions from a table: wide, with a row per agent and a column per argument, or long, with a row per opinion."""

from collections import Counter
from collections.abc import Callable, Iterator
from typing import Any, NamedTuple

import numpy as np
import pandas as pd

from credalsim._kernels.arrays import Flags, Floats
from credalsim.argumentation.framework import Framework
from credalsim.errors import InputError, Problem, raise_if_any, unknown
from credalsim.io import values
from credalsim.io.checker import Checker
from credalsim.io.opinions.blanks import OpinionGrid, settle_blanks
from credalsim.io.opinions.keys import OpinionsFile
from credalsim.io.ratings import BLANKS
from credalsim.io.table import NAME_TITLES, Table, folded, matched, tidy
from credalsim.words import counted, listed

UNGROUPED = "ungrouped"
SUMMARIES = ("total", "totals", "grand total", "sum", "average", "avg", "mean", "median")


class OpinionLayout(NamedTuple):
    """The array that a group's opinions go into, which has a column for each argument of the framework."""

    framework: Framework
    required: Flags
    """The arguments on which an opinion may not just be left out."""
    blank: Callable[[int], Floats]
    """Makes the array for so many agents, or raises InputError if that would be over a limit."""


def table_opinions(table: Table, keys: OpinionsFile, layout: OpinionLayout, checker: Checker) -> OpinionGrid:
    """The agents' names, if the table has any, and their opinions."""
    if keys.scale and keys.values:
        raise InputError(Problem(table.source, "give a `scale` or `values`, not both"))
    if not len(table):
        raise InputError(Problem(table.place(), "the table has no agents"))
    framework, required = layout.framework, layout.required
    long = keys.long_columns(table, framework.index)
    grid = _long(table, keys, long, layout, checker) if long else _wide(table, keys, layout, checker)
    absent = [framework.arguments[at] for at in np.flatnonzero(required & ~grid.in_table)]
    if absent and keys.unrated is None and keys.missing != "abstain":
        kind = "row" if long else "column"
        cause = f"the opinions on {listed(absent)} are missing: there is no such {kind}"
        checker.problems.append(Problem(table.place(), cause))
        required = required & grid.in_table
    _check_scale(grid.opinions, keys, table)
    agents, arguments = len(grid.opinions), int(grid.in_table.sum())
    checker.report.read.append(f"the opinions of {counted(agents, 'agent')} on {counted(arguments, 'argument')}")
    if keys.values:
        meanings = [f"{answer} is {probability:g}" for answer, probability in keys.values.items()]
        checker.report.stated.append(f"as probabilities, the answer {listed(meanings, 20)}")
    return settle_blanks(grid, keys, required, framework, table, checker)


def _wide(table: Table, keys: OpinionsFile, layout: OpinionLayout, checker: Checker) -> OpinionGrid:
    """A row for each agent, and a column for each argument."""
    framework = layout.framework
    columns, ignored = table.columns_for(framework.index), table.columns_for(keys.set_apart)
    taken = [argument or other for argument, other in zip(columns, ignored, strict=True)]
    names_at = table.find((), keys.agent, "agent") if keys.agent else name_column(table, taken)
    rest = [at for at in range(len(columns)) if at != names_at and not ignored[at]]
    used = {at: argument for at in rest if (argument := columns[at])}
    strays = (at for at in rest if at not in used)
    checker.add(Problem(stray_column(table, at), _stray_cause(table.header[at], framework)) for at in strays)
    if repeated := [argument for argument, count in Counter(used.values()).items() if count > 1]:
        raise InputError(Problem(table.place(), f"there is more than one column for {listed(repeated)}"))
    opinions = layout.blank(len(table))
    names = _row_names(table, names_at, checker)

    def place(row: int, column: int) -> str:
        agent = f", agent {names[row]}" if names else ""
        return f"{table.place(row)}{agent}, column {framework.arguments[column]}"

    own, cells = [framework.index[argument] for argument in used.values()], table.cells.iloc[:, list(used)]
    opinions[:, own], faulty = keys.probabilities(cells)
    found = (divmod(int(cell), len(own)) for cell in np.flatnonzero(faulty))
    raise_if_any(Problem(place(row, own[at]), keys.fault(cells.iat[row, at])) for row, at in found)
    return OpinionGrid(names, opinions, np.isin(np.arange(opinions.shape[1]), own), place, _group_cells(table, keys))


def _row_names(table: Table, names_at: int | None, checker: Checker) -> list[str] | None:
    """The agents of a wide table: from its column of names, or else from a DataFrame's own index."""
    if names_at is None:
        has_index = table.lines is None and not table.cells.index.equals(pd.RangeIndex(len(table)))
        return read_names(table, table.cells.index.tolist(), checker) if has_index else None
    names = read_names(table, table.cells.iloc[:, names_at].tolist(), checker)
    if table.lines is not None and len(names) > 2 and names[-1].casefold().rstrip(":") in SUMMARIES:
        cause = f"the row {names[-1]} looks like a summary, and not an agent; remove it, or rename the agent"
        raise InputError(Problem(table.place(len(names) - 1), cause))
    return names


def _long(
    table: Table, keys: OpinionsFile, long: tuple[int, int], layout: OpinionLayout, checker: Checker
) -> OpinionGrid:
    """A row for each opinion. `long` has the columns of the argument and of the value."""
    framework = layout.framework
    arguments_at, values_at = long
    names_at = table.find(NAME_TITLES, keys.agent, "agent")
    if names_at is None:
        raise InputError(Problem(table.place(), "a long table needs a column of agents; name it as `agent`"))
    order_at = table.find((), keys.latest, "latest")
    agents, names = pd.factorize(np.array(table.read(names_at, values.identifier), object))
    checker.report.note_look_alikes(names)
    opinions, texts = layout.blank(len(names)), table.distinct(arguments_at)[1]
    known = dict(zip(texts, matched(texts, framework.index), strict=True))

    def column_of(text: str) -> int:
        if text in keys.ignore:
            return -1
        if (argument := known[text]) is None:
            raise ValueError(_stray_cause(text, framework))
        return framework.index[argument]

    columns = np.array(table.read(arguments_at, column_of))
    order = np.array(table.read(order_at, values.number)) if order_at is not None else np.zeros(len(table))
    rows = pd.DataFrame({"agent": agents, "column": columns, "order": order})[columns >= 0]
    cells = table.cells.iloc[:, [values_at]]
    shares, faulty = keys.probabilities(cells)

    def place(row: int) -> str:
        return f"{table.place(row)}, agent {names[agents[row]]}, argument {framework.arguments[columns[row]]}"

    def problems() -> Iterator[Problem]:
        for row in np.flatnonzero(faulty[:, 0] & (columns >= 0)).tolist():
            yield Problem(place(row), keys.fault(cells.iat[row, 0]))
        cure = "remove one, or name as `latest` a column of numbers that says which is later"
        repeated = rows.index[rows.duplicated()] if order_at is None else ()
        yield from (Problem(place(row), f"this opinion is repeated; {cure}") for row in repeated)

    raise_if_any(problems())
    last = rows.sort_values("order", kind="stable").drop_duplicates(["agent", "column"], keep="last").index
    opinions[agents[last], columns[last]] = shares[last, 0]
    if replaced := len(rows) - len(last):
        checker.report.left_out.append(f"{counted(replaced, 'opinion')} that a later one replaces")
        # With equal answers, the order does not matter.
        if rows[~rows.assign(share=shares[rows.index, 0]).duplicated()].duplicated().any():
            checker.report.assumed.append(f"of two opinions with one {keys.latest}, the later row counts")
    ignored, used = table.columns_for(keys.set_apart), (arguments_at, values_at, names_at, order_at)
    if unused := [title for at, title in enumerate(table.header) if not ignored[at] and at not in used]:
        checker.report.left_out.append(f"the columns {listed(unused)}")

    def place_of_blank(agent: int, column: int) -> str:
        return f"{table.source}, agent {names[agent]}, argument {framework.arguments[column]}"

    in_table = np.isin(np.arange(opinions.shape[1]), columns)
    groups = _group_of_each(table, keys, names[agents].tolist())
    return OpinionGrid(names.tolist(), opinions, in_table, place_of_blank, groups)


def _group_cells(table: Table, keys: OpinionsFile) -> list[str] | None:
    """The name of each row's group. A bare number would be taken for an agent's, so it gets a prefix."""

    def name(cell: str) -> str:
        if cell.casefold() in BLANKS:
            return UNGROUPED
        return f"group-{cell.removesuffix('.0')}" if values.NUMBER.fullmatch(cell) else cell

    position = table.find((), keys.groups, "groups")
    return None if position is None else table.read(position, name)


def _group_of_each(table: Table, keys: OpinionsFile, agents: list[str]) -> list[str] | None:
    """Of a long table, given each row's agent. In the order in which they first appear."""
    if (cells := _group_cells(table, keys)) is None:
        return None
    groups: dict[str, str] = {}
    for row, (agent, group) in enumerate(zip(agents, cells, strict=True)):
        if groups.setdefault(agent, group) != group:
            raise InputError(Problem(table.place(row), f"{agent} is in both {groups[agent]} and {group}"))
    return list(groups.values())


def _check_scale(opinions: Floats, keys: OpinionsFile, table: Table) -> None:
    """A workbook holds a cell that shows 75% as 0.75."""
    if keys.scale and keys.scale[0] == 0 and keys.scale[1] >= 10:
        given = opinions[~np.isnan(opinions)] * keys.scale[1]
        if given.max(initial=0) <= 1 + 1e-9 and (abs(given - given.round()) > 1e-9).any():
            cause = f"no number is above 1, though the scale is {keys.scale[1]:g}"
            raise InputError(Problem(table.source, f"{cause}; if they are probabilities, leave it out"))


def _stray_cause(title: str, framework: Framework) -> str:
    return f"{unknown('argument', title, framework.arguments)} (`ignore` lists what to pass over)"


def name_column(table: Table, columns: list[str | None]) -> int | None:
    """A column titled as one for names, or else the first, unless that is needed for something else."""
    for position, title in enumerate(table.header):
        if columns[position] is None and folded(title) in NAME_TITLES:
            return position
    return 0 if columns and (columns[0] is None or columns[0] in columns[1:]) else None


def stray_column(table: Table, position: int) -> str:
    """The place of the problem with a column that is no argument."""
    return f"{table.place()}, column {position + 1}"


def read_names(table: Table, cells: list[Any], checker: Checker) -> list[str]:
    """Each row's agent. A name that is faulty or repeated goes to the checker as a problem."""
    names: list[str] = []
    first_row: dict[str, int] = {}
    faults = []
    for row, cell in enumerate(cells):
        try:
            names.append(values.identifier(cell if table.lines is None else tidy(cell)))
        except ValueError as error:
            names.append(f"(row {row + 1})")
            faults.append((row, str(error)))
        if first_row.setdefault(names[-1], row) != row:
            earlier = table.place(first_row[names[-1]])
            faults.append((row, f"the agent {names[-1]!r} is repeated from {earlier}; remove or rename one"))
    checker.add(Problem(table.place(row), cause) for row, cause in faults)
    return names
