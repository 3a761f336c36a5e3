"""Four bitboards side by side, one for each line through a square.

One vector instruction works on all four. Numba has no such type, so this file adds one, for
compiled code only. LLVM turns it into whatever instructions the processor has.
"""

import operator
from collections.abc import Callable
from typing import Any, cast

import numpy as np
from llvmlite import ir
from numba import extending, types

numba: Any = extending  # which has few annotations
WORD = ir.IntType(64)
VECTOR = ir.VectorType(WORD, 4)
PLACES = [ir.IntType(32)(place) for place in range(4)]


class LanesType(types.Type):
    def __init__(self) -> None:
        cast(Any, super()).__init__("Lanes")


LANES = LanesType()
numba.register_model(LanesType)(
    lambda models, kind: numba.models.PrimitiveModel(models, kind, VECTOR)
)


def _operator(symbol: Callable[..., Any], instruction: str) -> None:
    """Let `a & b`, say, work lane by lane."""
    numba.type_callable(symbol)(lambda _: lambda a, b: LANES if a == b == LANES else None)
    numba.lower_builtin(symbol, LanesType, LanesType)(
        lambda _context, code, _types, given: getattr(code, instruction)(*given)
    )


_operator(operator.and_, "and_")
_operator(operator.or_, "or_")
_operator(operator.lshift, "shl")
_operator(operator.rshift, "lshr")


def _lanes(_context: Any, a: Any, b: Any, c: Any, d: Any) -> Any:
    def emit(_context: Any, code: Any, _types: Any, given: Any) -> Any:
        vector = VECTOR(ir.Undefined)
        for place, bits in zip(PLACES, given, strict=True):
            vector = code.insert_element(vector, bits, place)
        return vector

    return LANES(*[types.uint64] * 4), emit


def _where(_context: Any, test: Any, kept: Any) -> Any:
    def emit(_context: Any, code: Any, _types: Any, given: Any) -> Any:
        return code.select(code.icmp_unsigned("!=", given[0], VECTOR(0)), given[1], VECTOR(0))

    return LANES(LANES, LANES), emit


def _union(_context: Any, four: Any) -> Any:
    def emit(_context: Any, code: Any, _types: Any, given: Any) -> Any:
        shape = ir.FunctionType(WORD, [VECTOR])
        name = "llvm.vector.reduce.or.v4i64"
        return code.call(code.module.declare_intrinsic(name, fnty=shape), given)

    return types.uint64(LANES), emit


# Four numbers as lanes.
lanes: Callable[[Any, Any, Any, Any], Any] = numba.intrinsic(_lanes)
# `where(test, kept)`: the lanes of `kept` for which that of `test` is not empty.
where: Callable[[Any, Any], Any] = numba.intrinsic(_where)
# The squares that are in any lane.
union: Callable[[Any], np.uint64] = numba.intrinsic(_union)
