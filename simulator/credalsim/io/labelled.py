"""SPSS and Stata files, whose columns and codes have labels, and which declare their own missing codes."""

from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd

from credalsim.errors import InputError, Problem
from credalsim.io.addresses import without_addresses
from credalsim.io.limits import CELLS
from credalsim.io.table import Table, tidy

LABELLED_ENDINGS = (".sav", ".zsav", ".dta")


def read_labelled(path: Path) -> Table:
    """The codes as text, with a blank for each that the file declares missing."""
    import pyreadstat

    is_stata = path.suffix.lower() == ".dta"
    read: Any = pyreadstat.read_dta if is_stata else pyreadstat.read_sav
    try:
        size = read(path, metadataonly=True)[1]
        CELLS.check((size.number_rows or 0) * size.number_columns, path, "the table has")
        frame, about = read(path, user_missing=not is_stata)
    except (pyreadstat.ReadstatError, pyreadstat.PyreadstatError, OverflowError) as error:
        kind = "a Stata" if is_stata else "an SPSS"
        raise InputError(Problem(str(path), f"cannot be read as {kind} file: {error}")) from None

    cells, labels = {}, {}
    for position, name in enumerate(frame.columns):
        missing = about.missing_ranges.get(name, ())
        codes, found = pd.factorize(frame[name], use_na_sentinel=False)
        if about.readstat_variable_types[name] == "float":
            # Stata's usual type has seven digits, so its 0.1 would widen to 0.10000000149.
            found = pd.Index([float(str(np.float32(cell))) if type(cell) is float else cell for cell in found.tolist()])
        texts = ["" if _is_missing(cell, missing) else tidy(cell) for cell in found.tolist()]
        cells[position] = np.array(texts, object)[codes]
        own = about.variable_value_labels.get(name, {})
        # Stata's missing codes are letters.
        kept = [code for code in own if not (_is_missing(code, missing) or (is_stata and isinstance(code, str)))]
        if kept:
            labels[name] = {tidy(code): without_addresses(tidy(own[code])) for code in kept}
    questions = {name: tidy(text) for name, text in about.column_names_to_labels.items() if text}
    return Table(str(path), list(frame.columns), pd.DataFrame(cells, dtype=object), texts=questions, labels=labels)


def _is_missing(cell: Any, ranges: Sequence[Mapping[str, Any]]) -> bool:
    return any(type(cell) is type(ends["lo"]) and ends["lo"] <= cell <= ends["hi"] for ends in ranges)
