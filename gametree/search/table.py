"""A transposition table, and how the options `table=` and `order=` are added to a search."""

from collections import OrderedDict
from dataclasses import dataclass
from math import inf
from typing import Any

from gametree.games.game import MAX, AnyGame, override
from gametree.options import whole_number
from gametree.search.base import (
    PROBE,
    Decorator,
    Evaluate,
    Recursion,
    Result,
    python_number,
    recorder,
)
from gametree.search.convention import Convention
from gametree.search.ordering import Moves, Order, as_ordering, first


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


def with_order_and_table(
    game: AnyGame,
    evaluate: Evaluate | None,
    rule: Convention,
    order: Order,
    table: Table | bool | None,
    bets: object = None,
) -> tuple[AnyGame, Decorator]:
    """A game whose moves come sorted, and a decorator for the search's recursive function.

    `bets` stands for the risks that a selective search takes. What it stores proves nothing.
    """
    memory = as_table(table)
    if order is None and memory is None:
        return game, lambda search: search
    ordering, reaches, listener = as_ordering(order, game, evaluate), rule._reaches, recorder()
    if memory is not None:
        memory._serve((game.utility, evaluate or getattr(game, "evaluate", None), bets))
    favourites: list[Any] = []  # for each node in progress, the table's move

    def actions(state: Any) -> Moves:
        moves = ordering.sort(state, game.actions(state), len(favourites) - 1)
        return moves if favourites[-1] is None else first(favourites[-1], moves)

    def decorate(search: Recursion) -> Recursion:
        def assisted(state: Any, move: Any, depth: float, alpha: float, beta: float) -> Result:
            known = None if memory is None else memory._get(state, depth)
            if memory is not None and known and (hit := answer(known, alpha, beta)):
                memory.hits += 1
                if listener:
                    listener.note(Entry(depth, origin=known.origin) if bets else known)
                return hit

            maximising = game.to_move(state) == MAX
            proved = known and (known.low > -inf if maximising else known.high < inf)
            favourites.append(known.move if known and proved else None)
            result = search(state, move, depth, alpha, beta)
            favourites.pop()

            # Outside the window an inner node's value is only a bound. A leaf's is always exact.
            leaf = result.move is None and (depth == 0 or game.is_terminal(state))
            if leaf:
                result.value = python_number(result.value)
            low = result.value if leaf or not reaches(alpha, result.value) else -inf
            high = result.value if leaf or not reaches(result.value, beta) else inf
            if result.move not in (None, PROBE) and (low > -inf if maximising else high < inf):
                ordering.learn(state, result.move, len(favourites), cut=low < high)
            if memory is not None:
                found = Entry(depth, low, high, result.move, listener and listener.here())
                memory._put(state, merge_entries(known, found, maximising))
            return result

        return assisted

    def answer(entry: Entry, alpha: float, beta: float) -> Result | None:
        """What an entry returns for a window, if it is enough."""
        if entry.low == entry.high or reaches(entry.low, beta):
            return Result(entry.low, entry.move)
        return Result(entry.high, entry.move) if reaches(alpha, entry.high) else None

    return override(game, actions=actions), decorate


def with_exact_table(
    game: AnyGame, evaluate: Evaluate | None, table: Table | bool | None
) -> Decorator:
    """`table=` for a search that has no window, and so stores only exact values."""
    if (memory := as_table(table)) is None:
        return lambda search: search
    memory._serve((game.utility, evaluate or getattr(game, "evaluate", None), "exact values"))
    listener = recorder()

    def decorate(search: Recursion) -> Recursion:
        def remembered(state: Any, move: Any, depth: float) -> Result:
            if known := memory._get(state, depth):
                memory.hits += 1
                if listener:
                    listener.note(known)
                return Result(known.low, known.move)
            value, best = result = search(state, move, depth)
            memory._put(state, Entry(depth, value, value, best, listener and listener.here()))
            return result

        return remembered

    return decorate


def merge_entries(old: Entry | None, new: Entry, maximising: bool) -> Entry:
    """What two searches of a position prove together."""
    if old is None or old.depth != new.depth or old.low > new.high or new.low > old.high:
        return new  # they can disagree only where `deeper=True` has mixed depths
    improves = new.low > old.low if maximising else new.high < old.high
    low, high = max(old.low, new.low), min(old.high, new.high)
    return Entry(new.depth, low, high, new.move if improves else old.move, old.origin)
