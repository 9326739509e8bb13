"""Scores of intervals, and ranks with shared ties."""

from math import isnan
from typing import Literal, NamedTuple

import numpy as np

from credalsim.core.arrays import DECIMALS, Floats, Ints

Criterion = Literal["comb", "prec", "loca", "lower"]

LOG_DECIMALS = 9
UNRANKED = 0
"""The rank of an argument whose strength is missing, or that was not there."""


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


def log_scores(log_lower: Floats, log_upper: Floats) -> Scores:
    """The logarithms of the scores, which stay apart where the bounds themselves underflow."""
    with np.errstate(divide="ignore"):
        prec = np.logaddexp(np.log(-np.expm1(log_upper)), log_lower)
    loca = np.logaddexp(log_lower, log_upper) - np.log(2)
    return Scores(prec, loca, prec + loca, log_lower)


def rounded(values: Floats, decimals: int = DECIMALS) -> Floats:
    """Whole numbers that compare as the values do after rounding."""
    return np.rint(values * 10.0**decimals)


def ranks(values: Floats, decimals: int = DECIMALS) -> Ints:
    """One more than the number of greater values.

    >>> ranks(np.array([0.2, 0.7, 0.7, np.nan, 0.1]))
    array([3, 1, 1, 0, 4])
    """
    levels = rounded(values, decimals)
    ascending = np.sort(levels)
    rank: Ints = len(levels) + 1 - ascending.searchsorted(levels, side="right")
    if len(levels) and isnan(ascending[-1]):  # NaN sorts last
        rank = np.maximum(rank - np.count_nonzero(np.isnan(levels)), UNRANKED)
    return rank
