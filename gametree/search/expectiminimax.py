"""Expectiminimax: minimax with dice. A chance node is worth the average of its outcomes."""

from collections.abc import Callable
from functools import partial
from math import fsum
from typing import Any, TypeVar

from gametree.games.game import CHANCE, MAX, MIN, AnyGame, ExplicitState
from gametree.games.players import check_is_chance
from gametree.search.base import (
    Evaluate,
    MetChance,
    Result,
    Search,
    ValueAndMove,
    estimate,
    no_move_error,
    recorded,
    recorder,
    start,
)
from gametree.search.convention import Convention, as_convention
from gametree.search.exact import average_with, check_chances, exact, exact_chances
from gametree.search.ordering import Order
from gametree.search.table import Table, with_exact_table, with_order


def expectiminimax(
    game: AnyGame,
    state: Any = None,
    *,
    depth: int | None = None,
    evaluate: Evaluate | None = None,
    table: Table | bool | None = None,
    bounds: tuple[float, float] | None = None,
    convention: Convention | str = "aima",
    order: Order = None,
) -> Result:
    """The expected value of `state` with best play, and the first move that achieves it.

    A roll counts as a ply, and where CHANCE moves there is no move to return.
    See Michie, "Game-playing and game-learning automata" (1966).

    If every leaf is known to lie in `bounds=(low, high)`, the search prunes, as `bounded.py`
    explains. Only then does `convention` matter.

    >>> from gametree import Tree
    >>> expectiminimax(Tree([[3, 12, 8], [2, 4, 6], [14, 5, 2]]))  # no chance: minimax
    Result(value=3, move=0)
    >>> dice = Tree([[[2, 2], [1, 2]], [[0, 2], [-1, 0]]], root="max chance min")
    >>> expectiminimax(dice, bounds=(-2, 2))
    Result(value=1.5, move=0)
    """
    rule = as_convention(convention)
    if bounds is not None:
        from gametree.search.bounded import bounded_search

        options = depth, evaluate, rule, order, table, bounds
        return bounded_search("expectiminimax", game, state, *options)
    game = with_order(game, evaluate, order)  # without `order=`, this changes nothing

    @recorded("expectiminimax")
    @with_exact_table(game, evaluate, table)
    def search(state: Any, last_move: Any, depth: float) -> ValueAndMove:
        if game.is_terminal(state):
            return game.utility(state), None
        if depth == 0:
            return estimate(game, state, evaluate), None

        def value_of(move: Any) -> float:
            value, _ = search(game.result(state, move), move, depth - 1)
            return value

        player = game.to_move(state)
        if player == CHANCE:
            check_is_chance(game, state)
            return average([(value_of(move), p) for move, p in game.chances(state)], state), None
        results = [(value_of(move), move) for move in game.actions(state)]
        if not results or player not in (MAX, MIN):
            raise no_move_error(game, state)
        return max(results, key=lambda result: player * result[0])

    return start(search, game, state, depth)


def average(outcomes: list[tuple[float, float]], state: Any) -> float:
    """The sum of each value times its probability."""
    chances = [p for _, p in outcomes]
    check_chances(chances, state)
    try:
        total = fsum(value * p for value, p in outcomes if p)
    except ValueError:
        raise ValueError(f"{state!r} can lead to both +∞ and −∞, which have no average.") from None
    if isinstance(state, ExplicitState):  # people work these by hand, so a tie must stay a tie
        values = (exact(value) for value, _ in outcomes)
        return float(average_with(0, exact_chances(tuple(chances)), values))
    return total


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
