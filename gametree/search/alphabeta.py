"""Alpha-beta: minimax that stops looking at a node once it cannot change the result."""

from math import inf
from typing import Any

from gametree.games.game import MAX, MIN, AnyGame
from gametree.search.base import (
    NO_MOVE,
    Evaluate,
    Result,
    ValueAndMove,
    estimate,
    no_move_error,
    recorded,
    start,
)
from gametree.search.convention import Convention, as_convention, cut_tests
from gametree.search.ordering import Order
from gametree.search.table import Table, with_order_and_table


def alphabeta(
    game: AnyGame,
    state: Any = None,
    *,
    depth: int | None = None,
    evaluate: Evaluate | None = None,
    convention: Convention | str = "aima",
    window: tuple[float, float] = (-inf, inf),
    order: Order = None,
    table: Table | bool | None = None,
    bounds: tuple[float, float] | None = None,
) -> Result:
    """Minimax's value and move, from fewer leaves.

    Each node is searched with a window: α is what MAX is already sure of on the way there, and
    β is what MIN is sure of. A value inside the window is exact. One at or below α is only an
    upper bound, and one at or above β only a lower bound. `window` is the root's.
    If every leaf lies in `bounds=(low, high)`, MAX also stops at `high` and MIN at `low`.

    Courses differ in small details, and `convention` chooses one course's version. The default,
    "aima", is that of Russell and Norvig's textbook.
    See Knuth and Moore, "An analysis of alpha-beta pruning" (1975).

    >>> from gametree import Tree
    >>> alphabeta(Tree([[3, 12, 8], [2, 4, 6], [14, 5, 2]]), convention="cs188")
    Result(value=3, move=0)
    """
    rule = as_convention(convention)  # from its name to a `Convention`
    if bounds is not None:  # for a later lesson
        from gametree.search.bounded import bounded_search

        options = depth, evaluate, rule, order, table, bounds, window
        return bounded_search("alphabeta", game, state, *options)
    at_least, at_most = cut_tests(rule)  # ≥ and ≤, or > and < if ties do not prune
    # `order=` and `table=` are for later lessons. Without them, the next line changes nothing.
    game, use_options = with_order_and_table(game, evaluate, rule, order, table)

    @recorded("alphabeta", rule)
    @use_options
    def search(state: Any, last_move: Any, depth: float, alpha: float, beta: float) -> ValueAndMove:
        if game.is_terminal(state):
            return game.utility(state), None
        if depth == 0:
            return estimate(game, state, evaluate), None
        player = game.to_move(state)
        if player == MAX:
            value, move = max_value(state, depth, alpha, beta)
        elif player == MIN:
            value, move = min_value(state, depth, alpha, beta)
        else:  # chance moves here
            move = NO_MOVE
        if move is NO_MOVE:
            raise no_move_error(game, state)
        if rule.fail_hard:  # some courses never return a value outside the window
            value = min(max(value, alpha), beta)
        return value, move

    def max_value(state: Any, depth: float, alpha: float, beta: float) -> ValueAndMove:
        best, best_move = -inf, NO_MOVE
        for move in game.actions(state):
            value, _ = search(game.result(state, move), move, depth - 1, alpha, beta)
            if best_move is NO_MOVE or value > best:
                best, best_move = value, move
                if at_least(value, beta):
                    # MIN already has a move earlier on this path that is at least as good for
                    # MIN, so it will never let the game get here. Skip the other moves.
                    break
                if value > alpha:
                    alpha = value
        return best, best_move

    def min_value(state: Any, depth: float, alpha: float, beta: float) -> ValueAndMove:
        best, best_move = inf, NO_MOVE
        for move in game.actions(state):
            value, _ = search(game.result(state, move), move, depth - 1, alpha, beta)
            if best_move is NO_MOVE or value < best:
                best, best_move = value, move
                if at_most(value, alpha):
                    # MAX already has a move earlier on this path that is at least as good for
                    # MAX, so it will never let the game get here. Skip the other moves.
                    break
                if value < beta:
                    beta = value
        return best, best_move

    return start(search, game, state, depth, *window)
