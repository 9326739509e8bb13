"""Edge lists as SNAP, KONECT and graph libraries write them: with comments, with spaces, and often with no header."""

import re
from dataclasses import replace
from itertools import zip_longest

import numpy as np
import pandas as pd

from credalsim.errors import InputError, Problem
from credalsim.io import values
from credalsim.io.frameworks.contents import Contents
from credalsim.io.frameworks.edge_layout import KONECT, SEPARATOR_HINT, Layout, is_row, split_cells
from credalsim.io.frameworks.keys import FrameworkFile
from credalsim.io.frameworks.labels import refuse_assumed_attacks
from credalsim.io.frameworks.pairs import NO_HEADER, end_columns, names_both_ends, read_rows
from credalsim.io.limits import CELLS
from credalsim.io.table import Table
from credalsim.words import counted, listed

TIGHT_COMMENT = re.compile(r"^[#%]\w[^\r\n]*", re.MULTILINE)
SUPPORT_COMMENT = re.compile(r"[#%][^#%\r\n]*?(?:support|\bpro\b)", re.IGNORECASE)
UNDIRECTED = re.compile(r"^(?:#\s*undirected graph|%\s*sym\b|%%matrixmarket.*symmetric)", re.IGNORECASE | re.MULTILINE)
LINK_COUNT = re.compile(r"(?:edges:\s*|^%\s*(?=\d+\s+\d+))(\d{1,18})", re.IGNORECASE | re.MULTILINE)
# What KONECT's third column holds, by the second word of its header. With the other words, it is a rating.
KONECT_COLUMNS = {
    **dict.fromkeys(("signed", "multisigned"), "sign"),
    **dict.fromkeys(("posweighted", "multiposweighted"), "weight"),
    **dict.fromkeys(("unweighted", "positive", ""), "count"),
    "dynamic": "change",
}
ROWS_AT_ONCE = 10_000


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
    if konect and konect[2].lower().endswith("signed"):
        refuse_assumed_attacks(contents, "the header says that the links have signs")
    return contents


def _table(text: str, layout: Layout, contents: Contents) -> Table:
    """The rows, under their titles or else their columns' numbers."""
    source = contents.source
    CELLS.check(max(map(text.count, (layout.delimiter or " ", "\t", "\n"))), source, "the table has")
    lines = text.splitlines()
    numbers = [number for number, line in enumerate(lines, 1) if is_row(line)]
    cells = _frame([lines[number - 1] for number in numbers[layout.above :]], layout, source)
    width = len(cells.columns)
    header = [title or str(number) for number, title in zip_longest(range(1, width + 1), layout.titles)]
    # An id may begin with a comment's mark, as a hashtag does.
    marked = [line for line in TIGHT_COMMENT.findall(text) if not names_both_ends(re.split(r"\W+", line))]
    passed_over = [lines[number - 1] for number in numbers[: layout.above]]
    if passed_over and split_cells(passed_over[-1:], layout.delimiter) == [layout.titles]:
        passed_over.pop()
    passed_over += [
        line for line, row in zip(marked, split_cells(marked, layout.delimiter), strict=True) if len(row) == width
    ]
    shown = [values.describe(line) for line in passed_over if not (KONECT.match(line) or SEPARATOR_HINT.match(line))]
    if shown:
        contents.report.left_out.append(f"lines taken as headings or comments: {listed(shown, 5)}")
    return Table(source, header, cells, [numbers[max(layout.above - 1, 0)], *numbers[layout.above :]])


def _frame(lines: list[str], layout: Layout, source: str) -> pd.DataFrame:
    """The cells, a few rows at a time, since millions of Python's strings would be slow and large."""
    chunks, width = [], max(2, len(layout.titles))
    for start in range(0, len(lines), ROWS_AT_ONCE):
        rows = split_cells(lines[start : start + ROWS_AT_ONCE], layout.delimiter)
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
    # Among spaces, a blank cell shifts the others, so a row without its sign may have lost either end.
    blank = 1 if third == "count" else ""
    numbers = np.array(table.read(2, lambda text: values.number(text or blank)), float)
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
    lines = None if table.lines is None else [*table.lines, *table.lines[1:]]
    return replace(table, cells=pd.concat([table.cells, turned], ignore_index=True), lines=lines)
