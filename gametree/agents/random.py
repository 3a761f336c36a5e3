"""The player that every other should beat."""

import random
from typing import Any

from gametree.agents.agent import choices
from gametree.games.game import AnyGame
from gametree.search.base import root_state


class Random:
    """Plays any legal move. Two with the same `seed` make the same series of choices.

    >>> from gametree import TicTacToe
    >>> game = TicTacToe()
    >>> Random(seed=1)(game, game.initial) == Random(seed=1)(game, game.initial)
    True
    """

    def __init__(self, *, seed: int | str | None = None) -> None:
        self.seed = seed
        self._dice = random.Random(seed)

    def __call__(self, game: AnyGame, state: Any = None) -> Any:
        return self._dice.choice(choices(game, root_state(game, state)))

    def __repr__(self) -> str:
        return "Random()" if self.seed is None else f"Random(seed={self.seed!r})"
