"""Expectiminimax: minimax with dice. A chance node is worth the average of its outcomes."""

from collections.abc import Callable
from functools import partial
from math import fsum, isclose
from typing import Any, TypeVar

from gametree.games.game import CHANCE, MAX, MIN, AnyGame
from gametree.search.base import (
    Evaluate,
    MetChance,
    Result,
    Search,
    estimate,
    no_move_error,
    recorded,
    recorder,
    start,
)
from gametree.search.table import Table, with_exact_table


def expectiminimax(
    game: AnyGame,
    state: Any = None,
    *,
    depth: int | None = None,
    evaluate: Evaluate | None = None,
    table: Table | bool | None = None,
) -> Result:
    """The expected value of `state` with best play, and the first move that achieves it.

    A roll counts as a ply, and where CHANCE moves there is no move to return.
    See Michie, "Game-playing and game-learning automata" (1966).

    >>> from gametree import Tree
    >>> expectiminimax(Tree([[3, 12, 8], [2, 4, 6], [14, 5, 2]]))  # no chance: minimax
    Result(value=3, move=0)
    """

    @recorded("expectiminimax")
    @with_exact_table(game, evaluate, table)
    def search(state: Any, last_move: Any, depth: float) -> Result:
        if game.is_terminal(state):
            return Result(game.utility(state))
        if depth == 0:
            return Result(estimate(game, state, evaluate))

        def value(move: Any) -> float:
            return search(game.result(state, move), move, depth - 1).value

        player = game.to_move(state)
        if player == CHANCE:
            return Result(average([(value(move), p) for move, p in game.chances(state)], state))
        results = [Result(value(move), move) for move in game.actions(state)]
        if not results or player not in (MAX, MIN):
            raise no_move_error(game, state)
        return max(results, key=lambda result: player * result.value)

    return start(search, game, state, depth)


def average(outcomes: list[tuple[float, float]], state: Any) -> float:
    """The sum of each value times its probability."""
    chances = [p for _, p in outcomes]
    if not isclose(fsum(chances), 1, abs_tol=1e-6) or min(chances) < 0:
        raise ValueError(f"The chances at {state!r} are {chances}. They must be ≥ 0 and sum to 1.")
    try:
        return fsum(value * p for value, p in outcomes if p)
    except ValueError:
        raise ValueError(f"{state!r} can lead to both +∞ and −∞, which have no average.") from None


Answer = TypeVar("Answer")


def allowing_chance(job: Callable[[Search], Answer], search: Search) -> Answer:
    """Call `job` with a search that prunes. If it meets chance, start again with expectiminimax.

    A game does not say beforehand whether it has chance. In a game with dice, the first search
    finds out within a few nodes, so little work is lost.
    """
    recording = recorder()
    bookmark = recording and recording.here()
    try:
        return job(search)
    except MetChance:
        if recording:
            recording.rewind(bookmark)
    return job(partial(expectiminimax, table=True))
