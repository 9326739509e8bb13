"""Many rows of CSV at once, where each is one line of the header's width, as in a file that a program wrote."""

import re
from collections.abc import Sequence
from functools import reduce

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc
from pyarrow import csv

from credalsim.io.table import Row, Table, tidy


def read_regular(text: str, header: Row, source: str, delimiter: str) -> Table | None:
    """The table under the header. None if any line is out of the ordinary, and so needs reading row by row."""
    line, titles = header
    is_doubtful = '"' in text and (delimiter == "\t" or f'{delimiter} "' in text or '\n "' in text or '  "' in text)
    if is_doubtful or ("\r" in text and re.search(r"\r(?!\n)", text)):
        return None
    names = list(map(str, range(len(titles))))
    try:
        body = csv.read_csv(
            pa.BufferReader(text.encode()),
            csv.ReadOptions(use_threads=False, skip_rows=line, column_names=names),
            csv.ParseOptions(delimiter=delimiter, newlines_in_values=True, ignore_empty_lines=False),
            csv.ConvertOptions(column_types=dict.fromkeys(names, pa.string())),
        )
    except pa.ArrowInvalid:
        return None
    last = text.count("\n") + (not text.endswith("\n"))
    if len(body) != last - line:
        return None

    filled = [pc.and_not(pc.not_equal(column, ""), pc.utf8_is_space(column)) for column in body.columns]
    columns = [at for at, title in enumerate(titles) if title.strip() or pc.any(filled[at]).as_py()]
    is_kept = reduce(pc.or_, filled).to_numpy()
    lines: Sequence[int] = range(line, last + 1)
    if not is_kept.all():
        body, lines = body.filter(is_kept), [line, *(np.flatnonzero(is_kept) + line + 1).tolist()]
    cells = body.select(columns).to_pandas(types_mapper=pd.ArrowDtype).set_axis(range(len(columns)), axis=1)
    return Table(source, [tidy(titles[at]) for at in columns], cells, lines, delimiter)
