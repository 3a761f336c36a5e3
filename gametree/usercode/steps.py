"""The steps of a student's search: one for each moment of the run."""

from __future__ import annotations

from dataclasses import dataclass
from functools import cached_property
from typing import TYPE_CHECKING

import numpy as np

from gametree.trace.bounds import Bounds
from gametree.trace.lazy import LazyList
from gametree.trace.rows import Column
from gametree.trace.steps import Kind, Step, Steps
from gametree.trace.visit import Visit
from gametree.usercode.account import UNKNOWN, NodeLog

if TYPE_CHECKING:
    from gametree.usercode.trace import WatchedTrace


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
