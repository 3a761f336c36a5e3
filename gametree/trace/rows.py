"""The raw record of a search: one row of numbers for each visit, in order of entry."""

from dataclasses import dataclass, field
from functools import cached_property
from struct import Struct
from typing import Any, NamedTuple, TypeVar

import numpy as np
from numpy.typing import NDArray

from gametree.search.base import PROBE
from gametree.search.table import Entry

Column = NDArray[Any]

FIELDS = {
    "parent": "i",  # the row of the visit that made this one; -1 at the root
    "end": "i",  # the first row that is not below this one
    "move": "i",  # the move that led here, as an index into `Rows.moves`
    "best": "i",  # the move that was returned, likewise
    "width": "i",  # how many legal moves there were; 0 at a leaf
    "level": "h",  # how many visits are in progress above this one
    "player": "b",  # 0 at a leaf
    "depth": "f",  # plies left
    "alpha": "d",  # on entry
    "beta": "d",
    "value": "d",  # as returned
}
ROW = Struct("=" + "".join(FIELDS.values()))


class Mark(NamedTuple):
    """A row of one recording."""

    recording: object
    row: int


Note = TypeVar("Note")
Notes = dict[type, dict[int, Any]]  # by their type, then by row


@dataclass(frozen=True)
class Rows:
    """The rows, as a column for each field. States are not kept: replaying moves rebuilds them."""

    table: Column
    moves: list[Any]
    notes: Notes = field(default_factory=dict)

    @classmethod
    def unpack(cls, packed: bytearray, moves: list[Any], notes: Notes | None = None) -> "Rows":
        return cls(np.frombuffer(packed, dtype=list(FIELDS.items())), moves, notes or {})

    def __len__(self) -> int:
        return len(self.table)

    def __getitem__(self, name: str) -> Column:
        return self.table[name]

    def noted(self, kind: type[Note]) -> dict[int, Note]:
        """The notes of one type, by row."""
        return self.notes.get(kind, {})

    @cached_property
    def retried(self) -> Column:
        """Whether each visit was only a test, which its parent followed with a full search."""
        following = np.minimum(self["end"], len(self) - 1)
        parent, move = self["parent"], self["move"]
        again: Column = (parent[following] == parent) & (move[following] == move)
        return again & (parent >= 0) & (self["end"] < len(self)) & ~self.is_probe

    @cached_property
    def is_probe(self) -> Column:
        """Whether each visit was a shallow search of its parent's own state."""
        return np.isin(self["move"], [i for i, move in enumerate(self.moves) if move is PROBE])

    @cached_property
    def counts(self) -> Column:
        """Whether each visit's value is its parent's answer for a move."""
        return ~(self.retried | self.is_probe)

    @cached_property
    def ply(self) -> Column:
        """How many moves from the root each visit is."""
        if not (probes := np.flatnonzero(self.is_probe)).size:
            return self["level"]
        size = len(self) + 1
        edges = np.bincount(probes, minlength=size) - np.bincount(
            self["end"][probes], minlength=size
        )
        return np.asarray(self["level"] - np.cumsum(edges)[:-1])

    @cached_property
    def is_leaf(self) -> Column:
        """Whether each visit read a utility or an estimate."""
        leaf: Column = self["width"] == 0
        leaf[list(self.noted(Entry))] = False
        return leaf

    def untried(self) -> Column:
        """How many moves each visit left untried."""
        tried = np.bincount(self["parent"][self.counts] + 1, minlength=len(self) + 1)[1:]
        return np.asarray(self["width"] - tried)
