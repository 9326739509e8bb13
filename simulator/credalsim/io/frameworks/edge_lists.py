"""Edge lists as SNAP, KONECT and graph libraries write them: with comments, with spaces, and often with no header."""

import csv
import re
from dataclasses import replace
from itertools import islice, takewhile, zip_longest
from typing import NamedTuple

import numpy as np
import pandas as pd

from credalsim.errors import InputError, Problem
from credalsim.io import values
from credalsim.io.frameworks.contents import RELATIONS, Contents
from credalsim.io.frameworks.keys import FrameworkFile
from credalsim.io.frameworks.labels import label, refuse_assumed_attacks
from credalsim.io.frameworks.pairs import NO_HEADER, end_columns, names_both_ends, read_rows
from credalsim.io.limits import CELLS
from credalsim.io.table import Table, tidy
from credalsim.words import counted, listed

COMMENT_MARKS, DELIMITERS = ("#", "%"), "\t;,|"
KONECT = re.compile(r"%\s*(sym|asym|bip)\b[\s,;]*([a-z]*)", re.IGNORECASE)
SNAP = re.compile(r"^#\s*(?:(?:un)?directed graph|nodes:\s*\d+\s+edges:)", re.IGNORECASE | re.MULTILINE)
TIGHT_COMMENT = re.compile(r"^[#%]\w[^\r\n]*", re.MULTILINE)
SUPPORT_COMMENT = re.compile(r"[#%][^#%\r\n]*?support", re.IGNORECASE)
UNDIRECTED = re.compile(r"^(?:#\s*undirected graph|%\s*sym\b|%%matrixmarket.*symmetric)", re.IGNORECASE | re.MULTILINE)
LINK_COUNT = re.compile(r"(?:edges:\s*|^%\s*(?=\d+\s+\d+))(\d{1,18})", re.IGNORECASE | re.MULTILINE)
# What KONECT's third column holds, by the second word of its header. With the other words, it is a rating.
KONECT_COLUMNS = {
    **dict.fromkeys(("signed", "multisigned"), "sign"),
    **dict.fromkeys(("posweighted", "multiposweighted"), "weight"),
    **dict.fromkeys(("unweighted", "positive", ""), "count"),
    "dynamic": "change",
}
ROWS_SEARCHED, HEADING_LINES, MOST_COLUMNS, ROWS_AT_ONCE = 1000, 4, 4, 10_000
# Perhaps as NumPy writes it.
WHOLE = re.compile(r"\d+(\.0*)?|\d(\.\d+)?[eE]\+\d+")


class Layout(NamedTuple):
    """How an edge list is written."""

    comments: str
    """Those above the header or the first link."""
    delimiter: str | None
    """None for any spaces."""
    titles: list[str]
    """From the header or the last comment, if either names the columns."""
    above: int
    """How many lines, other than comments and blanks, come before the first link."""
    is_declared: bool
    """Whether its name, its comments or the user say that it is an edge list."""
    is_doubtful: bool
    """Whether the file could hold opinions just as well."""


def find_layout(start: str, keys: FrameworkFile, is_known: bool = False) -> Layout | None:
    """The layout of a text that starts so, or None if it is no edge list, or one that the reader of tables takes.

    `is_known` says that it is an edge list, as the name of its file may.
    """
    lines = [line.strip() for line in start.splitlines() if line.strip(f"{DELIMITERS} ")]
    data = list(islice((line for line in start.splitlines() if _is_row(line)), ROWS_SEARCHED))
    delimiter = next(filter(None, map(_delimiter, data[:HEADING_LINES])), None)
    is_spaced = not any(mark in line for line in data[:HEADING_LINES] for mark in DELIMITERS)
    rows = [list(map(tidy, row)) for row in _cells(data, delimiter)]
    above = _count_headings(lines, rows, keys)
    comments, rows = _comments_above(lines, above), rows[above:]
    if not rows or len(rows[0]) < 2 or not all(rows[0][:2]):
        return None
    if _is_header(rows[0], keys):
        return Layout(comments, None, rows[0], above + 1, is_declared=True, is_doubtful=False) if is_spaced else None

    named = re.split(r"[\s,;|]+", comments.rpartition("\n")[2].lstrip("#% \t").rstrip(DELIMITERS))
    titles = named if names_both_ends(named[:2]) else []
    if is_known or titles or KONECT.match(comments) or SNAP.search(comments) or keys.numbers_the_ends:
        if _has_unknown_header(rows):
            above += 1
        return Layout(comments, delimiter, titles, above, is_declared=True, is_doubtful=False)
    if not _starts_with_a_link(rows, is_spaced):
        return None
    return Layout(comments, delimiter, [], above, is_declared=False, is_doubtful=_could_be_opinions(rows))


def read_edge_list(text: str, source: str, layout: Layout, keys: FrameworkFile) -> Contents:
    """Read a text that has this layout."""
    contents = Contents(source)
    table = _table(text, layout, contents)
    if (declared := LINK_COUNT.search(layout.comments)) and int(declared[1]) != len(table):
        sentence = f"the file is whole, though its header counts {int(declared[1]):,} links and it has {len(table):,}"
        contents.report.assumed.append(sentence)
    if konect := KONECT.match(layout.comments):
        table = _from_konect(table, konect[1].lower(), KONECT_COLUMNS.get(konect[2].lower(), "rating"), contents)
    elif not layout.titles:
        contents.report.assumed.append(NO_HEADER)
    keys = _with_titles(keys, table)
    ends = end_columns(table, keys) or (0, 1)
    if UNDIRECTED.search(layout.comments):
        table = _both_ways(table, ends)
        contents.report.assumed.append("the graph is undirected, so each link runs both ways")
    read_rows(table, ends, keys, contents)
    if SUPPORT_COMMENT.search(text):
        refuse_assumed_attacks(contents, "a comment speaks of support")
    return contents


def _is_comment(line: str) -> bool:
    return line.lstrip(' \t"').startswith(COMMENT_MARKS)


def _is_row(line: str) -> bool:
    return line[:1].isalnum() or (bool(line.strip(f"{DELIMITERS} ")) and not _is_comment(line))


def _count_headings(lines: list[str], rows: list[list[str]], keys: FrameworkFile) -> int:
    """How many of the first rows are neither links nor the titles of the columns."""
    if lines and lines[0].startswith("%%MatrixMarket"):
        return 1  # its first row gives the sizes
    # Among spaces, a title of several words looks like a row. But no link comes before SNAP's or KONECT's header.
    header_at = next((at for at, line in enumerate(lines) if KONECT.match(line) or SNAP.match(line)), 0)
    above = sum(not _is_comment(line) for line in lines[:header_at])
    if above > HEADING_LINES or not all(_starts_with_words(row) and not _is_header(row, keys) for row in rows[:above]):
        above = 0
    return above + len(list(takewhile(_is_heading, rows[above:])))


def _comments_above(lines: list[str], headings: int) -> str:
    """The comments before the first row that is no heading."""
    rows_at = (at for at, line in enumerate(lines) if not _is_comment(line))
    end = next(islice(rows_at, headings, None), len(lines))
    return "\n".join(line.strip('"') for line in lines[:end] if _is_comment(line))


def _is_header(row: list[str], keys: FrameworkFile) -> bool:
    return names_both_ends(row) or (keys.source in row and not keys.numbers_the_ends)


def _starts_with_words(row: list[str]) -> bool:
    return not any(map(values.NUMBER.fullmatch, row[:2]))


def _has_unknown_header(rows: list[list[str]]) -> bool:
    """Whether the first row has words, such as `u v`, where all the others have numbers."""
    ends = [end for row in rows[1:] for end in row[:2]]
    return bool(ends) and all(map(WHOLE.fullmatch, ends)) and _starts_with_words(rows[0])


def _is_heading(row: list[str]) -> bool:
    """A title above the links, or a spreadsheet's `sep=,`."""
    return not any(row[1:]) and not values.NUMBER.fullmatch(row[0] if row else "")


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
    if all(map(WHOLE.fullmatch, first[:2])):
        is_id = str.isdecimal if first[0].isdecimal() else WHOLE.fullmatch
        # Under the header 1,2,3 these are opinions.
        are_probabilities = any(values.NUMBER.fullmatch(end) and not is_id(end) for end in ends)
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
    if not all(map(WHOLE.fullmatch, pairs[0])):
        return False
    is_header = pairs[0] in (("0", "1"), ("1", "2")) and (later <= {"0", "1"} or later.isdisjoint(pairs[0]))
    return is_header or {source for source, _ in pairs}.isdisjoint(target for _, target in pairs)


def _table(text: str, layout: Layout, contents: Contents) -> Table:
    """The rows, under their titles or else their columns' numbers."""
    source = contents.source
    CELLS.check(max(map(text.count, (layout.delimiter or " ", "\t", "\n"))), source, "the table has")
    lines = text.splitlines()
    numbers = [number for number, line in enumerate(lines, 1) if _is_row(line)]
    cells = _frame([lines[number - 1] for number in numbers[layout.above :]], layout, source)
    width = len(cells.columns)
    header = [title or str(number) for number, title in zip_longest(range(1, width + 1), layout.titles)]
    # An id may begin with a comment's mark, as a hashtag does.
    marked = [line for line in TIGHT_COMMENT.findall(text) if not names_both_ends(re.split(r"\W+", line))]
    passed_over = [lines[number - 1] for number in numbers[: layout.above]]
    if passed_over and _cells(passed_over[-1:], layout.delimiter) == [layout.titles]:
        passed_over.pop()
    passed_over += [
        line for line, row in zip(marked, _cells(marked, layout.delimiter), strict=True) if len(row) == width
    ]
    shown = [values.describe(line) for line in passed_over if not (KONECT.match(line) or line.startswith("sep="))]
    if shown:
        contents.report.left_out.append(f"lines taken as headings or comments: {listed(shown, 5)}")
    return Table(source, header, cells, [numbers[max(layout.above - 1, 0)], *numbers[layout.above :]])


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
