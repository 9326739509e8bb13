"""Processor instructions on 64-bit words, callable from kernels only."""

from collections.abc import Callable
from typing import Any

import numpy as np
from numba import types
from numba.extending import intrinsic

from credalsim._kernels.compiled import inlined

WORD = 64
NONE = np.uint64(0)
ONE = np.uint64(1)


def _count_ones(context: Any, word: Any) -> Any:
    return types.int64(types.uint64), lambda _, builder, __, values: builder.ctpop(values[0])


def _lowest_one(context: Any, word: Any) -> Any:
    def generate(target: Any, builder: Any, _: Any, values: Any) -> Any:
        return builder.cttz(values[0], target.get_constant(types.boolean, False))

    return types.int64(types.uint64), generate


count_ones: Callable[[np.uint64], int] = intrinsic(_count_ones)
lowest_one: Callable[[np.uint64], int] = intrinsic(_lowest_one)


@inlined
def first_bits(count: int) -> np.uint64:
    """A word with its lowest `count` bits set, or all of them."""
    return ~NONE if count >= WORD else (ONE << np.uint64(count)) - ONE
