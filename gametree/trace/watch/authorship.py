"""Telling a student's code from Python's, a library's and ours."""

import sysconfig
from functools import lru_cache, partial
from inspect import unwrap
from pathlib import Path
from types import CodeType

from gametree.trace.watch.arguments import Function

LIBRARIES = (str(Path(__file__).parents[2] / "_")[:-1], sysconfig.get_path("stdlib"), "<frozen")


def innermost(function: Function) -> Function:
    """The function inside any partials and decorators."""
    inner: Function = unwrap(function)
    return innermost(inner.func) if isinstance(inner, partial) else inner


def home_of(function: Function) -> str | None:
    """The file or cell in which a function was written."""
    code = getattr(innermost(function), "__code__", None)
    return code and code.co_filename


def is_our_search(module: object) -> bool:
    return str(module).startswith("gametree.search.")


def is_theirs(code: CodeType, home: str | None) -> bool:
    """Special methods are left out: most are generated, and none is part of the search."""
    special = code.co_name.startswith("__") and code.co_name.endswith("__")
    if special and code.co_name != "__call__":
        return False
    return code.co_filename == home or not _is_library(code.co_filename)


@lru_cache(maxsize=1024)
def _is_library(file: str) -> bool:
    return file.startswith(LIBRARIES) or "site-packages" in file or "dist-packages" in file
