"""A `Trace` of a student's own function."""

from __future__ import annotations

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property, lru_cache, partial
from math import inf, nan
from traceback import walk_tb
from typing import Any, Literal

import numpy as np

from gametree.games.game import MAX, AnyGame
from gametree.search.base import Result, plies
from gametree.search.catalogue import SEARCH_MODULES
from gametree.trace.bounds import Bounds, as_seen
from gametree.trace.cutoff import Cutoff
from gametree.trace.depth_first import History, Look
from gametree.trace.lazy import LazyList
from gametree.trace.rows import FIELDS, Column, Rows
from gametree.trace.steps import Kind, Step, Steps
from gametree.trace.trace import Trace
from gametree.trace.visits import Visit
from gametree.usercode.infer import UNKNOWN, InferredSearch, NodeLog
from gametree.usercode.narration import CodeNarrator
from gametree.usercode.run import Run
from gametree.usercode.signature import Function
from gametree.usercode.source import Listing
from gametree.usercode.tracer import Tracer


@dataclass(frozen=True, repr=False)
class LineStep(Step):
    _account: NodeLog

    @property
    def _window(self) -> Bounds:
        """The node's own window, or else that of the call which is looking at it."""
        windows = (account.window_at(self._index) for account in self._account.upwards())
        return next(filter(None, windows), UNKNOWN)

    @property
    def _bounds(self) -> Bounds:
        return self._account.bounds_at(self._index)

    @property
    def _line(self) -> tuple[Visit, Visit] | None:
        """The line that the function chose, at the end, if its leaves prove that it is best."""
        trace = self.node._trace
        end = trace._line_end if self._index == len(trace.steps) - 1 else None
        low, high = self.node.bounds
        return (self.node, end) if end and low == high and end.bounds == (low, high) else None


class LineSteps(Steps):
    def __init__(self, trace: WatchedTrace) -> None:
        self._trace = trace
        self._timeline = timeline = trace._timeline
        accounts = timeline.accounts.values()
        self._first = np.array([account.first for account in accounts])
        self._last = np.array([account.last for account in accounts])
        self._rows = np.array([timeline.at(moment).row for moment in timeline.moments])
        self._kinds = np.full(len(self._rows), Kind.LINE, np.uint8)
        self._kinds[list(timeline.reads.values())] = Kind.LEAF
        self._kinds[self._last[trace._cut_rows]] = Kind.CUT
        if trace.error:
            self._kinds[-1] = Kind.ERROR
        LazyList.__init__(self, range(len(self._rows)), self._step)

    def _step(self, index: int) -> Step:
        timeline, visit = self._timeline, self._trace._visit
        moment = timeline.moments[index]
        account, child = timeline.at(moment), None
        if moment.other and moment.event != "call":
            back = timeline.accounts[timeline.places.of[moment.other]]
            child = visit(back.row) if back.parent is account else None
        return LineStep(index, Kind(self._kinds[index]), visit(account.row), child, account)

    def _over(self, step: Step) -> int:
        return self._next_no_deeper[step._index]

    @cached_property
    def _next_no_deeper(self) -> list[int]:
        plies = self._plies().tolist()
        following = [len(self) - 1] * len(self)
        waiting: list[int] = []
        for step, ply in enumerate(plies):
            while waiting and plies[waiting[-1]] >= ply:
                following[waiting.pop()] = step
            waiting.append(step)
        return following

    def _plies(self) -> Column:
        plies: Column = self._trace._rows.ply[self._rows]
        return plies


class WatchedTrace(Trace):
    """`value` is NaN if the function returned no number, and `error` says if it failed."""

    def __init__(self, timeline: InferredSearch, listing: Listing) -> None:
        run = timeline.run
        answer, self.error = run.answer, run.failure
        self._timeline, self._accounts = timeline, list(timeline.accounts.values())
        result = Result(nan if answer.value is None else answer.value, answer.move)
        self._is_legal = answer.move in self._accounts[0].moves
        narrator = CodeNarrator(timeline, listing)
        super().__init__(run.game, run.spy.root.state, result, self._tabulate(result), narrator)
        self._visit = lru_cache(maxsize=4096)(partial(WatchedVisit, self))

    def _tabulate(self, result: Result) -> Rows:
        """Rows in order of entry. A subtree's may lie apart, so `end` only gives its size."""
        timeline, accounts = self._timeline, self._accounts
        sizes, table = [1] * len(accounts), []
        moves: list[Any] = [None, *(account.spot.path[-1] for account in accounts[1:])]
        for account in reversed(accounts):
            row, parent, ply = account.row, account.parent, len(account.spot.path)
            if parent:
                sizes[parent.row] += sizes[row]
            bounds = account.bounds_at()
            best = (
                child.row
                for child in account.children
                if (child.bounds_at() == bounds if parent else moves[child.row] == result.move)
            )
            table.append((
                parent.row if parent else -1, row + sizes[row], row, next(best, 0),
                len(account.moves) if account.is_cut else len(account.children),
                ply, account.player, timeline.horizon - ply,
                *(account.windows[0][1] if account.windows else _inherited(account)),
                self._value(account),
            ))  # fmt: skip
        rows = Rows(np.array(table[::-1], dtype=list(FIELDS.items())), moves)
        rows.is_leaf[:] = [account in timeline.reads for account in accounts]
        return rows

    def _value(self, account: NodeLog) -> float:
        """What was returned for a node, from MAX's side; or else what its leaves come to."""
        if account.returned is not None:
            return self._timeline.side(account.player) * account.returned
        if account in self._timeline.unfinished or account.bounds_at() == UNKNOWN:
            return nan
        return account.bounds_at()[account.player != MAX]

    @property
    def line(self) -> tuple[Any, ...]:
        return super().line if self._is_legal else ()

    @cached_property
    def leaves(self) -> Sequence[Visit]:
        return [self._visit(account.row) for account in self._timeline.reads]

    @cached_property
    def cutoffs(self) -> Sequence[Cutoff]:
        return LazyList(self._cut_rows, lambda row: WatchedCutoff(self._visit(row)))

    @cached_property
    def steps(self) -> Steps:
        return LineSteps(self)

    @cached_property
    def _bounds(self) -> tuple[Column, Column]:
        low, high = np.array([account.bounds_at() for account in self._accounts]).T
        return low, high

    @cached_property
    def _cut_rows(self) -> Column:
        cuts = sorted((account.last, account.row) for account in self._accounts if account.is_cut)
        return np.array([row for _, row in cuts], dtype=int)

    @cached_property
    def _history(self) -> History:
        return WatchedHistory(self, self._root, self._passes)

    def __repr__(self) -> str:
        if self.error:
            return f"<Trace of {self._narrator.title}, unfinished. {self.error}>"
        return super().__repr__()


def _inherited(account: NodeLog) -> tuple[float, float]:
    windows = (above.window_at(account.first) for above in account.upwards())
    return next(filter(None, windows), UNKNOWN)


def _account(visit: Visit) -> NodeLog:
    assert isinstance(visit._trace, WatchedTrace)
    return visit._trace._accounts[visit._row]


class WatchedVisit(Visit):
    @cached_property
    def _child_rows(self) -> list[int]:
        return [child.row for child in _account(self).children]


class WatchedCutoff(Cutoff):
    @property
    def cause(self) -> Visit | None:
        """The ancestor that makes the cut safe; `None` if the leaves read prove no such thing."""
        proof = _account(self.node).proof()
        return self.node._trace._visit(proof[1].row) if proof else None


class WatchedHistory(History):
    def _own(self) -> Iterator[Look]:
        assert isinstance(self.trace, WatchedTrace)
        timeline = self.trace._timeline
        for account in map(_account, self.visits):
            changes = (step for step, _ in (*account.bounds, *account.windows))
            side = timeline.side(account.player)
            for step in sorted({account.first, account.last, *changes}):
                done = step >= account.last and account not in timeline.unfinished
                window = None if self.is_leaf else account.window_at(step)
                status: Literal["open", "done"] = "done" if done else "open"
                yield Look(step, status, account.bounds_at(step), window and as_seen(window, side))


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
