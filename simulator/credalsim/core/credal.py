"""Credal sets, and the intervals of per-agent quantities.

Opinions are held as agents x arguments, which suits revision. The credal sets are the transpose: one row per
argument, in agent order, so that everything after revision is vectorised over agents.
"""

from collections.abc import Callable
from typing import NamedTuple

import numpy as np

from credalsim.core.arrays import Floats, Ints
from credalsim.core.machine import memory
from credalsim.core.machine.bits import lowest_one
from credalsim.core.machine.compiled import VALUES_PER_CHUNK, chunks, kernel, spread
from credalsim.core.machine.lanes import (
    LANES,
    SQUARE,
    as_bits,
    filled,
    first_lanes,
    greatest,
    lane,
    least,
    load,
    transpose_square,
    where,
)

NO_WITNESS = -1
EVERYONE = slice(None)
AGENTS_PER_TILE = 512


class Intervals(NamedTuple):
    """One interval per quantity. A witness is the first agent that attains the bound."""

    lower: Floats
    upper: Floats
    lower_witness: Ints
    upper_witness: Ints


def transposed(values: Floats, allot: Callable[..., Floats] = memory.empty) -> Floats:
    """Credal sets from opinions, or the reverse: a contiguous transpose."""
    out = allot(*values.shape[::-1])
    spread(transpose_rows, range(len(values)), values.size, np.ascontiguousarray(values), out)
    return out


def intervals(values: Floats, trim: float = 0.0, means: Floats | None = None, among: slice = EVERYONE) -> Intervals:
    """The least and greatest value in each row, `among` some agents, after dropping the share `trim` at each end.

    `means`, if given, is filled with the rows' untrimmed means while they are in cache.

    >>> intervals(np.array([[0.9, 0.1, 0.4, 0.6]]), trim=0.25)
    Intervals(lower=array([0.4]), upper=array([0.6]), lower_witness=array([2]), upper_witness=array([3]))
    """
    first, end, _ = among.indices(values.shape[1])
    bounds, witnesses = np.empty((2, len(values))), np.empty((2, len(values)), np.int64)
    means, work = np.empty(len(values)) if means is None else means, len(values) * (end - first)
    spread(_scan, range(len(values)), work, np.ascontiguousarray(values), first, end, bounds, witnesses, means)
    if dropped := trim and int(trimmed_count(trim, end - first)):
        spread(_trim, range(len(values)), 8 * work, values[:, among], dropped, bounds, witnesses)
        witnesses += first
    return Intervals(bounds[0], bounds[1], witnesses[0], witnesses[1])


def trimmed_count(trim: float, agents: int | Ints) -> Ints:
    """How many are dropped at each end. One agent stays even when trim is within rounding error of a half."""
    return np.asarray(np.minimum(np.floor(trim * agents + 1e-9), (agents - 1) // 2), np.int64)


def mark_missing(found: Intervals, means: Floats) -> None:
    """An interval is missing if any agent's value is, trimmed or not."""
    missing = np.isnan(means)
    found.lower[missing] = found.upper[missing] = np.nan
    found.lower_witness[missing] = found.upper_witness[missing] = NO_WITNESS


@kernel
def _scan(
    start: int, stop: int, values: Floats, first: int, end: int, bounds: Floats, witnesses: Ints, means: Floats
) -> None:
    for row in range(start, stop):
        begin, finish = row * values.shape[1] + first, row * values.shape[1] + end
        lows, highs, sums = filled(np.inf), filled(-np.inf), filled(0)
        # Summed in stretches, so that the rounding error of a crowd's mean stays small.
        for stretch in range(begin, finish, AGENTS_PER_TILE):
            own = filled(0)
            for index in range(stretch, min(stretch + AGENTS_PER_TILE, finish), LANES):
                low = high = added = load(values, index)
                if index + LANES > finish:
                    inside = first_lanes(finish - index)
                    low, high, added = where(inside, low, lows), where(inside, high, highs), where(inside, added, 0)
                lows, highs, own = least(low, lows), greatest(high, highs), own + added
            sums += own
        least_of_all, greatest_of_all, total = np.inf, -np.inf, 0.0
        for place in range(LANES):
            least_of_all, greatest_of_all = (
                min(least_of_all, lane(lows, place)),
                max(greatest_of_all, lane(highs, place)),
            )
            total += lane(sums, place)
        means[row] = total / (end - first)
        if total != total:
            bounds[0, row], bounds[1, row], witnesses[0, row], witnesses[1, row] = total, total, first, first
            continue
        bounds[0, row], bounds[1, row] = least_of_all, greatest_of_all
        for side in range(2):
            index, bound = begin, bounds[side, row]
            while not as_bits(load(values, index) == bound):
                index += LANES
            witnesses[side, row] = first + index - begin + lowest_one(as_bits(load(values, index) == bound))


def _trim(start: int, stop: int, values: Floats, dropped: int, bounds: Floats, witnesses: Ints) -> None:
    for chunk in chunks(start, stop, VALUES_PER_CHUNK // values.shape[1]):
        reordered = values[chunk].copy()
        for side, place in enumerate((dropped, -1 - dropped)):
            reordered.partition(place, axis=1)
            bounds[side, chunk] = reordered[:, place]
            witnesses[side, chunk] = (values[chunk] == reordered[:, [place]]).argmax(axis=1)


@kernel
def transpose_rows(start: int, stop: int, values: Floats, result: Floats) -> None:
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
