"""Othello evaluations. Each is a weighted sum of terms, scaled so that it is less than any win.

A built-in term returns a list of triples: the points for a square, the squares that earn those
points for Black, and the squares that earn them for White. The sets of squares are bitboards.
Counting their bits gives the score, and listing their squares gives the heat map.

The ready-made evaluations, such as `phased_blend`, are at the end.
"""

from __future__ import annotations

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from functools import cache
from math import isfinite
from numbers import Real
from typing import Any

from gametree.games.othello import Othello, OthelloBoard, legal_moves, squares

SquarePoints = list[tuple[int, int, int]]
Term = Callable[[OthelloBoard], SquarePoints]

# What a square is worth, by its distances from the two nearest edges. Othello players call the
# squares next to a corner C-squares if they are on an edge, and X-squares if on the diagonal.
CORNER, C_SQUARE, X_SQUARE = (0, 0), (0, 1), (1, 1)
WORTH = {CORNER: 25, C_SQUARE: -5, X_SQUARE: -10, (0, 2): 3, (0, 3): 2, (1, 2): -1, (1, 3): -1}
CENTRE = 1  # the worth of any other square

HALF_TOTAL = 100  # a total of this many points gives an evaluation of ½
ALMOST_ONE = 0.999_999  # rounding must not turn a huge total into 1


class Blend:
    """An Othello evaluation that adds up terms, each times its weight.

    A term is one of `disc_count`, `weighted_squares`, `mobility` and `corners`, or any function
    of a state that gives Black's lead. A weight is a number, or several that are spread evenly
    from the first move to the last. The total is squeezed into (-1, 1), below any win.

    >>> from gametree import Othello
    >>> fading = Blend({disc_count: (6, 0), corners: 5})
    >>> fading.explain(Othello().after("f5"))
    term        lead  weight  points
    disc_count    +3     5.9   +17.7
    corners        0       5       0
    Total +17.7 for Black, which is an evaluation of +0.15.
    """

    def __init__(self, weights: Mapping[Callable[[Any], float], float | Sequence[float]]) -> None:
        if not isinstance(weights, Mapping) or not weights or not all(map(callable, weights)):
            raise TypeError(
                "Give a dict of terms and their weights, such as "
                "{gt.agents.mobility: 5, gt.agents.disc_count: (0, 0, 5)}."
            )
        self._weights = [(term, _check_stages(term, weight)) for term, weight in weights.items()]
        parts = [f"{_name(term)}: {weight!r}" for term, weight in weights.items()]
        self.__name__ = f"Blend({{{', '.join(parts)}}})"

    def __call__(self, state: OthelloBoard) -> float:
        total = self._lead(_check_board(state))
        return max(-ALMOST_ONE, min(total / (abs(total) + HALF_TOTAL), ALMOST_ONE))

    def explain(self, state: OthelloBoard) -> Breakdown:
        """The score by term and by square. In a notebook it shows as a heat map."""
        rows = [
            Row(_name(t), _lead(t, state), weight)
            for t, weight in self._weights_at(_check_board(state))
        ]
        return Breakdown(state, rows, self._by_square(state), self(state))

    def _weights_at(self, board: OthelloBoard) -> list[tuple[Callable[[Any], float], float]]:
        """Each term, with its weight at this stage of the game."""
        progress = max(0, (board.black | board.white).bit_count() - 4) / (board.size**2 - 4)
        return [(term, _interpolate(stages, progress)) for term, stages in self._weights]

    def _lead(self, board: OthelloBoard) -> float:
        """Black's total points, before they are scaled into (-1, 1)."""
        return sum(
            weight * _lead(term, board) for term, weight in self._weights_at(board) if weight
        )

    def _by_square(self, board: OthelloBoard) -> dict[str, float]:
        """The points that each square adds to the total."""
        by_square: dict[str, float] = {}
        for term, weight in self._weights_at(board):
            if isinstance(term, Blend):
                for square, points in term._by_square(board).items():
                    by_square[square] = by_square.get(square, 0) + weight * points
        return by_square

    def __repr__(self) -> str:
        return self.__name__


class SingleTerm(Blend):
    """An evaluation that consists of one built-in term."""

    def __init__(self, name: str, term: Term) -> None:
        self.__name__, self.__doc__, self._term = name, term.__doc__, term
        self._weights = [(self, (1.0,))]

    def _lead(self, board: OthelloBoard) -> float:
        lead = 0
        for points, black, white in self._term(board):
            lead += points * (black.bit_count() - white.bit_count())
        return lead

    def _by_square(self, board: OthelloBoard) -> dict[str, float]:
        by_square: dict[str, float] = {}
        for points, black, white in self._term(board):
            for earned, mask in ((points, black), (-points, white)):
                for square in squares(mask):
                    by_square[square] = by_square.get(square, 0) + earned
        return by_square


def disc_term(board: OthelloBoard) -> SquarePoints:
    """A point for each disc."""
    return [(1, board.black, board.white)]


def square_term(board: OthelloBoard) -> SquarePoints:
    """Each disc earns what its square is worth: much in a corner, less than nothing beside one."""
    return [
        (worth, board.black & mask, board.white & mask)
        for worth, mask in _masks_by_worth(board.size)
    ]


def mobility_term(board: OthelloBoard) -> SquarePoints:
    """A point for each legal move, whoever's turn it is."""
    black, white, _, size = board
    return [(1, legal_moves(black, white, size), legal_moves(white, black, size))]


def corner_term(board: OthelloBoard) -> SquarePoints:
    """A corner can never be flipped. A disc beside an empty one may give it away."""
    black, white, _, size = board
    held = edges = diagonals = 0
    for corner, along_edges, diagonal in _corners(size):
        if corner & (black | white):
            held |= corner
        else:
            edges |= along_edges
            diagonals |= diagonal
    masks = ((10, held), (-2, edges), (-5, diagonals))
    return [(points, black & mask, white & mask) for points, mask in masks]


@dataclass(frozen=True)
class Row:
    """One term's part in an evaluation."""

    term: str
    lead: float
    weight: float

    @property
    def points(self) -> float:
        return self.lead * self.weight


@dataclass(frozen=True, repr=False)
class Breakdown:
    """Where a `value` comes from. All points are from Black's side."""

    state: OthelloBoard
    terms: list[Row]
    squares: dict[str, float]  # a term of the user's own has no squares
    value: float

    @property
    def total(self) -> float:
        return sum(row.points for row in self.terms)

    def __repr__(self) -> str:
        from gametree.othello.heat_map import as_text

        return as_text(self)

    def _repr_svg_(self) -> str:
        from gametree.othello.heat_map import as_svg

        return as_svg(self)

    def _repr_html_(self) -> str:
        from gametree.othello.heat_map import as_html

        return as_html(self)


@cache
def _masks_by_worth(size: int) -> list[tuple[int, int]]:
    """Each worth, with the set of squares that have it."""
    masks: dict[int, int] = {}
    for row in range(size):
        for column in range(size):
            near, far = sorted(min(at, size - 1 - at) for at in (row, column))
            worth = WORTH.get((near, far), CENTRE)
            masks[worth] = masks.get(worth, 0) | _bit(row, column)
    return list(masks.items())


@cache
def _corners(size: int) -> list[tuple[int, int, int]]:
    """Each corner, the two squares beside it on the edges, and the one on the diagonal."""
    ends = ((0, 1), (size - 1, size - 2))
    return [
        (_bit(row, column), _bit(row, c) | _bit(r, column), _bit(r, c))
        for row, r in ends
        for column, c in ends
    ]


def _bit(row: int, column: int) -> int:
    return 1 << 8 * row + column


def _check_board(state: Any) -> OthelloBoard:
    if not isinstance(state, OthelloBoard):
        hint = "Use its .initial or .after(moves)." if isinstance(state, Othello) else ""
        raise TypeError(f"This evaluation is for an Othello position, not {state!r:.60}. {hint}")
    return state


def _lead(term: Callable[[Any], float], board: OthelloBoard) -> float:
    """Black's lead by one term, before it is weighted."""
    if isinstance(term, Blend):
        return term._lead(board)
    lead: Any = term(board)
    if not (isinstance(lead, Real) and isfinite(lead)):
        raise ValueError(f"{_name(term)} gave {lead!r:.40}. A term must give a finite number.")
    return float(lead)


def _interpolate(stages: tuple[float, ...], progress: float) -> float:
    """The weight at a `progress` from 0 to 1, on a straight line between two stages."""
    stage, part = divmod(progress * (len(stages) - 1), 1)
    before = stages[int(stage)]
    return before + part * (stages[int(stage) + 1] - before) if part else before


def _check_stages(term: object, weight: Any) -> tuple[float, ...]:
    """A term's weight at each stage of the game. A single number is one stage."""
    stages = tuple(weight) if isinstance(weight, list | tuple) else (weight,)
    if not stages or not all(isinstance(each, Real) and isfinite(each) for each in stages):
        raise ValueError(
            f"The weight of {_name(term)} must be a number, or several such as (5, 0), "
            f"not {weight!r:.40}."
        )
    return tuple(map(float, stages))


def _name(term: object) -> str:
    return str(getattr(term, "__name__", term))


disc_count = SingleTerm("disc_count", disc_term)
weighted_squares = SingleTerm("weighted_squares", square_term)
mobility = SingleTerm("mobility", mobility_term)
corners = SingleTerm("corners", corner_term)

phased_blend = Blend(
    {
        mobility: (5, 5, 4, 2),
        corners: (6, 6, 5, 2),
        weighted_squares: (0.5, 0.5, 0.5, 0),
        disc_count: (-1, -1, 0, 5),  # early on, each disc is one more for the opponent to flip
    }
)
phased_blend.__name__ = "phased_blend"
phased_blend.__doc__ = "Mobility and corners for most of the game, and discs only near its end."
