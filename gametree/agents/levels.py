"""The opponents that can be chosen by name."""

from collections.abc import Callable

from gametree.agents.agent import Agent
from gametree.agents.engine import Engine, obstacle
from gametree.agents.random import Random
from gametree.agents.search import Search
from gametree.games.game import AnyGame

PERSON = "person"

LEVELS: dict[str, Callable[[AnyGame, int | None], Agent]] = {
    "random": lambda game, seed: Random(seed=seed),
    "easy": lambda game, seed: Search(depth=2),
    "medium": lambda game, seed: Search(depth=4),
    "hard": lambda game, seed: Search(seconds=1),
    "engine": lambda game, seed: Engine(seconds=1),
}
"""Weakest first. Each makes its agent from the game and a seed."""

DEFAULT_LEVEL = "hard"


def unavailable(level: str, game: AnyGame) -> str | None:
    """Why a level cannot play a game, if it cannot."""
    return obstacle(game) if level == "engine" else None
