"""The search as a list of moments, each small enough for one sentence."""

from __future__ import annotations

from dataclasses import dataclass
from enum import IntEnum
from functools import cached_property
from math import inf
from numbers import Integral
from typing import TYPE_CHECKING

import numpy as np

from gametree.games.game import CHANCE, MAX, MIN
from gametree.search.base import PROBE
from gametree.search.convention import Convention
from gametree.trace.bounds import Bounds
from gametree.trace.lazy import LazyList
from gametree.trace.rows import Column, Rows
from gametree.trace.sentence import Sentence
from gametree.trace.visits import Visit

if TYPE_CHECKING:
    from gametree.trace.trace import Trace


class Kind(IntEnum):
    ENTER = 0  # an inner node is called
    LEAF = 1  # a leaf is read
    UPDATE = 2  # a child's value reaches its parent
    NARROW = 3  # that value moves α or β
    CUT = 4  # the test succeeds, and moves are skipped
    TEST = 5  # the test succeeds after the last child, so there is nothing to skip
    FINISH = 6  # an inner node has tried every move
    HIT = 7  # the table answers for a node
    RETRY = 8  # a child passes its null-window test, and has to be searched again
    BEGIN = 9  # a pass over the whole tree is about to start
    END = 10  # that pass is over
    PROBED = 11  # a shallow search of the node itself is back
    LINE = 12  # a line of a student's own code runs
    ERROR = 13  # that code raises, or is stopped


IN_PARENT = (Kind.UPDATE, Kind.NARROW, Kind.RETRY, Kind.PROBED)
BETWEEN_PASSES = (Kind.BEGIN, Kind.END)


@dataclass(frozen=True)
class Step:
    """One moment of a search: the visit in progress (`node`), and a `sentence` about it."""

    _index: int
    _kind: Kind
    node: Visit
    _child: Visit | None  # the child that returned most recently

    @property
    def sentence(self) -> str:
        return str(self._sentence)

    @cached_property
    def _sentence(self) -> Sentence:
        return self.node._trace._narrator.sentence(self)

    @property
    def _window(self) -> Bounds:
        """The node's α and β at this moment."""
        node, child = self.node, self._child
        if child is None or child._move is PROBE or node.player == CHANCE:
            return node.alpha, node.beta
        moved = self._kind != Kind.UPDATE and node._trace.steps._narrows[child._row]
        if node.player == MAX:
            return child.value if moved else child.alpha, node.beta
        return node.alpha, child.value if moved else child.beta

    @property
    def _bounds(self) -> Bounds:
        """What is proved about the node at this moment."""
        if self._kind in IN_PARENT and self._child:
            return self.node._bounds_after(self._child)
        if self._kind in BETWEEN_PASSES and (driver := self.node._trace._narrator.driver):
            return driver.known(self)
        return (-inf, inf) if self._kind == Kind.ENTER else self.node.bounds

    @property
    def _line(self) -> tuple[Visit, Visit] | None:
        """The two ends of the best line so far, from the highest open node that has a choice."""
        trace, top = self.node._trace, None
        if self._index == len(trace.steps) - 1:
            return (self.node, trace._line_end) if trace._line_end else None
        visit: Visit | None = self.node
        returned = self._child
        while visit:
            if returned and (best := visit._best_after(returned)):
                top = visit, best._line_end
            returned, visit = visit._elder, visit._parent
        return top

    def __repr__(self) -> str:
        return f"<Step {self._index}: {self.sentence}>"


class Steps(LazyList[Step]):
    """Every step of a trace. Their order is worked out on whole columns, and each on demand.

    An inner visit has an ENTER step before its children. Every visit then has a last step of its
    own, followed in its parent by an UPDATE and, if the window moves, a NARROW. A search in
    several passes has a BEGIN and an END around each.
    """

    def __init__(self, trace: Trace) -> None:
        rows, rule = trace._rows, trace._narrator.rule
        self._trace = trace
        index, end, level = np.arange(len(rows)), rows["end"], rows["level"]
        inner, below_root = end > index + 1, level > 0
        is_pass = ~below_root & (trace._narrator.driver is not None)
        self._narrows, tested = _tests(rows, rule)

        # A step's number is how many opening steps, and how many closing steps, come before it.
        opened = np.concatenate([[0], np.cumsum(inner + is_pass.astype(int))])
        finished_before = end - 1 - level
        closing = np.zeros(len(rows) + 1, np.int64)
        closing[finished_before + 1] = 1 + below_root + self._narrows + is_pass
        closed = np.cumsum(closing)
        self._first = opened[:-1] + closed[index - level] + is_pass
        self._last = opened[end] + closed[finished_before]

        ending = np.where(inner, Kind.FINISH, np.where(rows.is_leaf, Kind.LEAF, Kind.HIT))
        ending[tested] = Kind.TEST
        ending[trace._cut_rows] = Kind.CUT
        total = int(opened[-1] + closed[-1])
        self._kinds, self._rows = np.empty(total, np.uint8), np.empty(total, np.int32)
        for steps, offset, kinds, where in (
            (self._first, -1, Kind.BEGIN, is_pass),
            (self._first, 0, Kind.ENTER, inner),
            (self._last, 0, ending, slice(None)),
            (self._last, 1, Kind.UPDATE, below_root),
            (self._last, 1, Kind.RETRY, rows.retried),
            (self._last, 1, Kind.PROBED, rows.is_probe),
            (self._last, 1, Kind.END, is_pass),
            (self._last, 2, Kind.NARROW, self._narrows),
        ):
            at = steps[where] + offset
            self._kinds[at], self._rows[at] = kinds, index[where]
        super().__init__(range(total), self._step)

    def _step(self, index: int) -> Step:
        kind, visit = Kind(self._kinds[index]), self._trace._visit(int(self._rows[index]))
        if kind in IN_PARENT and visit._parent:
            return Step(index, kind, visit._parent, visit)
        if kind in (Kind.ENTER, Kind.BEGIN) or not visit._child_rows:
            return Step(index, kind, visit, None)
        return Step(index, kind, visit, self._trace._visit(visit._child_rows[-1]))

    def _of(self, visit: Visit) -> list[Step]:
        """The steps at which `visit` itself is in progress."""
        indices = {self._first[visit._row], self._last[visit._row]}
        if visit._parent is None and self._trace._narrator.driver:
            indices |= {self._first[visit._row] - 1, self._last[visit._row] + 1}
        for row in visit._child_rows:
            indices |= {self._last[row] + 1, self._last[row] + 1 + self._narrows[row]}
        return [self[index] for index in sorted(indices)]

    def _over(self, step: Step) -> int:
        """The next step that is not below the current node."""
        after = min(step._index + 1, len(self) - 1)
        if step._kind == Kind.BEGIN:
            return int(self._last[step.node._row]) + 1
        row = self._rows[after]
        goes_down = self._first[row] == after and self._trace._rows["parent"][row] == step.node._row
        return int(self._last[row]) + 1 if goes_down else after

    def _out(self, step: Step) -> int:
        """The step at which the current node returns or, from that step, its parent."""
        visit = step.node
        if step._index == self._last[visit._row] and visit._parent:
            visit = visit._parent
        return max(int(self._last[visit._row]), min(step._index + 1, len(self) - 1))

    def _plies(self) -> Column:
        """How deep each step's node is."""
        in_parent = np.isin(self._kinds, IN_PARENT)
        plies: Column = self._trace._rows.ply[self._rows] - in_parent
        return plies

    def _where(self, kind: Kind) -> Column:
        """The numbers of all the steps of one kind."""
        return np.flatnonzero(self._kinds == kind)

    def _resolve(self, step: int | None) -> int:
        """Check a step's number. `None` is the last step, and negative ones count from the end."""
        if step is None:
            return len(self) - 1
        if not isinstance(step, Integral) or not -len(self) <= step < len(self):
            raise ValueError(f"There is no step {step!r}. The steps run from 0 to {len(self) - 1}.")
        return int(step) % len(self)


def _tests(rows: Rows, rule: Convention | None) -> tuple[Column, Column]:
    """Which visits' values moved their parent's window, and the rows where the test succeeded."""
    if rule is None:
        return np.zeros(len(rows), bool), np.zeros(0, int)
    value, alpha, beta, parent = rows["value"], rows["alpha"], rows["beta"], rows["parent"]
    chooser = np.where((parent >= 0) & rows.counts, rows["player"][parent], 0)
    for_max, for_min = chooser == MAX, chooser == MIN
    reaches = np.greater_equal if rule.prune_ties else np.greater
    # A child is entered with the chooser's own bound as it stood; the rival's never moves.
    improves = (for_max & (value > alpha)) | (for_min & (value < beta))
    succeeds = (for_max & reaches(value, beta[parent])) | (for_min & reaches(alpha[parent], value))
    return improves if rule.update_first else improves & ~succeeds, parent[succeeds]
