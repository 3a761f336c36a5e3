"""Telling a student's code from Python's, a library's and ours."""

import os
import sysconfig
from functools import lru_cache
from importlib.resources import files
from types import CodeType

from gametree.search.catalogue import innermost
from gametree.usercode.signature import Function

LIBRARIES = (f"{files('gametree')}{os.sep}", sysconfig.get_path("stdlib"), "<frozen")


def home_of(function: Function) -> str | None:
    """The file or cell in which a function was written."""
    code = getattr(innermost(function), "__code__", None)
    return code and code.co_filename


def is_theirs(code: CodeType, home: str | None) -> bool:
    """Special methods are left out: most are generated, and none is part of the search."""
    special = code.co_name.startswith("__") and code.co_name.endswith("__")
    if special and code.co_name != "__call__":
        return False
    return code.co_filename == home or not _is_library(code.co_filename)


@lru_cache(maxsize=1024)
def _is_library(file: str) -> bool:
    return file.startswith(LIBRARIES) or "site-packages" in file or "dist-packages" in file
