"""The one reader of table files: CSV and TSV as spreadsheets save them, Excel workbooks, and Parquet."""

import csv
import io
import re
import zipfile
import zlib
from collections.abc import Collection, Iterable, Iterator
from itertools import islice
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.parquet as pq

from credalsim._kernels.memory import gc_paused
from credalsim.errors import InputError, Problem, first_few, unknown
from credalsim.io.files import WORKBOOKS
from credalsim.io.limits import CELLS, FILE_SIZE
from credalsim.io.table import Table, folded, frame_table, tidy
from credalsim.io.text import read_text
from credalsim.io.values import NUMBER
from credalsim.words import listed

DELIMITERS = ",;\t|"
# For the header.
ROWS_SEARCHED, COLUMNS_SEARCHED = 30, 1000
# A workbook's XML takes about this many times the bytes of the same table as CSV.
XML_OVERHEAD = 4

Row = tuple[int, list[str]]


@gc_paused()
def read_table(
    path: Path, expected: Collection[str] = (), *, titles: Collection[str] = (), sheet: str | None = None
) -> Table:
    """The header is the row that has two of the usual `titles`, or else names the most `expected` columns."""
    ending, finder = path.suffix.lower(), _HeaderFinder(expected, titles)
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
        return _workbook(path, sheet, finder) if ending in WORKBOOKS else _text(read_text(path), str(path), finder)
    except (csv.Error, OSError, ValueError, pa.ArrowException) as error:
        raise InputError(Problem(str(path), f"cannot be read as a table: {error}")) from None


class _HeaderFinder:
    def __init__(self, expected: Collection[str], titles: Collection[str]) -> None:
        self._expected, self._titles = set(map(folded, expected)), set(map(folded, titles))

    def best(self, rows: Iterable[Row]) -> tuple[tuple[Any, ...], int]:
        """A score for the likeliest header, and its position. Failing all names, it is the first full row."""
        first = [list(map(folded, row[:COLUMNS_SEARCHED])) for _, row in islice(rows, ROWS_SEARCHED)]
        filled = [sum(map(bool, row)) for row in first]
        scores = (
            (
                len(self._titles.intersection(row)) >= 2,
                len(self._expected.intersection(row)),
                any(row[1:]) and filled[position] >= max(filled) - 1,
                -position,
                len(row),
            )
            for position, row in enumerate(first)
        )
        score = max(scores, default=(False, -1, False, 0, 0))
        return score, -score[3]


def _text(text: str, source: str, finder: _HeaderFinder) -> Table:
    present = [delimiter for delimiter in DELIMITERS if delimiter in text or delimiter == ","]
    CELLS.check(max(map(text.count, [*present, "\n"])), source, "the table has")
    start = text[:2_000_000]
    (_, position), delimiter = max((finder.best(_rows(start, delimiter)), delimiter) for delimiter in present)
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
        for cell in (cell for cell in row if "\n" in cell):
            inside = cell.strip("\n").split("\n")[1:]
            if (
                inside
                and all(line.count(delimiter) == len(rows[0][1]) - 1 > 0 for line in inside[:-1] or inside)
                and (len(inside) > 1 or cell.endswith("\n"))
            ):
                line = end - "".join(row).count("\n") + cell.endswith("\n")
                raise InputError(
                    Problem(f"{source}:{line}", 'a " opens a cell and never closes it; remove or double it')
                )


def _workbook(path: Path, name: str | None, finder: _HeaderFinder) -> Table:
    from python_calamine import CalamineError, CalamineWorkbook, SheetTypeEnum

    try:
        _check_extent(path)
        with CalamineWorkbook.from_path(path) as book:
            names = [sheet.name for sheet in book.sheets_metadata if sheet.typ == SheetTypeEnum.WorkSheet]
            if name is not None and name not in names:
                raise InputError(Problem(str(path), unknown("sheet", name, names)))
            sheets = {
                own: _sheet_rows(book.get_sheet_by_name(own, load_merged_cells=False))
                for own in ([name] if name else names)
            }
    except (CalamineError, zipfile.BadZipFile, zlib.error, EOFError, NotImplementedError) as error:
        raise InputError(Problem(str(path), f"cannot be read as a workbook: {error}")) from None
    headers = {own: finder.best(rows) for own, rows in sheets.items() if rows}
    named = [own for own, (score, _) in headers.items() if any(score[:2])]
    # A sheet of notes has no row of several cells with another under it.
    fitting = (
        named or [own for own, (score, at) in headers.items() if score[2] and sheets[own][at + 1 :]] or list(headers)
    )
    if len(fitting) > 1:
        raise InputError(Problem(str(path), f"the sheets {listed(fitting)} could each be meant; name one as `sheet`"))
    if not fitting:
        raise InputError(Problem(str(path), "the file is empty"))
    source = f"{path}, sheet {fitting[0]}" if len(names) > 1 else str(path)
    return _table(sheets[fitting[0]], headers[fitting[0]][1], source, ",")


def _check_extent(path: Path) -> None:
    """A small workbook can unpack to gigabytes, or have one cell so far out that the grid would."""
    with zipfile.ZipFile(path) as archive:
        FILE_SIZE.check(sum(part.file_size for part in archive.infolist()) / 1e6 / XML_OVERHEAD, path, "it unpacks to")
        for part in (part for part in archive.namelist() if "worksheets/" in part and part.endswith(".xml")):
            cells = re.findall(rb'\br="([A-Z]{1,3})(\d{1,7})"[^>/]*><[^/]', archive.read(part))
            letters = max((column.rjust(3, b"@") for column, _ in cells), default=b"@@@")
            columns = sum((letter - ord("@")) * 26**power for power, letter in enumerate(reversed(letters)))
            CELLS.check(columns * int(cells[-1][1] if cells else 0), path, "a sheet spans")


def _sheet_rows(sheet: Any) -> list[Row]:
    grid = sheet.to_python(skip_empty_area=False, preserve_errors=True)
    rows = ([cell if type(cell) is str else tidy(cell) for cell in row] for row in grid)
    return [(line, row) for line, row in enumerate(rows, 1) if "".join(row).strip()]


def _table(found: list[Row], header: int, source: str, delimiter: str) -> Table:
    if len(found) <= header:
        raise InputError(Problem(source, "the file is empty"))
    lines, rows = zip(*found[header:], strict=True)
    for line, row in found[:header]:
        cells = [cell.strip() for cell in row[1:] if cell.strip()]
        if cells and len(cells) >= sum(map(bool, rows[0][1:])) and all(map(NUMBER.fullmatch, cells)):
            raise InputError(Problem(f"{source}:{line}", "this looks like data, but it is above the header"))

    width = len(rows[0])
    CELLS.check(width * len(rows), source, "the table has")
    cause = f"the row has more cells than the header's {width}; is there a {delimiter!r} in a name or a number?"
    too_long = (line for line, row in found[header:] if len(row) > width and "".join(row[width:]).strip())
    if problems := first_few(Problem(f"{source}:{line}", cause) for line in too_long):
        raise InputError(*problems)
    grid = np.array([row if len(row) == width else (row + [""] * width)[:width] for row in rows], dtype=object)
    grid = grid[:, [any(map(str.strip, column)) for column in grid.T]]
    return Table(source, [tidy(cell) for cell in grid[0]], pd.DataFrame(grid[1:], dtype=object), lines, delimiter)
