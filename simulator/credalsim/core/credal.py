"""Credal sets, and the intervals of per-agent quantities.

Opinions are held as agents x arguments, which suits revision. The credal sets are the transpose: one row per
argument, in agent order, so that everything after revision is vectorised over agents.
"""

from math import floor
from typing import NamedTuple

import numpy as np

from credalsim.core.arrays import Floats, Ints
from credalsim.core.compiled import VALUES_PER_CHUNK, chunks, kernel, spread

NO_WITNESS = -1
AGENTS_PER_TILE = 256


class Intervals(NamedTuple):
    """One interval per quantity. A witness is the first agent that attains the bound."""

    lower: Floats
    upper: Floats
    lower_witness: Ints
    upper_witness: Ints


def transposed(values: Floats, out: Floats | None = None) -> Floats:
    """Credal sets from opinions, or the reverse: a contiguous transpose."""
    out = np.empty(values.shape[::-1]) if out is None else out
    spread(_transpose, range(len(values)), values.size, values, out)
    return out


def intervals(values: Floats, trim: float = 0.0, means: Floats | None = None) -> Intervals:
    """The least and greatest value in each row, after dropping the share `trim` at each end.

    `means`, if given, is filled with the rows' untrimmed means while they are in cache.

    >>> intervals(np.array([[0.9, 0.1, 0.4, 0.6]]), trim=0.25)
    Intervals(lower=array([0.4]), upper=array([0.6]), lower_witness=array([2]), upper_witness=array([3]))
    """
    quantities, agents = values.shape
    # The second term keeps one agent when trim is within rounding error of a half.
    dropped = min(floor(trim * agents + 1e-9), (agents - 1) // 2)
    witnesses = np.empty((2, quantities), np.int64)
    spread(_scan, range(quantities), values.size, values, dropped, witnesses, means)
    bounds = values[np.arange(quantities), witnesses]
    return Intervals(bounds[0], bounds[1], witnesses[0], witnesses[1])


def largest_change(before: Floats, after: Floats) -> float:
    largest = np.empty(len(before), np.int64)
    spread(_largest_changes, range(len(before)), before.size, before, after, largest)
    return float(largest.view(np.float64).max())


def _scan(start: int, stop: int, values: Floats, dropped: int, witnesses: Ints, means: Floats | None) -> None:
    for chunk in chunks(start, stop, VALUES_PER_CHUNK // values.shape[1]):
        rows = values[chunk]
        if means is not None:
            means[chunk] = np.add.reduce(rows, axis=1) / rows.shape[1]
        if not dropped:
            witnesses[0, chunk], witnesses[1, chunk] = rows.argmin(axis=1), rows.argmax(axis=1)
            continue
        reordered = rows.copy()
        for side, place in enumerate((dropped, -1 - dropped)):
            reordered.partition(place, axis=1)
            witnesses[side, chunk] = (rows == reordered[:, [place]]).argmax(axis=1)


@kernel
def _transpose(start: int, stop: int, values: Floats, result: Floats) -> None:
    for first in range(start, stop, AGENTS_PER_TILE):
        tile = values[first : min(first + AGENTS_PER_TILE, stop)]
        for column in range(values.shape[1]):
            row = result[column, first:]
            for offset in range(len(tile)):
                row[offset] = tile[offset, column]


@kernel
def _largest_changes(start: int, stop: int, before: Floats, after: Floats, largest: Ints) -> None:
    """Floats that are not negative order as their bits do, and a maximum of integers is vectorised."""
    for row in range(start, stop):
        bits = np.int64(0)
        for agent in range(before.shape[1]):
            bits = max(bits, np.float64(abs(after[row, agent] - before[row, agent])).view(np.int64))
        largest[row] = bits
