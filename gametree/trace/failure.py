"""How and where a student's function went wrong."""

from dataclasses import dataclass
from typing import Any


@dataclass(frozen=True)
class Failure:
    """An exception from the function, or the stop that was put to it."""

    exception: BaseException
    too_long: bool  # an endless loop or recursion, or just too much work
    what: str  # "raised KeyError: 3", or "was still running after 5 s"
    path: tuple[Any, ...]  # of the node
    node: str  # that node's name
    function: str
    line: int | None  # in the function's file or cell

    @property
    def on_line(self) -> str:
        return f", on line {self.line}" if self.line else ""

    def __str__(self) -> str:
        return f"At {self.node}{self.on_line}, {self.function} {self.what}"
