"""NegaScout: trust the first move, and only test that each later one is no better."""

from math import inf
from typing import Any

from gametree.games.game import AnyGame
from gametree.search.base import (
    NO_MOVE,
    Evaluate,
    Result,
    ValueAndMove,
    no_move_error,
    recorded,
    start,
)
from gametree.search.convention import Convention
from gametree.search.negamax import child_value, in_maxs_values, leaf_value, negated_for_min
from gametree.search.nullwindow import above
from gametree.search.ordering import Order
from gametree.search.table import Table, with_order_and_table


def negascout(
    game: AnyGame,
    state: Any = None,
    *,
    depth: int | None = None,
    evaluate: Evaluate | None = None,
    order: Order = None,
    table: Table | bool | None = None,
) -> Result:
    """Minimax's value and move. It is `negamax`, with a null window for each move but the first.

    A move that passes the test is searched again for its value, so this pays when moves come in
    a good order. See Reinefeld, "An improvement to the Scout tree search algorithm" (1983).

    >>> from gametree import Tree
    >>> negascout(Tree([[3, 12, 8], [2, 4, 6], [14, 5, 2]]))
    Result(value=3, move=0)
    """
    rule = Convention()
    game, use_options = with_order_and_table(game, evaluate, rule, order, table)

    @in_maxs_values(game, recorded("negascout", rule), use_options)
    def search(state: Any, last_move: Any, depth: float, alpha: float, beta: float) -> ValueAndMove:
        if depth == 0 or game.is_terminal(state):
            return leaf_value(game, state, evaluate), None
        best, best_move = -inf, NO_MOVE
        for move in game.actions(state):
            # After the first move, the window is null: it only asks whether α is beaten.
            child_beta = beta if best_move is NO_MOVE else above(alpha)
            value = child_value(search, game, state, move, depth, alpha, child_beta)
            if child_beta <= value < beta and not leads_to_leaf(state, move, depth):
                # It is beaten, so search again with the full window to learn by how much.
                value = child_value(search, game, state, move, depth, alpha, beta)
            if best_move is NO_MOVE or value > best:
                best, best_move = value, move
                if value >= beta:
                    break
                alpha = max(alpha, value)
        if best_move is NO_MOVE:
            raise no_move_error(game, state)
        return best, best_move

    def leads_to_leaf(state: Any, move: Any, depth: float) -> bool:
        """A leaf's value is exact in any window, so it needs no second search."""
        return depth == 1 or game.is_terminal(game.result(state, move))

    return start(negated_for_min(game, search), game, state, depth, -inf, inf)
