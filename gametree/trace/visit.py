"""One call of the search on one node. A node can be visited more than once."""

from __future__ import annotations

from functools import cached_property
from math import inf
from typing import TYPE_CHECKING, Any

from gametree.games.game import MAX, Player
from gametree.trace.bounds import Bounds
from gametree.trace.node import Node
from gametree.trace.numbers import plain, show_number

if TYPE_CHECKING:
    from gametree.trace.trace import Trace


class Visit:
    """A node's members, with `alpha` and `beta` on entry, and `value` and `bounds` on return."""

    def __init__(self, trace: Trace, row: int) -> None:
        self._trace = trace
        self._row = row
        parent, end, move, best, width, ply, _, depth, *numbers = trace._rows.table[row].item()
        self._parent: Visit | None = trace._visit(parent) if parent >= 0 else None
        self._end: int = end
        self._move = trace._rows.moves[move]
        self._best_move = trace._rows.moves[best]
        self._width: int = width
        self._ply: int = ply
        self._depth: float = plain(depth)
        self.alpha, self.beta, self.value = map(plain, numbers)

    @cached_property
    def _node(self) -> Node:
        return self._parent._node._child(self._move) if self._parent else self._trace._root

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

    @cached_property
    def _progress(self) -> dict[int, tuple[int, Bounds]]:
        """By each child's row: the best child's row and the node's bounds once it has returned."""
        pick = max if self.player == MAX else min
        children = self._children
        best, (low, high) = children[0], children[0].bounds
        progress = {}
        for seen, child in enumerate(children, 1):
            best = pick(best, child, key=lambda visit: visit.value)
            low, high = pick(low, child.bounds[0]), pick(high, child.bounds[1])
            if seen == self._width:
                progress[child._row] = best._row, (low, high)
            else:  # a move not yet tried could be anything
                progress[child._row] = best._row, (low, inf) if pick is max else (-inf, high)
        return progress

    def _best_after(self, child: Visit) -> Visit:
        return self._trace._visit(self._progress[child._row][0])

    def _bounds_after(self, child: Visit) -> Bounds:
        return self._progress[child._row][1]

    @cached_property
    def _line_end(self) -> Visit:
        """Where the best moves lead from here."""
        chosen = [child for child in self._children if child._move == self._best_move]
        return chosen[-1]._line_end if chosen else self

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Visit) and (self._trace, self._row) == (other._trace, other._row)

    def __hash__(self) -> int:
        return self._row

    def __repr__(self) -> str:
        return f"<Visit {self.name}: {show_number(self.value)}>"
