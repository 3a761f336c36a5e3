"""A vector of four 64-bit numbers, such as a bitboard for each line through a square.

One SIMD ("single instruction, multiple data") instruction works on all four at once. Numba has
no such type, so this file adds one, for compiled code only. LLVM, the compiler that Numba uses,
turns it into whatever instructions the processor has.
"""

import operator
from collections.abc import Callable
from typing import Any, cast

import numpy as np
from llvmlite import ir
from numba import extending, types

numba: Any = extending  # typed as Any, because the module has few annotations
WORD = ir.IntType(64)
LLVM_VECTOR = ir.VectorType(WORD, 4)
INDICES = [ir.IntType(32)(index) for index in range(4)]


class VectorType(types.Type):
    def __init__(self) -> None:
        cast(Any, super()).__init__("Vector")


VECTOR_TYPE = VectorType()
numba.register_model(VectorType)(
    lambda models, kind: numba.models.PrimitiveModel(models, kind, LLVM_VECTOR)
)


def _operator(symbol: Callable[..., Any], instruction: str) -> None:
    """Make an operator such as `&` work on two vectors, element by element."""
    numba.type_callable(symbol)(
        lambda _: lambda a, b: VECTOR_TYPE if a == b == VECTOR_TYPE else None
    )
    numba.lower_builtin(symbol, VectorType, VectorType)(
        lambda _context, builder, _types, arguments: getattr(builder, instruction)(*arguments)
    )


_operator(operator.add, "add")
_operator(operator.and_, "and_")
_operator(operator.or_, "or_")
_operator(operator.lshift, "shl")
_operator(operator.rshift, "lshr")


def _vector(_context: Any, a: Any, b: Any, c: Any, d: Any) -> Any:
    def emit(_context: Any, builder: Any, _types: Any, arguments: Any) -> Any:
        result = LLVM_VECTOR(ir.Undefined)
        for index, bits in zip(INDICES, arguments, strict=True):
            result = builder.insert_element(result, bits, index)
        return result

    return VECTOR_TYPE(*[types.uint64] * 4), emit


def _load_vector(_context: Any, array: Any, start: Any) -> Any:
    def emit(context: Any, builder: Any, _types: Any, arguments: Any) -> Any:
        data = context.make_array(array)(context, builder, arguments[0]).data
        address = builder.bitcast(builder.gep(data, [arguments[1]]), LLVM_VECTOR.as_pointer())
        return builder.load(address, align=8)

    return VECTOR_TYPE(array, types.int64), emit


def _element(_context: Any, four: Any, index: Any) -> Any:
    def emit(_context: Any, builder: Any, _types: Any, arguments: Any) -> Any:
        return builder.extract_element(*arguments)

    return types.uint64(VECTOR_TYPE, types.int64), emit


def _where(_context: Any, test: Any, kept: Any) -> Any:
    def emit(_context: Any, builder: Any, _types: Any, arguments: Any) -> Any:
        return builder.select(
            builder.icmp_unsigned("!=", arguments[0], LLVM_VECTOR(0)), arguments[1], LLVM_VECTOR(0)
        )

    return VECTOR_TYPE(VECTOR_TYPE, VECTOR_TYPE), emit


def _union(_context: Any, four: Any) -> Any:
    def emit(_context: Any, builder: Any, _types: Any, arguments: Any) -> Any:
        signature = ir.FunctionType(WORD, [LLVM_VECTOR])
        name = "llvm.vector.reduce.or.v4i64"
        return builder.call(builder.module.declare_intrinsic(name, fnty=signature), arguments)

    return types.uint64(VECTOR_TYPE), emit


# Make a vector from four numbers.
vector: Callable[[Any, Any, Any, Any], Any] = numba.intrinsic(_vector)
# `load_vector(array, start)`: a vector of `array[start : start + 4]`. All four must exist.
load_vector: Callable[[Any, int], Any] = numba.intrinsic(_load_vector)
# `element(four, index)`: one number of a vector.
element: Callable[[Any, int], np.uint64] = numba.intrinsic(_element)
# `where(test, kept)`: `kept`, with 0 in each place where `test` has 0.
where: Callable[[Any, Any], Any] = numba.intrinsic(_where)
# The squares that are in any of the four bitboards.
union: Callable[[Any], np.uint64] = numba.intrinsic(_union)
