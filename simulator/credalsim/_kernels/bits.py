"""Sets as 64-bit words, for kernels. As in `lanes`, these definitions are what runs when nothing is compiled."""

import numpy as np
from numpy.typing import NDArray

from credalsim._kernels import intrinsics
from credalsim._kernels.compiled import compiled_as, inlined

WORD = 64
NONE = np.uint64(0)
ONE = np.uint64(1)


@compiled_as(intrinsics.count_ones)
def count_ones(word: np.uint64) -> int:
    """How many bits are set."""
    return int(word).bit_count()


@compiled_as(intrinsics.lowest_one)
def lowest_one(word: np.uint64) -> int:
    """The place of the lowest bit that is set, or 64 if none is."""
    return count_ones(~word & (word - ONE))


@inlined
def first_bits(count: int) -> np.uint64:
    """A word with its lowest `count` bits set, or all of them."""
    return ~NONE if count >= WORD else (ONE << np.uint64(count)) - ONE


@compiled_as(intrinsics.at_most)
def at_most(counts: NDArray[np.int16], index: int, limit: int) -> np.uint64:
    """Which of WORD items of a matrix, from a flat index on, are at most the limit. They must all be there."""
    return np.uint64(sum(1 << bit for bit in range(WORD) if counts.flat[index + bit] <= limit))
