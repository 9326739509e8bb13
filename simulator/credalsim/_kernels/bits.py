"""Sets as 64-bit words, for kernels. As in `lanes`, these definitions are what runs when nothing is compiled."""

import numpy as np
from numpy.typing import NDArray

from credalsim._kernels import intrinsics
from credalsim._kernels.arrays import Ints, Words
from credalsim._kernels.compiled import compiled_as, inlined

WORD = 64
NONE = np.uint64(0)
ONE = np.uint64(1)
# `add_rows` adds up in bytes.
MOST_ROWS = 255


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


@compiled_as(intrinsics.add_rows)
def add_rows(
    counts: NDArray[np.int16], index: int, sign: int, table: Words, word: int, rows: Ints, first: int, stop: int
) -> None:
    """Add to WORD counts, with a sign, the bits of one word of some rows of a table. Indices are flat.

    The rows start at `rows[first:stop]`, and there may be up to MOST_ROWS.
    """
    bits = table.ravel()[rows[first:stop] + word, None] >> np.arange(WORD, dtype=np.uint64) & ONE
    counts.ravel()[index : index + WORD] += sign * bits.sum(axis=0, dtype=np.int16)
