"""`min`, `max`, `abs` and `math.exp` for tiles, so that a formula written for floats also compiles for them.

Importing this module is what defines them. They exist only in compiled code.
"""

import math
from typing import Any

from llvmlite import ir
from numba.extending import intrinsic, overload

from credalsim._kernels.intrinsics import TILE, TILE_OF_FLOATS
from credalsim._kernels.lanes import Vector, greatest, least, magnitude, nearest_whole

LARGEST_EXPONENT = 708.0
# ln 2 in two parts, of which the first has so few bits that its whole multiples are exact.
LN2_HIGH = 2977044471 / 2**32
LN2_LOW = 1.9082149292705877e-10
TAYLOR = tuple(1 / math.factorial(power) for power in range(14))
_MANTISSA_BITS, _EXPONENT_BIAS = 52, 1023
_OPTIONS = {"forceinline": True}


@overload(min, jit_options=_OPTIONS, strict=False)  # type: ignore[untyped-decorator]
def _min(one: Any, other: Any) -> Any:
    return (lambda one, other: least(one, other)) if one == TILE_OF_FLOATS else None


@overload(max, jit_options=_OPTIONS, strict=False)  # type: ignore[untyped-decorator]
def _max(one: Any, other: Any) -> Any:
    return (lambda one, other: greatest(one, other)) if one == TILE_OF_FLOATS else None


@overload(abs, jit_options=_OPTIONS, strict=False)  # type: ignore[untyped-decorator]
def _abs(values: Any) -> Any:
    return (lambda values: magnitude(values)) if values == TILE_OF_FLOATS else None


@overload(math.exp, jit_options=_OPTIONS, strict=False)  # type: ignore[untyped-decorator]
def _exp(values: Any) -> Any:
    return _exponential if values == TILE_OF_FLOATS else None


def _exponential(values: Vector) -> Vector:
    """Good to about one unit in the last place. Exponents are held within what a float can show."""
    values = least(greatest(values, -LARGEST_EXPONENT), LARGEST_EXPONENT)
    doublings = nearest_whole(values * (1 / math.log(2)))
    rest = (values - doublings * LN2_HIGH) - doublings * LN2_LOW
    # The even and the odd terms are two chains, which the processor works on side by side.
    square = rest * rest
    even, odd = TAYLOR[12] * square + TAYLOR[10], TAYLOR[13] * square + TAYLOR[11]
    for power in range(8, 0, -2):
        even, odd = even * square + TAYLOR[power], odd * square + TAYLOR[power + 1]
    return (1 + (rest + square * (even + rest * odd))) * _power_of_two(doublings)


@intrinsic  # type: ignore[untyped-decorator]
def _power_of_two(_: Any, exponents: Any) -> Any:
    def generate(_: Any, builder: Any, __: Any, given: Any) -> Any:
        # Adding 2^52 leaves a whole number in a float's lowest bits, from where it is shifted into the exponent.
        floats, words = given[0].type, ir.VectorType(ir.IntType(64), TILE)
        biased = builder.fadd(given[0], floats([2.0**_MANTISSA_BITS + _EXPONENT_BIAS] * TILE))
        return builder.bitcast(builder.shl(builder.bitcast(biased, words), words([_MANTISSA_BITS] * TILE)), floats)

    return TILE_OF_FLOATS(TILE_OF_FLOATS), generate
