"""One message for each thing that is wrong with a table's ratings, however many cells show it."""

from collections.abc import Callable, Sequence

import numpy as np
import pandas as pd

from credalsim._kernels.arrays import Flags
from credalsim.errors import Problem
from credalsim.io.addresses import without_addresses
from credalsim.io.ratings import Ratings
from credalsim.io.table import Table, tidy
from credalsim.io.values import NUMBER
from credalsim.words import counted, cut, listed


def cell_problems(
    table: Table,
    columns: Sequence[int],
    faulty: Flags,
    ratings: Ratings,
    place: Callable[[int, int], str] | None = None,
) -> list[Problem]:
    """A problem for the faulty numbers, and one for the faulty words, each placed at its first cell.

    Parameters
    ----------
    table, columns, faulty
        As `Ratings.read` took and gave them.
    ratings
        Gives the cause and the cure.
    place
        Of a cell, from its row and its index in `columns`. By default, it is the line and the column's title.

    Returns
    -------
    list of Problem
    """
    rows, places = np.nonzero(faulty)
    if not len(rows):
        return []
    cells = table.cells.iloc[:, list(columns)].to_numpy(object)[rows, places]
    codes, found = pd.factorize(cells if table.lines else np.array(list(map(tidy, cells)), object))
    texts = [tidy(cell) for cell in found]
    is_number = np.array([bool(NUMBER.fullmatch(text)) for text in texts])[codes]
    problems = []
    for alike in sorted(filter(len, map(np.flatnonzero, (is_number, ~is_number))), key=lambda own: own[0]):
        row, at, text = int(rows[alike[0]]), int(places[alike[0]]), texts[codes[alike[0]]]
        cause = ratings.fault(without_addresses(text))
        if label := table.labels_of(columns[at]).get(text):
            cause += f". The file labels {text} as {label!r}"
        titles = [cut(table.header[columns[own]], 40) for own in np.unique(places[alike])]
        if len(alike) > 1:
            cause += f". In all, {counted(len(alike), 'cell')} in {listed(titles, 6)} hold "
            cause += _in_brief([texts[code] for code in np.unique(codes[alike])], bool(is_number[alike[0]]))
        if len(titles) < len(columns) and faulty[:, at].sum() > max(1, min(len(table) / 2, 5)):
            cause += f". {ratings.column_cure}"
        where = place(row, at) if place else f"{table.place(row)}, column {table.header[columns[at]]}"
        problems.append(Problem(where, cause))
    return problems


def _in_brief(texts: list[str], are_numbers: bool) -> str:
    if not are_numbers:
        return listed([repr(cut(without_addresses(text), 40)) for text in texts], 8)
    ordered = sorted(texts, key=lambda text: float(text.rstrip("% ").replace(",", ".")))
    return listed(ordered) if len(ordered) <= 8 else f"numbers from {ordered[0]} to {ordered[-1]}"
