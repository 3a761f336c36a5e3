"""Runs a student's function with a time limit, and logs its calls to the game."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass
from functools import reduce
from numbers import Real
from traceback import walk_tb
from types import FrameType
from typing import Any, Literal

from gametree.games.game import MIN, AnyGame
from gametree.search.base import listener, plies, root_state
from gametree.timeouts import Stopped, TimeLimit
from gametree.trace.failure import Failure
from gametree.trace.node import Node
from gametree.usercode.signature import Function, Parameters, home_of, is_theirs, role_of
from gametree.usercode.spy import SeenNode, Spy


@dataclass(frozen=True)
class Answer:
    value: Any = None  # None if no number was returned
    move: Any = None
    has_move: bool = False  # whether there was a place for a move, even if it held None


def is_number(thing: Any) -> bool:
    return isinstance(thing, Real) and not isinstance(thing, bool)


def read_answer(returned: Any, game: AnyGame, spot: SeenNode) -> Answer:
    """A value alone, a move alone, a pair in either order, or something with both by name."""
    if is_number(returned):
        return Answer(returned)
    if isinstance(returned, Mapping) and {"value", "move"} <= returned.keys():
        return _answer(returned["value"], returned["move"])
    if hasattr(returned, "value") and hasattr(returned, "move"):
        return _answer(returned.value, returned.move)
    moves = [] if game.is_terminal(spot.state) else list(game.actions(spot.state))
    if not isinstance(returned, tuple | list) or len(returned) != 2:
        is_move = any(type(move) is type(returned) and move == returned for move in moves)
        return Answer(None, returned, True) if is_move else Answer()

    def form(pair: tuple[Any, Any]) -> tuple[bool, bool]:
        return is_number(pair[0]), pair[1] is None or pair[1] in moves

    def sense(pair: tuple[Any, Any]) -> tuple[bool, ...]:
        (value, move), backed = pair, _backed_up(game, spot)
        chosen = [_backed_up(game, child) for child in spot.children if child.path[-1] == move]
        read = _values_below(spot)
        return value == backed, -value == backed, value in chosen, value in read, -value in read

    first, second = orders = (returned[0], returned[1]), (returned[1], returned[0])
    both_fit = form(first) == form(second) and is_number(first[0])
    return _answer(*max(orders, key=sense if both_fit else form))


def _answer(value: Any, move: Any) -> Answer:
    return Answer(value if is_number(value) else None, move, True)


def _backed_up(game: AnyGame, spot: SeenNode) -> Any:
    """Minimax over the leaves that were read."""
    values = [v for child in spot.children if (v := _backed_up(game, child)) is not None]
    if not values:
        return spot.value if is_number(spot.value) else None
    return min(values) if game.to_move(spot.state) == MIN else max(values)


def _values_below(spot: SeenNode) -> list[Any]:
    return [spot.value, *(value for child in spot.children for value in _values_below(child))]


class Run:
    """Raises `CannotCall` at once if the function cannot be called. `go` calls it."""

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
            name: spy.asking("evaluate", given)
            for name, given in options.items()
            if role_of(name) == "evaluate" and callable(given)
        }
        player = game.to_move(state)
        self.call = self.parameters.bind(spy.game, state, player, depth, {**options, **estimates})
        self.returned: Any = None
        self.failure: Failure | None = None
        self.frame: FrameType | None = None  # the function's, where it failed
        self.spot: SeenNode | None = None  # and the node

    def go(self, call: Callable[[], Any] | None = None) -> None:
        """`call` stands in for the bound function, to do something around it."""
        self.returned, error = self.time_limit.run(call or self.call)
        self.spy.retire()
        if error or self.time_limit.reason:
            self.failure = self._failure(error or Stopped())

    @property
    def answer(self) -> Answer:
        return Answer() if self.failure else read_answer(self.returned, self.game, self.spy.root)

    def _failure(self, error: BaseException) -> Failure:
        spy, frames = self.spy, []
        for frame, line in walk_tb(error.__traceback__):
            if frame.f_code is Spy._ask.__code__:
                break  # what follows is the game's code
            if is_theirs(frame.f_code, self.home):
                frames.append((frame, line))
        spots = (spy.spot_in(frame) for frame, _ in reversed(frames))
        self.spot = next(filter(None, spots), spy.current)
        path = self.spot.path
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
            node=reduce(Node._child, path, Node(self.game, spy.root.state)).name,
            function=self.frame.f_code.co_name if self.frame else self.parameters.name,
            line=frames[-1][1] if frames else None,
        )


Path = tuple[Any, ...]


@dataclass(frozen=True)
class Observation:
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
    token = listener.set(None)
    try:
        run.go()
    finally:
        listener.reset(token)
    spy, failure, answer = run.spy, run.failure, run.answer
    return Observation(
        outcome="returned" if not failure else "too-long" if failure.too_long else "raised",
        returned=run.returned,
        value=answer.value,
        move=answer.move,
        has_move=answer.has_move,
        visited=tuple(spot.path for spot in spy.visited),
        leaves=tuple(spot.path for spot in dict.fromkeys(spy.reads)),
        reads=tuple(spot.path for spot in spy.reads),
        calls=spy.calls,
        error=failure,
    )
