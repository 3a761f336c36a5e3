"""One call of the search on one node. A node can be visited more than once."""

from __future__ import annotations

from bisect import bisect_left
from functools import cached_property
from math import inf
from typing import TYPE_CHECKING, Any

from gametree.games.game import CHANCE, MAX, Player
from gametree.search.base import PROBE
from gametree.text import plain, show_number
from gametree.trace.bounds import Bounds
from gametree.trace.node import Node

if TYPE_CHECKING:
    from gametree.trace.trace import Trace


class Visit:
    """A node's members, with `alpha` and `beta` on entry, and `value` and `bounds` on return."""

    def __init__(self, trace: Trace, row: int) -> None:
        self._trace = trace
        self._row = row
        parent, end, move, best, width, _, _, depth, *numbers = trace._rows.table[row].item()
        self._parent: Visit | None = trace._visit(parent) if parent >= 0 else None
        self._end: int = end
        self._move = trace._rows.moves[move]
        self._best_move = trace._rows.moves[best]
        self._width: int = width
        self._depth: float = plain(depth)
        self.alpha, self.beta, self.value = map(plain, numbers)

    @cached_property
    def _node(self) -> Node:
        if self._parent is None:
            return self._trace._root
        above = self._parent._node
        return above if self._move is PROBE else above._child(self._move)

    @property
    def name(self) -> str:
        return self._node.name

    @property
    def path(self) -> tuple[Any, ...]:
        return self._node.path

    @property
    def state(self) -> Any:
        return self._node.state

    @property
    def player(self) -> Player:
        return self._node.player

    @property
    def bounds(self) -> Bounds:
        """`(low, high)`: what the leaves that were read prove about the node's true value."""
        low, high = self._trace._bounds
        return plain(low[self._row]), plain(high[self._row])

    @cached_property
    def _child_rows(self) -> list[int]:
        ends, rows, row = self._trace._rows["end"], [], self._row + 1
        while row < self._end:
            rows.append(row)
            row = int(ends[row])
        return rows

    @property
    def _children(self) -> list[Visit]:
        return [self._trace._visit(row) for row in self._child_rows]

    @property
    def _tried(self) -> list[Visit]:
        """Its visits to its children: all that it made, but for any probes."""
        return [child for child in self._children if child._move is not PROBE]

    @cached_property
    def _progress(self) -> dict[int, tuple[int | None, Bounds]]:
        """By each child's row: the best child's row and the node's bounds once it has returned."""
        if self.player == CHANCE:
            return dict.fromkeys(self._child_rows, (None, (-inf, inf)))
        pick, worst = (max, -inf) if self.player == MAX else (min, inf)
        best, low, high, untried, progress = None, worst, worst, self._width, {}
        for child in self._children:
            if self._trace._rows.counts[child._row]:
                best = pick(best or child, child, key=lambda visit: visit.value)
                low, high = pick(low, child.bounds[0]), pick(high, child.bounds[1])
                untried -= 1
            bounds = low, high
            if untried:  # such a move could be worth anything
                bounds = (low, inf) if pick is max else (-inf, high)
            progress[child._row] = best._row if best else None, bounds
        return progress

    def _best_after(self, child: Visit) -> Visit | None:
        best = self._progress[child._row][0]
        return None if best is None else self._trace._visit(best)

    def _bounds_after(self, child: Visit) -> Bounds:
        return self._progress[child._row][1]

    @property
    def _elder(self) -> Visit | None:
        """The visit that its parent made just before this one."""
        rows = self._parent._child_rows if self._parent else [self._row]
        place = bisect_left(rows, self._row)
        return self._trace._visit(rows[place - 1]) if place else None

    def _child_by(self, move: Any) -> Visit | None:
        return next((child for child in reversed(self._tried) if child._move == move), None)

    @cached_property
    def _line_end(self) -> Visit:
        """Where the best moves lead from here, for as long as they are proved best."""
        chosen, (low, high) = self._child_by(self._best_move), self.bounds
        return chosen._line_end if chosen and low == high and chosen.bounds == (low, high) else self

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Visit) and (self._trace, self._row) == (other._trace, other._row)

    def __hash__(self) -> int:
        return self._row

    def __repr__(self) -> str:
        return f"<Visit {self.name}: {show_number(self.value)}>"
