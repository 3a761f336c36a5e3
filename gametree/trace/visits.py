"""The rows of a recording, read as a tree of visits; and the cause of each cut."""

from __future__ import annotations

from bisect import bisect_left
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from fractions import Fraction
from functools import cached_property, lru_cache, partial
from math import inf
from operator import getitem
from typing import Any

import numpy as np

from gametree.games.game import CHANCE, MAX, Player
from gametree.search.base import PROBE
from gametree.search.exact import Outcomes, average_with, exact
from gametree.text import plain, show_number
from gametree.trace.bounds import UNKNOWN, Bounds, back_up, prove_bounds
from gametree.trace.node import Node
from gametree.trace.pickling import PicklesWithoutCaches
from gametree.trace.rows import Column, Rows


class Visits(PicklesWithoutCaches):
    """All the visits of a search. `visits[row]` makes one `Visit`, only when it is asked for."""

    def __init__(self, root: Node, rows: Rows) -> None:
        self.root = root
        self.rows = rows

    def __len__(self) -> int:
        return len(self.rows)

    def __getitem__(self, row: int) -> Visit:
        return self._recent(row)

    def __iter__(self) -> Iterator[Visit]:
        return map(self._recent, range(len(self)))

    @cached_property
    def _recent(self) -> Callable[[int], Visit]:
        return lru_cache(maxsize=4096)(partial(Visit, self))

    def child_rows(self, row: int) -> list[int]:
        """A visit's first child is in the next row, and each later one where the last one ends."""
        ends, children, child = self.rows["end"], [], row + 1
        while child < ends[row]:
            children.append(child)
            child = int(ends[child])
        return children

    @cached_property
    def leaf_rows(self) -> Column:
        return np.flatnonzero(self.rows.is_leaf)

    @cached_property
    def cut_rows(self) -> Column:
        """The visits that skipped some moves, in the order in which they returned."""
        rows = np.flatnonzero(self.rows.untried() > 0)
        return rows[np.lexsort((-rows, self.rows["end"][rows]))]

    @cached_property
    def bounds(self) -> tuple[Column, Column]:
        return prove_bounds(self.rows)

    @cached_property
    def passes(self) -> list[Visit]:
        """The visits to the root. A pass is one whole search from there; most searches make one."""
        return [self[int(row)] for row in self.rows.roots]

    @cached_property
    def has_revisits(self) -> bool:
        """Whether any node is visited more than once."""
        return len(self.passes) > 1 or not self.rows.is_final.all()

    @cached_property
    def depth_limit(self) -> float:
        return max(visit.depth for visit in self.passes)


class Visit:
    """One call of the search on one node.

    It has the node's `name`, `path`, `state` and `player`, the `alpha` and `beta` that the call
    was given, the `value` that it returned, and `bounds`. Those are not α and β: they are the
    lowest and the highest that the node's true value can be.
    """

    def __init__(self, visits: Visits, row: int) -> None:
        self.visits, self.row, rows = visits, row, visits.rows
        fields = dict(zip(rows.array.dtype.names or (), rows.array[row].item(), strict=True))
        self.parent_row = int(rows.parent[row])
        self.end: int = fields["end"]
        self.move = rows.moves[fields["move"]]
        self.best_move = rows.moves[fields["best"]]
        self.width: int = fields["width"]
        self.depth = rows.depth(row)
        self.alpha, self.beta, self.value = (plain(fields[it]) for it in ("alpha", "beta", "value"))

    @cached_property
    def parent(self) -> Visit | None:
        return self.visits[self.parent_row] if self.parent_row >= 0 else None

    @cached_property
    def node(self) -> Node:
        """The state was not recorded, so it is found again by making the moves from the root."""
        if self.parent is None:
            return self.visits.root
        return self.parent.node if self.move is PROBE else self.parent.node.child(self.move)

    @property
    def name(self) -> str:
        return self.node.name

    @property
    def path(self) -> tuple[Any, ...]:
        return self.node.path

    @property
    def state(self) -> Any:
        return self.node.state

    @property
    def player(self) -> Player:
        return self.node.player

    @property
    def bounds(self) -> Bounds:
        """`(low, high)`: what the leaves that were read prove about the node's true value."""
        low, high = self.visits.bounds
        return plain(low[self.row]), plain(high[self.row])

    @cached_property
    def child_rows(self) -> list[int]:
        return self.visits.child_rows(self.row)

    @property
    def children(self) -> list[Visit]:
        """Every call that this one made."""
        return [self.visits[row] for row in self.child_rows]

    @property
    def tried(self) -> list[Visit]:
        """The calls that made a move. That is all of them, except for ProbCut's probes."""
        return [child for child in self.children if child.move is not PROBE]

    @cached_property
    def skipped(self) -> list[Node]:
        """The node's children that this visit never went to, from the side where it started."""
        node = self.node
        tried = {node.place(child.move) for child in self.tried}
        left = [node.child(move) for place, move in enumerate(node.moves) if place not in tried]
        return left[::-1] if self.visits.rows.is_right_to_left else left

    @property
    def probabilities(self) -> Sequence[Fraction]:
        """Where a search that prunes meets chance: those of all the moves, in search order."""
        note = self.visits.rows.noted(Outcomes).get(self.row)
        return note.probabilities if note else ()

    @property
    def previous_sibling(self) -> Visit | None:
        """The visit that its parent made just before this one."""
        rows = self.parent.child_rows if self.parent else [self.row]
        place = bisect_left(rows, self.row)
        return self.visits[rows[place - 1]] if place else None

    def child_by(self, move: Any) -> Visit | None:
        """Its last visit to the child that a move leads to."""
        return next((child for child in reversed(self.tried) if child.move == move), None)

    def best_after(self, child: Visit) -> Visit | None:
        """The best child so far, at the moment when `child` has returned."""
        best = self._after_each_child[child.row][0]
        return None if best is None else self.visits[best]

    def bounds_after(self, child: Visit) -> Bounds:
        """What is proved about the node at the moment when `child` has returned."""
        return self._after_each_child[child.row][1]

    @cached_property
    def _after_each_child(self) -> dict[int, tuple[int | None, Bounds]]:
        """By each child's row: the row of the best child so far, and the node's bounds.

        `back_up` takes the max or the min of ranges of values. A move that has not been tried yet
        could have any value, so its range is `UNKNOWN`, unless the search knows more.
        """
        player, unknown = self.player, self.visits.rows.leaf_range or UNKNOWN
        if player == CHANCE:
            return {row: (None, self._average_after(row)) for row in self.child_rows}
        pick, worst = (max, -inf) if player == MAX else (min, inf)
        best, so_far, untried, after = None, (worst, worst), self.width, {}
        for child in self.children:
            if self.visits.rows.is_final[child.row]:
                best = pick(best or child, child, key=lambda visit: visit.value)
                so_far = back_up(player, so_far, child.bounds)
                untried -= 1
            bounds = back_up(player, so_far, unknown) if untried else so_far
            after[child.row] = best.row if best else None, bounds
        return after

    def _average_after(self, last: int) -> Bounds:
        """A chance node's bounds, from its outcomes up to a row and the range of the leaves."""
        if (ends := self.visits.rows.leaf_range) is None:
            return UNKNOWN
        seen = [row for row in self.child_rows if row <= last]
        low, high = (
            plain(average_with(exact(end), self.probabilities, column[seen]))
            for end, column in zip(ends, self.visits.bounds, strict=True)
        )
        return low, high

    @cached_property
    def line_end(self) -> Visit:
        """The end of the best line: follow the best moves, for as long as they are proved best."""
        chosen, (low, high) = self.child_by(self.best_move), self.bounds
        return chosen.line_end if chosen and low == high and chosen.bounds == (low, high) else self

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Visit) and self.visits is other.visits and self.row == other.row

    def __hash__(self) -> int:
        return self.row

    def __reduce__(self) -> tuple[Any, ...]:
        return getitem, (self.visits, self.row)

    def __repr__(self) -> str:
        return f"<Visit {self.name}: {show_number(self.value)}>"


@dataclass(frozen=True)
class Cause:
    """Where the α or β that causes a cut came from."""

    ancestor: Visit  # the visit that set the bound
    best_child: Visit | None  # the child of that visit whose value became the bound


def cause_of_cut(visit: Visit) -> Cause | None:
    """Why a visit could skip its other moves. `None` if the root was already given the bound.

    In `[[3], [2, 4]]`, C is cut because its value 2 is at most α = 3. C was called with α = 3, but
    its parent A was called with α = −∞. So A set that bound, and A's best child before C was B.
    """
    highest = highest_with_same_bound(visit)
    if (ancestor := highest.parent) is None:
        return None
    before = highest.previous_sibling  # there is none only where ProbCut made up a window
    return Cause(ancestor, ancestor.best_after(before) if before else None)


def highest_with_same_bound(visit: Visit) -> Visit:
    """Go up for as long as the parent was called with the same α, or where MAX moves, the same β.

    The parent of the visit that this returns is the one that changed the bound.
    """
    bound = "beta" if visit.player == MAX else "alpha"
    while visit.parent and getattr(visit.parent, bound) == getattr(visit, bound):
        visit = visit.parent
    return visit
