"""Scores of intervals, and ranks with shared ties."""

from typing import Literal, NamedTuple

import numpy as np

from credalsim.core.arrays import DECIMALS, Floats, Ints
from credalsim.core.machine.compiled import kernel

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
    found = np.empty((3, *log_lower.shape))
    _log_scores(log_lower.ravel(), log_upper.ravel(), found.reshape(3, -1))
    return Scores(found[0], found[1], found[2], log_lower)


@kernel
def _log_scores(log_lower: Floats, log_upper: Floats, found: Floats) -> None:
    for place in range(len(log_lower)):
        prec = np.logaddexp(np.log(-np.expm1(log_upper[place])), log_lower[place])
        loca = np.logaddexp(log_lower[place], log_upper[place]) - np.log(2)
        found[0, place], found[1, place], found[2, place] = prec, loca, prec + loca


def rounded(values: Floats, decimals: int = DECIMALS) -> Floats:
    """Whole numbers that compare as the values do after rounding."""
    return np.rint(values * 10.0**decimals)


def ranks(values: Floats, decimals: int = DECIMALS) -> Ints:
    """One more than the number of greater values.

    >>> ranks(np.array([0.2, 0.7, 0.7, np.nan, 0.1]))
    array([3, 1, 1, 0, 4])
    """
    rank = np.empty(len(values), np.int64)
    _rank(np.ascontiguousarray(values), values.argsort(), 10.0**decimals, rank)
    return rank


@kernel
def _rank(values: Floats, ascending: Ints, scale: float, rank: Ints) -> None:
    ahead, last, shared = 0, np.nan, UNRANKED
    for place in range(len(values) - 1, -1, -1):
        level = np.rint(values[ascending[place]] * scale)
        if level == level:  # NaN sorts last
            ahead += 1
            shared, last = shared if level == last else ahead, level
        rank[ascending[place]] = shared
