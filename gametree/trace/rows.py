"""The raw record of a search: one row of numbers for each visit, in order of entry."""

from dataclasses import dataclass
from struct import Struct
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

Column = NDArray[Any]

FIELDS = {
    "parent": "i",  # the row of the visit that made this one; -1 at the root
    "end": "i",  # the first row that is not below this one
    "move": "i",  # the move that led here, as an index into `Rows.moves`
    "best": "i",  # the move that was returned, likewise
    "width": "i",  # how many legal moves there were; 0 at a leaf
    "ply": "h",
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


@dataclass(frozen=True)
class Rows:
    """The rows, as a column for each field. States are not kept: replaying moves rebuilds them."""

    table: Column
    moves: list[Any]

    @classmethod
    def unpack(cls, packed: bytearray, moves: list[Any]) -> "Rows":
        return cls(np.frombuffer(packed, dtype=list(FIELDS.items())), moves)

    def __len__(self) -> int:
        return len(self.table)

    def __getitem__(self, field: str) -> Column:
        return self.table[field]

    def child_counts(self) -> Column:
        """How many visits each visit made."""
        return np.bincount(self["parent"] + 1, minlength=len(self) + 1)[1:]
