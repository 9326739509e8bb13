"""Numbers that may differ by agent: one for all, a distribution, a column of a file, or values by name."""

from collections.abc import Iterable, Mapping
from typing import Any

import numpy as np
import pandas as pd

from credalsim import words
from credalsim._kernels.arrays import Floats
from credalsim.errors import InputError, Problem, unknown
from credalsim.io import values
from credalsim.io.blocks import Block
from credalsim.io.checker import Checker
from credalsim.io.document import KeyPath
from credalsim.io.opinions.tables import name_column, read_names, stray_column
from credalsim.io.sheets import read_table
from credalsim.scenario.agents.distributions import ValueSource, read_source
from credalsim.scenario.agents.population import Group, draw

PerAgent = ValueSource | dict[str, ValueSource]


class ColumnKeys(Block):
    file: Any = None
    column: str = ""
    sheet: str | None = None


def read_per_agent(
    data: Any, low: float, high: float, groups: Iterable[Group], path: KeyPath, checker: Checker
) -> PerAgent:
    """A value that every agent of `groups` has. After a fault, any value will do."""
    if isinstance(data, pd.Series):
        data = dict(zip(map(str, data.index), data, strict=True))
    if not isinstance(data, Mapping) or "kind" in data:
        source = checker.read(lambda value: read_source(value, low, high), data, path)
        return low if source is None else source
    reported, by_name = len(checker.problems), {}
    if "file" in data or "column" in data:
        with checker.collecting():
            by_name = _read_column(data, low, high, path, checker)
    else:
        for name, item in checker.named(data, path).items():
            source = checker.read(lambda value: read_source(value, low, high), item, (*path, name))
            by_name[name] = low if source is None else source
    if len(checker.problems) > reported:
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


def _read_column(data: Any, low: float, high: float, path: KeyPath, checker: Checker) -> dict[str, ValueSource]:
    keys, _ = checker.block(ColumnKeys, data, path)
    title = keys.column or str(path[-1])
    table = read_table(checker.file(keys.file, (*path, "file")), [title], sheet=keys.sheet)
    columns = table.columns_for([title])
    if columns.count(title) != 1:
        cause = (
            f"there is more than one column {title!r}" if title in columns else unknown("column", title, table.header)
        )
        raise InputError(Problem(table.place(), cause))
    position, names = columns.index(title), name_column(table, columns)
    if names is None:
        raise InputError(Problem(table.place(), "the first column must hold the agents' names"))
    checker.excused.add(stray_column(table, position))
    if high >= 1000:
        table.check_separators(position)
    found: dict[str, ValueSource] = {}
    faults = []
    for row, (name, cell) in enumerate(
        zip(read_names(table, table.cells.iloc[:, names].tolist(), checker), table.cells.iloc[:, position], strict=True)
    ):
        try:
            found[name] = values.number(cell, low, high)
        except ValueError as error:
            faults.append(Problem(f"{table.place(row)}, agent {name}, column {title}", str(error)))
    checker.add(faults)
    return found
