"""A list whose items are made when they are asked for."""

from collections.abc import Callable, Sequence
from typing import TypeVar, overload

from gametree.trace.rows import Column

Item = TypeVar("Item")


class LazyList(Sequence[Item]):
    """Reads like `[make(key) for key in keys]`, which for a big trace would not fit in memory."""

    def __init__(self, keys: range | Column, make: Callable[[int], Item]) -> None:
        self._keys = keys
        self._make = make

    def __len__(self) -> int:
        return len(self._keys)

    @overload
    def __getitem__(self, index: int) -> Item: ...
    @overload
    def __getitem__(self, index: slice) -> list[Item]: ...
    def __getitem__(self, index: int | slice) -> Item | list[Item]:
        if isinstance(index, slice):
            return [self._make(int(key)) for key in self._keys[index]]
        return self._make(int(self._keys[index]))

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Sequence) and len(self) == len(other) and self[:] == list(other)

    def __repr__(self) -> str:
        rest = [f"... {len(self) - 30:,} more"] if len(self) > 30 else []
        return f"[{', '.join([*map(repr, self[:30]), *rest])}]"
