"""The things that an Othello evaluation counts. Each is Black's lead, as a sum over squares.

A term gives triples: the points for a square, the squares that earn them for Black, and those that
earn them for White. Counting the bits scores the position, and listing them draws the heat map.
"""

from collections.abc import Callable
from functools import cache

from gametree.games.othello import OthelloBoard, legal_moves

Tally = list[tuple[int, int, int]]
Term = Callable[[OthelloBoard], Tally]

# A square's worth, by its distance from the nearest edge in each direction.
CORNER, C_SQUARE, X_SQUARE = (0, 0), (0, 1), (1, 1)
WORTH = {CORNER: 25, C_SQUARE: -5, X_SQUARE: -10, (0, 2): 3, (0, 3): 2, (1, 2): -1, (1, 3): -1}
CENTRE = 1


def disc_term(board: OthelloBoard) -> Tally:
    """A point for each disc."""
    return [(1, board.black, board.white)]


def square_term(board: OthelloBoard) -> Tally:
    """Each disc earns what its square is worth: much in a corner, less than nothing beside one."""
    return [(worth, board.black & mask, board.white & mask) for worth, mask in _masks(board.size)]


def mobility_term(board: OthelloBoard) -> Tally:
    """A point for each legal move, whoever's turn it is."""
    black, white, _, size = board
    return [(1, legal_moves(black, white, size), legal_moves(white, black, size))]


def corner_term(board: OthelloBoard) -> Tally:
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


@cache
def _masks(size: int) -> list[tuple[int, int]]:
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
