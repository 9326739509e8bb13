"""Scores of intervals, and ranks with shared ties."""

from typing import Literal, NamedTuple

import numpy as np

from credalsim._kernels.arrays import DECIMALS, Floats, Ints
from credalsim._kernels.compiled import kernel
from credalsim.credal.intervals import Intervals

Criterion = Literal["mean", "comb", "prec", "loca", "lower"]

LOG_DECIMALS = 9
UNRANKED = 0
"""The rank of an argument or a set that has no score, or that was not there."""
MOST_UNSEEN = 4


class Scores(NamedTuple):
    """The scores of some intervals [l, u] under each criterion, as arrays with one item per interval.

    PREC, LOCA and COMB are paper 2's criteria.

    Attributes
    ----------
    prec
        Precision: `1 - (u - l)`.
    loca
        Location: `(l + u) / 2`.
    comb
        `prec * loca`.
    lower
        l.
    mean
        The mean score, `(sum of the values + h / 2) / (n + h)`, where n of the m agents have a value and
        `h = min(4, m - n)`. It is the plain mean if everyone has one.

    Examples
    --------
    >>> from credalsim.credal.intervals import intervals
    >>> found = scores(intervals(np.array([[0.5, 1.0]])), agents=2)
    >>> found.prec, found.loca, found.by("comb")
    (array([0.5]), array([0.75]), array([0.375]))
    """

    prec: Floats
    loca: Floats
    comb: Floats
    lower: Floats
    mean: Floats

    def by(self, criterion: Criterion) -> Floats:
        """The scores under one criterion.

        Parameters
        ----------
        criterion
            `mean`, `comb`, `prec`, `loca` or `lower`, as for a scenario's `rank_by`.

        Returns
        -------
        numpy.ndarray
            The attribute of that name.
        """
        return self[self._fields.index(criterion)]


def scores(found: Intervals, agents: int | Ints) -> Scores:
    """Score some intervals by each criterion.

    The score by `mean` counts up to four of the agents who have no value as one half each, so that one vote cannot
    win. That is the midpoint of Walley's imprecise Dirichlet interval.

    Parameters
    ----------
    found
        The intervals.
    agents
        How many agents are present, with or without a value.

    Returns
    -------
    Scores
        NaN for an interval that has no holders.

    Examples
    --------
    >>> from credalsim.credal.intervals import intervals
    >>> found = scores(intervals(np.array([[0.5, 1.0, np.nan, np.nan]])), agents=4)
    >>> found.comb, found.mean
    (array([0.375]), array([0.625]))
    """
    result = np.empty((4, len(found.lower)))
    _scores(found.lower, found.upper, found.mean, found.holders, agents - found.holders, result)
    return Scores(result[0], result[1], result[2], found.lower, result[3])


@kernel
def _scores(lower: Floats, upper: Floats, mean: Floats, holders: Ints, others: Ints, result: Floats) -> None:
    for place in range(len(lower)):
        prec, loca = 1 - (upper[place] - lower[place]), (lower[place] + upper[place]) / 2
        unseen = min(MOST_UNSEEN, others[place])
        result[0, place], result[1, place], result[2, place] = prec, loca, prec * loca
        result[3, place] = mean[place] + (0.5 - mean[place]) * unseen / (holders[place] + unseen)


def log_scores(log_lower: Floats, log_upper: Floats, log_mean: Floats) -> Scores:
    """Score some sets in logarithms, which stay apart where the bounds themselves underflow.

    Parameters
    ----------
    log_lower, log_upper, log_mean
        Of the sets' bounds, and of the plain mean of their holders' values.

    Returns
    -------
    Scores
        The logarithm of each.
    """
    found = np.empty((3, *log_lower.shape))
    _log_scores(log_lower.ravel(), log_upper.ravel(), found.reshape(3, -1))
    return Scores(found[0], found[1], found[2], log_lower, log_mean)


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
    """Rank each value as one more than the number of greater ones, after rounding, so that ties share a rank.

    NaN gets `UNRANKED`. The rows of a matrix are ranked apart.

    >>> ranks(np.array([0.2, 0.7, 0.7, np.nan, 0.1]))
    array([3, 1, 1, 0, 4])
    """
    rank = np.empty(values.shape, np.int64)
    _rank(values.ravel(), values.argsort().ravel(), values.shape[-1], 10.0**decimals, rank.ravel())
    return rank


@kernel
def _rank(values: Floats, ascending: Ints, size: int, scale: float, rank: Ints) -> None:
    for first in range(0, len(values), max(size, 1)):
        ahead = 0
        shared, last = UNRANKED, np.nan  # the rank and the level of the value before
        for place in range(first + size - 1, first - 1, -1):
            level = np.rint(values[first + ascending[place]] * scale)
            if level == level:  # NaN sorts last
                ahead += 1
                shared, last = (shared if level == last else ahead), level
            rank[first + ascending[place]] = shared
