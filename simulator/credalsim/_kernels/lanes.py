"""Eight floats as one value, for the few kernels that take most of a step.

numba vectorises a loop, but keeps its running totals in memory, and will not reorder a sum. These values stay in
registers. Each lane is rounded as a float would be, on any processor. They take `+ - * /` and comparisons, with a
float on either side. An index counts through a whole C-ordered array, as if it were flat.

A *tile* is a wider value of the same kind, for loops whose own overhead would otherwise take most of the time. It is
one row of an array with TILE columns.
"""

import operator
from collections.abc import Callable
from functools import partial, reduce
from math import nan
from typing import Any

from llvmlite import ir
from numba import types
from numba.core import cgutils
from numba.core.typing.templates import AbstractTemplate, infer_global
from numba.extending import intrinsic, lower_builtin, models, register_model

from credalsim._kernels.compiled import inlined

LANES, TILE, SQUARE = 8, 32, 4
_INDEX, _INT = ir.IntType(64), ir.IntType(32)
_FLOATS, _TILE = ir.VectorType(ir.DoubleType(), LANES), ir.VectorType(ir.DoubleType(), TILE)
_SIDE = ir.VectorType(ir.DoubleType(), SQUARE)

Emit = Callable[..., Any]


class _Vector(types.Type):
    def __init__(self, are_flags: bool, width: int) -> None:
        super().__init__(f"{width} lanes of {'flags' if are_flags else 'floats'}")
        self.are_flags, self.width = are_flags, width


FLOATS, FLAGS = _Vector(False, LANES), _Vector(True, LANES)


@register_model(_Vector)
class _Model(models.PrimitiveModel):
    def __init__(self, manager: Any, kind: Any) -> None:
        item = ir.IntType(1) if kind.are_flags else ir.DoubleType()
        super().__init__(manager, kind, ir.VectorType(item, kind.width))


def _in_every_lane(builder: Any, value: Any, width: int = LANES) -> Any:
    if isinstance(value.type, ir.VectorType):
        return value
    first = builder.insert_element(ir.VectorType(value.type, width)(ir.Undefined), value, _INT(0))
    return builder.shuffle_vector(first, first, ir.VectorType(_INT, width)(None))


def _width(kinds: Any) -> int:
    return next((kind.width for kind in kinds if isinstance(kind, _Vector)), LANES)


def _lanewise(result: Any, emit: Emit, *kinds: Any) -> tuple[Any, Emit]:
    """A signature and its code, with any number taken as a float in every lane. A result is as wide as the rest."""

    def generate(_: Any, builder: Any, signature: Any, values: Any) -> Any:
        return emit(builder, *(_in_every_lane(builder, value, _width(signature.args)) for value in values))

    result = _Vector(result.are_flags, _width(kinds)) if isinstance(result, _Vector) else result
    return result(*(kind if isinstance(kind, _Vector) else types.float64 for kind in kinds)), generate


def _call(builder: Any, name: str, result: Any, *values: Any) -> Any:
    kind = ir.FunctionType(result, [value.type for value in values])
    return builder.call(cgutils.get_or_insert_function(builder.module, kind, f"llvm.{name}"), values)


def _define(symbol: Any, result: Any, emit: Emit) -> None:
    @infer_global(symbol)
    class _Typing(AbstractTemplate):
        def generic(self, kinds: Any, _: Any) -> Any:
            return _lanewise(result, emit, *kinds)[0] if any(isinstance(own, _Vector) for own in kinds) else None

    for kinds in ((_Vector, _Vector), (_Vector, types.float64), (types.float64, _Vector)):
        lower_builtin(symbol, *kinds)(_lanewise(result, emit)[1])


for _name, _instruction in (("add", "fadd"), ("sub", "fsub"), ("mul", "fmul"), ("truediv", "fdiv")):
    for _symbol in (_name, f"i{_name}"):
        _define(getattr(operator, _symbol), FLOATS, getattr(ir.IRBuilder, _instruction))
for _name, _sign in (("lt", "<"), ("le", "<="), ("gt", ">"), ("eq", "==")):
    _define(getattr(operator, _name), FLAGS, lambda builder, a, b, sign=_sign: builder.fcmp_ordered(sign, a, b))


@intrinsic
def filled(_: Any, number: Any) -> Any:
    return _lanewise(FLOATS, lambda _, value: value, number)


@intrinsic
def where(_: Any, flags: Any, chosen: Any, other: Any) -> Any:
    return _lanewise(FLOATS, ir.IRBuilder.select, flags, chosen, other)


def _lesser(builder: Any, one: Any, other: Any) -> Any:
    return builder.select(builder.fcmp_ordered("<", one, other), one, other)


def _greater(builder: Any, one: Any, other: Any) -> Any:
    return builder.select(builder.fcmp_ordered(">", one, other), one, other)


@intrinsic
def least(_: Any, one: Any, other: Any) -> Any:
    """`other`, if either is NaN."""
    return _lanewise(FLOATS, _lesser, one, other)


@intrinsic
def greatest(_: Any, one: Any, other: Any) -> Any:
    """`other`, if either is NaN."""
    return _lanewise(FLOATS, _greater, one, other)


@inlined
def clamped(values: Any) -> Any:
    """Within [0, 1]. NaN stays."""
    return least(1, greatest(0, values))


@intrinsic
def magnitude(_: Any, values: Any) -> Any:
    return _lanewise(FLOATS, lambda builder, own: _call(builder, f"fabs.v{own.type.count}f64", own.type, own), values)


@intrinsic
def nearest_whole(_: Any, values: Any) -> Any:
    return _lanewise(FLOATS, lambda builder, own: _call(builder, f"rint.v{LANES}f64", _FLOATS, own), values)


@intrinsic
def as_bits(_: Any, flags: Any) -> Any:
    """A word with lane k's flag in bit k."""
    return _lanewise(
        types.uint64, lambda builder, own: builder.zext(builder.bitcast(own, ir.IntType(own.type.count)), _INDEX), flags
    )


def _across_lanes(combine: Emit) -> Any:
    """An intrinsic that combines the lanes into one float, from the first to the last."""

    def generate(_: Any, builder: Any, __: Any, given: Any) -> Any:
        lanes = (builder.extract_element(given[0], _INT(place)) for place in range(LANES))
        return reduce(partial(combine, builder), lanes)

    return intrinsic(lambda _, values: (types.float64(FLOATS), generate))


lane_sum, lane_min, lane_max = map(_across_lanes, (ir.IRBuilder.fadd, _lesser, _greater))


@intrinsic
def first_lanes(_: Any, count: Any) -> Any:
    return FLAGS(types.int64), lambda _, builder, __, given: _first_lanes(builder, *given)


def _first_lanes(builder: Any, count: Any) -> Any:
    return builder.icmp_signed("<", ir.VectorType(_INDEX, LANES)(list(range(LANES))), _in_every_lane(builder, count))


def _place(context: Any, builder: Any, kind: Any, array: Any, index: Any) -> tuple[Any, Any]:
    """Where an item is, and how many there are from it on."""
    assert kind.layout == "C" and kind.dtype == types.float64, f"lanes cannot lie in {kind}"  # noqa: PT018
    held = context.make_array(kind)(context, builder, array)
    return builder.bitcast(builder.gep(held.data, [index]), _FLOATS.as_pointer()), builder.sub(held.nitems, index)


def _whole_or_part(builder: Any, count: Any) -> Any:
    """Moving only some lanes is slow on many processors, so it has a branch of its own."""
    return builder.if_else(builder.icmp_signed(">=", count, _INDEX(LANES)), likely=True)


@intrinsic
def load(_: Any, array: Any, index: Any) -> Any:
    """Lanes past the end of a row hold the start of the next, and those past the end of the array hold 0."""

    def generate(context: Any, builder: Any, signature: Any, given: Any) -> Any:
        (place, left), result = _place(context, builder, array, *given), cgutils.alloca_once(builder, _FLOATS)
        with _whole_or_part(builder, left) as (whole, part):
            with whole:
                builder.store(builder.load(place, align=8), result)
            with part:
                masked = place, _INT(8), _first_lanes(builder, left), _FLOATS(None)
                builder.store(_call(builder, f"masked.load.v{LANES}f64.p0", _FLOATS, *masked), result)
        return builder.load(result)

    return FLOATS(array, types.int64), generate


@inlined
def load_before(array: Any, index: int, finish: int) -> Any:
    """Lanes from `finish` on hold NaN."""
    values = load(array, index)
    if index + LANES > finish:
        values = where(first_lanes(finish - index), values, nan)
    return values


@intrinsic
def store(_: Any, array: Any, index: Any, values: Any, count: Any) -> Any:
    """At most `count` lanes."""

    def generate(context: Any, builder: Any, signature: Any, given: Any) -> Any:
        place, own, count = _place(context, builder, array, given[0], given[1])[0], given[2], given[3]
        with _whole_or_part(builder, count) as (whole, part):
            with whole:
                builder.store(own, place, align=8)
            with part:
                _call(
                    builder,
                    f"masked.store.v{LANES}f64.p0",
                    ir.VoidType(),
                    own,
                    place,
                    _INT(8),
                    _first_lanes(builder, count),
                )
        return context.get_dummy_value()

    return types.void(array, types.int64, FLOATS, types.int64), generate


def _tile_place(context: Any, builder: Any, kind: Any, array: Any, row: Any) -> Any:
    place = _place(context, builder, kind, array, builder.mul(row, _INDEX(TILE)))[0]
    return builder.bitcast(place, _TILE.as_pointer())


@intrinsic
def load_tile(_: Any, array: Any, row: Any) -> Any:
    """A whole row of an array with TILE columns. It must be there."""

    def generate(context: Any, builder: Any, signature: Any, given: Any) -> Any:
        return builder.load(_tile_place(context, builder, array, *given), align=8)

    return _Vector(False, TILE)(array, types.int64), generate


@intrinsic
def store_tile(_: Any, array: Any, row: Any, values: Any) -> Any:
    """A whole row of an array with TILE columns. It must be there."""

    def generate(context: Any, builder: Any, signature: Any, given: Any) -> Any:
        builder.store(given[2], _tile_place(context, builder, array, given[0], given[1]), align=8)
        return context.get_dummy_value()

    return types.void(array, types.int64, _Vector(False, TILE)), generate


@intrinsic
def filled_tile(_: Any, number: Any) -> Any:
    """A tile with one number in every lane."""
    return _Vector(False, TILE)(types.float64), lambda _, builder, __, given: _in_every_lane(builder, given[0], TILE)


@intrinsic
def transpose_square(_: Any, source: Any, row: Any, column: Any, target: Any) -> Any:
    """Copy SQUARE x SQUARE items of a matrix, all of which must be there, to the mirrored place in another."""

    def generate(context: Any, builder: Any, signature: Any, given: Any) -> Any:
        def line(kind: Any, array: Any, down: Any, across: Any, offset: int) -> Any:
            width = builder.extract_value(context.make_array(kind)(context, builder, array).shape, 1)
            index = builder.add(builder.mul(builder.add(down, _INDEX(offset)), width), across)
            return builder.bitcast(_place(context, builder, kind, array, index)[0], _SIDE.as_pointer())

        def picked(one: Any, other: Any, *places: int) -> Any:
            return builder.shuffle_vector(one, other, ir.VectorType(_INT, SQUARE)(places))

        a, b, c, d = (
            builder.load(line(source, given[0], given[1], given[2], offset), align=8) for offset in range(SQUARE)
        )
        pairs = [(picked(a, b, *places), picked(c, d, *places)) for places in ((0, 4, 2, 6), (1, 5, 3, 7))]
        columns = [picked(*pair, *places) for places in ((0, 1, 4, 5), (2, 3, 6, 7)) for pair in pairs]
        for offset, values in enumerate(columns):
            builder.store(values, line(target, given[3], given[2], given[1], offset), align=8)
        return context.get_dummy_value()

    return types.void(source, types.int64, types.int64, target), generate


@intrinsic
def prefetch(_: Any, array: Any, index: Any) -> Any:
    """Start fetching an item from memory. Any index is safe."""

    def generate(context: Any, builder: Any, signature: Any, given: Any) -> Any:
        place = builder.bitcast(_place(context, builder, array, *given)[0], cgutils.voidptr_t)
        _call(builder, "prefetch.p0", ir.VoidType(), place, _INT(0), _INT(3), _INT(1))
        return context.get_dummy_value()

    return types.void(array, types.int64), generate
