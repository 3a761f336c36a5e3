"""Choosing between two searches, when nobody has said whether the game has chance."""

from collections.abc import Callable
from functools import partial
from typing import TypeVar

from gametree.search.base import MetChance
from gametree.search.deepening import Search
from gametree.search.expectiminimax import expectiminimax
from gametree.search.hook import recorder

Answer = TypeVar("Answer")


def allowing_chance(job: Callable[[Search], Answer], search: Search) -> Answer:
    """Do a job with a search that prunes. If that meets chance, start again with expectiminimax.

    Only play can show that CHANCE moves. In a game of dice it does so within a few nodes.
    """
    listener = recorder()
    mark = listener and listener.here()
    try:
        return job(search)
    except MetChance:
        if listener:
            listener.rewind(mark)
    return job(partial(expectiminimax, table=True))
