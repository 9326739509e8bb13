"""The one reader of table files: CSV and TSV as they are saved, Excel workbooks, Parquet, SPSS and Stata."""

import csv
import io
from collections.abc import Callable, Collection, Iterable, Iterator
from functools import partial
from itertools import islice
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.parquet as pq

from credalsim._kernels.memory import gc_paused
from credalsim.errors import InputError, Problem
from credalsim.io.files import WORKBOOKS
from credalsim.io.labelled import LABELLED_ENDINGS, read_labelled
from credalsim.io.limits import CELLS, FILE_SIZE
from credalsim.io.regular_csv import read_regular
from credalsim.io.surveys.platforms import is_export, with_one_header
from credalsim.io.surveys.surveymonkey import with_subtitles_merged
from credalsim.io.table import Row, Table, folded, frame_table, tidy
from credalsim.io.text import read_text
from credalsim.io.values import NUMBER
from credalsim.io.workbook import read_sheets
from credalsim.words import listed

DELIMITERS = ",;\t|"
# For the header.
ROWS_SEARCHED, COLUMNS_SEARCHED, LETTERS_SEARCHED = 30, 1000, 2_000_000
# From this many lines on, reading in bulk repays what it costs for each column.
MANY_LINES = 2000


class Header(NamedTuple):
    """A row that may be the header: if it is a survey platform's, if it has two of the usual titles, and so on."""

    is_export: bool
    has_titles: bool
    expected: int
    is_full: bool
    width: int
    position: int

    def score(self) -> tuple[int, ...]:
        """Greater for a likelier header."""
        if self.is_export:  # the questions under it may look more like a header
            return 2, -self.position, self.width
        return self.has_titles, self.expected, self.is_full, -self.position, self.width


HeaderFinder = Callable[[Iterable[Row]], Header]


@gc_paused()
def read_table(
    path: Path, expected: Collection[str] = (), *, titles: Collection[str] = (), sheet: str | None = None
) -> Table:
    """Read a table file. Its header is the row with two of the usual `titles`, or else the most `expected` names."""
    find_header = partial(_find_header, set(map(folded, expected)), set(map(folded, titles)))
    return with_one_header(with_subtitles_merged(_read_cells(path, sheet, find_header)), set(expected))


def _read_cells(path: Path, sheet: str | None, find_header: HeaderFinder) -> Table:
    ending = path.suffix.lower()
    if ending in (".xls", ".ods"):
        raise InputError(Problem(str(path), "save this workbook as .xlsx, or its sheet as CSV (UTF-8)"))
    if sheet is not None and ending not in WORKBOOKS:
        raise InputError(Problem(str(path), "only a workbook has sheets; leave out `sheet`"))
    FILE_SIZE.check_file(path)
    try:
        if ending == ".parquet":
            size = pq.read_metadata(path)
            CELLS.check(size.num_rows * size.num_columns, path, "the table has")
            return frame_table(pd.read_parquet(path), str(path))
        if ending in LABELLED_ENDINGS:
            return read_labelled(path)
        if ending in WORKBOOKS:
            return _from_workbook(path, sheet, find_header)
        return _from_text(read_text(path), str(path), find_header)
    except (csv.Error, OSError, ValueError, pa.ArrowException) as error:
        raise InputError(Problem(str(path), f"cannot be read as a table: {error}")) from None


def _find_header(expected: set[str], titles: set[str], rows: Iterable[Row]) -> Header:
    """The likeliest header. Failing all names, it is the first full row."""
    first = [list(map(folded, row[:COLUMNS_SEARCHED])) for _, row in islice(rows, ROWS_SEARCHED)]
    filled = [sum(map(bool, row)) for row in first]
    candidates = []
    for position, row in enumerate(first):
        has_titles, is_full = len(titles.intersection(row)) >= 2, any(row[1:]) and filled[position] >= max(filled) - 1
        known = len(expected.intersection(row))
        candidates.append(Header(is_export(row), has_titles, known, is_full, len(row), position))
    return max(candidates, key=Header.score, default=Header(False, False, -1, False, 0, 0))


def _from_text(text: str, source: str, find_header: HeaderFinder) -> Table:
    """The delimiter is the one that gives the likeliest header."""
    present = [delimiter for delimiter in DELIMITERS if delimiter in text or delimiter == ","]
    lines = text.count("\n")
    CELLS.check(max(lines, *map(text.count, present)), source, "the table has")
    headers = {delimiter: find_header(_rows(text[:LETTERS_SEARCHED], delimiter)) for delimiter in present}
    delimiter = max(present, key=lambda delimiter: (headers[delimiter].score(), delimiter))
    position = headers[delimiter].position
    if lines >= MANY_LINES and (top := list(islice(_rows(text[:LETTERS_SEARCHED], delimiter), position + 1))):
        _refuse_data_above(top, position, source)
        CELLS.check(len(top[-1][1]) * lines, source, "the table has")
        if (table := read_regular(text, top[-1], source, delimiter)) is not None:
            return table
    if delimiter == "\t" and '"' in text and not _quotes_pair_up(text):
        return _table(list(_rows(text, delimiter, quoting=csv.QUOTE_NONE)), position, source, delimiter)
    rows = list(_rows(text, delimiter))
    if '"' in text:
        _refuse_open_quotes(rows[position:], source, delimiter)
    return _table(rows, position, source, delimiter)


def _rows(text: str, delimiter: str, **options: Any) -> Iterator[Row]:
    reader = csv.reader(io.StringIO(text, newline=None), delimiter=delimiter, skipinitialspace=True, **options)
    return ((reader.line_num, row) for row in reader if "".join(row).strip())


def _quotes_pair_up(text: str) -> bool:
    """Many programs write tab-separated text with no quoting, so that a quote there is only a letter."""
    try:
        return not any("\t" in cell and "\n" in cell for _, row in _rows(text, "\t", strict=True) for cell in row)
    except csv.Error:
        return False


def _refuse_open_quotes(rows: list[Row], source: str, delimiter: str) -> None:
    """A stray quote swallows the rows after it, which then lie inside one cell."""
    for end, row in rows:
        for cell in row:
            if "\n" not in cell:
                continue
            inside = cell.strip("\n").split("\n")[1:]
            are_rows = all(line.count(delimiter) == len(rows[0][1]) - 1 > 0 for line in inside[:-1] or inside)
            if inside and are_rows and (len(inside) > 1 or cell.endswith("\n")):
                line = end - "".join(row).count("\n") + cell.endswith("\n")
                cause = 'a " opens a cell and never closes it; remove or double it'
                raise InputError(Problem(f"{source}:{line}", cause))


def _from_workbook(path: Path, name: str | None, find_header: HeaderFinder) -> Table:
    sheets = read_sheets(path, name)
    headers = {own: find_header(rows) for own, rows in sheets.items() if rows}
    named = [own for own, header in headers.items() if header.is_export or header.has_titles or header.expected]
    # A sheet of notes has no row of several cells with another under it.
    tabular = [own for own, header in headers.items() if header.is_full and sheets[own][header.position + 1 :]]
    fitting = named or tabular or list(headers)
    if len(fitting) > 1:
        raise InputError(Problem(str(path), f"the sheets {listed(fitting)} could each be meant; name one as `sheet`"))
    if not fitting:
        raise InputError(Problem(str(path), "the file is empty"))
    source = f"{path}, sheet {fitting[0]}" if len(sheets) > 1 else str(path)
    return _table(sheets[fitting[0]], headers[fitting[0]].position, source, ",")


def _refuse_data_above(found: list[Row], header: int, source: str) -> None:
    for line, row in found[:header]:
        cells = [cell.strip() for cell in row[1:] if cell.strip()]
        if cells and len(cells) >= sum(map(bool, found[header][1][1:])) and all(map(NUMBER.fullmatch, cells)):
            raise InputError(Problem(f"{source}:{line}", "this looks like data, but it is above the header"))


def _table(found: list[Row], header: int, source: str, delimiter: str) -> Table:
    """The rows from the header down, padded to its width, and without the columns that are wholly blank."""
    if len(found) <= header:
        raise InputError(Problem(source, "the file is empty"))
    lines, rows = zip(*found[header:], strict=True)
    _refuse_data_above(found, header, source)
    width = len(rows[0])
    CELLS.check(width * len(rows), source, "the table has")
    cause = f"the row has more cells than the header's {width}; is there a {delimiter!r} in a name or a number?"
    too_long = (line for line, row in found[header:] if len(row) > width and "".join(row[width:]).strip())
    if faulty := list(map(str, too_long)):
        first, *others = faulty
        if others:
            cause += f" The same goes for {'line' if len(others) == 1 else 'lines'} {listed(others)}"
        raise InputError(Problem(f"{source}:{first}", cause))
    grid = np.array([row if len(row) == width else (row + [""] * width)[:width] for row in rows], dtype=object)
    grid = grid[:, [any(map(str.strip, column)) for column in grid.T]]
    return Table(source, [tidy(cell) for cell in grid[0]], pd.DataFrame(grid[1:], dtype=object), lines, delimiter)
