"""How many agents hold each level of opinion, which shows what a minimum and a maximum hide."""

import numpy as np
from numpy.typing import NDArray

from credalsim._kernels.arrays import TOLERANCE, Floats
from credalsim._kernels.compiled import kernel
from credalsim._kernels.threads import parallel_for

BINS = 100
# Neighbours in a crowd that agrees fall in one bin, and each would wait for the other's count.
TALLIES = 4
# A tally has a bin for certainty, and then one for no opinion, which is left out.
BLANK_BIN = BINS + 1

Counts = NDArray[np.int32]


def density(credal: Floats) -> Counts:
    """Arguments x bins, of the holders. Bin k runs from k / 100 up to (k + 1) / 100, and the last also holds 1."""
    counts = np.empty((len(credal), BINS), np.int32)
    parallel_for(_count, range(len(credal)), credal.size, credal, counts)
    return counts


def central_range(counts: Floats, share: float) -> tuple[Floats, Floats]:
    """Per row, the narrowest range of whole bins that leaves at most half the other agents on each side.

    >>> central_range(np.array([[1, 0, 18, 1]]), 0.9)
    (array([0.5]), array([0.75]))
    """
    spared = (1 - share) / 2 * counts.sum(axis=1, keepdims=True) + 1e-9
    below, above = ((side.cumsum(axis=1) <= spared).sum(axis=1) for side in (counts, counts[:, ::-1]))
    return below / counts.shape[1], 1 - above / counts.shape[1]


@kernel
def _count(start: int, stop: int, credal: Floats, counts: Counts) -> None:
    tallies = np.empty((TALLIES, BLANK_BIN + 1), np.int32)
    for row in range(start, stop):
        for level in range(BLANK_BIN + 1):
            for tally in range(TALLIES):
                tallies[tally, level] = 0
        values = credal[row]
        for agent in range(len(values)):
            height = (values[agent] + TOLERANCE) * BINS
            tallies[agent & (TALLIES - 1), np.uint32(np.int32(height if height < BLANK_BIN else BLANK_BIN))] += 1
        for level in range(BINS):
            counts[row, level] = 0
        for level in range(BINS + 1):
            for tally in range(TALLIES):
                counts[row, min(level, BINS - 1)] += tallies[tally, level]
