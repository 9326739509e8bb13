"""Array types, and ragged lists packed for compiled code."""

from collections.abc import Sequence
from itertools import chain
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

Flags = NDArray[np.bool_]
Floats = NDArray[np.float64]
Ints = NDArray[np.int64]
Words = NDArray[np.uint64]

# Rounding error must not decide a belief, a tie or who is listened to.
DECIMALS = 12
LEVELS, TOLERANCE = 10.0**DECIMALS, 10.0**-DECIMALS
# NumPy passes go over this much at a time, so that temporaries stay in cache and reuse their memory.
VALUES_PER_CHUNK = 250_000


class Ragged(NamedTuple):
    """List `i` is `items[starts[i]:starts[i + 1]]`."""

    starts: Ints
    items: Ints


def pack(lists: Sequence[Sequence[int]]) -> Ragged:
    """Lay lists of integers end to end."""
    starts = np.cumsum([0, *map(len, lists)], dtype=np.int64)
    return Ragged(starts, np.fromiter(chain.from_iterable(lists), np.int64, starts[-1]))


def chunks(start: int, stop: int, size: int) -> list[slice]:
    """Cut a range into slices of `size` items, or of one if that is less. The last may be shorter."""
    size = max(size, 1)
    return [slice(first, min(first + size, stop)) for first in range(start, stop, size)]
