"""The LLVM instructions that stand in for the plain definitions in `lanes` and `bits`, inside compiled kernels."""

import operator
from collections.abc import Callable
from functools import partial, reduce
from typing import Any

from llvmlite import ir
from numba import float64, int64, types, uint64, void
from numba.core import cgutils
from numba.core.typing.templates import AbstractTemplate, infer_global
from numba.extending import intrinsic, lower_builtin, models, register_model

LANES, TILE, SQUARE = 8, 32, 4
_INDEX, _INT = ir.IntType(64), ir.IntType(32)
_ALIGNMENT, _CACHE_LINE = 8, 64

Emit = Callable[..., Any]


class _Vector(types.Type):  # type: ignore[misc]
    def __init__(self, are_flags: bool, width: int) -> None:
        super().__init__(f"{width} lanes of {'flags' if are_flags else 'floats'}")
        self.are_flags, self.width = are_flags, width


FLOATS, FLAGS, TILE_OF_FLOATS = _Vector(False, LANES), _Vector(True, LANES), _Vector(False, TILE)


@register_model(_Vector)
class _Model(models.PrimitiveModel):  # type: ignore[misc]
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
    return result(*(kind if isinstance(kind, _Vector) else float64 for kind in kinds)), generate


def _compare(sign: str, builder: Any, one: Any, other: Any) -> Any:
    return builder.fcmp_ordered(sign, one, other)


def _select(sign: str, builder: Any, one: Any, other: Any) -> Any:
    return builder.select(_compare(sign, builder, one, other), one, other)


def _call(builder: Any, name: str, result: Any, *values: Any) -> Any:
    kind = ir.FunctionType(result, [value.type for value in values])
    return builder.call(cgutils.get_or_insert_function(builder.module, kind, f"llvm.{name}"), values)


def _define_operator(symbol: Any, result: Any, emit: Emit) -> None:
    @infer_global(symbol)
    class _Typing(AbstractTemplate):  # type: ignore[misc]
        def generic(self, kinds: Any, _: Any) -> Any:
            return _lanewise(result, emit, *kinds)[0] if any(isinstance(own, _Vector) for own in kinds) else None

    for kinds in ((_Vector, _Vector), (_Vector, float64), (float64, _Vector)):
        lower_builtin(symbol, *kinds)(_lanewise(result, emit)[1])


for _name, _instruction in (("add", "fadd"), ("sub", "fsub"), ("mul", "fmul"), ("truediv", "fdiv")):
    for _symbol in (_name, f"i{_name}"):
        _define_operator(getattr(operator, _symbol), FLOATS, getattr(ir.IRBuilder, _instruction))
for _name, _sign in (("lt", "<"), ("le", "<="), ("gt", ">"), ("eq", "==")):
    _define_operator(getattr(operator, _name), FLAGS, partial(_compare, _sign))


def _unary(name: str) -> Any:
    """An intrinsic that applies one of LLVM's own functions to every lane."""

    def emit(builder: Any, values: Any) -> Any:
        return _call(builder, f"{name}.v{values.type.count}f64", values.type, values)

    return intrinsic(lambda _, values: _lanewise(FLOATS, emit, values))


def _across_lanes(combine: Emit) -> Any:
    """An intrinsic that combines the lanes into one float, from the first to the last."""

    def generate(_: Any, builder: Any, __: Any, given: Any) -> Any:
        lanes = (builder.extract_element(given[0], _INT(place)) for place in range(LANES))
        return reduce(partial(combine, builder), lanes)

    return intrinsic(lambda _, values: (float64(FLOATS), generate))


def _of_one_value(signature: Any, emit: Emit) -> Any:
    """An intrinsic with a fixed signature."""
    return intrinsic(lambda _, value: (signature, lambda _, builder, __, given: emit(builder, *given)))


def _as_bits(builder: Any, flags: Any) -> Any:
    return builder.zext(builder.bitcast(flags, ir.IntType(flags.type.count)), _INDEX)


def _first_lanes(builder: Any, count: Any) -> Any:
    return builder.icmp_signed("<", ir.VectorType(_INDEX, LANES)(list(range(LANES))), _in_every_lane(builder, count))


_lesser, _greater = partial(_select, "<"), partial(_select, ">")

count_ones = _of_one_value(int64(uint64), ir.IRBuilder.ctpop)
lowest_one = _of_one_value(int64(uint64), lambda builder, word: builder.cttz(word, cgutils.false_bit))
filled = _of_one_value(FLOATS(float64), _in_every_lane)
filled_tile = _of_one_value(TILE_OF_FLOATS(float64), partial(_in_every_lane, width=TILE))
first_lanes = _of_one_value(FLAGS(int64), _first_lanes)
where = intrinsic(lambda _, flags, chosen, other: _lanewise(FLOATS, ir.IRBuilder.select, flags, chosen, other))
least = intrinsic(lambda _, one, other: _lanewise(FLOATS, _lesser, one, other))
greatest = intrinsic(lambda _, one, other: _lanewise(FLOATS, _greater, one, other))
as_bits = intrinsic(lambda _, flags: _lanewise(uint64, _as_bits, flags))
magnitude, nearest_whole = _unary("fabs"), _unary("rint")
lane_sum, lane_min, lane_max = map(_across_lanes, (ir.IRBuilder.fadd, _lesser, _greater))


class _Array:
    """An array of floats, as the generated code sees it."""

    def __init__(self, context: Any, builder: Any, kind: Any, value: Any) -> None:
        assert kind.layout == "C" and kind.dtype == float64, f"lanes cannot lie in {kind}"  # noqa: PT018
        self._builder = builder
        self.fields = context.make_array(kind)(context, builder, value)

    def pointer(self, index: Any, width: int = LANES) -> Any:
        """To `width` items, from a flat index on."""
        first = self._builder.gep(self.fields.data, [index])
        return self._builder.bitcast(first, ir.VectorType(ir.DoubleType(), width).as_pointer())


def _on_arrays(signature: Any, emit: Emit) -> tuple[Any, Emit]:
    """A signature and its code. `emit` gets the builder and then the arguments, with each array as an `_Array`."""

    def generate(context: Any, builder: Any, _: Any, values: Any) -> Any:
        # Vectors that overflow the registers wait on the stack. Where one straddled two cache lines, as happens on some
        # threads and in some processes, a kernel would take up to three times as long.
        builder.function.attributes.add("nounwind")  # true of all kernels; llvmlite writes no alignment by itself
        builder.function.attributes.alignstack = _CACHE_LINE
        arguments = [
            _Array(context, builder, kind, value) if isinstance(kind, types.Array) else value
            for kind, value in zip(signature.args, values, strict=True)
        ]
        result = emit(builder, *arguments)
        return context.get_dummy_value() if result is None else result

    return signature, generate


def _whole_or_part(builder: Any, count: Any) -> Any:
    """Moving only some lanes is slow on many processors, so it has a branch of its own."""
    return builder.if_else(builder.icmp_signed(">=", count, _INDEX(LANES)), likely=True)


def _load(builder: Any, array: _Array, index: Any) -> Any:
    pointer, left = array.pointer(index), builder.sub(array.fields.nitems, index)
    kind = ir.VectorType(ir.DoubleType(), LANES)
    result = cgutils.alloca_once(builder, kind)
    with _whole_or_part(builder, left) as (whole, part):
        with whole:
            builder.store(builder.load(pointer, align=_ALIGNMENT), result)
        with part:
            mask = _first_lanes(builder, left)
            values = _call(builder, f"masked.load.v{LANES}f64.p0", kind, pointer, _INT(_ALIGNMENT), mask, kind(None))
            builder.store(values, result)
    return builder.load(result)


def _load_whole(builder: Any, array: _Array, index: Any) -> Any:
    return builder.load(array.pointer(index), align=_ALIGNMENT)


def _store(builder: Any, array: _Array, index: Any, values: Any, count: Any) -> None:
    pointer = array.pointer(index)
    with _whole_or_part(builder, count) as (whole, part):
        with whole:
            builder.store(values, pointer, align=_ALIGNMENT)
        with part:
            mask = _first_lanes(builder, count)
            _call(builder, f"masked.store.v{LANES}f64.p0", ir.VoidType(), values, pointer, _INT(_ALIGNMENT), mask)


def _load_tile(builder: Any, array: _Array, row: Any) -> Any:
    return builder.load(array.pointer(builder.mul(row, _INDEX(TILE)), TILE), align=_ALIGNMENT)


def _store_tile(builder: Any, array: _Array, row: Any, values: Any) -> None:
    builder.store(values, array.pointer(builder.mul(row, _INDEX(TILE)), TILE), align=_ALIGNMENT)


def _transpose_square(builder: Any, source: _Array, row: Any, column: Any, target: _Array) -> None:
    def line(array: _Array, down: Any, across: Any, offset: int) -> Any:
        width = builder.extract_value(array.fields.shape, 1)
        return array.pointer(builder.add(builder.mul(builder.add(down, _INDEX(offset)), width), across), SQUARE)

    def picked(one: Any, other: Any, places: tuple[int, ...]) -> Any:
        return builder.shuffle_vector(one, other, ir.VectorType(_INT, SQUARE)(places))

    a, b, c, d = (builder.load(line(source, row, column, offset), align=_ALIGNMENT) for offset in range(SQUARE))
    pairs = [(picked(a, b, places), picked(c, d, places)) for places in ((0, 4, 2, 6), (1, 5, 3, 7))]
    columns = [picked(top, bottom, places) for places in ((0, 1, 4, 5), (2, 3, 6, 7)) for top, bottom in pairs]
    for offset, values in enumerate(columns):
        builder.store(values, line(target, column, row, offset), align=_ALIGNMENT)


def _prefetch(builder: Any, array: _Array, index: Any) -> None:
    pointer = builder.bitcast(array.pointer(index), cgutils.voidptr_t)
    # For reading, into every level of the cache, as data.
    _call(builder, "prefetch.p0", ir.VoidType(), pointer, _INT(0), _INT(3), _INT(1))


load = intrinsic(lambda _, array, index: _on_arrays(FLOATS(array, int64), _load))
load_whole = intrinsic(lambda _, array, index: _on_arrays(FLOATS(array, int64), _load_whole))
store = intrinsic(lambda _, array, index, values, count: _on_arrays(void(array, int64, FLOATS, int64), _store))
load_tile = intrinsic(lambda _, array, row: _on_arrays(TILE_OF_FLOATS(array, int64), _load_tile))
store_tile = intrinsic(lambda _, array, row, values: _on_arrays(void(array, int64, TILE_OF_FLOATS), _store_tile))
prefetch = intrinsic(lambda _, array, index: _on_arrays(void(array, int64), _prefetch))
transpose_square = intrinsic(
    lambda _, source, row, column, target: _on_arrays(void(source, int64, int64, target), _transpose_square)
)


_COUNTS = types.int16[:, ::1]
_WORD_OF_FLAGS, _WORD_OF_BYTES, _WORD_OF_COUNTS = (ir.VectorType(ir.IntType(bits), _INDEX.width) for bits in (1, 8, 16))


def _item(builder: Any, fields: Any, index: Any, kind: Any = _INDEX) -> Any:
    return builder.bitcast(builder.gep(fields.data, [index]), kind.as_pointer())


def _for_each_count(builder: Any, number: Any) -> Any:
    return _in_every_lane(builder, builder.trunc(number, _WORD_OF_COUNTS.element), _WORD_OF_COUNTS.count)


def _at_most(context: Any, builder: Any, _: Any, values: Any) -> Any:
    counts, index, limit = values
    fields = context.make_array(_COUNTS)(context, builder, counts)
    own = builder.load(_item(builder, fields, index, _WORD_OF_COUNTS), align=2)
    return builder.bitcast(builder.icmp_signed("<=", own, _for_each_count(builder, limit)), _INDEX)


def _add_rows(context: Any, builder: Any, signature: Any, values: Any) -> None:
    counts, index, sign, table, word, rows, first, stop = (
        context.make_array(kind)(context, builder, value) if isinstance(kind, types.Array) else value
        for kind, value in zip(signature.args, values, strict=True)
    )
    sums = cgutils.alloca_once_value(builder, _WORD_OF_BYTES(None))
    with cgutils.for_range(builder, stop, first) as loop:
        row = builder.load(_item(builder, rows, loop.index))
        bits = builder.bitcast(builder.load(_item(builder, table, builder.add(row, word))), _WORD_OF_FLAGS)
        builder.store(builder.add(builder.load(sums), builder.zext(bits, _WORD_OF_BYTES)), sums)
    own = _item(builder, counts, index, _WORD_OF_COUNTS)
    change = builder.mul(builder.zext(builder.load(sums), _WORD_OF_COUNTS), _for_each_count(builder, sign))
    builder.store(builder.add(builder.load(own, align=2), change), own, align=2)


at_most = intrinsic(lambda _, counts, index, limit: (uint64(_COUNTS, int64, int64), _at_most))
add_rows = intrinsic(
    lambda _, counts, index, sign, table, word, rows, first, stop: (
        void(_COUNTS, int64, int64, uint64[:, :, ::1], int64, int64[::1], int64, int64),
        _add_rows,
    )
)
