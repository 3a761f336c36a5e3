"""A `Trace` of a student's own function."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from functools import cached_property, lru_cache, partial
from math import nan
from typing import Any, Literal

import numpy as np

from gametree.games.game import MAX
from gametree.search.base import Result
from gametree.trace.bounds import as_seen
from gametree.trace.cutoff import Cutoff
from gametree.trace.history import History, Look
from gametree.trace.lazy import LazyList
from gametree.trace.rows import FIELDS, Column, Rows
from gametree.trace.steps import Steps
from gametree.trace.trace import Trace
from gametree.trace.visit import Visit
from gametree.usercode.account import UNKNOWN, NodeLog
from gametree.usercode.infer import InferredSearch
from gametree.usercode.narration import CodeNarrator
from gametree.usercode.source import Listing
from gametree.usercode.steps import LineSteps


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
