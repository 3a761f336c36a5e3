"""The search of the last few empty squares.

Most nodes are here. It uses no table and no estimate, because so near the end they cost more
time than they save. Like every search in the engine it is negamax: a score is the mover's lead
in discs.
"""

from typing import Any

import numpy as np

from gametree.engine.bitboards import (
    INFINITY,
    NONE,
    ONE,
    Bits,
    final_score,
    flips,
    legal_moves,
    play,
)
from gametree.engine.intrinsics import compiled, count, inlined, zeros_below
from gametree.engine.stability import highest_score

FASTEST_FIRST_FROM = 5  # empty squares. With this many, `fastest_move` picks the first move.
QUARTERS = np.array([0x0F0F0F0F << shift for shift in (0, 4, 32, 36)], Bits)


@compiled
def search_endgame(own: Bits, other: Bits, empty: Bits, beta: int, worker: Any) -> int:
    """Test whether the score is at least `beta`.

    A result of `beta` or more is a lower bound on the score. A smaller one is an upper bound.
    """
    worker.nodes += 1
    highest = highest_score(own, other, empty, beta)
    if highest < beta:
        return highest
    moves = legal_moves(own, other, empty)
    if not moves:
        if legal_moves(other, own, empty):
            return -search_endgame(other, own, empty, 1 - beta, worker)
        return final_score(own, other, empty)
    best, odd = -INFINITY, odd_quarters(empty)
    while moves:
        is_first = best == -INFINITY
        if is_first and count(empty) >= FASTEST_FIRST_FROM and count(moves) > 1:
            square = fastest_move(own, other, empty, moves, odd)
        else:
            square = zeros_below(moves & odd or moves)
        moves ^= ONE << square
        next_own, next_other, next_empty = play(own, other, empty, square)
        if count(next_empty) == 1:
            worker.nodes += 1
            score = -last_square(next_own, next_other, zeros_below(next_empty))
        else:
            score = -search_endgame(next_own, next_other, next_empty, 1 - beta, worker)
        if score >= beta:
            return score
        best = max(best, score)
    return best


@inlined
def fastest_move(own: Bits, other: Bits, empty: Bits, moves: Bits, odd: Bits) -> int:
    """The move that leaves the opponent the fewest replies. A move in `odd` wins a tie."""
    cheapest = INFINITY << 6  # a cost and a square in one number, as in `ordering.insert_move`
    while moves:
        square = zeros_below(moves)
        moves &= moves - ONE
        next_own, next_other, next_empty = play(own, other, empty, square)
        cost = 2 * count(legal_moves(next_own, next_other, next_empty)) - count(odd & ONE << square)
        cheapest = min(cheapest, cost << 6 | square)
    return cheapest & 63


@inlined
def last_square(own: Bits, other: Bits, square: int) -> int:
    """The score when one square is left. The number of discs is odd, so somebody is ahead."""
    lead = count(own) - count(other)
    gained = count(flips(own, other, square))
    if gained:
        return lead + 2 * gained + 1
    lost = count(flips(other, own, square))
    if lost:
        return lead - 2 * lost - 1
    return lead + 1 if lead > 0 else lead - 1


@inlined
def odd_quarters(empty: Bits) -> Bits:
    """The quarters of the board that have an odd number of empty squares.

    Moves there are tried first. A player who starts in such a region usually gets its last move
    too. Othello players call this parity.
    """
    odd = NONE
    for index in range(4):
        odd |= QUARTERS[index] * Bits(count(empty & QUARTERS[index]) & 1)
    return odd
