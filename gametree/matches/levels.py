"""The opponents that can be chosen by name."""

from collections.abc import Callable

from gametree.agents.basic import Agent, Random, Search
from gametree.games.game import AnyGame
from gametree.othello.player import Engine, obstacle

PERSON = "person"

LEVELS: dict[str, Callable[[int | None], Agent]] = {
    "random": lambda seed: Random(seed=seed),
    "easy": lambda seed: Search(depth=2),
    "medium": lambda seed: Search(depth=4),
    "hard": lambda seed: Search(seconds=1),
    "engine": lambda seed: Engine(seconds=1),
}
"""Weakest first. Each makes its agent from a seed."""

DEFAULT_LEVEL = "hard"


def unavailable(level: str, game: AnyGame) -> str | None:
    """Why a level cannot play a game, if it cannot."""
    return obstacle(game) if level == "engine" else None
