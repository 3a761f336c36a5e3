"""A Mancala player that follows rules of thumb."""

from dataclasses import dataclass
from typing import Any

from gametree.agents.agent import choices
from gametree.agents.mancala import Reward, check_reward, name_of, paid, store_difference
from gametree.agents.offers import best_capture, mancala_board, rows
from gametree.games.game import AnyGame
from gametree.search.base import root_state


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

        def merits(pit: int) -> tuple[float, ...]:
            board = game.result(state, pit)
            reward, over = me * paid(self.reward, board), game.is_terminal(board)
            outcome = (reward > 0) - (reward < 0) if over else 0
            again = board.mover == me and not over
            exposed = 0 if again else best_capture(*rows(board))
            return outcome, pit if again else 0, reward - exposed, board.store(me), pit

        return max(choices(game, state), key=merits)

    def __repr__(self) -> str:
        usual = self.reward is store_difference
        return "Rules()" if usual else f"Rules(reward={name_of(self.reward)})"
