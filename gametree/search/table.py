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
    ValueAndMove,
    python_number,
    recorder,
)
from gametree.search.convention import Convention, cut_tests
from gametree.search.ordering import Chances, Moves, Order, Ordering, as_ordering, with_first

MOST_POSITIONS = 1_000_000  # in a table, by default


@dataclass(frozen=True, slots=True)
class Entry:
    """What is known of one position: its value lies from `low` to `high`.

    After a cut, a search returns only a bound. To store that as the value is a well-known bug.
    """

    depth: float
    low: float = -inf
    high: float = inf
    move: Any = None  # the best move that was found
    origin: object = None  # the visit that first searched the position, if it was recorded


class Table:
    """Remembers bounds on positions' values, so that a search need not repeat its work.

    Pass `table=True` to a search for a fresh one, or a `Table` to keep it or to set its options.
    It holds at most `size` positions, and drops the oldest. An entry answers only a search of
    the same depth, so the value stays minimax's; with `deeper=True` a deeper one answers too.
    It empties itself when it is used with another game or evaluation.

    >>> from gametree import TicTacToe, alphabeta
    >>> table = Table(size=1000)
    >>> alphabeta(TicTacToe(), table=table).value, len(table), table.hits > 0
    (0, 1000, True)
    """

    def __init__(self, *, size: int = MOST_POSITIONS, deeper: bool = False) -> None:
        self.size: int = whole_number("size", size, 1)
        self.deeper: bool = deeper
        self.hits: int = 0
        self._entries: OrderedDict[Any, Entry] = OrderedDict()
        self._scoring: object = None

    def __len__(self) -> int:
        return len(self._entries)

    def __repr__(self) -> str:
        return f"<Table of {len(self):,} positions, with {self.hits:,} hits>"

    def _prepare(self, scoring: object) -> None:
        """Empty the table, unless the next search scores its leaves as the last one did."""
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


@dataclass(frozen=True)
class Options:
    """A note for the recorder: some options of the search that starts now."""

    ordering: Ordering | None = None
    table: Table | None = None
    bounds: tuple[float, float] | None = None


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
    *,
    bounds: tuple[float, float] | None = None,
    has_chance: bool = False,
) -> tuple[AnyGame, Decorator]:
    """Add `order=` and `table=` to a search from outside, so that its own code stays plain.

    This returns a game whose moves come sorted, and a decorator for the recursive function. The
    decorator asks the table before each call, and stores the result after it.

    `bets` holds ProbCut's settings. Its values are likely but not proved, so it must not share
    entries with an exact search. Nor does a search that relies on `bounds` for its leaves.
    """
    stored, recording = as_table(table), recorder()
    ordering = as_ordering(order, game, evaluate)
    if recording:
        recording.note(Options(ordering, stored, bounds))
    if order is None and stored is None:
        return game, lambda search: search
    at_least, at_most = cut_tests(rule)
    if stored is not None:
        estimates = evaluate or getattr(game, "evaluate", None)
        stored._prepare((game.utility, estimates, bets, bounds, has_chance))
    table_moves: list[Any] = []  # for each node in progress, the table's best move or None

    def actions(state: Any) -> Moves:
        moves = ordering.sort(state, game.actions(state), len(table_moves) - 1)
        return moves if table_moves[-1] is None else with_first(table_moves[-1], moves)

    def chances(state: Any) -> Chances:
        return ordering.sort_outcomes(state, list(game.chances(state)), len(table_moves) - 1)

    def decorate(search: Recursion) -> Recursion:
        def search_with_options(
            state: Any, move: Any, depth: float, alpha: float, beta: float
        ) -> ValueAndMove:
            known = None if stored is None else stored._get(state, depth)
            if stored is not None and known and (hit := answer(known, alpha, beta)):
                stored.hits += 1
                if recording:
                    recording.note(Entry(depth, origin=known.origin) if bets else known)
                return hit

            # The entry is not enough. Still, if it has a move that was good, try that first.
            maximising = game.to_move(state) == MAX
            proved = known and (known.low > -inf if maximising else known.high < inf)
            table_moves.append(known.move if known and proved else None)
            value, best = search(state, move, depth, alpha, beta)
            table_moves.pop()

            # Outside the window an inner node's value is only a bound. A leaf's is always exact.
            leaf = best is None and (depth == 0 or game.is_terminal(state))
            if leaf:
                value = python_number(value)
            low = value if leaf or not at_most(value, alpha) else -inf
            high = value if leaf or not at_least(value, beta) else inf
            if best not in (None, PROBE) and (low > -inf if maximising else high < inf):
                ordering.learn(state, best, len(table_moves), cut=low < high)
            if stored is not None:
                found = Entry(depth, low, high, best, recording and recording.here())
                stored._put(state, merge_entries(known, found, maximising))
            return value, best

        return search_with_options

    def answer(entry: Entry, alpha: float, beta: float) -> ValueAndMove | None:
        """The result that an entry gives: it must be exact, or a bound outside the window."""
        if entry.low == entry.high or at_least(entry.low, beta):
            return entry.low, entry.move
        return (entry.high, entry.move) if at_most(entry.high, alpha) else None

    return override(game, actions=actions, chances=chances), decorate


def with_order(game: AnyGame, evaluate: Evaluate | None, order: Order) -> AnyGame:
    """`order=` for a search that prunes nothing. It only decides which of equal moves is first."""
    if order is None:
        return game
    ordering = as_ordering(order, game, evaluate)
    if recording := recorder():
        recording.note(Options(ordering))
    return override(
        game,
        actions=lambda state: ordering.sort(state, game.actions(state), 0),
        chances=lambda state: ordering.sort_outcomes(state, list(game.chances(state)), 0),
    )


def with_exact_table(
    game: AnyGame, evaluate: Evaluate | None, table: Table | bool | None
) -> Decorator:
    """`table=` for a search that has no window, and so stores only exact values."""
    if (stored := as_table(table)) is None:
        return lambda search: search
    stored._prepare((game.utility, evaluate or getattr(game, "evaluate", None), "exact values"))
    if recording := recorder():
        recording.note(Options(table=stored))

    def decorate(search: Recursion) -> Recursion:
        def search_with_table(state: Any, move: Any, depth: float) -> ValueAndMove:
            if known := stored._get(state, depth):
                stored.hits += 1
                if recording:
                    recording.note(known)
                return known.low, known.move
            value, best = search(state, move, depth)
            stored._put(state, Entry(depth, value, value, best, recording and recording.here()))
            return value, best

        return search_with_table

    return decorate


def merge_entries(old: Entry | None, new: Entry, maximising: bool) -> Entry:
    """What two searches of a position prove together."""
    if old is None or old.depth != new.depth or old.low > new.high or new.low > old.high:
        return new  # they can disagree only where `deeper=True` has mixed depths
    improves = new.low > old.low if maximising else new.high < old.high
    low, high = max(old.low, new.low), min(old.high, new.high)
    return Entry(new.depth, low, high, new.move if improves else old.move, old.origin)
