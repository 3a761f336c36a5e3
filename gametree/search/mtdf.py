"""MTD(f): walk to the value from a guess, one yes-or-no question at a time."""

from numbers import Real
from typing import Any

from gametree.games.game import AnyGame
from gametree.search.base import Evaluate, Result, python_number
from gametree.search.nullwindow import RootBounds, above
from gametree.search.ordering import Order
from gametree.search.table import Table
from gametree.timeouts import supervised


def mtdf(
    game: AnyGame,
    state: Any = None,
    *,
    depth: int | None = None,
    evaluate: Evaluate | None = None,
    guess: float = 0,
    order: Order = None,
    table: Table | bool | None = True,
) -> Result:
    """Minimax's value and move, by null-window searches that each test the last one's answer.

    The nearer `guess` is, the fewer passes it takes. The table spares each pass the work of the
    earlier ones. See Plaat, Schaeffer, Pijls and de Bruin, "Best-first fixed-depth minimax
    algorithms" (1996).

    >>> from gametree import Tree
    >>> mtdf(Tree([[3, 12, 8], [2, 4, 6], [14, 5, 2]]), guess=10)
    Result(value=3, move=0)
    """
    guess = python_number(guess)
    if not isinstance(guess, Real) or guess != guess:
        raise ValueError(f"guess={guess!r} must be a number.")
    known = RootBounds("mtdf", game, state, depth, evaluate, order, table)
    with supervised(depth):
        while known.low < known.high:
            guess = known.test(above(guess) if guess == known.low else guess)
    return known.result
