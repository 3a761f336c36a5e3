"""What an agent is, and what it may answer."""

from collections.abc import Callable, Sequence
from typing import Any

from gametree.games.game import MAX, MIN, AnyGame
from gametree.search.base import Result, no_move_error

Agent = Callable[[AnyGame, Any], Any]
"""A function of `(game, state)` that returns a move."""


def choices(game: AnyGame, state: Any) -> Sequence[Any]:
    """The moves that an agent chooses from. It is an error if there is nothing to choose."""
    if game.is_terminal(state):
        raise ValueError(f"The game is over at {state!r}, so there is no move to choose.")
    moves = list(game.actions(state))
    if not moves or game.to_move(state) not in (MAX, MIN):
        raise no_move_error(game, state)
    return moves


def legal(game: AnyGame, state: Any, move: Any) -> Any:
    """The game's own form of an agent's move. It is an error if the move cannot be played."""
    if isinstance(move, Result):
        raise ValueError(
            f"An agent returns a move, not {move!r}. Return its .move, "
            "or make an agent of the search with gt.agents.Search(search=...)."
        )
    for option in () if game.is_terminal(state) else game.actions(state):
        if option == move:
            return option
    raise game._illegal(state, move)
