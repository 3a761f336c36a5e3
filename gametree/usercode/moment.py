"""What the tracer writes down: the calls of a student's functions, and the moments in them."""

from __future__ import annotations

from dataclasses import dataclass, field
from typing import Literal

from gametree.trace.bounds import Bounds
from gametree.usercode.answer import Answer
from gametree.usercode.source import Source
from gametree.usercode.spy import Question, SeenNode

EventKind = Literal[
    "enter",  # a function starts
    "line",  # a line has run
    "call",  # a line is about to call another function
    "return",  # a line has run, and its function returns
    "ask",  # part of a line: it asks the game about another node than its function's
    "leave",  # not a line: the search is done with a node, though no call returns from it
    "fail",
]


@dataclass(eq=False, slots=True)
class Call:
    name: str
    source: Source | None
    caller: Call | None
    spot: SeenNode | None  # the node among its arguments
    returned: str | None = None  # as text
    answer: Answer = field(default_factory=Answer)


@dataclass(eq=False, slots=True)
class LineEvent:
    event: EventKind
    call: Call
    line: int
    variables: dict[str, str]  # as they are afterwards
    changed: tuple[str, ...] = ()
    window: Bounds | None = None  # as the function holds it
    questions: tuple[Question, ...] = ()
    other: Call | None = None  # the call that is about to be made, or that has just returned
    held: bool | None = None  # whether the line's test was true
    spot: SeenNode | None = None  # where it happens, which is settled after the run
