"""Stable discs, and the bound on the score that they give.

A disc is stable if no later move can flip it. The opponent keeps those discs to the end, so the
mover can win at most the other squares. If that is too few, a search can stop at once.
"""

from gametree.engine.bitboards import Bits, runs
from gametree.engine.intrinsics import count, inlined
from gametree.engine.simd import union, vector


@inlined
def highest_score(own: Bits, other: Bits, empty: Bits, beta: int) -> int:
    """An upper bound on the mover's final score.

    Finding stable discs takes time, so it is skipped if the bound cannot fall below `beta`.
    """
    squares = count(own | other | empty)
    if squares - 2 * count(other) >= beta:
        return squares
    return squares - 2 * count(stable_discs(other, own, empty))


@inlined
def stable_discs(own: Bits, other: Bits, empty: Bits) -> Bits:
    """Discs of `own` that can never be flipped. It may miss some.

    A disc cannot be flipped along a line that is full. Nor can it be if its neighbour on that line
    is off the board, or is a stable disc of its own colour. A disc is stable if one of these holds
    on each of its four lines. Each disc found can make its neighbours stable, so the test repeats.
    """
    up, down, step = runs(empty, own | other)
    on_open_line = up | down
    unproved = own | other | empty  # the squares that are not known to hold a stable disc of `own`
    while True:
        neighbours = vector(unproved, unproved, unproved, unproved)
        remaining = other | empty | union(on_open_line & neighbours << step & neighbours >> step)
        if remaining == unproved:
            return own & ~unproved
        unproved = remaining
