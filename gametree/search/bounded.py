"""Pruning when every leaf is known to lie in a range: `bounds=(low, high)`.

The range allows two more kinds of cut. A player who has found the best value that any leaf can have
need not look further. And a chance node's average is limited before all its outcomes are seen,
because those that are left cannot be worth more than `high` or less than `low`.

This is Star1, from Ballard, "The *-minimax search procedure for trees containing chance nodes"
(1983). `alphabeta` and `expectiminimax` both come here when they are given `bounds`.
"""

from collections.abc import Iterable
from fractions import Fraction
from math import inf
from numbers import Real
from typing import Any

from gametree.games.game import CHANCE, MAX, MIN, AnyGame, ExplicitState
from gametree.games.players import check_is_chance
from gametree.search.base import (
    NO_MOVE,
    Evaluate,
    Result,
    ValueAndMove,
    estimate,
    no_move_error,
    plies,
    python_number,
    recorded,
    recorder,
    root_state,
    start,
)
from gametree.search.convention import Convention, cut_tests
from gametree.search.exact import Exact, Outcomes, check_chances, exact, exact_chances, share
from gametree.search.ordering import Order
from gametree.search.table import Table, with_order_and_table
from gametree.text import show_number


def bounded_search(
    algorithm: str,
    game: AnyGame,
    state: Any,
    depth: int | None,
    evaluate: Evaluate | None,
    rule: Convention,
    order: Order,
    table: Table | bool | None,
    bounds: tuple[float, float],
    window: tuple[float, float] = (-inf, inf),
) -> Result:
    """`algorithm` is "alphabeta", which refuses chance, or "expectiminimax"."""
    bounds, state = as_bounds(bounds), root_state(game, state)
    has_chance, recording = algorithm == "expectiminimax", recorder()
    low, high = map(exact, bounds) if has_chance else bounds
    at_least, at_most = cut_tests(rule)
    game, use_options = with_order_and_table(
        game, evaluate, rule, order, table, bounds=bounds, has_chance=has_chance
    )

    @recorded(algorithm, rule)
    @use_options
    def search(state: Any, last_move: Any, depth: float, alpha: Exact, beta: Exact) -> ValueAndMove:
        if depth == 0 or game.is_terminal(state):
            value = leaf_value(game, state, evaluate, bounds)
            return exact(value) if has_chance else value, None
        player, move = game.to_move(state), NO_MOVE
        if player in (MAX, MIN):
            value, move = (max_value if player == MAX else min_value)(state, depth, alpha, beta)
        elif player == CHANCE and has_chance:
            check_is_chance(game, state)
            value, move = chance_value(state, depth, alpha, beta), None
        if move is NO_MOVE:
            raise no_move_error(game, state)
        if rule.fail_hard:
            value = min(max(value, alpha), beta)
        return value, move

    def max_value(state: Any, depth: float, alpha: Exact, beta: Exact) -> ValueAndMove:
        best, best_move = -inf, NO_MOVE
        for move in game.actions(state):
            value, _ = search(game.result(state, move), move, depth - 1, alpha, beta)
            if best_move is NO_MOVE or value > best:
                best, best_move = value, move
                if at_least(value, beta) or value == high:  # no other move can beat `high`
                    break
                alpha = max(alpha, value)
        return best, best_move

    def min_value(state: Any, depth: float, alpha: Exact, beta: Exact) -> ValueAndMove:
        best, best_move = inf, NO_MOVE
        for move in game.actions(state):
            value, _ = search(game.result(state, move), move, depth - 1, alpha, beta)
            if best_move is NO_MOVE or value < best:
                best, best_move = value, move
                if at_most(value, alpha) or value == low:
                    break
                beta = min(beta, value)
        return best, best_move

    def chance_value(state: Any, depth: float, alpha: Exact, beta: Exact) -> Exact:
        outcomes = list(game.chances(state))
        check_chances([p for _, p in outcomes], state)
        probabilities = exact_chances(tuple(p for _, p in outcomes))
        if recording:
            recording.note(Outcomes(probabilities))
        total, rest = 0, Fraction(1)  # the sum so far, and the probability of the outcomes left
        for (move, _), p in zip(outcomes, probabilities, strict=True):
            rest -= p
            # This outcome must beat `a` for the average to beat α, even if all the rest are `high`.
            a = (alpha - total - share(rest, high)) / p if p else -inf
            b = (beta - total - share(rest, low)) / p if p else inf
            value, _ = search(game.result(state, move), move, depth - 1, a, b)
            total += share(p, value)
            if abs(total) == inf:  # no other outcome can change that
                break
            if at_most(most := total + share(rest, high), alpha):
                return most
            if at_least(least := total + share(rest, low), beta):
                return least
        return total

    if len(window) == 2 and (high <= window[0] < window[1] or window[0] < window[1] <= low):
        raise ValueError(f"window={window!r} lies outside bounds={bounds!r}, so no value is in it.")
    check_written_leaves(game, state, plies(depth), evaluate, bounds)
    value, move = start(search, game, state, depth, *window)
    return Result(float(value) if has_chance and isinstance(value, Fraction) else value, move)


def as_bounds(given: Any) -> tuple[float, float]:
    """Check a `bounds=` option."""
    ends = [*map(python_number, given)] if isinstance(given, Iterable) else []
    if len(ends) != 2 or not all(isinstance(end, Real) for end in ends) or not ends[0] < ends[1]:
        raise ValueError(f"bounds={given!r:.60} must be two numbers (low, high), with low < high.")
    low, high = ends
    if (low, high) == (-inf, inf):
        raise ValueError("bounds=(-inf, inf) says nothing about the leaves. Leave it out.")
    return low, high


def leaf_value(
    game: AnyGame, state: Any, evaluate: Evaluate | None, bounds: tuple[float, float]
) -> float:
    """A utility or an estimate. It must lie in the range, or the cuts would be wrong."""
    is_over = game.is_terminal(state)
    value = python_number(game.utility(state) if is_over else estimate(game, state, evaluate))
    if not float(bounds[0]) <= float(value) <= float(bounds[1]):
        name = state.name if isinstance(state, ExplicitState) else f"{state!r:.60}"
        what = f"The leaf {name} is worth" if is_over else f"The estimate for {name} is"
        raise ValueError(
            f"{what} {value}, which is outside the bounds, {show_number(bounds[0])} to "
            f"{show_number(bounds[1])}. Every leaf must lie within them."
        )
    return value


def check_written_leaves(
    game: AnyGame, state: Any, depth: float, evaluate: Evaluate | None, bounds: tuple[float, float]
) -> None:
    """In a written-out tree, check even the leaves that the search will skip."""
    if not isinstance(state, ExplicitState):
        return
    if state.children and depth > 0:
        for child in state.children.values():
            check_written_leaves(game, child, depth - 1, evaluate, bounds)
        return
    is_suspect = state.value is not None and not bounds[0] <= state.value <= bounds[1]
    if is_suspect or (state.children and evaluate):
        leaf_value(game, state, evaluate, bounds)
