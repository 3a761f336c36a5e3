r"""The raw record of a search: one row of numbers for each visit, in order of entry.

A visit is one call of the search on one node. Alpha-beta makes five on the tree `[[3], [2, 4]]`,
whose nodes are named by letters. A row does not store the name, which is shown here to help you.

        A           row  (node)  level  end  width  alpha  beta  value
      /   \         0    A       0      5    2      −∞     +∞    3
     B     C        1    B       1      3    1      −∞     +∞    3
     |    / \       2    B1      2      3    0      −∞     +∞    3
     3   2   4      3    C       1      5    2      3      +∞    2
    B1  C1  C2      4    C1      2      5    0      3      +∞    2

`end` is the first row after a visit's subtree, and `width` is how many legal moves it had. A
visit's parent is the nearest earlier row that is one level up. Nothing here says "cut". But C has
two moves, and only one row has C as its parent, so one move was skipped. Everything else is worked
out from the rows in the same way. They are kept in numpy arrays, because a search can make millions
of visits.
"""

from dataclasses import dataclass, field
from functools import cached_property
from math import inf
from typing import Any, NamedTuple, TypeVar

import numpy as np
from numpy.typing import NDArray

from gametree.search.base import PROBE
from gametree.search.table import Entry
from gametree.text import plain

Column = NDArray[Any]

FIELDS = {  # each with the code of its type, as in the `struct` module
    "level": "h",  # how many visits are in progress above this one
    "end": "i",  # the first later row that is not below this one
    "move": "i",  # the move that led here, as an index into `Rows.moves`
    "best": "i",  # the move that was returned, as an index too
    "width": "i",  # how many legal moves there were; 0 at a leaf
    "player": "b",  # 0 at a leaf
    "depth": "f",  # the search's own `depth`: how many plies are left, or NO_LIMIT
    "alpha": "d",  # on entry
    "beta": "d",
    "value": "d",  # as returned
}
NO_LIMIT = -128  # stands for a depth of infinity, which one byte cannot hold
SMALL_FIELDS = FIELDS | {"level": "b", "move": "B", "best": "B", "width": "B", "depth": "b"}
"""One byte for each of these is nearly always enough. A row then takes 34 bytes, not 47."""

Note = TypeVar("Note")
Notes = dict[type, dict[int, Any]]
"""Facts that no row has room for, by their type and then by row.

One is a table hit: a transposition table remembered the position, so it was not searched again.
"""


class Bookmark(NamedTuple):
    """One row of one recording."""

    recording: object
    row: int


@dataclass(frozen=True)
class Rows:
    """`rows["value"]` is a column, with each visit's value. States are not kept, only moves."""

    array: Column
    moves: list[Any]
    notes: Notes = field(default_factory=dict)
    leaf_range: tuple[float, float] | None = None  # if the search was given `bounds=`
    is_right_to_left: bool = False

    def __len__(self) -> int:
        return len(self.array)

    def __getitem__(self, name: str) -> Column:
        return self.array[name]

    def noted(self, kind: type[Note]) -> dict[int, Note]:
        """The notes of one type, by row."""
        return self.notes.get(kind, {})

    @cached_property
    def parent(self) -> Column:
        """The row of the visit that made each one; -1 at the root."""
        level, parent = self["level"], np.full(len(self), -1, np.int32)
        above = self.roots
        for depth in range(1, int(level.max()) + 1):
            rows = np.flatnonzero(level == depth)
            parent[rows] = above[np.searchsorted(above, rows) - 1]
            above = rows
        return parent

    @cached_property
    def roots(self) -> Column:
        """The rows of the visits to the root. Most searches make only one."""
        return np.flatnonzero(self["level"] == 0)

    def depth(self, row: int) -> float:
        """How many plies were left at a visit. With no limit, that is infinity."""
        return inf if (depth := self["depth"][row]) == NO_LIMIT else plain(depth)

    def untried(self) -> Column:
        """How many moves each visit left untried. Above 0, there was a cut."""
        # Count the rows that have each row as their parent. The root's parent is -1, which
        # `bincount` does not accept, so add 1 first and then drop the first count.
        tried = np.bincount(self.parent[self.is_final] + 1, minlength=len(self) + 1)[1:]
        return np.asarray(self["width"] - tried)

    @cached_property
    def is_leaf(self) -> Column:
        """Whether each visit read a utility or an estimate. A table hit did not."""
        leaf: Column = self["width"] == 0
        leaf[list(self.noted(Entry))] = False
        return leaf

    # Skip the rest on a first reading. In minimax and alpha-beta every visit is final, and its ply
    # is its level. That is not so in NegaScout and ProbCut, which can visit a node twice.

    @cached_property
    def is_final(self) -> Column:
        """Whether each visit's value is the one that its parent uses for that move."""
        return ~(self.is_retried | self.is_probe)

    @cached_property
    def is_retried(self) -> Column:
        """Whether each visit was only a test, which its parent followed with a full search."""
        following = np.minimum(self["end"], len(self) - 1)
        parent, move = self.parent, self["move"]
        again: Column = (parent[following] == parent) & (move[following] == move)
        return again & (parent >= 0) & (self["end"] < len(self)) & ~self.is_probe

    @cached_property
    def is_probe(self) -> Column:
        """Whether each visit was a shallow search of its parent's own state."""
        return np.isin(self["move"], [i for i, move in enumerate(self.moves) if move is PROBE])

    @cached_property
    def ply(self) -> Column:
        """How many moves from the root each visit is: its level, less the probes that it is in."""
        if not (probes := np.flatnonzero(self.is_probe)).size:
            return self["level"].astype(np.int16)
        size = len(self) + 1
        begun = np.bincount(probes, minlength=size)
        ended = np.bincount(self["end"][probes], minlength=size)
        return np.asarray(self["level"] - np.cumsum(begun - ended)[:-1])
