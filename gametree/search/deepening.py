"""Iterative deepening: search one ply deep, then two, then three, for as long as there is time."""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import partial
from inspect import signature
from itertools import count
from math import inf
from time import perf_counter
from typing import Any

from gametree.games.game import AnyGame, override
from gametree.options import check_limits
from gametree.search.alphabeta import alphabeta
from gametree.search.base import (
    Evaluate,
    Result,
    Search,
    estimate_or_zero,
    plies,
    recorder,
    root_state,
)
from gametree.search.ordering import Moves, Ordering, as_ordering, first
from gametree.search.table import unhashable_error
from gametree.timeouts import supervised


def iterative_deepening(
    game: AnyGame,
    state: Any = None,
    *,
    search: Search = alphabeta,
    depth: int | None = None,
    evaluate: Evaluate | None = None,
    seconds: float | None = None,
    nodes: int | None = None,
    **options: Any,
) -> Result:
    """The result of the deepest pass that fits within `depth`, `seconds` and `nodes`.

    Each pass tries the last one's best moves first. That prunes more, and since the first of
    equal moves wins, it also gives the quickest win and the slowest loss. The first pass always
    finishes. A game with no `evaluate` counts as even until it ends. `options` go to `search`.
    See Slate and Atkin, "Chess 4.5" (1977).

    >>> from gametree import TicTacToe
    >>> iterative_deepening(TicTacToe(), "XXO OX. O..")  # 6 also wins, but later
    Result(value=1, move=8)
    """
    limits: dict[str, Any] = {"depth": depth, "seconds": seconds, "nodes": nodes}
    with supervised(depth, quiet=seconds is not None):
        *_, last = passes(game, state, search=search, evaluate=evaluate, **limits, **options)
    return last.result


@dataclass(frozen=True)
class Pass:
    depth: int
    result: Result
    exact: bool  # it read no estimate, so a deeper pass would find the same
    repeat: Search  # of `(game, state)`: this very pass again, for `record`


@dataclass(frozen=True)
class Round:
    """A note for the recorder: a pass to this depth begins."""

    depth: int


def passes(
    game: AnyGame,
    state: Any = None,
    *,
    search: Search = alphabeta,
    depth: int | None = None,
    evaluate: Evaluate | None = None,
    seconds: float | None = None,
    nodes: int | None = None,
    **options: Any,
) -> Iterator[Pass]:
    """Each pass that finishes within the limits."""
    state, limit, listener = root_state(game, state), plies(depth), recorder()
    try:
        hash(state)  # the best moves are remembered by state
    except TypeError as error:
        raise unhashable_error(state) from error
    budget = Budget(game, seconds, nodes)
    order = options.pop("order", None)
    sorts = order is not None or "order" in signature(search).parameters

    def run(
        plies: int, best: dict[Any, Any], rules: AnyGame
    ) -> tuple[Result, bool, dict[Any, Any]]:
        exact = True

        def estimate(leaf: Any) -> float:
            nonlocal exact
            exact = False
            return estimate_or_zero(game, leaf, evaluate)

        vars(estimate)["stands_for"] = evaluate
        hints = LastBest(best, as_ordering(order, game, evaluate))
        if sorts:
            result = search(rules, state, depth=plies, evaluate=estimate, order=hints, **options)
        else:
            rules = override(rules, actions=lambda node: hints.sort(node, game.actions(node), 0))
            result = search(rules, state, depth=plies, evaluate=estimate, **options)
        return result, exact, hints.found | {state: result.move}

    def repeat(plies: int, best: dict[Any, Any], _game: AnyGame, _state: Any = None) -> Result:
        return run(plies, best, game)[0]

    best: dict[Any, Any] = {}
    for reach in count(int(min(1, limit))):
        mark = listener and listener.here()
        if listener:
            listener.note(Round(reach))
        try:
            with supervised(depth, quiet=seconds is not None):
                result, exact, found = run(reach, best, budget.game)
        except Spent:
            if listener:
                listener.rewind(mark)
            return
        yield Pass(reach, result, exact, partial(repeat, reach, best))
        if exact or reach >= limit:
            return
        best, budget.binding = found, True


class LastBest(Ordering):
    """First the move that was best here in the last pass; then the rest, in another order."""

    def __init__(self, previous: dict[Any, Any], then: Ordering) -> None:
        self.previous, self.then = previous, then
        self.found: dict[Any, Any] = {}

    def sort(self, state: Any, moves: Moves, ply: int) -> Moves:
        return first(self.previous.get(state), self.then.sort(state, moves, ply))

    def learn(self, state: Any, move: Any, ply: int, *, cut: bool) -> None:
        self.found[state] = move
        self.then.learn(state, move, ply, cut=cut)


class Spent(Exception):
    """The time or the nodes have run out."""


class Budget:
    """Its `game` counts each move made and, once the budget is `binding`, stops the search."""

    def __init__(self, game: AnyGame, seconds: float | None, nodes: int | None) -> None:
        check_limits(seconds=seconds, nodes=nodes)
        self.binding = False
        self.left, deadline = nodes or inf, perf_counter() + (seconds or inf)

        def result(state: Any, move: Any) -> Any:
            self.left -= 1
            if self.binding and (self.left < 0 or perf_counter() > deadline):
                raise Spent
            return game.result(state, move)

        self.game = override(game, result=result) if seconds or nodes else game
