"""Between the mover's side, which negamax takes, and MAX's, which everything else does."""

from typing import Any

from gametree.games.game import MIN, AnyGame
from gametree.search.base import Evaluate, estimate, python_number
from gametree.search.hook import Decorator, Recursion
from gametree.search.result import Result


def flipped(game: AnyGame, search: Recursion) -> Recursion:
    """The same search from the other side: where MIN moves, the window and value change sign."""

    def flip(state: Any, move: Any, depth: float, alpha: float, beta: float) -> Result:
        if game.to_move(state) != MIN:
            return search(state, move, depth, alpha, beta)
        value, best = search(state, move, depth, -beta, -alpha)
        return Result(-value, best)

    return flip


def movers_side(game: AnyGame, outer: Decorator, inner: Decorator) -> Decorator:
    """Apply decorators that think from MAX's side to a function that thinks from the mover's."""

    def decorate(search: Recursion) -> Recursion:
        plain = flipped(game, search)
        decorated = outer(inner(plain))
        return search if decorated is plain else flipped(game, decorated)

    return decorate


def side(game: AnyGame, state: Any) -> int:
    """1 where values are seen as MAX sees them, and -1 where MIN moves."""
    return -1 if game.to_move(state) == MIN else 1


def leaf_value(game: AnyGame, state: Any, evaluate: Evaluate | None) -> float:
    """What a finished game, or one at the depth limit, is worth to its mover."""
    value = game.utility(state) if game.is_terminal(state) else estimate(game, state, evaluate)
    return side(game, state) * python_number(value)
