"""Getting memory quickly: large pages for the arrays of a step, and no cycle collection during bulk work."""

import gc
from collections.abc import Iterator
from contextlib import contextmanager
from math import prod

import numpy as np

from credalsim.core.arrays import Floats

FLOATS_PER_PAGE = 2**21 // 8


def empty(*shape: int) -> Floats:
    """As `np.empty`, but a large array lies on whole 2 MB pages.

    NumPy asks Linux for those from 4 MB on. Small pages cost a fault each at first, and an address lookup each at
    every step, which together take as long as the arithmetic.
    """
    size = prod(shape)
    if size < FLOATS_PER_PAGE // 2:
        return np.empty(shape)
    room = np.empty((-(-size // FLOATS_PER_PAGE) + 1) * FLOATS_PER_PAGE)
    start = -room.ctypes.data // 8 % FLOATS_PER_PAGE
    return room[start : start + size].reshape(shape)


class Stock:
    """Small arrays that are kept, cut from large pages. `expected` is how many floats they will come to."""

    def __init__(self, expected: int) -> None:
        self._at_once, self._left = min(expected, FLOATS_PER_PAGE), np.empty(0)

    def empty(self, *shape: int) -> Floats:
        size = prod(shape)
        if size > len(self._left):
            self._left = empty(max(size, self._at_once))
        taken, self._left = self._left[:size], self._left[size:]
        return taken.reshape(shape)


@contextmanager
def uncollected() -> Iterator[None]:
    """For work that makes millions of objects. The collector would go through them again and again."""
    was_enabled = gc.isenabled()
    gc.disable()
    try:
        yield
    finally:
        if was_enabled:
            gc.enable()
