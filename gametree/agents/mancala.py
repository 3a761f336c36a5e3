"""Mancala's rewards, a player that follows rules, and the two tactics that they use.

The tactics are extra turns and captures. `mine` and `theirs` are the two rows of pits, and each
row starts at its owner's pit 1.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

from gametree.agents.basic import choices
from gametree.agents.rewards import REWARD_ADVICE, Reward, check_reward, name_of, reward_at
from gametree.games.game import MAX, MIN, AnyGame
from gametree.games.mancala import MancalaBoard
from gametree.search.base import root_state

Row = Sequence[int]


def store_difference(state: MancalaBoard) -> int:
    """South's store less North's.

    >>> from gametree import Mancala
    >>> store_difference(Mancala().after("3 6"))
    2
    """
    return mancala_board(state, "store_difference", REWARD_ADVICE).lead


def stores_and_seeds(state: MancalaBoard) -> float:
    """The store difference, with a seed on a player's side worth a quarter of one in the store.

    >>> from gametree import Mancala
    >>> stores_and_seeds(Mancala().after("3 6"))  # 2 ahead in the stores, 10 behind in the pits
    -0.5
    """
    board = mancala_board(state, "stores_and_seeds", REWARD_ADVICE)
    return board.lead + (sum(board.pits(MAX)) - sum(board.pits(MIN))) / 4


def stores_and_offers(state: MancalaBoard) -> int:
    """The store difference, with the mover's extra turns and best capture counted as made.

    An extra turn on offer is worth 1, and a capture the seeds that it takes from the other row.

    >>> from gametree import Mancala
    >>> stores_and_offers(Mancala().initial)  # South's pit 3 ends in the store
    1
    """
    board = mancala_board(state, "stores_and_offers", REWARD_ADVICE)
    mine, theirs = rows(board)
    return board.lead + board.mover * (extra_turns(mine) + best_capture(mine, theirs))


@dataclass(frozen=True, kw_only=True, repr=False)
class Rules:
    """Plays Mancala by looking only at the board that each move leaves.

    Each rule decides only among the moves that tie on the rules before it.

    1. End the game if `reward` says that it is won. Do not end it if it is lost.
    2. Earn an extra turn, from the pit nearest the store, which spoils no other.
    3. Get the most `reward`, less the largest capture that the move leaves the opponent.
    4. Store the most seeds.
    5. Sow the pit nearest the store.

    >>> from gametree import Mancala
    >>> Rules()(Mancala(), Mancala().initial)  # it ends in the store
    3
    """

    reward: Reward = store_difference

    def __post_init__(self) -> None:
        if self.reward is None:  # as for the other agents, no reward means the usual one
            object.__setattr__(self, "reward", store_difference)
        check_reward(self.reward)

    def __call__(self, game: AnyGame, state: Any = None) -> Any:
        state = mancala_board(
            root_state(game, state), "Rules", "In other games, use gt.agents.Search(depth=1)."
        )
        me = state.mover

        def rank(pit: int) -> tuple[float, ...]:
            """One number for each rule, in order. Higher is better."""
            board = game.result(state, pit)
            reward, over = me * reward_at(self.reward, board), game.is_terminal(board)
            outcome = (reward > 0) - (reward < 0) if over else 0
            again = board.mover == me and not over
            threat = 0 if again else best_capture(*rows(board))
            return outcome, pit if again else 0, reward - threat, board.store(me), pit

        return max(choices(game, state), key=rank)

    def __repr__(self) -> str:
        usual = self.reward is store_difference
        return "Rules()" if usual else f"Rules(reward={name_of(self.reward)})"


def rows(board: MancalaBoard) -> tuple[Row, Row]:
    """The mover's pits, and the opponent's."""
    mover = board.mover
    return board.pits(mover), board.pits(-mover)  # type: ignore[arg-type]


def extra_turns(mine: Row) -> int:
    """How many pits would drop their last seed in the store."""
    size = len(mine)
    return sum((pit + seeds) % (2 * size + 1) == size for pit, seeds in enumerate(mine))


def best_capture(mine: Row, theirs: Row) -> int:
    """The most seeds that one sowing would take from the opponent's row."""
    size, best = len(mine), 0
    lap = 2 * size + 1  # every hole but the opponent's store
    for pit, seeds in enumerate(mine):
        laps, last = divmod(pit + seeds, lap)
        # A capture needs the last seed to fall in an empty pit. After exactly one lap it falls in
        # the pit that was just emptied. After more than one lap, no pit is empty.
        if last < size and (seeds == lap or (0 < seeds < lap and not mine[last])):
            best = max(best, theirs[size - 1 - last] + laps)
    return best


def mancala_board(state: Any, needed_by: str, advice: str) -> MancalaBoard:
    """Return the state if it is a Mancala board, and otherwise raise an error."""
    if not isinstance(state, MancalaBoard):
        raise TypeError(f"{needed_by} needs a Mancala board, not {state!r:.40}. {advice}")
    return state
