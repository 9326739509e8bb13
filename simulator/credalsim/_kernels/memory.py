"""Sparing the cost of memory: reusing arrays, and pausing the garbage collector during bulk work."""

import gc
from collections.abc import Iterator
from contextlib import contextmanager
from math import prod

import numpy as np

from credalsim._kernels.arrays import Floats


def reused(spare: Floats, shape: tuple[int, ...]) -> Floats:
    """The spare array's memory if it is enough, since fresh memory at each step would cost more than the arithmetic."""
    if spare.shape == shape:
        return spare
    return spare.ravel()[: prod(shape)].reshape(shape) if spare.size >= prod(shape) else np.empty(shape)


@contextmanager
def gc_paused() -> Iterator[None]:
    """For work that makes millions of objects. The collector would go through them again and again."""
    was_enabled = gc.isenabled()
    gc.disable()
    try:
        yield
    finally:
        if was_enabled:
            gc.enable()
