"""A transposition table: what earlier visits proved about each position."""

from collections import OrderedDict
from dataclasses import dataclass
from math import inf
from typing import Any

from gametree.options import whole_number


@dataclass(frozen=True, slots=True)
class Entry:
    """The value lies from `low` to `high`. Storing one number, as if exact, is the classic bug."""

    depth: float
    low: float = -inf
    high: float = inf
    move: Any = None  # the move behind the mover's own bound
    origin: object = None  # the visit that first searched the position, if it was recorded


class Table:
    """Remembers bounds on positions' values, so that none is searched twice to the same end.

    Pass `table=True` to a search for a fresh one, or a `Table` to keep it or to set its options.
    It holds at most `size` positions, and drops the oldest. An entry answers only a search of
    the same depth, so the value stays minimax's; with `deeper=True` a deeper one answers too.
    It empties itself when it is used with another game or evaluation.

    >>> from gametree import TicTacToe, alphabeta
    >>> table = Table(size=1000)
    >>> alphabeta(TicTacToe(), table=table).value, len(table), table.hits > 0
    (0, 1000, True)
    """

    def __init__(self, *, size: int = 1_000_000, deeper: bool = False) -> None:
        self.size: int = whole_number("size", size, 1)
        self.deeper: bool = deeper
        self.hits: int = 0
        self._entries: OrderedDict[Any, Entry] = OrderedDict()
        self._scoring: object = None

    def __len__(self) -> int:
        return len(self._entries)

    def __repr__(self) -> str:
        return f"<Table of {len(self):,} positions, with {self.hits:,} hits>"

    def _serve(self, scoring: object) -> None:
        """Get ready for a search that scores leaves in this way."""
        if scoring != self._scoring:
            self._entries.clear()
        self._scoring = scoring

    def _get(self, state: Any, depth: float) -> Entry | None:
        try:
            entry = self._entries.get(state)
        except TypeError as error:
            raise unhashable_error(state) from error
        if entry and (entry.depth == depth or (self.deeper and entry.depth > depth)):
            return entry
        return None

    def _put(self, state: Any, entry: Entry) -> None:
        self._entries[state] = entry
        if len(self._entries) > self.size:
            self._entries.popitem(last=False)


def as_table(table: Table | bool | None) -> Table | None:
    """What a `table=` option stands for."""
    if table is None or isinstance(table, bool):
        return Table() if table else None
    if not isinstance(table, Table):
        raise ValueError(f"table={table!r:.40} must be True or a gt.Table().")
    return table


def unhashable_error(state: Any) -> TypeError:
    return TypeError(
        f"The state {state!r:.60} cannot be hashed, so no table can hold it. "
        "Build states of tuples, strings and numbers, not of lists or dicts."
    )
