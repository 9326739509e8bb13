"""Tables as spreadsheets save them, and as pandas holds them."""

import csv
import io
import re
import unicodedata
from collections.abc import Collection, Iterator, Sequence
from dataclasses import dataclass
from itertools import islice
from pathlib import Path

import numpy as np
import pandas as pd

from credalsim.errors import InputError, Problem, first_few
from credalsim.scenario.reading.text import read_text
from credalsim.scenario.reading.values import NUMBER

DELIMITERS = ",;\t|"
ROWS_SEARCHED_FOR_HEADER = 30
THOUSANDS_OR_DECIMALS = re.compile(r"[1-9]\d{0,2}\.\d{3}")


@dataclass(frozen=True)
class Table:
    """`lines` holds the header's line and then each row's, where the table came from text."""

    source: str
    header: list[str]
    cells: pd.DataFrame
    lines: Sequence[int] | None = None
    delimiter: str = ","

    def place(self, row: int | None = None) -> str:
        """Where a row is, or the header."""
        if self.lines is not None:
            return f"{self.source}:{self.lines[0 if row is None else row + 1]}"
        return self.source if row is None else f"{self.source}, row {row + 1}"

    def check_separators(self, position: int) -> None:
        """Refuse 1.200 in a column of large numbers, where the file suggests that it may mean 1200."""
        cells = [str(cell).strip() for cell in self.cells.iloc[:, position]] if self.lines else []
        doubtful = [row for row, cell in enumerate(cells) if THOUSANDS_OR_DECIMALS.fullmatch(cell)]
        has_decimal_points = sum("." in cell for cell in cells) > len(doubtful)
        if doubtful and (any("," in cell for cell in cells) or (self.delimiter == ";" and not has_decimal_points)):
            cause = f"the point in {cells[doubtful[0]]!r} could mark thousands or decimals; drop it or use a comma"
            raise InputError(Problem(self.place(doubtful[0]), cause))

    def columns_for(self, names: Collection[str]) -> list[str | None]:
        """The name that each column stands for. Letter case may differ where only one name fits."""
        by_case: dict[str, list[str]] = {}
        for name in names:
            by_case.setdefault(name.casefold(), []).append(name)
        fitting = ([title] if title in names else by_case.get(title.casefold(), []) for title in self.header)
        return [fits[0] if len(fits) == 1 else None for fits in fitting]


def frame_table(frame: pd.DataFrame, source: str) -> Table:
    return Table(source, [_title(str(column)) for column in frame.columns], frame)


def read_table(path: Path, expected: Collection[str]) -> Table:
    """Read a CSV, TSV or Parquet file whose header names the `expected` columns."""
    if path.suffix.lower() in (".xlsx", ".xls", ".ods"):
        raise InputError(Problem(str(path), "workbooks are not read; save the sheet as CSV (UTF-8)"))
    try:
        if path.suffix.lower() == ".parquet":
            return frame_table(pd.read_parquet(path), str(path))
        return _text_table(read_text(path), str(path), {name.casefold() for name in expected})
    except (csv.Error, OSError, ValueError) as error:
        raise InputError(Problem(str(path), f"cannot be read as a table: {error}")) from None


def _title(cell: str) -> str:
    return unicodedata.normalize("NFC", cell.strip())


def _rows(text: str, delimiter: str) -> Iterator[tuple[int, list[str]]]:
    reader = csv.reader(io.StringIO(text, newline=None), delimiter=delimiter, skipinitialspace=True)
    return ((reader.line_num, row) for row in reader if any(map(str.strip, row)))


def _text_table(text: str, source: str, expected: set[str]) -> Table:
    # The header is the row, under whichever delimiter, that names the most expected columns.
    candidates = [
        (len(expected & {_title(cell).casefold() for cell in row}), -position, len(row), delimiter)
        for delimiter in DELIMITERS
        if delimiter in text or delimiter == ","
        for position, (_, row) in enumerate(islice(_rows(text, delimiter), ROWS_SEARCHED_FOR_HEADER))
    ]
    if not candidates:
        raise InputError(Problem(source, "the file is empty"))
    _, position, _, delimiter = max(candidates)
    lines, rows = zip(*islice(_rows(text, delimiter), -position, None), strict=True)
    for line, row in islice(_rows(text, delimiter), -position):
        cells = [cell.strip() for cell in row[1:] if cell.strip()]
        if cells and len(cells) >= sum(map(bool, rows[0][1:])) and all(map(NUMBER.fullmatch, cells)):
            raise InputError(Problem(f"{source}:{line}", "this looks like data, but it is above the header"))

    width = len(rows[0])
    cause = f"the row has more cells than the header's {width}; is there a {delimiter!r} in a name or a number?"
    too_long = (line for line, row in zip(lines, rows, strict=True) if any(map(str.strip, row[width:])))
    if problems := first_few(Problem(f"{source}:{line}", cause) for line in too_long):
        raise InputError(*problems)
    grid = np.array([(row + [""] * (width - len(row)))[:width] for row in rows], dtype=object)
    grid = grid[:, [any(map(str.strip, column)) for column in grid.T]]
    return Table(source, [_title(cell) for cell in grid[0]], pd.DataFrame(grid[1:], dtype=object), lines, delimiter)
