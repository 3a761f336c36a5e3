"""Negamax: alpha-beta in which every player maximises, each from their own side."""

from math import inf
from typing import Any

from gametree.games.game import MAX, MIN, AnyGame
from gametree.search.base import (
    NO_MOVE,
    Decorator,
    Evaluate,
    Recursion,
    Result,
    ValueAndMove,
    estimate,
    no_move_error,
    python_number,
    recorded,
    start,
)
from gametree.search.convention import Convention, as_convention, cut_tests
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

    Inside the search, a value is what a state is worth to the player who moves there. One player's
    gain is the other's loss, so a value changes sign when the turn passes. The value that is
    returned at the end is MAX's, as in every other search.
    See Knuth and Moore, "An analysis of alpha-beta pruning" (1975).

    >>> from gametree import Tree
    >>> negamax(Tree([[3, 12, 8], [2, 4, 6], [14, 5, 2]]))
    Result(value=3, move=0)
    """
    rule = as_convention(convention)
    at_least, _ = cut_tests(rule)  # ≥, or > if ties do not prune
    game, use_options = with_order_and_table(game, evaluate, rule, order, table)

    @in_maxs_values(game, recorded("negamax", rule), use_options)
    def search(state: Any, last_move: Any, depth: float, alpha: float, beta: float) -> ValueAndMove:
        if depth == 0 or game.is_terminal(state):
            return leaf_value(game, state, evaluate), None
        mover, first_alpha = game.to_move(state), alpha
        if mover not in (MAX, MIN):
            raise no_move_error(game, state)
        best, best_move = -inf, NO_MOVE
        for move in game.actions(state):
            child = game.result(state, move)
            if side(game, child) == mover:  # the same player moves again, as in Mancala
                value, _ = search(child, move, depth - 1, alpha, beta)
            else:  # the opponent sees every number with the opposite sign
                value, _ = search(child, move, depth - 1, -beta, -alpha)
                value = -value
            if best_move is NO_MOVE or value > best:
                best, best_move = value, move
                if at_least(value, beta):
                    break
                alpha = max(alpha, value)
        if best_move is NO_MOVE:
            raise no_move_error(game, state)
        if rule.fail_hard:  # a value outside the window is replaced by the window's edge
            best = min(max(best, first_alpha), beta)
        return best, best_move

    return start(negated_for_min(game, search), game, state, depth, -inf, inf)


def side(game: AnyGame, state: Any) -> int:
    """What to multiply MAX's value by to get the mover's: −1 where MIN moves, and otherwise 1."""
    return -1 if game.to_move(state) == MIN else 1


def leaf_value(game: AnyGame, state: Any, evaluate: Evaluate | None) -> float:
    """What a finished game, or one at the depth limit, is worth to its mover."""
    value = game.utility(state) if game.is_terminal(state) else estimate(game, state, evaluate)
    return side(game, state) * python_number(value)


def child_value(
    search: Recursion, game: AnyGame, state: Any, move: Any, depth: float, alpha: float, beta: float
) -> float:
    """The change of sign from the loop above, for the searches that are built on negamax."""
    child, mover = game.result(state, move), game.to_move(state)
    if mover not in (MAX, MIN):
        raise no_move_error(game, state)
    if side(game, child) == mover:
        value, _ = search(child, move, depth - 1, alpha, beta)
        return value
    value, _ = search(child, move, depth - 1, -beta, -alpha)
    return -value


# The rest is not part of the algorithm. The recorder, the table and the caller all expect MAX's
# values, and these two functions convert for them.


def negated_for_min(game: AnyGame, search: Recursion) -> Recursion:
    """Turn a function of the mover's values into one of MAX's values, or the other way round."""

    def negated(state: Any, move: Any, depth: float, alpha: float, beta: float) -> ValueAndMove:
        if game.to_move(state) != MIN:
            return search(state, move, depth, alpha, beta)
        value, best = search(state, move, depth, -beta, -alpha)
        return -value, best

    return negated


def in_maxs_values(game: AnyGame, outer: Decorator, inner: Decorator) -> Decorator:
    """Apply two decorators so that they see MAX's values, while the function keeps the mover's."""

    def decorate(search: Recursion) -> Recursion:
        plain = negated_for_min(game, search)
        decorated = outer(inner(plain))
        return search if decorated is plain else negated_for_min(game, decorated)

    return decorate
