"""Which move to try first. This decides how long a solve takes, but never its answer.

One good enough move proves a bound, so the best move to try is the one that is quickest to
prove. That is a strong move which leaves the opponent few replies. The rule is known as "fastest
first". The more plies there are below a node, the more time it is worth spending on its order.
"""

from typing import Any

from gametree.engine.bitboards import INFINITY, ONE, Bits, final_score, legal_moves, play
from gametree.engine.intrinsics import compiled, count, inlined, zeros_below
from gametree.engine.patterns import Patterns, evaluate

DISC_COST, REPLY_COST = 16, 44  # giving the opponent one more reply costs about three discs
ESTIMATE_FROM = 7  # empty squares. With fewer, a cost only counts the replies.
SEARCH_FROM = 16  # plies left. With this many, a cost comes from a short search.


@inlined
def move_cost(
    own: Bits, other: Bits, empty: Bits, depth: int, worker: Any, patterns: Patterns
) -> int:
    """A move's cost, given the position after it and the depth left. Cheap moves go first."""
    replies = count(legal_moves(own, other, empty))
    if count(empty) < ESTIMATE_FROM:
        return REPLY_COST * replies
    if depth < SEARCH_FROM:
        return int(DISC_COST * evaluate(own, other, empty, patterns)) + REPLY_COST * replies
    plies, infinity = 1 + (depth - SEARCH_FROM) // 3, float(INFINITY)
    score = look_ahead(own, other, empty, plies, -infinity, infinity, worker, patterns)
    return int(DISC_COST * score) + REPLY_COST // 2 * replies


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
    move_list, length = worker.moves[count(empty)], count(moves)
    for index in range(length):
        square = zeros_below(moves)
        moves &= moves - ONE
        cost = 0
        if depth > 1:
            next_own, next_other, next_empty = play(own, other, empty, square)
            cost = int(DISC_COST * evaluate(next_own, next_other, next_empty, patterns))
        insert_move(move_list, index, cost, square)
    best = float(-INFINITY)
    for index in range(length):
        next_own, next_other, next_empty = play(own, other, empty, move_list[index] & 63)
        new_alpha = max(alpha, best)
        best = max(
            best,
            -look_ahead(
                next_own, next_other, next_empty, depth - 1, -beta, -new_alpha, worker, patterns
            ),
        )
        if best >= beta:
            break
    return best


@inlined
def insert_move(move_list: Any, length: int, cost: int, square: int) -> None:
    """Insert a move into a list that is sorted by cost, with the cheapest first.

    An entry holds the cost and the square in one number. `entry & 63` is the square.
    """
    entry = cost << 6 | square
    while length and move_list[length - 1] > entry:
        move_list[length] = move_list[length - 1]
        length -= 1
    move_list[length] = entry
