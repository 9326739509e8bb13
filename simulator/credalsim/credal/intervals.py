"""Credal sets, and the intervals of per-agent quantities.

Opinions are held as agents x arguments, which suits revision. The credal sets are the transpose: one row per
argument, in agent order, so that everything after revision is vectorised over agents.

In both, NaN means that the agent holds no opinion, and nothing else. Whatever is worked out from such a cell is NaN
too, and an interval is over the agents who have a value.
"""

from collections.abc import Sequence
from typing import NamedTuple, Self

import numpy as np

from credalsim._kernels.arrays import TOLERANCE, Floats, Ints
from credalsim._kernels.bits import count_ones
from credalsim._kernels.compiled import borrowing_kernel
from credalsim._kernels.lanes import (
    LANES,
    SQUARE,
    as_bits,
    filled,
    greatest,
    lane_max,
    lane_min,
    lane_sum,
    least,
    load_in_stretch,
    transpose_square,
)
from credalsim._kernels.threads import parallel_for
from credalsim.credal.bounding import NO_WITNESS, Bounding, first_with, narrow

NO_OPINION = np.nan
EVERYONE = slice(None)
EXTREMES = Bounding()
AGENTS_PER_TILE = 512


class Intervals(NamedTuple):
    """The intervals of some quantities across agents, as arrays with one item per quantity.

    Each is over its holders: the agents who have a value. With none, the numbers are NaN. A trim or a coalition narrows
    the bounds, and changes neither the mean nor the counts.

    Attributes
    ----------
    lower, upper
        The bounds, by default the least and the greatest value.
    mean
        Of the values.
    lower_witness, upper_witness
        The position of the first agent who attains each bound, or -1 where no one agent sets it.
    holders
        How many agents have a value.
    above_half, below_half
        How many of the values are above 0.5, and below it, by more than 1e-12.

    Examples
    --------
    >>> found = intervals(np.array([[0.75, 0.25, np.nan, 0.5]]))
    >>> found.lower, found.upper, found.lower_witness, found.above_half
    (array([0.25]), array([0.75]), array([1]), array([1]))
    """

    lower: Floats
    upper: Floats
    mean: Floats
    lower_witness: Ints
    upper_witness: Ints
    holders: Ints
    above_half: Ints
    below_half: Ints


class IntervalTable(NamedTuple):
    """The fields of `Intervals` x spans of agents x quantities. Two arrays are quicker to make and to log than many."""

    numbers: Floats
    counts: Ints

    @classmethod
    def empty(cls, spans: int, quantities: int) -> Self:
        """Still to be filled."""
        return cls(np.empty((3, spans, quantities)), np.empty((5, spans, quantities), np.int64))

    def fill(self, first_column: int, values: Floats, bounding: Bounding, spans: Ints) -> None:
        """Reduce each row of per-agent values into a column. Each row of `spans` has a first agent and an end."""
        rows, given = range(len(values)), (np.ascontiguousarray(values), spans, first_column, *self)
        parallel_for(_scan, rows, values.size, *given)
        if bounding != EXTREMES:
            parallel_for(narrow, rows, 8 * values.size, *given, *bounding)

    def means_and_holders(self, span: int, columns: slice) -> tuple[Floats, Ints]:
        """Those two fields of a `part`."""
        return self.numbers[2, span, columns], self.counts[2, span, columns]

    def part(self, spans: int | slice, columns: slice | Ints = EVERYONE) -> Intervals:
        """Some columns in one span, or in several, end to end."""
        numbers, counts = self.numbers[:, spans, columns], self.counts[:, spans, columns]
        if numbers.ndim > 2:
            numbers, counts = numbers.reshape(3, -1), counts.reshape(5, -1)
        return Intervals(numbers[0], numbers[1], numbers[2], counts[0], counts[1], counts[2], counts[3], counts[4])


def as_spans(spans: Sequence[slice], agents: int) -> Ints:
    """Slices of agents, as an `IntervalTable` takes them."""
    return np.array([span.indices(agents)[:2] for span in spans], np.int64)


def transposed(values: Floats) -> Floats:
    """Opinions as credal sets, or the reverse: the contiguous transpose."""
    out = np.empty(values.shape[::-1])
    parallel_for(transpose_rows, range(len(values)), values.size, np.ascontiguousarray(values), out)
    return out


def intervals(values: Floats, bounding: Bounding = EXTREMES, among: slice = EVERYONE) -> Intervals:
    """Reduce each row of per-agent values to an interval.

    Parameters
    ----------
    values
        Quantities x agents, with NaN where an agent has no value. A negative value counts as 0 in any mean.
    bounding
        How the bounds are taken. By default they are the least and the greatest value.
    among
        The agents to include.

    Returns
    -------
    Intervals
        Witnesses are numbered among all agents.

    Examples
    --------
    >>> found = intervals(np.array([[0.875, 0.125, np.nan, 0.375, 0.625]]), Bounding(coalition=0.5))
    >>> found.lower, found.upper, found.holders
    (array([0.25]), array([0.75]), array([4]))
    """
    table = IntervalTable.empty(1, len(values))
    table.fill(0, values, bounding, as_spans([among], values.shape[1]))
    return table.part(0)


@borrowing_kernel
def _scan(start: int, stop: int, values: Floats, spans: Ints, first_column: int, numbers: Floats, counts: Ints) -> None:
    for item in range(start * len(spans), stop * len(spans)):
        row, span = divmod(item, len(spans))
        first = spans[span, 0]
        begin, finish = row * values.shape[1] + first, row * values.shape[1] + spans[span, 1]
        lows, highs, sums = filled(np.inf), filled(-np.inf), filled(0)
        holders = above = below = 0
        # Summed in stretches, so that the rounding error of a crowd's mean stays small.
        for stretch in range(begin, finish, AGENTS_PER_TILE):
            stretch_sums = filled(0)
            for index in range(stretch, min(stretch + AGENTS_PER_TILE, finish), LANES):
                own = load_in_stretch(values, index, finish)
                lows, highs, stretch_sums = least(own, lows), greatest(own, highs), stretch_sums + greatest(own, 0)
                holders += count_ones(as_bits(own == own))
                above += count_ones(as_bits(own - 0.5 > TOLERANCE))
                below += count_ones(as_bits(own - 0.5 < -TOLERANCE))
            sums += stretch_sums
        found, counted = numbers[:, span, first_column + row], counts[:, span, first_column + row]
        found[0], found[1], found[2] = lane_min(lows), lane_max(highs), lane_sum(sums) / holders
        counted[2], counted[3], counted[4] = holders, above, below
        for side in range(2):
            if holders:
                counted[side] = first + first_with(values, begin, found[side])
            else:
                found[side], counted[side] = np.nan, NO_WITNESS


@borrowing_kernel
def transpose_rows(start: int, stop: int, values: Floats, result: Floats) -> None:
    """Write some rows of `values` into the same columns of `result`, in tiles that stay in cache."""
    width = values.shape[1]
    for first in range(start, stop, AGENTS_PER_TILE):
        last = min(first + AGENTS_PER_TILE, stop)
        squared_rows, squared_columns = last - (last - first) % SQUARE, width - width % SQUARE
        for column in range(0, squared_columns, SQUARE):
            for row in range(first, squared_rows, SQUARE):
                transpose_square(values, row, column, result)
        for column in range(width):
            for row in range(squared_rows if column < squared_columns else first, last):
                result[column, row] = values[row, column]
