"""Minimax: look at everything, and assume that both players choose their best."""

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
    def search(state: Any, last_move: Any, depth: float) -> ValueAndMove:
        if game.is_terminal(state):
            return game.utility(state), None
        if depth == 0:
            return estimate(game, state, evaluate), None
        player = game.to_move(state)
        best, best_move = (-inf if player == MAX else inf), NO_MOVE
        for move in game.actions(state):
            value, _ = search(game.result(state, move), move, depth - 1)
            if best_move is NO_MOVE or (value > best if player == MAX else value < best):
                best, best_move = value, move
        if best_move is NO_MOVE or player not in (MAX, MIN):  # no move, or chance moves here
            raise no_move_error(game, state)
        return best, best_move

    return start(search, game, state, depth)  # checks the options, and calls `search` at the root
