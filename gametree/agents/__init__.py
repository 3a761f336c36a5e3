"""Players. An agent is any function `agent(game, state)` that returns a legal move."""

from gametree.agents.engine import Engine
from gametree.agents.learner import Learner
from gametree.agents.learning import learn
from gametree.agents.othello.blend import (
    Blend,
    corners,
    disc_count,
    mobility,
    phased_blend,
    weighted_squares,
)
from gametree.agents.othello.book import Book
from gametree.agents.random import Random
from gametree.agents.rewards import (
    store_difference,
    stores_and_offers,
    stores_and_seeds,
    win_or_lose,
)
from gametree.agents.rules import Rules
from gametree.agents.search import Search

__all__ = [
    "Blend",
    "Book",
    "Engine",
    "Learner",
    "Random",
    "Rules",
    "Search",
    "corners",
    "disc_count",
    "learn",
    "mobility",
    "phased_blend",
    "store_difference",
    "stores_and_offers",
    "stores_and_seeds",
    "weighted_squares",
    "win_or_lose",
]
