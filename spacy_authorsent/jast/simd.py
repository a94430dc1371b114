"""Sixteen floats at a time, for numba kernels.

The sampler's loops are 20 to 150 long, too short for LLVM's loop vectoriser to pay. These
operations emit portable LLVM vectors, which become AVX-512, AVX2 or NEON as the machine allows.
An index is a tuple whose last entry is the first of `WIDTH` consecutive elements.
"""

import operator
from collections.abc import Callable
from typing import Any

from llvmlite import ir
from numba import extending, types
from numba.core import cgutils
from numba.extending import lower_builtin, models, register_model, type_callable

from spacy_authorsent.compiled import compile_kernel

WIDTH = 16

# Neither allocates, so both can do without reference counts, which would double a token's cost.
kernel = compile_kernel(_nrt=False)
step = compile_kernel(cached=False, _nrt=False, forceinline=True, no_cpython_wrapper=True, no_cfunc_wrapper=True)

intrinsic: Callable[..., Callable[..., Any]] = extending.intrinsic

_INT = ir.IntType(32)
_INTS = ir.VectorType(_INT, WIDTH)
_FLOATS = ir.VectorType(ir.FloatType(), WIDTH)
_DOUBLES = ir.VectorType(ir.DoubleType(), WIDTH)
_ZEROS = ir.Constant(_FLOATS, None)
_POSITIONS = ir.Constant(_INTS, list(range(WIDTH)))


class Lanes(types.Type):
    """The numba type of `WIDTH` float32 values. Arithmetic works on it, also with a number on the right."""


LANES = Lanes("Lanes")


@register_model(Lanes)
class _LanesModel(models.PrimitiveModel):
    def __init__(self, manager: Any, numba_type: Any) -> None:
        super().__init__(manager, numba_type, _FLOATS)


def padded(size: int) -> int:
    """`size` rounded up to whole lanes."""
    return -(-size // WIDTH) * WIDTH


def _address(context: Any, builder: Any, signature: Any, arguments: Any, vector: Any) -> Any:
    array_type, index_type = signature.args[:2]
    array = context.make_array(array_type)(context, builder, arguments[0])
    index = [
        context.cast(builder, entry, entry_type, types.intp)
        for entry, entry_type in zip(cgutils.unpack_tuple(builder, arguments[1]), index_type, strict=True)
    ]
    if context.enable_boundscheck and isinstance(vector, ir.VectorType):
        last = builder.add(index[-1], index[-1].type(WIDTH - 1))
        cgutils.get_item_pointer(context, builder, array_type, array, [*index[:-1], last], boundscheck=True)
    pointer = cgutils.get_item_pointer(
        context, builder, array_type, array, index, boundscheck=context.enable_boundscheck
    )
    return builder.bitcast(pointer, vector.as_pointer())


def _repeat(builder: Any, value: Any) -> Any:
    empty = ir.Constant(ir.VectorType(value.type, WIDTH), None)
    first = builder.insert_element(empty, value, _INT(0))
    return builder.shuffle_vector(first, empty, ir.Constant(_INTS, None))


def _as_lanes(context: Any, builder: Any, value: Any, value_type: Any) -> Any:
    if value_type == LANES:
        return value
    return _repeat(builder, context.cast(builder, value, value_type, types.float32))


def _shift(builder: Any, lanes: Any, distance: int) -> Any:
    order = [WIDTH + lane - distance for lane in range(WIDTH)]
    return builder.shuffle_vector(_ZEROS, lanes, ir.Constant(_INTS, order))


def _is_lane(context: Any, builder: Any, lane: Any, lane_type: Any) -> Any:
    lane = context.cast(builder, lane, lane_type, types.int32)
    return builder.icmp_signed("==", _POSITIONS, _repeat(builder, lane))


@intrinsic
def load(typing: Any, array: Any, index: Any) -> Any:
    """Lanes from a float32 or int32 array."""

    def emit(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        vector = {types.float32: _FLOATS, types.int32: _INTS}[array.dtype]
        values = builder.load(_address(context, builder, signature, arguments, vector), align=4, typ=vector)
        return values if vector is _FLOATS else builder.sitofp(values, _FLOATS)

    return LANES(array, index), emit


@intrinsic
def store(typing: Any, array: Any, index: Any, lanes: Any) -> Any:
    """Write lanes to a float32 array."""

    def emit(context: Any, builder: Any, signature: Any, arguments: Any) -> None:
        builder.store(arguments[2], _address(context, builder, signature, arguments, _FLOATS), align=4)

    return types.void(array, index, lanes), emit


@intrinsic
def multiply_into(typing: Any, array: Any, index: Any, lanes: Any) -> Any:
    """Multiply a float64 array in place: long products would underflow float32."""

    def emit(context: Any, builder: Any, signature: Any, arguments: Any) -> None:
        address = _address(context, builder, signature, arguments, _DOUBLES)
        factors = builder.fpext(arguments[2], _DOUBLES)
        builder.store(builder.fmul(builder.load(address, align=8, typ=_DOUBLES), factors), address, align=8)

    return types.void(array, index, lanes), emit


@intrinsic
def prefetch(typing: Any, array: Any, index: Any) -> Any:
    """Start fetching this element's cache line."""

    def emit(context: Any, builder: Any, signature: Any, arguments: Any) -> None:
        address = _address(context, builder, signature, arguments, ir.IntType(8))
        function_type = ir.FunctionType(ir.VoidType(), [address.type, _INT, _INT, _INT])
        function = cgutils.get_or_insert_function(builder.module, function_type, "llvm.prefetch.p0")
        for_reading, keep_close, is_data = _INT(0), _INT(3), _INT(1)
        builder.call(function, [address, for_reading, keep_close, is_data])

    return types.void(array, index), emit


@intrinsic
def only(typing: Any, lane: Any, value: Any) -> Any:
    """`value` in one lane and zero in the rest; all zero if `lane` is out of range."""

    def emit(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        chosen = _is_lane(context, builder, arguments[0], lane)
        return builder.select(chosen, _as_lanes(context, builder, arguments[1], value), _ZEROS)

    return LANES(lane, value), emit


@intrinsic
def total(typing: Any, lanes: Any) -> Any:
    """The sum of the lanes, added in a fixed order so that every machine gets the same bits."""

    def emit(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        values, size = arguments[0], WIDTH
        while size > 1:
            size //= 2
            orders = [ir.Constant(ir.VectorType(_INT, size), list(range(i, i + size))) for i in (0, size)]
            values = builder.fadd(*(builder.shuffle_vector(values, values, order) for order in orders))
        return builder.extract_element(values, _INT(0))

    return types.float32(lanes), emit


@intrinsic
def find_lane(typing: Any, weights: Any, threshold: Any) -> Any:
    """The last lane of positive weight whose predecessors sum to at most `threshold`.

    Rounding can therefore never select an impossible outcome. Lane 0 if no weight is positive.
    """

    def emit(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        before = _shift(builder, arguments[0], 1)
        for distance in (1, 2, 4, 8):
            before = builder.fadd(before, _shift(builder, before, distance))
        reached = builder.fcmp_ordered("<=", before, _as_lanes(context, builder, arguments[1], threshold))
        possible = builder.fcmp_ordered(">", arguments[0], _ZEROS)
        bits = builder.bitcast(builder.and_(reached, possible), ir.IntType(WIDTH))
        bits = builder.or_(builder.zext(bits, ir.IntType(64)), ir.IntType(64)(1))
        return builder.sub(bits.type(63), builder.ctlz(bits, cgutils.true_bit))

    return types.int64(weights, threshold), emit


def _define_operator(function: Callable[..., Any], instruction: str) -> None:
    @type_callable(function)
    def infer(context: Any) -> Any:
        return lambda left, right: LANES if LANES in (left, right) else None

    @lower_builtin(function, Lanes, Lanes)
    @lower_builtin(function, Lanes, types.Number)
    def emit(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        return getattr(builder, instruction)(arguments[0], _as_lanes(context, builder, arguments[1], signature.args[1]))


_define_operator(operator.add, "fadd")
_define_operator(operator.sub, "fsub")
_define_operator(operator.mul, "fmul")
_define_operator(operator.truediv, "fdiv")
