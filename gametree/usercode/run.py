"""Runs a student's function with a time limit, and logs its calls to the game."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass
from functools import reduce
from numbers import Real
from traceback import walk_tb
from types import FrameType
from typing import Any, Literal

from gametree.games.game import AnyGame
from gametree.search.base import current_recorder, plies, root_state
from gametree.timeouts import Stopped, TimeLimit
from gametree.trace.bounds import back_up
from gametree.trace.node import Node
from gametree.trace.trace import Failure
from gametree.usercode.signature import Function, Parameters, home_of, is_theirs, role_of
from gametree.usercode.spy import SeenNode, Spy

Path = tuple[Any, ...]


class Run:
    """One call of a function, which `go` makes. It raises `CannotCall` at once if it cannot."""

    def __init__(
        self,
        function: Function,
        game: AnyGame,
        state: Any,
        depth: float | None,
        options: Mapping[str, Any],
        *,
        max_calls: float,
        seconds: float,
    ) -> None:
        self.game, self.depth, self.home = game, depth, home_of(function)
        self.parameters = Parameters(function)
        self.time_limit = TimeLimit(seconds)
        self.spy = spy = Spy(game, state, self.time_limit, max_calls)
        if "state" not in self.parameters.roles:
            vars(spy.game)["initial"] = state
        estimates = {
            name: spy.logged("evaluate", given)
            for name, given in options.items()
            if role_of(name) == "evaluate" and callable(given)
        }
        player = game.to_move(state)
        self.call = self.parameters.bind(spy.game, state, player, depth, {**options, **estimates})
        self.returned: Any = None
        self.failure: Failure | None = None
        self.frame: FrameType | None = None  # the frame in which the function failed
        self.node: SeenNode | None = None  # the node at which it failed

    def go(self, call: Callable[[], Any] | None = None) -> None:
        """Call the function. The tracer passes a `call` of its own, which wraps `self.call`."""
        self.returned, error = self.time_limit.run(call or self.call)
        self.spy.stop_logging()
        if error or self.time_limit.reason:
            self.failure = self._failure(error or Stopped())

    @property
    def answer(self) -> "Answer":
        return Answer() if self.failure else read_answer(self.returned, self.game, self.spy.root)

    def _failure(self, error: BaseException) -> Failure:
        spy, frames = self.spy, []
        for frame, line in walk_tb(error.__traceback__):
            if frame.f_code is Spy._ask.__code__:
                break  # what follows is the game's code
            if is_theirs(frame.f_code, self.home):
                frames.append((frame, line))
        nodes = (spy.node_in(frame) for frame, _ in reversed(frames))
        self.node = next(filter(None, nodes), spy.current)
        path = self.node.path
        named = [entry for entry in frames if not entry[0].f_code.co_name.startswith("<")]
        self.frame = (named or frames)[-1][0] if frames else None
        if self.time_limit.reason:
            what = f"{self.time_limit.reason}, and was stopped."
        elif isinstance(error, RecursionError):
            what = "went on calling itself until Python stopped it (RecursionError)."
        else:
            what = f"raised {type(error).__name__}: {error}".removesuffix(": ")
        return Failure(
            exception=error,
            too_long=bool(self.time_limit.reason) or isinstance(error, RecursionError),
            what=what,
            path=path,
            node=reduce(Node.child, path, Node(self.game, spy.root.state)).name,
            function=self.frame.f_code.co_name if self.frame else self.parameters.name,
            line=frames[-1][1] if frames else None,
        )


@dataclass(frozen=True)
class Observation:
    """What a function asked and answered. Its lines are not followed, so this is quick."""

    outcome: Literal["returned", "raised", "too-long"]
    returned: Any  # just as it came
    value: Any  # the number in it, with the function's own sign; None if there is none
    move: Any
    has_move: bool  # whether it had a place for a move, even if that held None
    visited: tuple[Path, ...]  # each node once, in the order of the first question about it
    leaves: tuple[Path, ...]  # those whose utility or estimate was read, each once, in order
    reads: tuple[Path, ...]  # the same, with a leaf again whenever the function came back to it
    calls: int  # questions to the game
    error: Failure | None


def observe(
    function: Function,
    game: AnyGame,
    state: Any = None,
    *,
    depth: int | None = None,
    max_calls: float = 5_000_000,
    seconds: float = 10,
) -> Observation:
    """Call a search function at the root, and report what it did.

    With no `depth` there is no limit, whatever the function's default. A function that asks the
    game more than `max_calls` questions, runs for more than `seconds` or recurses without end is
    stopped. Raises `CannotCall` if its parameters are not understood, or it takes no depth and is
    given one.

    >>> from gametree import Tree, alphabeta
    >>> seen = observe(alphabeta, Tree([[3, 12], [2, 4]]))
    >>> seen.value, seen.move, seen.leaves
    (3, 0, ((0, 0), (0, 1), (1, 0)))
    """
    state = root_state(game, state)
    run = Run(function, game, state, plies(depth), {}, max_calls=max_calls, seconds=seconds)
    token = current_recorder.set(None)
    try:
        run.go()
    finally:
        current_recorder.reset(token)
    spy, failure, answer = run.spy, run.failure, run.answer
    return Observation(
        outcome="returned" if not failure else "too-long" if failure.too_long else "raised",
        returned=run.returned,
        value=answer.value,
        move=answer.move,
        has_move=answer.has_move,
        visited=tuple(node.path for node in spy.visited),
        leaves=tuple(node.path for node in dict.fromkeys(spy.reads)),
        reads=tuple(node.path for node in spy.reads),
        calls=spy.calls,
        error=failure,
    )


@dataclass(frozen=True)
class Answer:
    """The value and the move in whatever a function returned."""

    value: Any = None  # None if no number was returned
    move: Any = None
    has_move: bool = False  # whether there was a place for a move, even if it held None


def is_number(thing: Any) -> bool:
    return isinstance(thing, Real) and not isinstance(thing, bool)


def read_answer(returned: Any, game: AnyGame, node: SeenNode) -> Answer:
    """A value alone, a move alone, a pair in either order, or something with both by name."""
    if is_number(returned):
        return Answer(returned)
    if isinstance(returned, Mapping) and {"value", "move"} <= returned.keys():
        return _answer(returned["value"], returned["move"])
    if hasattr(returned, "value") and hasattr(returned, "move"):
        return _answer(returned.value, returned.move)
    moves = [] if game.is_terminal(node.state) else list(game.actions(node.state))
    if not isinstance(returned, tuple | list) or len(returned) != 2:
        is_move = any(type(move) is type(returned) and move == returned for move in moves)
        return Answer(None, returned, True) if is_move else Answer()

    # A pair may be (value, move) or (move, value). The types usually tell which. If moves are
    # numbers too, take the order that fits the leaves that were read.
    def has_right_types(pair: tuple[Any, Any]) -> tuple[bool, bool]:
        return is_number(pair[0]), pair[1] is None or pair[1] in moves

    def agrees_with_leaves(pair: tuple[Any, Any]) -> tuple[bool, ...]:
        (value, move), expected = pair, _value_from_leaves(game, node)
        chosen = [
            _value_from_leaves(game, child) for child in node.children if child.path[-1] == move
        ]
        read = _values_below(node)
        return value == expected, -value == expected, value in chosen, value in read, -value in read

    first, second = orders = (returned[0], returned[1]), (returned[1], returned[0])
    both_fit = has_right_types(first) == has_right_types(second) and is_number(first[0])
    return _answer(*max(orders, key=agrees_with_leaves if both_fit else has_right_types))


def _answer(value: Any, move: Any) -> Answer:
    return Answer(value if is_number(value) else None, move, True)


def _value_from_leaves(game: AnyGame, node: SeenNode) -> Any:
    """Minimax over the leaves that were read."""
    values = [v for child in node.children if (v := _value_from_leaves(game, child)) is not None]
    if not values:
        return node.value if is_number(node.value) else None
    return back_up(game.to_move(node.state), *zip(values, values, strict=True))[0]


def _values_below(node: SeenNode) -> list[Any]:
    return [node.value, *(value for child in node.children for value in _values_below(child))]
