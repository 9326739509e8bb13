"""From each agent's value for a set to the set's bounds and mean, however small these are.

A value is held as a *key*: the value itself or, where that is too small for a float, its logarithm. Values are
positive and those logarithms negative, so keys sort as the true values do, and only the agents who need a logarithm
pay for one. An agent with no opinion on some member has NaN.
"""

from typing import NamedTuple

import numpy as np

from credalsim._kernels.arrays import Floats, Ints
from credalsim._kernels.compiled import borrowing_kernel, kernel
from credalsim.credal.bounding import NO_WITNESS, Bounding
from credalsim.credal.intervals import EVERYONE, Intervals, IntervalTable, as_spans

SMALLEST_VALUE = 1e-300
# In a mean above this, the values that are held as logarithms are too small to show.
SMALLEST_PLAIN_MEAN = 1e-280


class SetBounds(NamedTuple):
    """The bounds on the probability of some sets, as arrays with one item per set.

    They are over a set's holders: the agents with an opinion on every member. With none, the numbers are NaN.

    Attributes
    ----------
    lower, upper
        The bounds.
    mean
        Of the holders' values. Where an agent's own value is an interval, its middle is taken.
    log_lower, log_upper, log_mean
        Their natural logarithms, which stay right where the numbers are too small for a float.
    lower_witness, upper_witness
        The position of the first agent who attains each bound, or -1 where no one agent sets it.
    holders
        How many there are.

    Examples
    --------
    >>> values = np.array([[0.25, 0.75, np.nan]])
    >>> found = set_bounds(values, values, Bounding())
    >>> found.lower, found.mean, found.upper_witness, found.holders
    (array([0.25]), array([0.5]), array([1]), array([2]))
    """

    lower: Floats
    upper: Floats
    mean: Floats
    log_lower: Floats
    log_upper: Floats
    log_mean: Floats
    lower_witness: Ints
    upper_witness: Ints
    holders: Ints


def set_bounds(lows: Floats, highs: Floats, bounding: Bounding, among: slice = EVERYONE) -> SetBounds:
    """Reduce the agents' keys to the sets' bounds.

    Parameters
    ----------
    lows, highs
        Sets x agents: what each agent gives to the lower bound and to the upper. They may be one array.
    bounding
        How the agents' values become an interval.
    among
        The agents to include.

    Returns
    -------
    SetBounds
        NaN for a set that has no holders.
    """
    table, spans = IntervalTable.empty(1, 2 * len(lows)), as_spans([among], lows.shape[1])
    fill_from_keys(table, 0, lows, bounding, spans)
    low = high = table.part(0, slice(len(lows)))
    if highs is not lows:
        fill_from_keys(table, len(lows), highs, bounding, spans)
        high = table.part(0, slice(len(lows), None))
    return decode_bounds(low, high)


def decode_bounds(low: Intervals, high: Intervals) -> SetBounds:
    """From the intervals of the keys for the lower bound and for the upper. They may be one object."""
    values, logs = decode(np.array([low.lower, high.upper, low.mean, high.mean]))
    if high is not low:
        with np.errstate(invalid="ignore"):
            values[2], logs[2] = (values[2] + values[3]) / 2, np.logaddexp(logs[2], logs[3]) - np.log(2)
    return SetBounds(
        values[0], values[1], values[2], logs[0], logs[1], logs[2], low.lower_witness, high.upper_witness, low.holders
    )


def decode(keys: Floats) -> tuple[Floats, Floats]:
    """The values of some keys, and their logarithms."""
    values, logs = np.empty(keys.shape), np.empty(keys.shape)
    _decode_each(keys.ravel(), values.ravel(), logs.ravel())
    return values, logs


@kernel
def _decode_each(keys: Floats, values: Floats, logs: Floats) -> None:
    for place, key in enumerate(keys):
        values[place], logs[place] = (key, np.log(key)) if key > 0 else (np.exp(key), key)


def fill_from_keys(table: IntervalTable, first_column: int, keys: Floats, bounding: Bounding, spans: Ints) -> None:
    """The bounds and the mean are keys too. A mean that is too small to trust is taken again, in logarithms."""
    table.fill(first_column, keys, bounding, spans)
    end = first_column + len(keys)
    for span in range(len(spans)):
        if _has_small_mean(table.numbers, span, first_column, end, bounding.coalition > 0):
            found = table.part(span, slice(first_column, end))
            _take_small_means_again(found, keys[:, slice(*spans[span])], bounding.coalition)


@borrowing_kernel
def _has_small_mean(numbers: Floats, span: int, first_column: int, end: int, bounds_are_means: bool) -> bool:
    for field in range(0 if bounds_are_means else 2, 3):
        for column in range(first_column, end):
            if numbers[field, span, column] < SMALLEST_PLAIN_MEAN:
                return True
    return False


def _take_small_means_again(found: Intervals, keys: Floats, coalition: float) -> None:
    rows = (found.mean < SMALLEST_PLAIN_MEAN).nonzero()[0]
    if rows.size:
        found.mean[rows] = _log_mean(decode(keys[rows])[1], found.holders[rows], sign=0)
    for sign, bound in ((1, found.lower), (-1, found.upper)) if coalition else ():
        rows = ((bound < SMALLEST_PLAIN_MEAN) & (found.lower_witness == NO_WITNESS)).nonzero()[0]
        if rows.size:
            bound[rows] = _log_mean(decode(keys[rows])[1], coalition * found.holders[rows], sign)


def _log_mean(logs: Floats, sizes: Floats | Ints, sign: int) -> Floats:
    """Per row, over so many of the lowest values for the sign 1, the highest for -1, or all for 0."""
    with np.errstate(divide="ignore"):
        if sign:
            logs = sign * np.sort(sign * logs, axis=1)
            logs += np.log((sizes[:, None] - np.arange(logs.shape[1])).clip(0, 1))
        greatest = np.fmax.reduce(logs, axis=1, initial=np.finfo(float).min)
        result: Floats = greatest + np.log(np.nansum(np.exp(logs - greatest[:, None]), axis=1) / sizes)
    return result
