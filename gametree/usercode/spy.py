"""A game that plays like the real one, and notes what it is asked about each node."""

from __future__ import annotations

from collections.abc import Callable, Iterator
from contextlib import suppress
from copy import copy
from dataclasses import dataclass, field
from functools import partial
from types import FrameType
from typing import Any, NamedTuple, cast

from gametree.games.game import AnyGame, OverriddenGame
from gametree.timeouts import TimeLimit

# Python shares small numbers, short strings and the empty tuple, but never those of a subclass.
SUBCLASSES = {
    kind: type(kind.__name__, (kind,), {"__slots__": ()})
    for kind in (int, float, str, bytes, tuple, frozenset)
}


def distinct_copy(state: Any) -> Any:
    """A new object that equals `state`; or `state` itself if there can be none, as for `None`."""
    kind = type(state)
    if kind is tuple and state:
        return (*state,)
    if kind in SUBCLASSES:
        return SUBCLASSES[kind](state)
    with suppress(Exception):
        if isinstance(state, tuple) and not hasattr(state, "__dict__"):
            return tuple.__new__(kind, state)  # whatever arguments its own constructor takes
        if (other := copy(state)) == state:
            return other
    return state


QUESTIONS = ("to_move", "actions", "result", "is_terminal", "utility", "evaluate", "chances")
READS = ("utility", "evaluate")
MOST_PLIES = 200


@dataclass(eq=False, slots=True)
class SeenNode:
    """A node whose state has been handed to the function."""

    state: Any  # as the game made it
    handed: Any  # the equal object that stands for this path alone
    path: tuple[Any, ...] = ()
    parent: SeenNode | None = None
    children: list[SeenNode] = field(default_factory=list)
    visited: bool = False
    value: Any = None  # the utility or estimate that was last read

    def upwards(self) -> Iterator[SeenNode]:
        """Itself, and then its ancestors."""
        spot: SeenNode | None = self
        while spot:
            yield spot
            spot = spot.parent


class Question(NamedTuple):
    spot: SeenNode
    method: str
    answer: Any


class GameProxy(OverriddenGame):
    """Passes for the game in `isinstance`."""

    @property  # type: ignore[misc]
    def __class__(self) -> type:
        return type(self._game)


class LoggedMethod(partial[Any]):
    """Equals the method that it stands for, so that a `Table` still knows its game."""

    def __eq__(self, other: object) -> bool:
        return bool(self.args[1] == other)

    def __hash__(self) -> int:
        return hash(self.args[1])


class Spy:
    """`game` is the one to hand over. A node is visited when it is first asked about."""

    def __init__(self, real: AnyGame, state: Any, time_limit: TimeLimit, max_calls: float) -> None:
        self.real, self.time_limit, self.max_calls = real, time_limit, max_calls
        self.root = self.current = SeenNode(state, state, visited=True)
        self.visited = [self.root]
        self.reads: list[SeenNode] = []
        self.calls = 0
        self.answering = False  # whether the game's own code is running
        self.listener: Callable[[Any, Question], None] | None = None
        self._spots: dict[int, SeenNode | None] = {id(state): self.root}  # None: several share it
        self._asked: set[str] = set()  # about the current node, since it became so
        self._methods = {name: getattr(real, name) for name in QUESTIONS if hasattr(real, name)}
        asking = {name: self.asking(name, method) for name, method in self._methods.items()}
        self.game = cast(AnyGame, GameProxy(real, asking))

    def asking(self, question: str, method: Callable[..., Any]) -> Callable[..., Any]:
        """A function of a state, wrapped so that its calls are noted."""
        return LoggedMethod(self._ask, question, method)

    def retire(self) -> None:
        """From now on, `game` just plays."""
        vars(self.game).update(self._methods)
        self.answering = True

    def spot_of(self, state: Any) -> SeenNode | None:
        """The node for which this very object was handed out."""
        return self._spots.get(id(state))

    def spot_in(self, frame: FrameType) -> SeenNode | None:
        """The deepest node among a running function's arguments."""
        spots = map(self.spot_of, arguments_of(frame))
        return max(filter(None, spots), key=lambda spot: len(spot.path), default=None)

    def _ask(
        self, question: str, method: Callable[..., Any], /, state: Any, *more: Any, **named: Any
    ) -> Any:
        if self.answering:
            return method(state, *more, **named)
        self.calls += 1
        if self.calls > self.max_calls or self.time_limit.reason:
            self.time_limit.stop(f"had asked the game {self.max_calls:,} questions")
        self.answering = True
        try:
            spot = self._spots.get(id(state)) or self._recognise(state, question)
            if spot is None:  # a state of the function's own making, from outside the tree
                return method(state, *more, **named)
            self._arrive(spot, question)
            answer = method(state if state is not spot.handed else spot.state, *more, **named)
            if question == "result":
                answer = self._child(spot, *more, *named.values(), state=answer).handed
            elif question in READS:
                spot.value = answer
                if not self.reads or self.reads[-1] is not spot:
                    self.reads.append(spot)
            if self.listener:
                self.listener(state, Question(spot, question, answer))
            return answer
        finally:
            self.answering = False

    def _arrive(self, spot: SeenNode, question: str) -> None:
        if spot is not self.current:
            self.current, self._asked = spot, set()
        self._asked.add(question)
        if not spot.visited:
            spot.visited = True
            self.visited.append(spot)

    def _child(self, parent: SeenNode, move: Any, *, state: Any) -> SeenNode:
        for child in parent.children:
            if child.path[-1] == move:
                return child
        if len(parent.path) >= MOST_PLIES:
            self.time_limit.stop(f"had gone {MOST_PLIES} moves deep")
        # A number or a string may also be a depth or a move, so it is never handed out as it is.
        shared = id(state) in self._spots or type(state) in (int, str)
        child = SeenNode(
            state, distinct_copy(state) if shared else state, (*parent.path, move), parent
        )
        parent.children.append(child)
        self._spots[id(child.handed)] = None if id(child.handed) in self._spots else child
        return child

    def _recognise(self, state: Any, question: str) -> SeenNode | None:
        """The nearest node that equals a state whose identity tells nothing.

        That is a copy, or a state such as `None`, or one that the function made for itself.
        """
        real, repeated = self.real, question in self._asked and question != "result"
        for spot in self.current.upwards():
            for child in spot.children:
                if not child.visited and _same(child.state, state):
                    return child
            # To ask the same again is to have moved on, if an equal sibling is waiting.
            if _same(spot.state, state) and not (repeated and spot is self.current):
                return spot
        if _same(self.current.state, state):
            return self.current
        for spot in self.current.upwards():
            for move in () if real.is_terminal(spot.state) else real.actions(spot.state):
                if _same(after := real.result(spot.state, move), state):
                    return self._child(spot, move, state=after)
        return None


def arguments_of(frame: FrameType) -> list[Any]:
    code, variables = frame.f_code, frame.f_locals
    names = code.co_varnames[: code.co_argcount + code.co_kwonlyargcount]
    return [variables[name] for name in names if name in variables]


def _same(one: Any, other: Any) -> bool:
    return one is other or (one == other) is True  # arrays, for one, answer with an array
