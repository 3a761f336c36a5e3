"""One run of a student's function, with a spy for a game and on a leash."""

from collections.abc import Callable, Mapping
from functools import reduce
from traceback import walk_tb
from types import FrameType
from typing import Any

from gametree.games.game import AnyGame
from gametree.timeouts import Stopped, TimeLimit
from gametree.trace.failure import Failure
from gametree.trace.node import Node
from gametree.usercode.answer import Answer, read_answer
from gametree.usercode.authorship import home_of, is_theirs
from gametree.usercode.signature import Function, Parameters, role_of
from gametree.usercode.spy import SeenNode, Spy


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
