"""A table of opinions that comes without a framework, and so has to name its own arguments."""

import re
from collections.abc import Mapping
from typing import Any

import numpy as np

from credalsim.errors import InputError, Problem
from credalsim.io import values
from credalsim.io.blocks import checked
from credalsim.io.import_report import ImportReport
from credalsim.io.opinions.keys import OpinionsFile
from credalsim.io.ratings import BLANKS
from credalsim.io.table import NAME_TITLES, Table, folded
from credalsim.words import listed


def opinion_keys(
    table: Table, options: Mapping[str, Any], report: ImportReport, has_framework: bool
) -> tuple[list[str], int, dict[str, Any]]:
    """The arguments, the number of agents, and the keys with which to read the table."""
    keys, found = checked(OpinionsFile, options, ""), {"missing": "abstain", **options}
    if not has_framework:
        report.chosen.append("the arguments have no attacks or supports")
    if long := keys.long_columns(table):
        arguments = [name for name in dict.fromkeys(table.read(long[0], values.identifier)) if name not in keys.ignore]
        report.note_look_alikes(arguments)
        names_at = table.find(NAME_TITLES, keys.agent, "agent")
        return arguments, 0 if names_at is None else len(table.distinct(names_at)[1]), found
    ignored = table.columns_for(keys.set_apart)
    columns = [position for position in range(len(table.header)) if not ignored[position]]
    names_at = table.find((), keys.agent, "agent") if keys.agent else _name_column(table, columns)
    if names_at is not None:
        columns = [position for position in columns if position != names_at]
        report.read.append(f"the agents' names from the column {table.header[names_at] or names_at + 1}")
        if table.header[names_at]:
            found["agent"] = table.header[names_at]
    if untitled := [position for position in columns if not table.header[position]]:
        raise InputError(Problem(f"{table.place()}, column {untitled[0] + 1}", "the column has no title; give it one"))
    titles = [table.header[position] for position in columns]
    if all(map(values.NUMBER.fullmatch, titles)) and any(re.match(r"0?[.,]\d|.*%", title) for title in titles):
        raise InputError(Problem(table.place(), "this looks like data; add a header above it that names the arguments"))
    wordy = [position for position, blank in zip(columns, _without_ratings(table, columns, keys), strict=True) if blank]
    if wordy and len(wordy) < len(columns) and not has_framework:
        found["ignore"] = [*keys.ignore, *(table.header[position] for position in wordy)]
        report.left_out.append(f"columns that hold no opinion: {listed([table.header[at] for at in wordy], 50)}")
        columns = sorted(set(columns) - set(wordy))
    if not columns:
        raise InputError(Problem(table.place(), "there is no column of opinions"))
    return list(dict.fromkeys(table.header[position] for position in columns)), len(table), found


def _name_column(table: Table, columns: list[int]) -> int | None:
    """One with a usual title. Or else the first, unless it holds numbers that do not count the rows."""
    titled = [position for position in columns if folded(table.header[position]) in NAME_TITLES]
    if titled or columns[:1] != [0]:
        return titled[0] if titled else None
    texts = [text for text in table.distinct(0)[1] if text.casefold() not in BLANKS]
    if not table.header[0] or not any(map(values.NUMBER.fullmatch, texts)):
        return 0
    if all(map(values.NUMBER.fullmatch, texts)):
        counts_rows = len(texts) == len(table) > 2 and all(text.isdecimal() and len(text) < 19 for text in texts)
        return 0 if counts_rows and (np.diff(list(map(int, texts))) == 1).all() else None
    return 0 if len(texts) >= len(table) - 1 else None


def _without_ratings(table: Table, columns: list[int], keys: OpinionsFile) -> list[bool]:
    """Such as dates and remarks. A column with even one rating is kept, so that a slip in it is reported."""
    cells = table.cells.iloc[:, columns]
    if keys.values:
        return [bool(own.all()) for own in np.isnan(keys.probabilities(cells)[0]).T]
    return [not any(values.NUMBER.fullmatch(str(cell).strip()) for cell in own) for own in cells.to_numpy(object).T]
