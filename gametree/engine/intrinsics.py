"""How the engine is compiled, and processor instructions that Python does not offer."""

from collections.abc import Callable
from pathlib import Path
from typing import Any, TypeVar, cast
from zlib import crc32

import numba
import numpy as np
from llvmlite import ir
from numba import types
from numba.extending import intrinsic, register_jitable

Function = TypeVar("Function", bound=Callable[..., Any])

# `_nrt` turns off reference counting for arrays. It would cost more than the search, and threads
# would wait for each other to update the counts. Without it, compiled code cannot create arrays.
OPTIONS: dict[str, Any] = {
    "nogil": True,
    "_nrt": False,
    "error_model": "numpy",
    "no_cfunc_wrapper": True,  # nothing calls these functions from C, and a wrapper slows compiling
}
SOURCE_CHECKSUM = crc32(
    b"".join(path.read_bytes() for path in sorted(Path(__file__).parent.glob("*.py")))
)

BYTE, WORD = ir.IntType(8), ir.IntType(32)
FALSE = ir.IntType(1)(0)

Count = Callable[[np.uint64], int]


def compiled(function: Function) -> Function:
    """Compile a function at its first call, and keep the machine code for the next process.

    A recursive call must pass exactly the types that its function was called with: a variable,
    never a bare `1`. Otherwise the next process crashes when it loads the code, as it also does
    if two functions call each other.
    """
    # Numba recompiles only when a function's own file changes. With a checksum of all the
    # engine's files in the function's name, a change to any of them has the same effect.
    function.__qualname__ += f"_{SOURCE_CHECKSUM:08x}"
    try:
        return cast(Function, numba.njit(cache=True, **OPTIONS)(function))
    except RuntimeError:  # there is nowhere to write, so each process compiles for itself
        return cast(Function, numba.njit(**OPTIONS)(function))


def inlined(function: Function) -> Function:
    """Compile a small function into each of its callers, which must be compiled too."""
    return register_jitable(forceinline=True, **OPTIONS)(function)


def _instruction(returns: Any, emit: Callable[[Any, Any], Any]) -> Any:
    """Make a function of one argument for compiled code. `emit` writes its body for LLVM."""

    def typed(_context: Any, argument: Any) -> Any:
        return returns(argument), lambda _context, builder, _types, arguments: emit(
            builder, arguments[0]
        )

    return cast(Any, intrinsic)(typed)


def _prefetch(builder: Any, record: Any) -> None:
    address = builder.bitcast(record, BYTE.as_pointer())
    signature = ir.FunctionType(ir.VoidType(), [address.type, WORD, WORD, WORD])
    prefetch = builder.module.declare_intrinsic("llvm.prefetch", [address.type], signature)
    builder.call(prefetch, [address, WORD(0), WORD(3), WORD(1)])


def _try_lock(builder: Any, record: Any) -> Any:
    held = builder.atomic_rmw(
        "xchg", builder.bitcast(record, BYTE.as_pointer()), BYTE(1), "acquire"
    )
    return builder.icmp_unsigned("==", held, BYTE(0))


def _unlock(builder: Any, record: Any) -> None:
    builder.store_atomic(BYTE(0), builder.bitcast(record, BYTE.as_pointer()), "release", 1)


# How many bits are set.
count: Count = _instruction(types.int64, lambda builder, bits: builder.ctpop(bits))

# The number of the lowest bit that is set, which is the first square of a set.
zeros_below: Count = _instruction(types.int64, lambda builder, bits: builder.cttz(bits, FALSE))

# Start to fetch a record from memory, without waiting for it.
prefetch: Callable[[Any], None] = _instruction(types.none, _prefetch)

# Use a record's first byte as a lock. If several threads try at once, exactly one gets it.
try_lock: Callable[[Any], bool] = _instruction(types.boolean, _try_lock)
unlock: Callable[[Any], None] = _instruction(types.none, _unlock)
