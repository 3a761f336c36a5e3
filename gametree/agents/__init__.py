"""Players. An agent is any function `agent(game, state)` that returns a legal move."""

from gametree.agents.basic import Random, Search
from gametree.agents.learner import Learner
from gametree.agents.learning import learn
from gametree.agents.mancala import (
    Rules,
    store_difference,
    stores_and_offers,
    stores_and_seeds,
)
from gametree.agents.rewards import win_or_lose
from gametree.othello.book import Book
from gametree.othello.evaluation import (
    Blend,
    corners,
    disc_count,
    mobility,
    phased_blend,
    weighted_squares,
)
from gametree.othello.player import Engine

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
