"""Othello's rules once more, with no loop that depends on the position.

A processor guesses the way each `if` will go, and a wrong guess costs as much as fifty
instructions. So these do more arithmetic than `games/bitboards.py`, on four lines at once.

A position is three sets of squares: the mover's discs (`own`), the opponent's (`other`) and the
`empty` ones. Small boards lie in the middle of the 8×8 grid, and the squares around them are in
none of the three. So one piece of code serves every size.
"""

from typing import Any, NamedTuple, TypeAlias

import numpy as np

from gametree.engine.intrinsics import count, inlined
from gametree.engine.simd import lanes, union, where
from gametree.games import othello as bitboards
from gametree.games.othello import OthelloBoard

Bits: TypeAlias = np.uint64  # constants need this type too, or Numba makes the result signed

NONE, ONE = Bits(0), Bits(1)
INNER = Bits(bitboards.INNER)
BEYOND = 65  # more than any score


class Position(NamedTuple):
    own: Bits
    other: Bits
    empty: Bits


def offset(size: int) -> int:
    """How far a board's a1 is from the grid's."""
    return 9 * (8 - size) // 2


def position(state: OthelloBoard) -> Position:
    own, other = state.sides(state.mover)
    empty = bitboards.BOARD[state.size] ^ own ^ other
    return Position(*(Bits(squares << offset(state.size)) for squares in (own, other, empty)))


@inlined
def _runs(start: Bits, other: Bits) -> tuple[Any, Any, Any]:
    """The runs of the opponent's discs that begin next to `start`, up and down all four lines."""
    step, leap = lanes(1, 7, 8, 9), lanes(2, 14, 16, 18)  # a row, two diagonals and a column
    inner = other & INNER
    between, seeds = lanes(inner, inner, other, inner), lanes(start, start, start, start)
    up, down = between & seeds << step, between & seeds >> step
    up, down = up | between & up << step, down | between & down >> step
    pairs = between & between << step
    for _ in range(2):  # two squares at a time, to the longest run of six
        up, down = up | pairs & up << leap, down | pairs >> step & down >> leap
    return up, down, step


@inlined
def legal_moves(own: Bits, other: Bits, empty: Bits) -> Bits:
    """The empty squares that end a run from one of the mover's discs."""
    up, down, step = _runs(own, other)
    return union(up << step | down >> step) & empty


@inlined
def flips(own: Bits, other: Bits, square: int) -> Bits:
    """The runs from a square that end at one of the mover's discs."""
    up, down, step = _runs(ONE << square, other)
    ends = lanes(own, own, own, own)
    return union(where(up << step & ends, up) | where(down >> step & ends, down))


@inlined
def play(own: Bits, other: Bits, empty: Bits, square: int) -> tuple[Bits, Bits, Bits]:
    """The position after a legal move, as the next player sees it."""
    flipped, disc = flips(own, other, square), ONE << square
    return other ^ flipped, own | flipped | disc, empty ^ disc


@inlined
def final_score(own: Bits, other: Bits, empty: Bits) -> int:
    lead = count(own) - count(other)
    return lead + count(empty) * ((lead > 0) - (lead < 0))
