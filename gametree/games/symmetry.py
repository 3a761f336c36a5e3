"""A board that is turned or mirrored is still the same position."""

from functools import cache

from gametree.games.bitboards import BIT, BOARD, SQUARES, squares
from gametree.games.othello import OthelloBoard


def canonical(board: OthelloBoard) -> OthelloBoard:
    """The one that stands for all eight images of a position: the least."""
    discs = squares(board.black), squares(board.white)
    black, white = min(
        tuple(sum(map(image.__getitem__, side)) for side in discs) for image in _images(board.size)
    )
    return board._replace(black=black, white=white)


@cache
def _images(size: int) -> list[dict[str, int]]:
    """For each symmetry, the bit to which it takes each square."""
    last = size - 1
    places = {name: divmod(SQUARES.index(name), 8) for name in squares(BOARD[size])}
    images = []
    for _ in range(4):
        places = {name: (column, last - row) for name, (row, column) in places.items()}
        images.append({name: BIT[SQUARES[8 * r + c]] for name, (r, c) in places.items()})
        images.append({name: BIT[SQUARES[8 * c + r]] for name, (r, c) in places.items()})
    return images
