"""Operations that the processor has and that Numba offers no function for."""

from typing import Any

from llvmlite import ir
from numba import types
from numba.core import cgutils
from numba.extending import intrinsic


@intrinsic
def call(_: Any, address: Any, argument: Any) -> Any:
    """Call the kernel at `address`, which returns nothing. Its exceptions pass through."""

    def generate(context: Any, builder: Any, signature: Any, values: Any) -> Any:
        convention = context.call_conv
        kind = convention.get_function_type(types.none, [argument])
        function = builder.inttoptr(values[0], kind.as_pointer())
        status, _ = convention.call_function(builder, function, types.none, [argument], values[1:])
        with cgutils.if_unlikely(builder, status.is_error):
            convention.return_status_propagate(builder, status)

    return types.none(types.int64, argument), generate


def _unary(source: Any, result: Any, emit: Any) -> Any:
    @intrinsic
    def operation(_: Any, value: Any) -> Any:
        return result(source), lambda context, builder, signature, values: emit(builder, values[0])

    return operation


_WORD, _FLOAT = types.int64, types.float64

as_float = _unary(_WORD, _FLOAT, lambda builder, word: builder.bitcast(word, ir.DoubleType()))
as_word = _unary(_FLOAT, _WORD, lambda builder, number: builder.bitcast(number, ir.IntType(64)))
count_bits = _unary(_WORD, _WORD, lambda builder, word: builder.ctpop(word))
trailing_zeros = _unary(_WORD, _WORD, lambda builder, word: builder.cttz(word, cgutils.false_bit))
leading_zeros = _unary(_WORD, _WORD, lambda builder, word: builder.ctlz(word, cgutils.false_bit))


@intrinsic
def high_product(_: Any, a: Any, b: Any) -> Any:
    """Return the top 64 bits of the product of two unsigned words."""

    def generate(context: Any, builder: Any, signature: Any, values: Any) -> Any:
        wide = ir.IntType(128)
        product = builder.mul(*(builder.zext(value, wide) for value in values))
        return builder.trunc(builder.lshr(product, wide(64)), ir.IntType(64))

    return _WORD(_WORD, _WORD), generate
