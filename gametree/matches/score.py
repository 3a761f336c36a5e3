"""A share of the points, and how far to trust it."""

from collections import defaultdict
from collections.abc import Iterable
from dataclasses import dataclass
from math import nan, sqrt
from statistics import fmean, pvariance

from gametree.matches.referee import Played

Z = 1.96  # for 95% confidence


@dataclass(frozen=True)
class Score:
    """The `mean` of 1 for a win and ½ for a draw, with a 95% interval from `low` to `high`."""

    mean: float
    low: float
    high: float
    wins: int
    draws: int
    losses: int
    forfeits: int = 0  # the games among those that either side forfeited

    @property
    def games(self) -> int:
        return self.wins + self.draws + self.losses

    def __repr__(self) -> str:
        if not self.games:
            return "no games"
        return (
            f"{self.mean:.1%} ({self.low:.1%} to {self.high:.1%}): "
            f"{self.wins} won, {self.draws} drawn, {self.losses} lost"
        ) + f"; {self.forfeits} by forfeit, as the results explain" * bool(self.forfeits)


def score(seats: Iterable[tuple[Played, str]], *, by_round: bool) -> Score:
    """The score of whoever is named beside each game.

    The two games of a pair are not independent, so they count as one observation. In a score for
    one seat, no swap cancels the opening's bias, and then it is a whole round that counts as one.
    An observation that repeats another move for move does not narrow the interval.
    """
    points: dict[object, list[float]] = defaultdict(list)
    lines: dict[object, list[tuple[str, str, str]]] = defaultdict(list)
    forfeits = 0
    for game, name in seats:
        forfeits += bool(game.forfeit)
        unit = game.round if by_round else (game.round, frozenset((game.first, game.second)))
        points[unit].append(0.5 if game.winner is None else float(game.winner == name))
        lines[unit].append(game.line)
    every = [point for each in points.values() for point in each]
    if not every:
        return Score(nan, 0, 1, 0, 0, 0)
    distinct = len({tuple(each) for each in lines.values()})
    low, high = interval([fmean(each) for each in points.values()], distinct)
    mean, counts = fmean(every), (every.count(1), every.count(0.5), every.count(0))
    return Score(mean, min(low, mean), max(high, mean), *counts, forfeits)


def interval(sample: list[float], size: int) -> tuple[float, float]:
    """An interval for the mean, with the sample weighted as `size` observations.

    It adds two wins and two losses first, as Agresti and Coull (1998) do for a proportion.
    Without them, ten wins out of ten would claim to be certain.
    """
    mean, count = fmean(sample), size + 4
    centre = (size * mean + 2) / count
    square = (size * (pvariance(sample) + mean**2) + 2) / count
    t = Z + (Z**3 + Z) / (4 * (count - 1))  # Student's t, by the first term of its series
    reach = t * sqrt((square - centre**2) / (count - 1))
    return max(0.0, centre - reach), min(1.0, centre + reach)
