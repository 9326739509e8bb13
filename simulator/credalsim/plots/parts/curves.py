"""Which of a sweep's curves to draw, and along what kind of axis."""

import re
from collections.abc import Sequence
from typing import Any

import numpy as np
import pandas as pd

from credalsim.plots.parts.palette import SERIES
from credalsim.plots.parts.run_view import Shortlist, shortlist
from credalsim.results.opinions import evenly
from credalsim.words import rounded_apart

MOST_CURVES, MOST_COURSES = len(SERIES), 6
INDICES = {"S1": "alone (S1)", "ST": "with interactions (ST)", "mu_star": "mean absolute effect (mu*)"}


def choose_curves(table: pd.DataFrame, most: int) -> tuple[dict[str, pd.DataFrame], Shortlist]:
    """Up to `most` of a table's series, evenly spaced, and what to say of the rest."""
    curves = [(str(name), rows) for name, rows in table.groupby("series", sort=False)]
    chosen = dict(curves[place] for place in evenly(range(len(curves)), most))
    return chosen, shortlist(list(chosen), most, "evenly spaced", len(curves))


def with_short_numbers(text: str, points: pd.DataFrame) -> str:
    """The text with each long value of a sweep's `points` rounded, as far as keeps it apart from its path's others."""

    def shorten(number: re.Match[str]) -> str:
        value = float(number[0])
        columns = [column for _, column in points.select_dtypes("float").items() if (column == value).any()]
        return max((rounded_apart(column.dropna())[value] for column in columns), key=len, default=number[0])

    return re.sub(r"-?\d+\.\d{5,}(e-?\d+)?", shorten, text)


def levels(column: pd.Series[Any]) -> list[Any]:
    """Numbers in order, and names as they were given."""
    found = column.unique().tolist()
    return found if isinstance(found[0], str) else sorted(found)


def as_grid(surface: pd.DataFrame) -> pd.DataFrame:
    """A surface's means, with a row for each `y` and a column for each `x`."""
    cells = surface.pivot(index="y", columns="x", values="mean")
    return cells.reindex(index=levels(surface["y"]), columns=levels(surface["x"])).astype(float)


def index_names(indices: pd.DataFrame) -> dict[str, str]:
    """The sensitivity indices to draw, with the one to sort by last."""
    return {kind: words for kind, words in INDICES.items() if kind in indices}


def is_logarithmic(values: Sequence[float]) -> bool:
    """Whether the values span powers of ten, and are spaced more evenly by ratio than by difference.

    >>> is_logarithmic([10, 100, 1000]), is_logarithmic([0.001, 0.5, 1])
    (True, False)
    """
    if len(values) < 3 or values[0] <= 0 or values[-1] < 30 * values[0]:
        return False
    by_ratio, by_difference = np.diff(np.log(values)), np.diff(values)
    return bool(by_ratio.std() / by_ratio.mean() < by_difference.std() / by_difference.mean())
