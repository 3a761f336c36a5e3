"""ProbCut: let a shallow search predict a deep one, and bet on the prediction."""

from collections.abc import Iterable
from math import inf, isfinite
from numbers import Real
from typing import Any

from gametree.games.game import AnyGame
from gametree.search.base import (
    NO_MOVE,
    PROBE,
    Evaluate,
    Result,
    ValueAndMove,
    no_move_error,
    recorded,
    start,
)
from gametree.search.convention import Convention
from gametree.search.negamax import child_value, in_maxs_values, leaf_value, negated_for_min
from gametree.search.nullwindow import above, below
from gametree.search.ordering import Order
from gametree.search.probcut_fit import Line, Pair, ProbCutFit, check_pairs
from gametree.search.table import Table, with_order_and_table


def probcut(
    game: AnyGame,
    state: Any = None,
    *,
    depth: int | None = None,
    evaluate: Evaluate | None = None,
    fit: ProbCutFit | None = None,
    pairs: Iterable[Pair] | None = None,
    threshold: float = 0.85,
    order: Order = None,
    table: Table | bool | None = None,
) -> Result:
    """Probably alpha-beta's value and move, from fewer nodes.

    A node is skipped when a shallow search predicts a value at least `threshold` standard
    deviations outside the window. With an infinite threshold this is plain `negamax`.
    One of the fit's `(shallow, deep)` `pairs` makes it ProbCut; all of them, Multi-ProbCut.
    See Buro, "ProbCut: an effective selective extension of the alpha-beta algorithm" (1995).

    >>> from gametree import Othello, negamax
    >>> probcut(Othello(), depth=4, threshold=inf) == negamax(Othello(), depth=4)
    True
    """
    rule, lines = Convention(), choose_lines(game, evaluate, fit, pairs, threshold)
    game, use_options = with_order_and_table(
        game, evaluate, rule, order, table, (lines, threshold) if lines else None
    )

    @in_maxs_values(game, recorded("probcut", rule), use_options)
    def search(state: Any, last_move: Any, depth: float, alpha: float, beta: float) -> ValueAndMove:
        if depth == 0 or game.is_terminal(state):
            return leaf_value(game, state, evaluate), None
        for line in lines.get((game.phase(state), depth), ()):
            margin = threshold * line.sigma
            high, low = line.needed_for(beta + margin), line.needed_for(alpha - margin)
            if isfinite(high) and probe(state, line.shallow, below(high), high) >= high:
                return beta, PROBE
            if isfinite(low) and probe(state, line.shallow, low, above(low)) <= low:
                return alpha, PROBE
        best, best_move = -inf, NO_MOVE
        for move in game.actions(state):
            value = child_value(search, game, state, move, depth, alpha, beta)
            if best_move is NO_MOVE or value > best:
                best, best_move = value, move
                if value >= beta:
                    break
                alpha = max(alpha, value)
        if best_move is NO_MOVE:
            raise no_move_error(game, state)
        return best, best_move

    def probe(state: Any, shallow: int, alpha: float, beta: float) -> float:
        value, _ = search(state, PROBE, shallow, alpha, beta)
        return value

    return start(negated_for_min(game, search), game, state, depth, -inf, inf)


def choose_lines(
    game: AnyGame,
    evaluate: Evaluate | None,
    fit: ProbCutFit | None,
    pairs: Iterable[Pair] | None,
    threshold: float,
) -> dict[tuple[int, Any], list[Line]]:
    """The fitted lines that predict a deep value from a shallow one, by phase and depth."""
    if not isinstance(threshold, Real) or not float(threshold) >= 0:
        raise ValueError(f"threshold={threshold!r} must be a number of standard deviations from 0.")
    if threshold == inf:
        return {}
    if fit is None and getattr(evaluate, "wraps_evaluate", evaluate) is not None:
        raise ValueError(
            "Each evaluation needs its own fit. "
            "Pass fit=gt.ProbCutFit.learn(game, evaluate=evaluate)."
        )
    if not isinstance(fit := fit or ProbCutFit.shipped(game), ProbCutFit):
        raise ValueError(f"fit={fit!r:.40} must be a gt.ProbCutFit.")
    return fit._lines(fit.pairs if pairs is None else check_pairs(pairs))
