"""`gt.solve`: a position's exact value, by the fastest method at hand."""

from functools import partial
from typing import Any

from gametree.games.game import AnyGame
from gametree.search.fallback import allowing_chance
from gametree.search.negac_star import negac_star
from gametree.search.result import Result
from gametree.search.start import root_state

# As quick as MTD(f) on the built-in games, and it does not creep where values are many.
FASTEST = partial(negac_star, order="evaluation", table=True)


def solve(game: AnyGame, state: Any = None) -> Result:
    """The value of `state` with perfect play to the end of the game, and a move that achieves it.

    With chance, it is the expected value. Of equal moves, any may be returned.

    >>> from gametree import Othello
    >>> solve(Othello(4)).value
    -10
    """
    state = root_state(game, state)
    return allowing_chance(lambda search: search(game, state), FASTEST)
