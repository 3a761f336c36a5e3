"""A table that fills itself in."""

from collections.abc import Callable
from typing import TypeVar

Key = TypeVar("Key")
Value = TypeVar("Value")

MOST_KEPT = 50_000


class Memo(dict[Key, Value]):
    """`memo[key]` is `function(key)`, worked out once. It is quicker than `functools.cache`."""

    __slots__ = ("function",)

    def __init__(self, function: Callable[[Key], Value]) -> None:
        self.function = function

    def __missing__(self, key: Key) -> Value:
        if len(self) >= MOST_KEPT:
            self.clear()
        value = self[key] = self.function(key)
        return value
