"""`Memo`: a dict that works out a missing value and remembers it."""

from collections.abc import Callable
from typing import TypeVar

Key = TypeVar("Key")
Value = TypeVar("Value")

MOST_KEPT = 50_000  # a memo with this many entries is emptied, to limit the memory that it uses


class Memo(dict[Key, Value]):
    """`memo[key]` is `function(key)`, which is worked out only the first time.

    It does the job of `functools.cache`, but a lookup in a dict is quicker than a call.
    """

    __slots__ = ("function",)

    def __init__(self, function: Callable[[Key], Value]) -> None:
        self.function = function

    def __missing__(self, key: Key) -> Value:
        if len(self) >= MOST_KEPT:
            self.clear()
        value = self[key] = self.function(key)
        return value
