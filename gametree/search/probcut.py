"""ProbCut: let a shallow search predict a deep one, and bet on the prediction."""

from math import inf, isfinite
from numbers import Real
from typing import Any

from gametree.games.game import AnyGame
from gametree.search.assist import assist
from gametree.search.convention import Convention
from gametree.search.fit import Fit
from gametree.search.hook import PROBE, recorded
from gametree.search.negamax import after
from gametree.search.nullwindow import above, below
from gametree.search.ordering import Order
from gametree.search.result import Result
from gametree.search.sides import flipped, leaf_value, movers_side
from gametree.search.start import Evaluate, start, stuck
from gametree.search.table import Table


def probcut(
    game: AnyGame,
    state: Any = None,
    *,
    depth: int | None = None,
    evaluate: Evaluate | None = None,
    fit: Fit,
    threshold: float = 1.5,
    order: Order = None,
    table: Table | bool | None = None,
) -> Result:
    """Probably alpha-beta's value and move, from fewer nodes.

    A node is skipped when a shallow search predicts a value at least `threshold` standard
    deviations outside the window. With an infinite threshold this is plain `negamax`.
    See Buro, "ProbCut: an effective selective extension of the alpha-beta algorithm" (1995).
    """
    if not isinstance(threshold, Real) or not float(threshold) >= 0:
        raise ValueError(f"threshold={threshold!r} must be a number of standard deviations from 0.")
    rule, bets = Convention(), (fit, threshold) if threshold < inf else None
    game, assisted = assist(game, evaluate, rule, order, table, bets)

    @movers_side(game, recorded("probcut", rule), assisted)
    def search(state: Any, move: Any, depth: float, alpha: float, beta: float) -> Result:
        if depth == 0 or game.is_terminal(state):
            return Result(leaf_value(game, state, evaluate))
        for line in fit(state, depth):
            margin = threshold * line.sigma
            high, low = line.needed_for(beta + margin), line.needed_for(alpha - margin)
            if isfinite(high) and probe(state, line.shallow, below(high), high) >= high:
                return Result(beta, PROBE)
            if isfinite(low) and probe(state, line.shallow, low, above(low)) <= low:
                return Result(alpha, PROBE)
        best = None
        for move in game.actions(state):
            value = after(search, game, state, move, depth, alpha, beta)
            if best is None or value > best.value:
                best = Result(value, move)
                if value >= beta:
                    break
                alpha = max(alpha, value)
        if best is None:
            raise stuck(game, state)
        return best

    def probe(state: Any, shallow: int, alpha: float, beta: float) -> float:
        return search(state, PROBE, shallow, alpha, beta).value

    return start(flipped(game, search), game, state, depth, -inf, inf)
