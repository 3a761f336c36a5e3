"""The rows of a recording as bytes, while the search is still writing them."""

from array import array
from struct import Struct

import numpy as np

from gametree.trace.rows import FIELDS, SMALL_FIELDS, Column


class PackedRows:
    """Rows that start small. If a number does not fit in its field, `enlarge` makes room."""

    def __init__(self) -> None:
        self.data = array("B")
        self._use(SMALL_FIELDS)

    def _use(self, fields: dict[str, str]) -> None:
        self.fields = fields
        row = Struct("=" + "".join(fields.values()))
        self.pack_into, self.size, self.blank = row.pack_into, row.size, array("B", bytes(row.size))

    def __len__(self) -> int:
        return len(self.data) // self.size

    @property
    def is_small(self) -> bool:
        return self.fields is SMALL_FIELDS

    def enlarge(self) -> None:
        self.data = array("B", self.as_array().astype(list(FIELDS.items())).tobytes())
        self._use(FIELDS)

    def keep_first(self, rows: int) -> None:
        del self.data[rows * self.size :]

    def as_array(self) -> Column:
        return np.frombuffer(self.data, dtype=list(self.fields.items()))
