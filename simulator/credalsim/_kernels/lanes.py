"""Eight floats as one value, for the few kernels that take most of a step.

numba vectorises a loop, but keeps its running totals in memory, and will not reorder a sum. These vectors stay in
registers. Each lane is rounded as a float would be, on any processor. They take `+ - * /` and comparisons, with a
float on either side. An index counts through a whole C-ordered array, as if it were flat.

A *tile* is a wider vector, for loops whose own overhead would otherwise take most of the time. It is one row of an
array with TILE columns.

The definitions here say what each helper does, and they are what runs under `NUMBA_DISABLE_JIT=1`. A vector is then a
NumPy array, which `+=` changes in place, so a kernel must not use such an operator on a vector that has two names.
"""

from functools import reduce
from operator import add
from typing import Any

import numpy as np

from credalsim._kernels import intrinsics
from credalsim._kernels.arrays import Floats
from credalsim._kernels.compiled import compiled_as, inlined

LANES, TILE, SQUARE = intrinsics.LANES, intrinsics.TILE, intrinsics.SQUARE
Vector = Any
"""Lanes of floats or of flags. Beside another vector, a number stands for itself in every lane."""


@compiled_as(intrinsics.filled)
def filled(number: float) -> Vector:
    """One number in every lane."""
    return np.full(LANES, float(number))


@compiled_as(intrinsics.filled_tile)
def filled_tile(number: float) -> Vector:
    """One number in every lane of a tile."""
    return np.full(TILE, float(number))


@compiled_as(intrinsics.first_lanes)
def first_lanes(count: int) -> Vector:
    """Flags that are set in the first `count` lanes."""
    return np.arange(LANES) < count


@compiled_as(intrinsics.where)
def where(flags: Vector, chosen: Vector, other: Vector) -> Vector:
    """`chosen` where the flag is set, and `other` elsewhere."""
    return np.asarray(np.where(flags, chosen, other), float)


@compiled_as(intrinsics.least)
def least(one: Vector, other: Vector) -> Vector:
    """The lesser in each lane, or `other` if either is NaN."""
    return where(one < other, one, other)


@compiled_as(intrinsics.greatest)
def greatest(one: Vector, other: Vector) -> Vector:
    """The greater in each lane, or `other` if either is NaN."""
    return where(one > other, one, other)


@inlined
def clamped(values: Vector) -> Vector:
    """Within [0, 1]. NaN stays."""
    return least(1, greatest(0, values))


@compiled_as(intrinsics.magnitude)
def magnitude(values: Vector) -> Vector:
    """The absolute values."""
    return np.abs(values)


@compiled_as(intrinsics.nearest_whole)
def nearest_whole(values: Vector) -> Vector:
    """Rounded, with a half going to the even number."""
    return np.rint(values)


@compiled_as(intrinsics.as_bits)
def as_bits(flags: Vector) -> np.uint64:
    """A word with lane k's flag in bit k."""
    return np.uint64(sum(1 << lane for lane in np.flatnonzero(flags).tolist()))


@compiled_as(intrinsics.lane_sum)
def lane_sum(values: Vector) -> Any:
    """The lanes, added from the first to the last."""
    return reduce(add, values)


@compiled_as(intrinsics.lane_min)
def lane_min(values: Vector) -> Any:
    """The least lane. None may be NaN."""
    return min(reversed(values))  # of 0 and -0, the later


@compiled_as(intrinsics.lane_max)
def lane_max(values: Vector) -> Any:
    """The greatest lane. None may be NaN."""
    return max(reversed(values))


@compiled_as(intrinsics.load)
def load(array: Floats, index: int) -> Vector:
    """Lanes past the end of a row hold the start of the next, and those past the end of the array hold 0."""
    return np.concatenate([array.flat[index : index + LANES], np.zeros(LANES)])[:LANES]


@inlined
def load_before(array: Floats, index: int, finish: int) -> Vector:
    """As `load`, but lanes from the index `finish` on hold NaN."""
    values = load(array, index)
    if index + LANES > finish:
        values = where(first_lanes(finish - index), values, np.nan)
    return values


@compiled_as(intrinsics.load_whole)
def load_whole(array: Floats, index: int) -> Vector:
    """As `load`, but quicker, since it is not checked that all the lanes are there. They must be."""
    return array.flat[range(index, index + LANES)]


@inlined
def load_in_stretch(array: Floats, index: int, finish: int) -> Vector:
    """As `load_before`, but quicker, for a `finish` that is not past the end of the array."""
    return load_whole(array, index) if index + LANES <= finish else load_before(array, index, finish)


@compiled_as(intrinsics.store)
def store(array: Floats, index: int, values: Vector, count: int) -> None:
    """Write the first `count` lanes, or all of them."""
    array.put(range(index, index + min(count, LANES)), values)


@compiled_as(intrinsics.load_tile)
def load_tile(array: Floats, row: int) -> Vector:
    """A whole row of an array with TILE columns. It must be there."""
    return array.reshape(-1, TILE)[row].copy()


@compiled_as(intrinsics.store_tile)
def store_tile(array: Floats, row: int, values: Vector) -> None:
    """Write a whole row of an array with TILE columns. It must be there."""
    array.reshape(-1, TILE)[row] = values


@compiled_as(intrinsics.transpose_square)
def transpose_square(source: Floats, row: int, column: int, target: Floats) -> None:
    """Copy SQUARE x SQUARE items of a matrix, all of which must be there, to the mirrored place in another."""
    rows, columns = slice(row, row + SQUARE), slice(column, column + SQUARE)
    target[columns, rows] = source[rows, columns].T


@compiled_as(intrinsics.prefetch)
def prefetch(array: Floats, index: int) -> None:
    """Hint that an item will soon be read. That changes no value, and any index is safe."""
