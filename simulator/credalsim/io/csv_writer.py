"""Writing Arrow tables as CSV that a spreadsheet opens safely."""

import codecs
import json
from collections.abc import Iterable
from itertools import chain
from pathlib import Path

import pyarrow as pa
import pyarrow.compute as pc
from pyarrow import csv

from credalsim.io.disk import write_atomically

# What a spreadsheet takes for a formula, unless it is only a number.
FORMULA = r"^(\s*[=+\-@＝＋－＠]|[\t\r])"  # noqa: RUF001
NUMBER = r"^[+-](\d+\.?\d*|\.\d+)([eE][+-]?\d+)?$"
# How every file written here begins.
START = codecs.BOM_UTF8 + b'"'


def write_csv(pieces: Iterable[pa.Table], path: Path) -> int:
    """Write tables with the same columns as one file, and count the rows. With no rows, no file is written."""
    tables = (_for_a_spreadsheet(piece) for piece in pieces if len(piece))
    if (first := next(tables, None)) is None:
        return 0
    rows = 0

    def write(draft: Path) -> None:
        nonlocal rows
        with draft.open("wb") as file:
            file.write(codecs.BOM_UTF8)  # or Excel garbles every accent
            with csv.CSVWriter(file, first.schema) as writer:
                for table in chain([first], tables):
                    writer.write(table)
                    rows += len(table)

    write_atomically(path, write)
    return rows


def _for_a_spreadsheet(table: pa.Table) -> pa.Table:
    names = _cells(pa.array(table.column_names)).to_pylist()
    return pa.table([_cells(column) for column in table.columns], names)


def _cells(column: pa.Array) -> pa.Array:
    """A column with NaN as a blank, a list as JSON, and an apostrophe before what looks like a formula."""
    if pa.types.is_floating(column.type):
        return pc.if_else(pc.is_nan(column), None, column)
    if pa.types.is_nested(column.type):
        return pa.array([json.dumps(cell, ensure_ascii=False) for cell in column.to_pylist()], pa.string())
    if not (pa.types.is_string(column.type) or pa.types.is_large_string(column.type)):
        return column
    column = column.cast(pa.string())
    texts = column.unique()
    risky = texts.filter(pc.and_not(pc.match_substring_regex(texts, FORMULA), pc.match_substring_regex(texts, NUMBER)))
    if not len(risky):
        return column
    return pc.if_else(pc.is_in(column, risky), pc.binary_join_element_wise("'", column, ""), column)
