"""Scores of intervals, and ranks with shared ties."""

from typing import Literal, NamedTuple

import numpy as np

from credalsim.core.arrays import DECIMALS, Floats, Ints
from credalsim.core.bounds import SetBounds

Criterion = Literal["comb", "prec", "loca", "lower"]

LOG_DECIMALS = 9


class Scores(NamedTuple):
    prec: Floats
    loca: Floats
    comb: Floats
    lower: Floats

    def by(self, criterion: Criterion) -> Floats:
        return self[self._fields.index(criterion)]


def scores(lower: Floats, upper: Floats) -> Scores:
    """Precision, location and their product.

    >>> scores(np.array([0.25]), np.array([0.75])).comb
    array([0.25])
    """
    prec, loca = 1 - (upper - lower), (lower + upper) / 2
    return Scores(prec, loca, prec * loca, lower)


def log_scores(bounds: SetBounds) -> Scores:
    """The logarithms of the scores, which stay apart where the bounds themselves underflow."""
    with np.errstate(divide="ignore"):
        prec = np.logaddexp(np.log1p(-bounds.upper), bounds.log_lower)
    loca = np.logaddexp(bounds.log_lower, bounds.log_upper) - np.log(2)
    return Scores(prec, loca, prec + loca, bounds.log_lower)


def rounded(values: Floats, decimals: int = DECIMALS) -> Floats:
    """Whole numbers that compare as the values do after rounding."""
    return np.rint(values * 10.0**decimals)


def ranks(values: Floats, decimals: int = DECIMALS) -> Ints:
    """One more than the number of greater values.

    >>> ranks(np.array([0.2, 0.7, 0.7, 0.1]))
    array([3, 1, 1, 4])
    """
    levels = rounded(values, decimals)
    return len(levels) + 1 - np.sort(levels).searchsorted(levels, side="right")
