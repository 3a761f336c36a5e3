"""What a player is after. A reward is a function of a state, finished or not, from MAX's side."""

from collections.abc import Callable
from functools import cache
from math import isfinite
from typing import Any

from gametree.agents.offers import best_capture, extra_turns, mancala_board, rows
from gametree.games.connectfour import ConnectFour, ConnectFourBoard
from gametree.games.game import MAX, MIN, AnyGame
from gametree.games.mancala import Mancala, MancalaBoard
from gametree.games.nim import Nim, NimBoard
from gametree.games.othello import Othello, OthelloBoard
from gametree.games.tictactoe import Board, TicTacToe

Reward = Callable[[Any], float]
INSTEAD = "Leave reward= out, or give a function of this game's states."


def win_or_lose(state: Any) -> int:
    """+1 once MAX has won and -1 once MIN has. Until then, and for a draw, 0.

    >>> win_or_lose(Mancala().after("3 6")), win_or_lose(TicTacToe().after("1 4 2 5 3"))
    (0, 1)
    """
    kind: type = type(state)
    game = _rules_for(kind, state.size if isinstance(state, OthelloBoard) else 0)
    margin = game.utility(state) if game.is_terminal(state) else 0
    return (margin > 0) - (margin < 0)


def store_difference(state: MancalaBoard) -> int:
    """South's store less North's.

    >>> store_difference(Mancala().after("3 6"))
    2
    """
    return mancala_board(state, "store_difference", INSTEAD).lead


def stores_and_seeds(state: MancalaBoard) -> float:
    """The store difference, with a seed on a player's side worth a quarter of one in the store.

    >>> stores_and_seeds(Mancala().after("3 6"))  # 2 ahead in the stores, 10 behind in the pits
    -0.5
    """
    board = mancala_board(state, "stores_and_seeds", INSTEAD)
    return board.lead + (sum(board.pits(MAX)) - sum(board.pits(MIN))) / 4


def stores_and_offers(state: MancalaBoard) -> int:
    """The store difference, with the mover's extra turns and best capture counted as made.

    An extra turn on offer is worth 1, and a capture the seeds that it takes from the other row.

    >>> stores_and_offers(Mancala().initial)  # South's pit 3 ends in the store
    1
    """
    board = mancala_board(state, "stores_and_offers", INSTEAD)
    mine, theirs = rows(board)
    return board.lead + board.mover * (extra_turns(mine) + best_capture(mine, theirs))


REWARDS: dict[str, Reward] = {
    reward.__name__: reward
    for reward in (win_or_lose, store_difference, stores_and_seeds, stores_and_offers)
}


def check_reward(reward: object) -> None:
    if not callable(reward):
        raise TypeError(
            f"reward={reward!r} must be a function of a state, such as gt.agents.store_difference."
        )


def paid(reward: Reward, state: Any) -> float:
    """`reward(state)`, which must be a finite number."""
    amount = reward(state)
    try:
        if isfinite(amount):
            return amount
    except TypeError:
        pass
    raise ValueError(
        f"The reward {name_of(reward)} gave {amount!r} for {state!r}. "
        "It must give a finite number for every state, finished or not."
    )


def name_of(reward: Reward) -> str:
    return getattr(reward, "__name__", type(reward).__name__)


@cache
def _rules_for(kind: type, size: int) -> AnyGame:
    """A game that can tell who has won on this kind of board."""
    games: dict[type, Callable[[], AnyGame]] = {
        MancalaBoard: Mancala,
        Board: TicTacToe,
        ConnectFourBoard: ConnectFour,
        NimBoard: Nim,
        OthelloBoard: lambda: Othello(size),
    }
    for board, make in games.items():
        if issubclass(kind, board):
            return make()
    raise TypeError(f"win_or_lose cannot tell who has won from a {kind.__name__}. {INSTEAD}")
