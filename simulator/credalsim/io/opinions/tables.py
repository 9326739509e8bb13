"""Opinions from a table: wide, with a row per agent and a column per argument, or long, with a row per opinion."""

from collections import Counter
from collections.abc import Callable, Sequence
from typing import NamedTuple

import numpy as np
import pandas as pd

from credalsim._kernels.arrays import Flags, Floats, Ints
from credalsim.argumentation.framework import Framework
from credalsim.errors import InputError, Problem, raise_if_any, unknown
from credalsim.io import values
from credalsim.io.addresses import without_addresses, without_emails
from credalsim.io.checker import Checker
from credalsim.io.opinions.blanks import OpinionGrid, settle_blanks
from credalsim.io.opinions.groups import groups_of_agents, groups_of_rows
from credalsim.io.opinions.keys import OpinionsFile
from credalsim.io.opinions.names import long_name_column, name_column, row_names
from credalsim.io.surveys.columns import (
    bookkeeping_columns,
    chosen_columns,
    person_column,
    person_names,
)
from credalsim.io.surveys.faults import cell_problems
from credalsim.io.surveys.rows import responses
from credalsim.io.table import Table, matched
from credalsim.words import counted, listed

MOST_STRAYS_MATCHED = 20


class OpinionLayout(NamedTuple):
    """The array that a group's opinions go into, which has a column for each argument of the framework."""

    framework: Framework
    required: Flags
    """The arguments on which an opinion may not just be left out."""
    blank: Callable[[int], Floats]
    """Makes the array for so many agents, or raises InputError if that would be over a limit."""


def table_opinions(table: Table, keys: OpinionsFile, layout: OpinionLayout, checker: Checker) -> OpinionGrid:
    """The agents' names, if the table has any, and their opinions."""
    table = responses(table, keys.where, checker.report)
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
    if keys.blank:
        checker.report.stated.append(f"an answer of {listed(keys.blank, 20)} is a blank")
    return settle_blanks(grid, keys, required, framework, table, checker)


def _wide(table: Table, keys: OpinionsFile, layout: OpinionLayout, checker: Checker) -> OpinionGrid:
    """A row for each agent, and a column for each argument."""
    framework = layout.framework
    find_columns = _chosen if keys.columns else _titled
    names_at, used = find_columns(table, keys, framework, checker)
    if repeated := [argument for argument, count in Counter(used.values()).items() if count > 1]:
        raise InputError(Problem(table.place(), f"there is more than one column for {listed(repeated)}"))
    opinions = layout.blank(len(table))
    names = row_names(table, names_at, checker)
    columns, own = list(used), [framework.index[argument] for argument in used.values()]
    titles = {at: table.header[column] for at, column in zip(own, columns, strict=True)} if keys.columns else {}

    def place(row: int, column: int) -> str:
        agent = f", agent {names[row]}" if names else ""
        return f"{table.place(row)}{agent}, column {titles.get(column, framework.arguments[column])}"

    opinions[:, own], faulty = keys.read(table, columns)
    raise_if_any(cell_problems(table, columns, faulty, keys, lambda row, at: place(row, own[at])))
    in_table = np.isin(np.arange(opinions.shape[1]), own)
    return OpinionGrid(names, opinions, in_table, place, groups_of_rows(table, keys))


def _titled(
    table: Table, keys: OpinionsFile, framework: Framework, checker: Checker
) -> tuple[int | None, dict[int, str]]:
    """The column of names, and the argument of each column that has one's id as its title."""
    columns, ignored = table.columns_for(framework.index), table.columns_for(keys.set_apart)
    taken = [argument or other for argument, other in zip(columns, ignored, strict=True)]
    names_at = table.find((), keys.agent, "agent") if keys.agent else name_column(table, taken)
    rest = [at for at in range(len(columns)) if at != names_at and not ignored[at]]
    used = {at: argument for at in rest if (argument := columns[at])}
    if strays := [at for at in rest if at not in used]:
        bookkeeping = bookkeeping_columns(table)
        _note_strays({at: table.header[at] for at in strays if at not in bookkeeping}, table, framework, checker)
    return names_at, used


def _chosen(
    table: Table, keys: OpinionsFile, framework: Framework, checker: Checker
) -> tuple[int | None, dict[int, str]]:
    """The same, where `columns` says which are read."""
    ignored = {at for at, title in enumerate(table.columns_for(keys.set_apart)) if title}
    chosen = {at: name for at, name in chosen_columns(table, keys.columns).items() if at not in ignored}
    names_at = table.find((), keys.agent, "agent") if keys.agent else person_column(table, {*chosen, *ignored}, keys)
    chosen = {at: name for at, name in chosen.items() if at != names_at}
    arguments = zip(chosen, matched(list(chosen.values()), framework.index), strict=True)
    used = {at: argument for at, argument in arguments if argument}
    _note_strays({at: name for at, name in chosen.items() if at not in used}, table, framework, checker)
    return names_at, used


def _note_strays(names: dict[int, str], table: Table, framework: Framework, checker: Checker) -> None:
    """Seeking a close match is slow, so only those that may get a message of their own have one."""
    problems = {}
    for count, (at, name) in enumerate(names.items()):
        cause = _stray_cause(name, framework.arguments if count < MOST_STRAYS_MATCHED else ())
        problems[Problem(stray_column(table, at), cause)] = without_addresses(name)
    checker.add_alike(problems)


def _long(
    table: Table, keys: OpinionsFile, long: tuple[int, int], layout: OpinionLayout, checker: Checker
) -> OpinionGrid:
    """A row for each opinion. `long` has the columns of the argument and of the value."""
    framework = layout.framework
    arguments_at, values_at = long
    names_at, order_at = long_name_column(table, keys, long), table.find((), keys.latest, "latest")
    agents, names = person_names(table, names_at, checker.report, checker.pseudonyms)
    table.read_distinct(names_at, agents, names, values.identifier)
    checker.report.note_look_alikes(names)
    opinions = layout.blank(len(names))
    columns = _argument_of_each(table, arguments_at, keys, framework)
    shares, faulty = keys.read(table, [values_at])

    def place(row: int, _: int = 0) -> str:
        return f"{table.place(row)}, agent {names[agents[row]]}, argument {framework.arguments[columns[row]]}"

    problems = cell_problems(table, [values_at], faulty & (columns >= 0)[:, None], keys, place)
    rows = np.flatnonzero(columns >= 0) if keys.ignore else slice(None)
    cells, given = (agents * opinions.shape[1] + columns)[rows], shares[rows, 0]
    if order_at is not None:
        last = _latest(pd.Index(cells), np.array(table.read(order_at, values.number))[rows], given, keys, checker)
        cells, given = cells[last], given[last]
    is_given = np.zeros(opinions.shape, bool)
    is_given.put(cells, True)
    if np.count_nonzero(is_given) < len(cells):
        repeated = np.arange(len(table))[rows][pd.Index(cells).duplicated()]
        cure = "remove one, choose rows with `where`, or name as `latest` a column of numbers that says which is later"
        others = f". In all, {len(repeated):,} rows repeat one" if len(repeated) > 1 else ""
        problems.append(Problem(place(repeated[0]), f"this opinion is repeated; {cure}{others}"))
    raise_if_any(problems)
    opinions.put(cells, given)
    ignored, used = table.columns_for(keys.set_apart), (arguments_at, values_at, names_at, order_at)
    if unused := [title for at, title in enumerate(table.header) if not ignored[at] and at not in used]:
        checker.report.left_out.append(f"the columns {listed(unused)}")

    def place_of_blank(agent: int, column: int) -> str:
        return f"{table.source}, agent {names[agent]}, argument {framework.arguments[column]}"

    in_table = np.asarray(is_given.any(axis=0))
    return OpinionGrid(names, opinions, in_table, place_of_blank, groups_of_agents(table, keys, agents, names))


def _argument_of_each(table: Table, position: int, keys: OpinionsFile, framework: Framework) -> Ints:
    """Each row's place among the framework's arguments, or -1 if it is ignored."""
    codes, texts = table.distinct(position)
    known, ignored = dict(zip(texts, matched(texts, framework.index), strict=True)), set(keys.ignore)

    def column_of(text: str) -> int:
        if text in ignored:
            return -1
        if (argument := known[text]) is None:
            raise ValueError(_stray_cause(text, framework.arguments))
        return framework.index[argument]

    return np.array(table.read_distinct(position, codes, texts, column_of))[codes]


def _latest(cells: pd.Index[int], order: Floats, shares: Floats, keys: OpinionsFile, checker: Checker) -> Ints:
    """Which of the opinions count, given the cell of the grid that each is for."""
    by_time = np.argsort(order, kind="stable")
    last = by_time[~cells[by_time].duplicated(keep="last")]
    if replaced := len(cells) - len(last):
        checker.report.left_out.append(f"{counted(replaced, 'opinion')} that a later one replaces")
        rivals = pd.DataFrame({"cell": cells, "order": order, "share": shares})[cells.duplicated(keep=False)]
        # With equal answers, the order does not matter.
        if rivals.drop_duplicates().duplicated(["cell", "order"]).any():
            checker.report.assumed.append(f"of two opinions with one {keys.latest}, the later row counts")
    return last


def _check_scale(opinions: Floats, keys: OpinionsFile, table: Table) -> None:
    """A workbook holds a cell that shows 75% as 0.75."""
    if keys.scale and keys.scale[0] == 0 and keys.scale[1] >= 10:
        given = opinions[~np.isnan(opinions)] * keys.scale[1]
        if given.max(initial=0) <= 1 + 1e-9 and (abs(given - given.round()) > 1e-9).any():
            cause = f"no number is above 1, though the scale is {keys.scale[1]:g}"
            raise InputError(Problem(table.source, f"{cause}; if they are probabilities, leave it out"))


def _stray_cause(title: str, arguments: Sequence[str]) -> str:
    return f"{unknown('argument', without_emails(title), arguments)} (`ignore` lists what to pass over)"


def stray_column(table: Table, position: int) -> str:
    """The place of the problem with a column that is no argument."""
    return f"{table.place()}, column {position + 1}"
