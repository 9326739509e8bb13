"""Credal sets, and the intervals of per-agent quantities.

Opinions are held as agents x arguments, which suits revision. The credal sets are the transpose: one row per
argument, in agent order, so that everything after revision is vectorised over agents.
"""

from typing import NamedTuple

import numpy as np

from credalsim.core.arrays import Floats, Ints
from credalsim.core.compiled import VALUES_PER_CHUNK, chunks, kernel, spread

NO_WITNESS = -1
EVERYONE = slice(None)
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


def intervals(values: Floats, trim: float = 0.0, means: Floats | None = None, among: slice = EVERYONE) -> Intervals:
    """The least and greatest value in each row, `among` some agents, after dropping the share `trim` at each end.

    `means`, if given, is filled with the rows' untrimmed means while they are in cache.

    >>> intervals(np.array([[0.9, 0.1, 0.4, 0.6]]), trim=0.25)
    Intervals(lower=array([0.4]), upper=array([0.6]), lower_witness=array([2]), upper_witness=array([3]))
    """
    values = values[:, among]
    quantities, agents = values.shape
    dropped = int(trimmed_count(trim, agents)) if trim else 0
    witnesses = np.empty((2, quantities), np.int64)
    spread(_scan, range(quantities), values.size, values, dropped, witnesses, means)
    bounds = values[np.arange(quantities), witnesses]
    if among.start:
        witnesses += among.start
    return Intervals(bounds[0], bounds[1], witnesses[0], witnesses[1])


def trimmed_count(trim: float, agents: int | Ints) -> Ints:
    """How many are dropped at each end. One agent stays even when trim is within rounding error of a half."""
    return np.asarray(np.minimum(np.floor(trim * agents + 1e-9), (agents - 1) // 2), np.int64)


def mark_missing(found: Intervals, means: Floats) -> None:
    """An interval is missing if any agent's value is, trimmed or not."""
    missing = np.isnan(means)
    found.lower[missing] = found.upper[missing] = np.nan
    found.lower_witness[missing] = found.upper_witness[missing] = NO_WITNESS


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
