"""Othello's rules again, written with no loop or `if` that depends on the position.

A processor guesses which way each `if` will go, and a wrong guess costs as much as fifty
instructions. So these functions do more arithmetic than those in `games/othello.py`, and they
work on four lines at once: a row, a column and two diagonals.

A position is three sets of squares: the mover's discs (`own`), the opponent's (`other`) and the
`empty` ones. A small board lies in the middle of the 8×8 grid, and the squares around it are in
none of the three sets. So the same code works for every size.
"""

from typing import Any, NamedTuple, TypeAlias

import numpy as np

from gametree.engine.intrinsics import count, inlined
from gametree.engine.simd import union, vector, where
from gametree.games import othello
from gametree.games.othello import OthelloBoard

Bits: TypeAlias = np.uint64  # constants need this type too, or Numba makes the result signed

NONE, ONE = Bits(0), Bits(1)
INNER = Bits(othello.INNER)
MAX_SCORE = 64  # no score and no estimate is further from 0
INFINITY = MAX_SCORE + 1


class Position(NamedTuple):
    own: Bits
    other: Bits
    empty: Bits


def position(state: OthelloBoard) -> Position:
    """A state of `gt.Othello` in the engine's form."""
    own, other = state.sides(state.mover)
    empty = othello.BOARD[state.size] ^ own ^ other
    return Position(*(Bits(squares << offset(state.size)) for squares in (own, other, empty)))


def offset(size: int) -> int:
    """How many bits a board is shifted by, to put it in the middle of the grid."""
    return 9 * (8 - size) // 2


@inlined
def legal_moves(own: Bits, other: Bits, empty: Bits) -> Bits:
    """The empty squares at the end of a run that begins next to one of the mover's discs."""
    up, down, step = runs(own, other)
    return union(up << step | down >> step) & empty


@inlined
def flips(own: Bits, other: Bits, square: int) -> Bits:
    """The discs that a move turns over: each run from `square` that ends at the mover's disc."""
    up, down, step = runs(ONE << square, other)
    ends = vector(own, own, own, own)
    return union(where(up << step & ends, up) | where(down >> step & ends, down))


@inlined
def play(own: Bits, other: Bits, empty: Bits, square: int) -> tuple[Bits, Bits, Bits]:
    """The position after a legal move, as the next player sees it."""
    flipped, disc = flips(own, other, square), ONE << square
    return other ^ flipped, own | flipped | disc, empty ^ disc


@inlined
def final_score(own: Bits, other: Bits, empty: Bits) -> int:
    """The mover's lead in a finished game. The empty squares go to the winner."""
    lead = count(own) - count(other)
    return lead + count(empty) * ((lead > 0) - (lead < 0))


@inlined
def runs(start: Bits, other: Bits) -> tuple[Any, Any, Any]:
    """The unbroken runs of the opponent's discs that begin next to a square of `start`.

    It returns the runs towards higher bits, those towards lower bits, and each line's step.
    """
    # The four lines are a row, a diagonal, a column and the other diagonal.
    step, double_step = vector(1, 7, 8, 9), vector(2, 14, 16, 18)
    inner = other & INNER
    between, starts = vector(inner, inner, other, inner), vector(start, start, start, start)
    up, down = between & starts << step, between & starts >> step
    up, down = up | between & up << step, down | between & down >> step
    pairs = between & between << step
    for _ in range(2):  # two squares at a time, up to the longest run, which is six
        up, down = up | pairs & up << double_step, down | pairs >> step & down >> double_step
    return up, down, step
