"""Numbers that may differ by agent: one for all, a distribution, a column of a file, or values by name."""

from collections.abc import Iterable
from functools import cache
from typing import Annotated, NamedTuple

import numpy as np
from pydantic import AfterValidator, Field

from credalsim import words
from credalsim._kernels.arrays import Floats
from credalsim.errors import InputError, Problem, unknown
from credalsim.io import values
from credalsim.io.blocks import Block
from credalsim.io.checker import Checker
from credalsim.io.document import KeyPath
from credalsim.io.forms import ByName, FilePath, Forms, When, has_key, or_else
from credalsim.io.opinions.names import name_column, read_names
from credalsim.io.opinions.tables import stray_column
from credalsim.io.sheets import read_table
from credalsim.io.surveys.rows import responses
from credalsim.scenario.agents.distributions import ValueSource, source_within
from credalsim.scenario.agents.population import Group, draw

PerAgent = ValueSource | dict[str, ValueSource]


class ColumnKeys(Block):
    """A column of a table whose first column holds the agents' names."""

    file: FilePath
    """The table's path."""
    column: str = ""
    """The column's title. By default, it is the name of the key."""
    sheet: str | None = None
    """The sheet of a workbook."""


class Column(NamedTuple):
    """A column that is still to be read, and the range of its numbers."""

    keys: ColumnKeys
    low: float
    high: float


PerAgentKey = PerAgent | Column


@cache
def per_agent(low: float, high: float) -> Forms:
    """Annotate a `PerAgentKey` with the range of its values."""
    source = Annotated[ValueSource, source_within(low, high), or_else(low)]
    column = AfterValidator(lambda keys: Column(keys, low, high))
    by_name = When(lambda given: hasattr(given, "items") and "kind" not in given)
    return Forms(
        Annotated[ColumnKeys, column, or_else(low), has_key("file", "column")],
        Annotated[ByName[source], Field(json_schema_extra={"not": {"required": ["kind"]}}), by_name],
        source,
    )


def read_per_agent(given: PerAgentKey, groups: Iterable[Group], path: KeyPath, checker: Checker) -> PerAgent:
    """Read any column, and check that every agent of `groups` has a value. After a fault, any value will do."""
    if not isinstance(given, Column | dict):
        return given
    reported = len(checker.problems)
    by_name = given if isinstance(given, dict) else {}
    if isinstance(given, Column):
        with checker.collecting():
            by_name = _read_column(given, path, checker)
    if len(checker.problems) > reported or not checker.is_valid(path):
        return by_name
    checker.names_used.append((path, list(by_name)))
    uncovered = [a for group in groups if group.name not in by_name for a in group.agent_names if a not in by_name]
    if uncovered:
        checker.fault(path, f"there is no value for {words.listed(uncovered)}")
    return by_name


def group_values(given: PerAgent, group: Group, seed: int, *purpose: str) -> Floats:
    """The value of each of a group's agents. An agent's own entry outranks its group's."""
    if not isinstance(given, dict):
        return draw(given, len(group.agent_ids), seed, *purpose, group.name)
    result = draw(given.get(group.name, np.nan), len(group.agent_ids), seed, *purpose, group.name)
    for row, name in enumerate(group.agent_names):
        if name in given:
            result[row] = draw(given[name], 1, seed, *purpose, group.name, name)[0]
    return result


def _read_column(column: Column, path: KeyPath, checker: Checker) -> dict[str, ValueSource]:
    keys, low, high = column
    title = keys.column or str(path[-1])
    table = read_table(checker.file(keys.file, (*path, "file")), [title], sheet=keys.sheet)
    table = responses(table, {}, checker.report)
    columns = table.columns_for([title])
    if columns.count(title) != 1:
        cause = f"there is more than one column {title!r}"
        raise InputError(Problem(table.place(), cause if title in columns else unknown("column", title, table.header)))
    position = columns.index(title)
    names_at = name_column(table, columns)
    if names_at is None:
        raise InputError(Problem(table.place(), "the first column must hold the agents' names"))
    checker.excused.add(stray_column(table, position))
    if high >= 1000:
        table.check_separators(position)
    found: dict[str, ValueSource] = {}
    faults = []
    names = read_names(table, table.cells.iloc[:, names_at].tolist(), checker)
    for row, (name, cell) in enumerate(zip(names, table.cells.iloc[:, position], strict=True)):
        try:
            found[name] = values.number(cell, low, high)
        except ValueError as error:
            faults.append(Problem(f"{table.place(row)}, agent {name}, column {title}", str(error)))
    checker.add(faults)
    return found
