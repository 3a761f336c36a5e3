"""Recording a function that may be a student's own, or may just call a search of ours."""

from collections.abc import Mapping
from math import inf
from traceback import walk_tb
from typing import Any

from gametree.games.game import AnyGame
from gametree.search.base import plies
from gametree.search.catalogue import SEARCH_MODULES
from gametree.usercode.infer import InferredSearch
from gametree.usercode.run import Run
from gametree.usercode.signature import Function
from gametree.usercode.source import Listing
from gametree.usercode.trace import WatchedTrace
from gametree.usercode.tracer import Tracer

SECONDS = 30


class Watch:
    """Runs the function once. Which kind it is shows only when it runs."""

    def __init__(
        self,
        function: Function,
        game: AnyGame,
        state: Any,
        options: Mapping[str, Any],
        max_visits: float,
    ) -> None:
        options = dict(options)
        depth = plies(options.pop("depth")) if "depth" in options else None
        self.run = Run(function, game, state, depth, options, max_calls=inf, seconds=SECONDS)
        self.tracer = Tracer(self.run, max_visits)
        self.handed_over = False

    def hands_over(self) -> bool:
        """A search of ours is starting: leave the run to the hook, unless one is under way."""
        spy = self.run.spy
        if not (self.handed_over or spy.root.children or spy.answering):
            self.handed_over, self.run.time_limit.enforced = True, False
            spy.retire()
            self.tracer.stop()
        return self.handed_over

    def go(self) -> Any:
        """What the function returned. If it only called our search, errors are raised as usual."""
        self.tracer.go()
        failure = self.run.failure
        if failure and (self.handed_over or self._was_refused(failure.exception)):
            raise failure.exception
        return self.run.returned

    def _was_refused(self, error: BaseException) -> bool:
        """Whether a search of ours objected to its options before it began."""
        return not self.run.spy.calls and any(
            frame.f_globals.get("__name__") in SEARCH_MODULES and frame.f_code.co_name[0] != "_"
            for frame, _ in walk_tb(error.__traceback__)
        )

    def trace(self) -> WatchedTrace:
        run = self.run
        if not run.spy.calls and not run.failure:
            raise ValueError(
                f"There is nothing to record: {run.parameters.name} asked the game nothing. It "
                "must use the game that it is passed, and not one from a global variable."
            )
        listing = Listing(self.tracer.sources.values())
        return WatchedTrace(InferredSearch(run, self.tracer.moments), listing)
