"""Rewards in any game. A reward is a function of a state: what MAX has gained so far.

`win_or_lose` works for the built-in board games. Mancala's own rewards are in `mancala.py`.
"""

from collections.abc import Callable
from functools import cache
from math import isfinite
from typing import Any

from gametree.games.connectfour import ConnectFour, ConnectFourBoard
from gametree.games.game import AnyGame
from gametree.games.mancala import Mancala, MancalaBoard
from gametree.games.nim import Nim, NimBoard
from gametree.games.othello import Othello, OthelloBoard
from gametree.games.tictactoe import Board, TicTacToe

Reward = Callable[[Any], float]

REWARD_ADVICE = "Leave reward= out, or give a function of this game's states."


def win_or_lose(state: Any) -> int:
    """+1 once MAX has won and -1 once MIN has. Until then, and for a draw, 0.

    >>> win_or_lose(Mancala().after("3 6")), win_or_lose(TicTacToe().after("1 4 2 5 3"))
    (0, 1)
    """
    kind: type = type(state)
    game = _rules_for(kind, state.size if isinstance(state, OthelloBoard) else 0)
    margin = game.utility(state) if game.is_terminal(state) else 0
    return (margin > 0) - (margin < 0)


def check_reward(reward: object) -> None:
    if not callable(reward):
        raise TypeError(
            f"reward={reward!r} must be a function of a state, such as gt.agents.store_difference."
        )


def reward_at(reward: Reward, state: Any) -> float:
    """`reward(state)`. It raises an error unless that is a finite number."""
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
    """A game that can tell who has won on this type of board."""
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
    raise TypeError(f"win_or_lose cannot tell who has won from a {kind.__name__}. {REWARD_ADVICE}")
