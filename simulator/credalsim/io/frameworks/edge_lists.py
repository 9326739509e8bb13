"""Edge lists as SNAP, KONECT and graph libraries write them: with comments, with spaces, and often with no header."""

import csv
import re
from dataclasses import replace
from itertools import islice, zip_longest
from typing import NamedTuple

import numpy as np
import pandas as pd

from credalsim.errors import InputError, Problem
from credalsim.io import values
from credalsim.io.frameworks.contents import RELATIONS, Contents
from credalsim.io.frameworks.keys import FrameworkFile
from credalsim.io.frameworks.labels import label
from credalsim.io.frameworks.pairs import end_columns, names_both_ends, read_rows
from credalsim.io.limits import CELLS
from credalsim.io.table import Table, tidy
from credalsim.words import counted

COMMENT_MARKS, DELIMITERS = ("#", "%"), "\t;,|"
KONECT = re.compile(r"%\s*(sym|asym|bip)\b[\s,;]*([a-z]*)")
SNAP = re.compile(r"^#\s*(?:(?:un)?directed graph|nodes:\s*\d+\s+edges:)", re.IGNORECASE | re.MULTILINE)
UNDIRECTED = re.compile(r"^(?:#\s*undirected graph|%\s*sym\b)", re.IGNORECASE | re.MULTILINE)
LINK_COUNT = re.compile(r"(?:edges:\s*|^%\s*(?=\d+\s+\d+))(\d{1,18})", re.IGNORECASE | re.MULTILINE)
# What KONECT's third column holds, by the second word of its header. With the other words, it is a rating.
KONECT_COLUMNS = {
    **dict.fromkeys(("signed", "multisigned"), "sign"),
    **dict.fromkeys(("posweighted", "multiposweighted"), "weight"),
    **dict.fromkeys(("unweighted", "positive", ""), "count"),
    "dynamic": "change",
}
ROWS_SEARCHED, MOST_COLUMNS, ROWS_AT_ONCE = 1000, 4, 10_000


class Layout(NamedTuple):
    """How an edge list is written."""

    comments: str
    """Those above the first row."""
    delimiter: str | None
    """None for any spaces."""
    titles: list[str]
    """From the header or the last comment, if either names the columns."""
    has_header: bool
    is_declared: bool
    """Whether its name, its comments or the user say that it is an edge list."""
    is_doubtful: bool
    """Whether the file could hold opinions just as well."""


def find_layout(start: str, keys: FrameworkFile, is_known: bool = False) -> Layout | None:
    """The layout of a text that starts so, or None if it is no edge list, or one that the reader of tables takes.

    `is_known` says that it is an edge list, as the name of its file may.
    """
    lines = [line.strip() for line in start.splitlines() if line.strip(f"{DELIMITERS} ")]
    first = next((at for at, line in enumerate(lines) if not _is_comment(line)), len(lines))
    comments = "\n".join(line.strip('"') for line in lines[:first])
    data = list(islice((line for line in start.splitlines() if _is_row(line)), ROWS_SEARCHED))
    if not data:
        return None
    delimiter = _delimiter(data[0])
    rows = [list(map(tidy, row)) for row in _cells(data, delimiter)]
    if len(rows[0]) < 2 or not all(rows[0][:2]):
        return None
    is_spaced = not any(mark in line for line in data[:3] for mark in DELIMITERS)
    if names_both_ends(rows[0]) or (keys.source in rows[0] and not _is_numbered(keys)):
        return Layout(comments, None, rows[0], True, True, False) if is_spaced else None

    named = re.split(r"[\s,;|]+", comments.rpartition("\n")[2].lstrip("#% \t").rstrip(DELIMITERS))
    titles = named if names_both_ends(named) and names_both_ends(named[:2]) else []
    if is_known or titles or KONECT.match(comments) or SNAP.search(comments) or _is_numbered(keys):
        return Layout(comments, delimiter, titles, False, True, False)
    if not _starts_with_a_link(rows, is_spaced):
        return None
    return Layout(comments, delimiter, [], False, False, _could_be_opinions(rows))


def read_edge_list(text: str, source: str, layout: Layout, keys: FrameworkFile) -> Contents:
    """Read a text that has this layout."""
    contents = Contents(source)
    table = _table(text, source, layout)
    if (declared := LINK_COUNT.search(layout.comments)) and int(declared[1]) != len(table):
        sentence = f"the file is whole, though its header counts {int(declared[1]):,} links and it has {len(table):,}"
        contents.report.assumed.append(sentence)
    if konect := KONECT.match(layout.comments):
        table = _from_konect(table, konect[1], KONECT_COLUMNS.get(konect[2], "rating"), contents)
    elif not layout.titles:
        contents.report.assumed.append("the file has no header, so its first row is a link too")
    keys = _with_titles(keys, table)
    ends = end_columns(table, keys) or (0, 1)
    if UNDIRECTED.search(layout.comments):
        table = _both_ways(table, ends)
        contents.report.assumed.append("the graph is undirected, so each link runs both ways")
    read_rows(table, ends, keys, contents)
    return contents


def _is_comment(line: str) -> bool:
    return line.lstrip(' \t"').startswith(COMMENT_MARKS)


def _is_row(line: str) -> bool:
    return line[:1].isalnum() or (bool(line.strip(f"{DELIMITERS} ")) and not _is_comment(line))


def _is_numbered(keys: FrameworkFile) -> bool:
    return all(end is not None and end.isdecimal() for end in (keys.source, keys.target))


def _delimiter(line: str) -> str | None:
    """Between numbers, tabs and spaces are often mixed."""
    found = next((mark for mark in DELIMITERS if mark in line.strip()), None)
    return None if found == "\t" and re.match(r"\s*\d+\s+\d+(\s|$)", line) else found


def _cells(lines: list[str], delimiter: str | None) -> list[list[str]]:
    if delimiter is not None:
        return [
            next(csv.reader([line], delimiter=delimiter)) if '"' in line else line.split(delimiter) for line in lines
        ]
    # networkx ends a row with {} if the edge has no attributes.
    return [line.partition(" #")[0].removesuffix(" {}").split() for line in lines]


def _starts_with_a_link(rows: list[list[str]], is_spaced: bool) -> bool:
    """Whether the first row is one like the others, and no header."""
    first = rows[0]
    is_matrix = len(first) > 2 and sorted(first[1:]) == sorted(row[0] for row in rows[1:] if row)
    if is_matrix or len(list(filter(None, first))) > MOST_COLUMNS:
        return False
    ends = [end for row in rows[1:] for end in row[:2]]
    if all(end.isdecimal() for end in first[:2]):
        # Under the header 1,2,3 these are opinions.
        are_probabilities = any(not end.isdecimal() and values.NUMBER.fullmatch(end) for end in ends)
        return is_spaced or not (are_probabilities or (len(first) > 2 and set(ends) <= {"0", "1", ""}))
    if any(map(values.NUMBER.fullmatch, first[:2])) or (is_spaced and len(set(map(len, rows))) > 1):
        return False
    return bool(set(first[:2]).intersection(ends)) or _is_labelled(rows)


def _is_labelled(rows: list[list[str]]) -> bool:
    return all(len(row) > 2 and label(row[2]) in RELATIONS for row in rows[:2]) and len(rows[0]) == len(rows[-1])


def _could_be_opinions(rows: list[list[str]]) -> bool:
    """Links seldom repeat, and they chain: some argument is both a source and a target."""
    if _is_labelled(rows):
        return False
    pairs = [tuple(row[:2]) for row in rows if len(row) > 1]
    later = {end for pair in pairs[1:] for end in pair}
    if any(row[2:] and any(row[2:]) for row in rows) or len(set(pairs)) < 0.8 * len(pairs):
        return True
    if not all(end.isdecimal() for end in pairs[0]):
        return False
    is_header = pairs[0] in (("0", "1"), ("1", "2")) and (later <= {"0", "1"} or later.isdisjoint(pairs[0]))
    return is_header or {source for source, _ in pairs}.isdisjoint(target for _, target in pairs)


def _table(text: str, source: str, layout: Layout) -> Table:
    """The rows, under their titles or else their columns' numbers."""
    CELLS.check(max(map(text.count, (layout.delimiter or " ", "\t", "\n"))), source, "the table has")
    lines = text.splitlines()
    numbers = [number for number, line in enumerate(lines, 1) if _is_row(line)]
    cells = _frame([lines[number - 1] for number in numbers[layout.has_header :]], layout, source)
    width = len(cells.columns)
    header = [title or str(number) for number, title in zip_longest(range(1, width + 1), layout.titles)]
    return Table(source, header, cells, numbers if layout.has_header else [numbers[0], *numbers])


def _frame(lines: list[str], layout: Layout, source: str) -> pd.DataFrame:
    """The cells, a few rows at a time, since millions of Python's strings would be slow and large."""
    chunks, width = [], max(2, len(layout.titles))
    for start in range(0, len(lines), ROWS_AT_ONCE):
        rows = _cells(lines[start : start + ROWS_AT_ONCE], layout.delimiter)
        width = max(width, *map(len, rows))
        CELLS.check(width * len(lines), source, "the table has")
        chunks.append(pd.DataFrame(dict(enumerate(zip_longest(*rows, fillvalue=""))), dtype="string[pyarrow]"))
    cells = pd.concat(chunks, ignore_index=True) if chunks else pd.DataFrame()
    return cells.reindex(columns=range(width), fill_value="").fillna("")


def _with_titles(keys: FrameworkFile, table: Table) -> FrameworkFile:
    """The keys, with a title in place of each column's number."""
    by_number = {str(number): title for number, title in enumerate(table.header, 1)}
    stated = {key: getattr(keys, key) for key in ("source", "target", "relation", "weight")}
    # If only one end is named, the other is the column that is left of the first two.
    for end, other in (("source", "target"), ("target", "source")):
        if stated[end] is None and stated[other] is not None:
            stated[end] = "2" if stated[other] in ("1", table.header[0]) else "1"
    return keys.model_copy(update={key: by_number.get(title, title) for key, title in stated.items()})


def _from_konect(table: Table, form: str, third: str, contents: Contents) -> Table:
    """The table with titles, as the header explains the columns."""
    if form == "bip":
        cause = "this network is bipartite, so its two columns number different things, and it is no framework"
        raise InputError(Problem(f"{table.source}:1", cause))
    width = len(table.header)
    table = replace(table, header=[*("source", "target", third, "time")[:width], *table.header[4:]])
    if width < 3 or third in ("weight", "rating"):
        return table
    numbers = np.array(table.read(2, lambda text: values.number(text or 1)), float)
    if third == "sign":
        signs = np.array(["-", "none", "+"], object)[np.sign(numbers).astype(int) + 1]
        cells = table.cells.copy()
        cells[2], cells[width] = signs, np.abs(numbers)
        return replace(table, header=[*table.header, "weight"], cells=cells)
    if third == "change":
        times = table.read(3, values.number) if width > 3 else 0
        last = table.cells.assign(time=times).sort_values("time", kind="stable").drop_duplicates([0, 1], keep="last")
        is_kept = table.cells.index.isin(last.index) & (numbers > 0)
        table = table.rows(is_kept)
        contents.report.assumed.append(f"links come and go, and those that count are the last {len(table):,}")
    elif (repeated := int((numbers != 1).sum())) > 0:
        contents.report.left_out.append(f"how many times a link occurs, which {counted(repeated, 'row')} give")
    cells = table.cells.copy()
    cells[2] = ""
    return replace(table, cells=cells)


def _both_ways(table: Table, ends: tuple[int, int]) -> Table:
    turned = table.cells.rename(columns=dict(zip(ends, ends[::-1], strict=True)))
    lines = table.lines and [*table.lines, *table.lines[1:]]
    return replace(table, cells=pd.concat([table.cells, turned], ignore_index=True), lines=lines)
