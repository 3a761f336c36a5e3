"""Players. An agent is any function `agent(game, state)` that returns a legal move."""

from gametree.agents.random import Random
from gametree.agents.search import Search

__all__ = ["Random", "Search"]
