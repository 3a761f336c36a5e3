"""How the engine is compiled, and the processor's instructions that Python has no word for."""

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

# Counting references to arrays would cost more than the search, and threads would fight over
# the counts. With that turned off (`_nrt`), compiled code cannot allocate, and it has no need to.
OPTIONS: dict[str, Any] = {"nogil": True, "_nrt": False, "error_model": "numpy"}
SOURCES = crc32(b"".join(path.read_bytes() for path in sorted(Path(__file__).parent.glob("*.py"))))


def compiled(function: Function) -> Function:
    """Compile a function at its first call, and keep the machine code for the next process.

    A recursive call must pass exactly the types that its function was called with: a variable,
    never a bare `1`. Otherwise the next process crashes when it loads the code, as it also does
    if two functions call each other.
    """
    # Numba notices a change to a function's own file only, so the name vouches for the others.
    function.__qualname__ += f"_{SOURCES:08x}"
    try:
        return cast(Function, numba.njit(cache=True, **OPTIONS)(function))
    except RuntimeError:  # there is nowhere to write, so each process compiles for itself
        return cast(Function, numba.njit(**OPTIONS)(function))


def inlined(function: Function) -> Function:
    """Compile a small function into each of its callers, which must be compiled too."""
    options = OPTIONS | {"forceinline": True, "no_cfunc_wrapper": True}
    return register_jitable(**options)(function)


def _instruction(returns: Any, emit: Callable[[Any, Any], Any]) -> Any:
    """A function of one argument for compiled code, whose body `emit` writes in LLVM's terms."""

    def typed(_context: Any, argument: Any) -> Any:
        return returns(argument), lambda _context, code, _types, given: emit(code, given[0])

    return cast(Any, intrinsic)(typed)


BYTE, WORD = ir.IntType(8), ir.IntType(32)
FALSE = ir.IntType(1)(0)


def _prefetch(code: Any, record: Any) -> None:
    address = code.bitcast(record, BYTE.as_pointer())
    shape = ir.FunctionType(ir.VoidType(), [address.type, WORD, WORD, WORD])
    prefetch = code.module.declare_intrinsic("llvm.prefetch", [address.type], shape)
    code.call(prefetch, [address, WORD(0), WORD(3), WORD(1)])


def _try_lock(code: Any, record: Any) -> Any:
    held = code.atomic_rmw("xchg", code.bitcast(record, BYTE.as_pointer()), BYTE(1), "acquire")
    return code.icmp_unsigned("==", held, BYTE(0))


def _unlock(code: Any, record: Any) -> None:
    code.store_atomic(BYTE(0), code.bitcast(record, BYTE.as_pointer()), "release", 1)


Count = Callable[[np.uint64], int]

count: Count = _instruction(types.int64, lambda code, bits: code.ctpop(bits))
zeros_below: Count = _instruction(types.int64, lambda code, bits: code.cttz(bits, FALSE))

# Start to fetch a record from memory, without waiting for it.
prefetch: Callable[[Any], None] = _instruction(types.none, _prefetch)

# A record's first byte as a lock. Of threads that try at the same moment, exactly one gets it.
try_lock: Callable[[Any], bool] = _instruction(types.boolean, _try_lock)
unlock: Callable[[Any], None] = _instruction(types.none, _unlock)
