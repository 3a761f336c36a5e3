"""A player that goes by what it has learned."""

from __future__ import annotations

from math import fsum, inf
from os import PathLike
from typing import TYPE_CHECKING, Any, Self

from gametree.agents import saved
from gametree.agents.agent import choices
from gametree.agents.features import features_for
from gametree.agents.mancala import Reward, check_reward, name_of, paid, store_difference
from gametree.games.game import AnyGame
from gametree.games.mancala import MancalaBoard
from gametree.search.base import root_state

if TYPE_CHECKING:
    from matplotlib.figure import Figure


class Learner:
    """What `learn` returns: an agent that plays the move whose board has the best `value`.

    `games` is how many it was trained on. `curve` holds `(games, score)` pairs: along the way,
    its share of the points against itself untrained.

    >>> from gametree import Nim, agents
    >>> learner = agents.learn(Nim((1, 2)), games=50)
    >>> learner.value(Nim((1, 2)).initial), learner(Nim((1, 2)))
    (1.0, (2, 1))
    """

    def __init__(self, game: AnyGame, *, reward: Reward | None = None) -> None:
        import numpy as np

        if isinstance(root_state(game, None), MancalaBoard) and reward is None:
            reward = store_difference
        if reward is not None:
            check_reward(reward)
        self.game, self.reward, self.games = game, reward, 0
        self.curve: list[tuple[int, float]] = []
        self._reward(game.initial)  # one that does not suit the game fails here, not in play
        self._features = features_for(game)
        self._weights = np.zeros(self._features.size)
        self._corrections = [0] * self._features.size

    def __call__(self, game: AnyGame, state: Any = None) -> Any:
        state = root_state(game, state)
        moves, me = choices(game, state), game.to_move(state)
        self._features.of(state)  # refuses another game's state
        return max(moves, key=lambda move: me * self._value(game.result(state, move)))

    def value(self, state: Any) -> float:
        """The reward that it expects the game to end with, from MAX's side."""
        state = root_state(self.game, state)
        self._features.of(state)
        return self._value(state)

    def plot(self) -> Figure:
        """The learning curve."""
        from gametree.agents.curve import learning_curve

        if not self.curve:
            raise ValueError("This learner has played no games, so it has no learning curve.")
        return learning_curve(self.curve, f"{saved.title(self.game)}, paid in {self._wage}")

    def save(self, path: str | PathLike[str]) -> None:
        """Write what it has learned as JSON. The game and the reward are only named."""
        saved.write(
            path,
            saved.Saved(
                game=saved.title(self.game),
                reward=self.reward and saved.reward_name(self.reward),
                games=self.games,
                curve=self.curve,
                weights=self._weights.tolist(),
            ),
        )

    @classmethod
    def load(
        cls, path: str | PathLike[str], game: AnyGame, *, reward: Reward | None = None
    ) -> Self:
        """Read a learner that was saved for `game`. A reward of your own must be given again."""
        root_state(game, None)
        found = saved.read(path)
        if found.game != saved.title(game):
            raise ValueError(
                f"{path} holds a learner for {found.game:.80}, not {saved.title(game)}. "
                "Give the game that it was trained on."
            )
        learner = cls(game, reward=saved.reward_for(path, found.reward, reward))
        if len(found.weights) != len(learner._weights):
            raise ValueError(
                f"{path} has {len(found.weights):,} weights, and this game needs "
                f"{len(learner._weights):,}. If its rules have changed, train a new learner."
            )
        learner._weights[:] = found.weights
        learner.games, learner.curve = found.games, found.curve
        return learner

    def __repr__(self) -> str:
        return f"<Learner of {saved.title(self.game)}: {self._wage}, {self.games:,} games>"

    @property
    def _wage(self) -> str:
        return name_of(self.reward) if self.reward else "utility"

    def _reward(self, state: Any) -> float:
        if self.reward is not None:
            return paid(self.reward, state)
        return self.game.utility(state) if self.game.is_terminal(state) else 0

    def _value(self, state: Any) -> float:
        """The reward so far, plus the changes in it that the weights say are still to come."""
        if self.game.is_terminal(state):
            return float(self._reward(state))
        return self._reward(state) + self._to_come(self._features.of(state))

    def _to_come(self, facts: list[int]) -> float:
        return fsum(self._weights.take(facts).tolist())  # on so few, quicker than numpy's sum

    def _correct(self, state: Any, target: float, step: float) -> None:
        """Move a state's value a `step` of the way to `target`. Its facts share the change."""
        facts = self._features.of(state)
        error = target - self._reward(state) - self._to_come(facts)
        self._weights[facts] += step * error / len(facts)
        for fact in facts:
            self._corrections[fact] += 1

    def _studied(self, state: Any) -> float:
        """How often a state's rarest fact has been corrected. An ending has nothing to teach."""
        if self.game.is_terminal(state):
            return inf
        return min([self._corrections[fact] for fact in self._features.of(state)])
