"""What a search returns."""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any


@dataclass(slots=True)
class Result:
    """A position's value for MAX, and the move that achieves it (`None` at a leaf).

    >>> value, move = Result(value=3, move=0)
    >>> value
    3
    """

    value: float
    move: Any = None

    def __iter__(self) -> Iterator[Any]:
        return iter((self.value, self.move))
