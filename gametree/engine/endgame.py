"""The last few squares. Most nodes are here, and a table or an estimate costs more than it saves.

Like every search in the engine this is negamax: a score is the mover's lead in discs.
"""

from typing import Any

import numpy as np

from gametree.engine.bitboards import BEYOND, NONE, ONE, Bits, final_score, flips, legal_moves, play
from gametree.engine.intrinsics import compiled, count, inlined, zeros_below

QUARTERS = np.array([0x0F0F0F0F << shift for shift in (0, 4, 32, 36)], Bits)


@inlined
def odd_quarters(empty: Bits) -> Bits:
    """Parity: who starts on a region with an odd number of squares tends to get its last move."""
    odd = NONE
    for index in range(4):
        odd |= QUARTERS[index] * Bits(count(empty & QUARTERS[index]) & 1)
    return odd


@inlined
def last_square(own: Bits, other: Bits, square: int) -> int:
    """The score when one square is left. The lead is odd, so somebody is ahead."""
    lead = count(own) - count(other)
    gained = count(flips(own, other, square))
    if gained:
        return lead + 2 * gained + 1
    lost = count(flips(other, own, square))
    if lost:
        return lead - 2 * lost - 1
    return lead + 1 if lead > 0 else lead - 1


@compiled
def finish(own: Bits, other: Bits, empty: Bits, beta: int, worker: Any) -> int:
    """Is the score at least `beta`? A result that is, is a lower bound; any other, an upper one."""
    worker.nodes += 1
    moves = legal_moves(own, other, empty)
    if not moves:
        if legal_moves(other, own, empty):
            return -finish(other, own, empty, 1 - beta, worker)
        return final_score(own, other, empty)
    best, odd = -BEYOND, odd_quarters(empty)
    while moves:
        square = zeros_below(moves & odd or moves)
        moves ^= ONE << square
        theirs, ours, left = play(own, other, empty, square)
        if count(left) == 1:
            worker.nodes += 1
            score = -last_square(theirs, ours, zeros_below(left))
        else:
            score = -finish(theirs, ours, left, 1 - beta, worker)
        if score >= beta:
            return score
        best = max(best, score)
    return best
