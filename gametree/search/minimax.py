"""Minimax: look at everything, and assume that both players choose their best."""

from typing import Any

from gametree.games.game import MAX, MIN, AnyGame
from gametree.search.base import Evaluate, Result, estimate, no_move_error, recorded, start


def minimax(
    game: AnyGame, state: Any = None, *, depth: int | None = None, evaluate: Evaluate | None = None
) -> Result:
    """The value of `state` with best play by both sides, and the first move that achieves it.

    With a `depth`, an unfinished game that many plies down is scored by `evaluate`. A ply is one
    move by one player.
    See Shannon, "Programming a computer for playing chess" (1950).

    >>> from gametree import Tree
    >>> minimax(Tree([[3, 12, 8], [2, 4, 6], [14, 5, 2]]))
    Result(value=3, move=0)
    """

    # `@recorded` lets the stepper watch each call, and changes nothing else. The search does not
    # use `last_move`, the move that led to `state`, but the stepper needs it.
    @recorded("minimax")
    def search(state: Any, last_move: Any, depth: float) -> Result:
        if game.is_terminal(state):
            return Result(game.utility(state))
        if depth == 0:
            return Result(estimate(game, state, evaluate))
        player = game.to_move(state)
        best = None
        for move in game.actions(state):
            value = search(game.result(state, move), move, depth - 1).value
            if best is None or (value > best.value if player == MAX else value < best.value):
                best = Result(value, move)
        if best is None or player not in (MAX, MIN):  # there was no move, or chance moves here
            raise no_move_error(game, state)
        return best

    return start(search, game, state, depth)  # checks the options, and calls `search` at the root
