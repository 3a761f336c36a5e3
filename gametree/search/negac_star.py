"""NegaC*: find the value by bisection, one yes-or-no question at a time."""

from math import inf
from typing import Any

from gametree.games.game import AnyGame
from gametree.search.base import Evaluate, Result
from gametree.search.nullwindow import RootBounds, above
from gametree.search.ordering import Order
from gametree.search.table import Table
from gametree.timeouts import supervised


def negac_star(
    game: AnyGame,
    state: Any = None,
    *,
    depth: int | None = None,
    evaluate: Evaluate | None = None,
    order: Order = None,
    table: Table | bool | None = True,
) -> Result:
    """Minimax's value and move, by null-window searches that each halve the range left.

    It needs no guess, and suits values that are many and close together, where `mtdf` is slow.
    See Weill, "The NegaC* search" (1992).

    >>> from gametree import Tree
    >>> negac_star(Tree([[3, 12, 8], [2, 4, 6], [14, 5, 2]]))
    Result(value=3, move=0)
    """
    known = RootBounds("negac_star", game, state, depth, evaluate, order, table)
    with supervised(depth):
        while known.low < known.high:
            bound = max(middle(known.low, known.high), above(known.low))
            known.test(min(bound, known.high))  # rounding must not carry it out of the range
    return known.result


def middle(low: float, high: float) -> float:
    """Halfway. A range with an open end has no middle, so the steps towards that end double."""
    if low == -inf:
        return 0 if high == inf else high - max(abs(high), 1)
    if high == inf:
        return low + max(abs(low), 1)
    try:
        return float(low) / 2 + float(high) / 2
    except OverflowError:  # a whole number too big for a float
        return high
