"""From each agent's value for a set to the set's bounds and mean, however small these are.

A value is held as a *key*: the value itself or, where that is too small for a float, its logarithm. Values are
positive and those logarithms negative, so keys sort as the true values do, and only the agents who need a logarithm
pay for one. An agent with no opinion on some member has NaN.
"""

from typing import NamedTuple

import numpy as np

from credalsim._kernels.arrays import Floats, Ints
from credalsim._kernels.compiled import kernel
from credalsim.credal.intervals import EVERYONE, Intervals, intervals
from credalsim.credal.tails import NO_WITNESS, Bounding

SMALLEST_VALUE = 1e-300
# In a mean above this, the values that are held as logarithms are too small to show.
SMALLEST_PLAIN_MEAN = 1e-280


class SetBounds(NamedTuple):
    """Per set, over its holders. Where an agent's own value is an interval, the mean takes its middle."""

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
    low = _key_intervals(lows, bounding, among)
    high = low if highs is lows else _key_intervals(highs, bounding, among)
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


def _key_intervals(keys: Floats, bounding: Bounding, among: slice) -> Intervals:
    """The bounds and the mean are keys too. A mean that is too small to trust is taken again, in logarithms."""
    found = intervals(keys, bounding, among)
    if (rows := (found.mean < SMALLEST_PLAIN_MEAN).nonzero()[0]).size:
        found.mean[rows] = _log_of_leading_mean(decode(keys[rows, among])[1], found.holders[rows], sign=0)
    for sign, bound in ((1, found.lower), (-1, found.upper)) if bounding.coalition else ():
        if (rows := ((bound < SMALLEST_PLAIN_MEAN) & (found.lower_witness == NO_WITNESS)).nonzero()[0]).size:
            sizes = bounding.coalition * found.holders[rows]
            bound[rows] = _log_of_leading_mean(decode(keys[rows, among])[1], sizes, sign)
    return found


def _log_of_leading_mean(logs: Floats, sizes: Floats | Ints, sign: int) -> Floats:
    """Per row, over so many of the lowest values for the sign 1, the highest for -1, or all for 0."""
    if sign:
        logs = sign * np.sort(sign * logs, axis=1)
        with np.errstate(divide="ignore"):
            logs += np.log((sizes[:, None] - np.arange(logs.shape[1])).clip(0, 1))
    greatest = np.fmax.reduce(logs, axis=1, initial=np.finfo(float).min)
    with np.errstate(divide="ignore"):
        result: Floats = greatest + np.log(np.nansum(np.exp(logs - greatest[:, None]), axis=1) / sizes)
    return result
