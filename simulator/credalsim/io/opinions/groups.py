"""The column of a table that puts each agent in a group."""

import numpy as np

from credalsim._kernels.arrays import Ints
from credalsim.errors import InputError, Problem
from credalsim.io import values
from credalsim.io.addresses import has_address
from credalsim.io.opinions.keys import OpinionsFile
from credalsim.io.ratings import BLANKS
from credalsim.io.table import Table, merged

UNGROUPED = "ungrouped"


def _coded_groups(table: Table, keys: OpinionsFile) -> tuple[Ints, list[str]] | None:
    """Each row's group, and the groups' names. A bare number would be taken for an agent's, so it gets a prefix."""
    position = table.find((), keys.groups, "groups")
    if position is None:
        return None
    labels = table.labels_of(position)

    def name(cell: str) -> str:
        cell = labels.get(cell) or cell
        if cell.casefold() in BLANKS:
            return UNGROUPED
        return f"group-{cell.removesuffix('.0')}" if values.NUMBER.fullmatch(cell) else cell

    codes, cells = table.distinct(position)
    codes, names = merged(codes, list(map(name, cells)))
    if any(map(has_address, names)):
        cause = "an e-mail or IP address cannot name a group; give another column as `groups`"
        raise InputError(Problem(f"{table.place()}, column {table.header[position]}", cause))
    return codes, names


def groups_of_rows(table: Table, keys: OpinionsFile) -> list[str] | None:
    """Of a wide table, which has a row for each agent."""
    if (found := _coded_groups(table, keys)) is None:
        return None
    codes, groups = found
    return [groups[code] for code in codes.tolist()]


def groups_of_agents(table: Table, keys: OpinionsFile, agents: Ints, names: list[str]) -> list[str] | None:
    """Of a long table, given each row's agent. In the order of `names`."""
    if (found := _coded_groups(table, keys)) is None:
        return None
    codes, groups = found
    first = codes[np.unique(agents, return_index=True)[1]]
    if (is_elsewhere := first[agents] != codes).any():
        row = is_elsewhere.argmax()
        cause = f"{names[agents[row]]} is in both {groups[first[agents[row]]]} and {groups[codes[row]]}"
        raise InputError(Problem(table.place(row), f"{cause}; correct one, or give another column as `groups`"))
    return [groups[code] for code in first.tolist()]
