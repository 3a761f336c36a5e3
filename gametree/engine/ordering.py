"""Which move to try first. This decides how long a solve takes, and never its answer.

To prove a bound, one good enough move will do, so the best to try is the one with the smallest
proof. That is a strong move which leaves the opponent few replies: "fastest first". The more
plies lie below a node, the more care its order repays.
"""

from typing import Any

from gametree.engine.bitboards import BEYOND, ONE, Bits, final_score, legal_moves, play
from gametree.engine.intrinsics import compiled, count, inlined, zeros_below
from gametree.engine.patterns import Patterns, evaluate

DISC, REPLY = 16, 44  # costs: leaving the opponent one more reply is as bad as losing three discs
ESTIMATE_FROM = 7  # empty squares. With fewer, counting replies is all that pays.
LOOK_FROM = 15  # plies left. From here on, a short search pays.


@inlined
def enlist(listed: Any, length: int, price: int, square: int) -> None:
    """Insert a move into a list that is kept cheapest first. `entry & 63` is its square."""
    entry = price << 6 | square
    while length and listed[length - 1] > entry:
        listed[length] = listed[length - 1]
        length -= 1
    listed[length] = entry


@compiled
def look_ahead(
    own: Bits,
    other: Bits,
    empty: Bits,
    depth: int,
    alpha: float,
    beta: float,
    worker: Any,
    patterns: Patterns,
) -> float:
    """Plain alpha-beta, as in `search/negamax.py`, with the patterns at the depth limit."""
    worker.nodes += 1
    if depth == 0:
        return evaluate(own, other, empty, patterns)
    moves = legal_moves(own, other, empty)
    if not moves:
        if legal_moves(other, own, empty):
            return -look_ahead(other, own, empty, depth, -beta, -alpha, worker, patterns)
        return final_score(own, other, empty)
    listed, length = worker.moves[count(empty)], count(moves)
    for index in range(length):
        square = zeros_below(moves)
        moves &= moves - ONE
        price = 0
        if depth > 1:
            theirs, ours, left = play(own, other, empty, square)
            price = int(DISC * evaluate(theirs, ours, left, patterns))
        enlist(listed, index, price, square)
    best = float(-BEYOND)
    for index in range(length):
        theirs, ours, left = play(own, other, empty, listed[index] & 63)
        floor = max(alpha, best)
        best = max(
            best, -look_ahead(theirs, ours, left, depth - 1, -beta, -floor, worker, patterns)
        )
        if best >= beta:
            break
    return best


@inlined
def cost(own: Bits, other: Bits, empty: Bits, depth: int, worker: Any, patterns: Patterns) -> int:
    """How unpromising a move is, from the position that it leads to and the depth left there."""
    replies = count(legal_moves(own, other, empty))
    if count(empty) < ESTIMATE_FROM:
        return REPLY * replies
    if depth < LOOK_FROM:
        return int(DISC * evaluate(own, other, empty, patterns)) + REPLY * replies
    plies, wide = 1 + (depth - LOOK_FROM) // 3, float(BEYOND)
    score = look_ahead(own, other, empty, plies, -wide, wide, worker, patterns)
    return int(DISC * score) + REPLY // 2 * replies
