"""Negamax: alpha-beta in which every player maximises, each from their own side."""

from math import inf
from typing import Any

from gametree.games.game import CHANCE, MIN, AnyGame
from gametree.search.base import (
    Decorator,
    Evaluate,
    Recursion,
    Result,
    estimate,
    no_move_error,
    python_number,
    recorded,
    start,
)
from gametree.search.convention import Convention, as_convention
from gametree.search.ordering import Order
from gametree.search.table import Table, with_order_and_table


def negamax(
    game: AnyGame,
    state: Any = None,
    *,
    depth: int | None = None,
    evaluate: Evaluate | None = None,
    convention: Convention | str = "aima",
    order: Order = None,
    table: Table | bool | None = None,
) -> Result:
    """The same search as `alphabeta`, with one loop in place of two.

    Inside, values and windows are the mover's. The value returned is MAX's, as always.
    See Knuth and Moore, "An analysis of alpha-beta pruning" (1975).

    >>> from gametree import Tree
    >>> negamax(Tree([[3, 12, 8], [2, 4, 6], [14, 5, 2]]))
    Result(value=3, move=0)
    """
    rule = as_convention(convention)
    reaches = rule._reaches
    game, assisted = with_order_and_table(game, evaluate, rule, order, table)

    @movers_side(game, recorded("negamax", rule), assisted)
    def search(state: Any, move: Any, depth: float, alpha: float, beta: float) -> Result:
        if depth == 0 or game.is_terminal(state):
            return Result(leaf_value(game, state, evaluate))
        best, floor = None, alpha
        for move in game.actions(state):
            value = child_value(search, game, state, move, depth, alpha, beta)
            if best is None or value > best.value:
                best = Result(value, move)
                if reaches(value, beta):
                    break
                alpha = max(alpha, value)
        if best is None:
            raise no_move_error(game, state)
        return Result(min(max(best.value, floor), beta), best.move) if rule.fail_hard else best

    return start(flipped(game, search), game, state, depth, -inf, inf)


def child_value(
    search: Recursion, game: AnyGame, state: Any, move: Any, depth: float, alpha: float, beta: float
) -> float:
    """What a move is worth to the player who makes it. Signs change only if the mover does."""
    child, mover = game.result(state, move), game.to_move(state)
    if mover == CHANCE:
        raise no_move_error(game, state)
    if side(game, child) == mover:
        return search(child, move, depth - 1, alpha, beta).value
    return -search(child, move, depth - 1, -beta, -alpha).value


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
