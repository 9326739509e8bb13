"""The rows of an Excel workbook, as text."""

import re
import zipfile
import zlib
from pathlib import Path
from typing import Any

from credalsim.errors import InputError, Problem, unknown
from credalsim.io.limits import CELLS, FILE_SIZE
from credalsim.io.table import Row, tidy

# A workbook's XML takes about this many times the bytes of the same table as CSV.
XML_OVERHEAD = 4


def read_sheets(path: Path, name: str | None) -> dict[str, list[Row]]:
    """Each worksheet's rows that are not blank. A hidden sheet is read only by name, and then no other is."""
    from python_calamine import CalamineError, CalamineWorkbook, SheetTypeEnum, SheetVisibleEnum

    try:
        _check_extent(path)
        with CalamineWorkbook.from_path(path) as book:
            sheets = [sheet for sheet in book.sheets_metadata if sheet.typ == SheetTypeEnum.WorkSheet]
            names = [sheet.name for sheet in sheets if sheet.visible == SheetVisibleEnum.Visible or sheet.name == name]
            if name is not None and name not in names:
                raise InputError(Problem(str(path), unknown("sheet", name, names)))
            return {own: _sheet_rows(book, own) if name in (None, own) else [] for own in names}
    except (CalamineError, zipfile.BadZipFile, zlib.error, EOFError, NotImplementedError) as error:
        raise InputError(Problem(str(path), f"cannot be read as a workbook: {error}")) from None


def _check_extent(path: Path) -> None:
    """A small workbook can unpack to gigabytes, or have one cell so far out that the grid would."""
    with zipfile.ZipFile(path) as archive:
        FILE_SIZE.check(sum(part.file_size for part in archive.infolist()) / 1e6 / XML_OVERHEAD, path, "it unpacks to")
        sheets = [part for part in archive.namelist() if "worksheets/" in part and part.endswith(".xml")]
        for part in sheets:
            cells = re.findall(rb'\br="([A-Z]{1,3})(\d{1,7})"[^>/]*><[^/]', archive.read(part))
            letters = max((column.rjust(3, b"@") for column, _ in cells), default=b"@@@")
            columns = sum((letter - ord("@")) * 26**power for power, letter in enumerate(reversed(letters)))
            CELLS.check(columns * int(cells[-1][1] if cells else 0), path, "a sheet spans")


def _sheet_rows(book: Any, name: str) -> list[Row]:
    grid = book.get_sheet_by_name(name, load_merged_cells=False).to_python(skip_empty_area=False, preserve_errors=True)
    rows = ([cell if type(cell) is str else tidy(cell) for cell in row] for row in grid)
    return [(line, row) for line, row in enumerate(rows, 1) if "".join(row).strip()]
