"""Bounds that no single agent sets: trimmed ones, and those of coalitions."""

from typing import NamedTuple

import numpy as np

from credalsim._kernels.arrays import Floats, Ints
from credalsim._kernels.bits import count_ones, lowest_one
from credalsim._kernels.compiled import borrowing_kernel, inlined, subroutine
from credalsim._kernels.lanes import (
    LANES,
    as_bits,
    filled,
    greatest,
    lane_max,
    lane_min,
    lane_sum,
    least,
    load,
    load_in_stretch,
    where,
)

NO_WITNESS = -1
# A share times a count is often a whole number but for rounding error.
SLACK = 1e-9
PASSES_PER_BISECTION = 4


class Bounding(NamedTuple):
    """How the values of a quantity's n holders become an interval. At most one of the two shares is above 0.

    With neither, the bounds are the least and the greatest value. The upper bound mirrors the lower.

    Attributes
    ----------
    trim
        The lower bound is the least value that is left without the `floor(trim * n)` lowest.
    coalition
        The lower bound is the lowest mean over any such share of the holders: that of the `max(coalition * n, 1)`
        lowest values, the last with its fraction. 1 gives the mean of all.

    Examples
    --------
    >>> from credalsim.credal.intervals import intervals
    >>> values = np.array([[0.0, 0.25, 0.5, 1.0]])
    >>> intervals(values, Bounding(trim=0.25)).lower, intervals(values, Bounding(coalition=0.5)).lower
    (array([0.25]), array([0.125]))
    """

    trim: float = 0.0
    coalition: float = 0.0

    @property
    def label(self) -> str:
        """A few words to put beside a bound, or none for the least and the greatest value."""
        if self.coalition:
            return f"{100 * self.coalition:g}% coalition bounds"
        return f"bounds trimmed by {100 * self.trim:g}% at each end" if self.trim else ""

    @property
    def sentence(self) -> str:
        """What the bounds are, or nothing for the least and the greatest value."""
        if self.coalition:
            share = f"{100 * self.coalition:g}%"
            return f"Each bound is a coalition's: the lowest or highest mean over any {share} of the holders."
        trimmed = f"Bounds are trimmed by {100 * self.trim:g}% at each end. A mean is not, so it can lie outside them."
        return trimmed if self.trim else ""


@borrowing_kernel
def narrow(
    start: int,
    stop: int,
    values: Floats,
    spans: Ints,
    first_column: int,
    numbers: Floats,
    counts: Ints,
    trim: float,
    coalition: float,
) -> None:
    """Replace the least and the greatest values, in an `IntervalTable`, by the trimmed or the coalition's bounds."""
    for item in range(start * len(spans), stop * len(spans)):
        row, span = divmod(item, len(spans))
        first, column = spans[span, 0], first_column + row
        begin, finish = row * values.shape[1] + first, row * values.shape[1] + spans[span, 1]
        bounds, witnesses = numbers[:, span, column], counts[:, span, column]
        count, lowest, highest = counts[2, span, column], bounds[0], bounds[1]
        size = coalition * count
        # One agent stays even when trim is within rounding error of a half.
        dropped = min(int(trim * count + SLACK), (count - 1) // 2)
        if dropped > 0:
            for side, place in enumerate((dropped + 1, count - dropped)):
                bounds[side] = _nth_smallest(values, begin, finish, place, count, lowest, highest)
                witnesses[side] = first + first_with(values, begin, bounds[side])
        elif size > 1 + SLACK:
            low_place, high_place = int(np.ceil(size)), max(count - int(size), 1)
            low_edge = high_edge = _nth_smallest(values, begin, finish, low_place, count, lowest, highest)
            if high_place != low_place:
                high_edge = _nth_smallest(values, begin, finish, high_place, count, lowest, highest)
            for side, mean in enumerate(_tail_means(values, begin, finish, low_edge, high_edge, size)):
                bounds[side], witnesses[side] = max(min(mean, highest), lowest, 0.0), NO_WITNESS


@inlined
def first_with(values: Floats, begin: int, wanted: float) -> int:
    """How far from `begin` a value first occurs. It must be there."""
    index = begin
    while not as_bits(load(values, index) == wanted):
        index += LANES
    return index - begin + lowest_one(as_bits(load(values, index) == wanted))


@subroutine
def _nth_smallest(values: Floats, begin: int, finish: int, place: int, count: int, low: float, high: float) -> float:
    """Close in from the least and the greatest value, by counting those up to a pivot. Places start at 1.

    That moves no data, and a pass in lanes is many times quicker than one of quickselect's.
    """
    before, through = 0, count  # how many values are below `low`, and up to `high`
    passes = 0
    while low < high:
        passes += 1
        if passes % PASSES_PER_BISECTION:
            pivot = low + (high - low) * (place - before) / (through - before)
        else:
            # Interpolation alone would crawl where the values span many powers of ten.
            pivot = np.sqrt(low) * np.sqrt(high) if low > 0 else 0.0 if high > 0 else (low + high) / 2
        pivot = pivot if low <= pivot < high else low
        below, above, reached = filled(-np.inf), filled(np.inf), 0
        for index in range(begin, finish, LANES):
            own = load_in_stretch(values, index, finish)
            below = greatest(where(own <= pivot, own, -np.inf), below)
            above = least(where(own <= pivot, np.inf, own), above)
            reached += count_ones(as_bits(own <= pivot))
        if reached >= place:
            high, through = lane_max(below), reached
        else:
            low, before = lane_min(above), reached
        if place == through:
            return high
        if place == before + 1:
            return low
    return low


@inlined
def _tail_means(
    values: Floats, begin: int, finish: int, low_edge: float, high_edge: float, size: float
) -> tuple[float, float]:
    """The means of the `size` lowest and highest values. What the values beyond an edge leave, the edge fills."""
    lows, highs, fewer, more = filled(0), filled(0), 0, 0
    for index in range(begin, finish, LANES):
        own = load_in_stretch(values, index, finish)
        lows += where(own < low_edge, greatest(own, 0), 0)
        highs += where(own > high_edge, greatest(own, 0), 0)
        fewer += count_ones(as_bits(own < low_edge))
        more += count_ones(as_bits(own > high_edge))
    lower = lane_sum(lows) / size + (1 - fewer / size) * max(low_edge, 0.0)
    upper = lane_sum(highs) / size + (1 - more / size) * max(high_edge, 0.0)
    return min(lower, upper), upper
