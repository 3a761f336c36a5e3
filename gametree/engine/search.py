"""Null-window alpha-beta with a table: `search/nullwindow.py`, made fast.

Every thread runs this same search from the same position. They share the work by one rule:
after a node's first move, put off any move that another thread is busy with. By the time that
its turn comes again, its score is usually in the table. This is Weill's ABDADA.
"""

from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from gametree.engine.bitboards import BEYOND, ONE, Bits, final_score, legal_moves, play
from gametree.engine.endgame import finish, odd_quarters
from gametree.engine.intrinsics import compiled, count, prefetch, zeros_below
from gametree.engine.ordering import cost, enlist
from gametree.engine.patterns import Patterns, evaluate
from gametree.engine.table import recall, remember, slot

FEW = 6  # empty squares. With no more than this, `finish` takes over.
SPLIT_FROM = 11  # plies left. Anything smaller is not worth sharing.
FIRST = -(2**20)  # a cost below all others


class Shared(NamedTuple):
    table: NDArray[Any]
    busy: NDArray[np.bool_]  # by hash. A wrong flag changes only the order of moves.
    patterns: Patterns


@compiled
def order(
    own: Bits,
    other: Bits,
    empty: Bits,
    moves: Bits,
    depth: int,
    first: int,
    worker: Any,
    shared: Shared,
) -> None:
    """List the moves in `worker.moves`: the table's move `first`, then the cheapest."""
    listed, length, odd = worker.moves[count(empty)], count(moves), odd_quarters(empty)
    for index in range(length):
        square = zeros_below(moves)
        moves &= moves - ONE
        theirs, ours, left = play(own, other, empty, square)
        if depth > FEW + 1:
            prefetch(shared.table[slot(theirs, ours, len(shared.table))])
        price = -count(odd & ONE << square)  # parity breaks ties
        if square == first:
            price = FIRST
        elif length > 1 and depth > 1:
            price += cost(theirs, ours, left, depth - 1, worker, shared.patterns)
        enlist(listed, index, price, square)


@compiled
def rank(own: Bits, other: Bits, empty: Bits, depth: int, worker: Any, shared: Shared) -> int:
    """`order` for the root, which is in Python. Returns how many moves it listed."""
    moves = legal_moves(own, other, empty)
    move = recall(shared.table[slot(own, other, len(shared.table))], own, other, depth)[2]
    order(own, other, empty, moves, depth, move, worker, shared)
    return count(moves)


@compiled
def search(
    own: Bits, other: Bits, empty: Bits, depth: int, beta: int, worker: Any, shared: Shared
) -> int:
    """Is the score at least `beta`? A result that is, is a lower bound; any other, an upper one.

    `depth` counts discs placed, so with one for each empty square the score is exact. Once
    `worker.stop` is set the result means nothing, and nothing more goes into the table.
    """
    if depth == count(empty) <= FEW:
        return finish(own, other, empty, beta, worker)
    worker.nodes += 1
    moves = legal_moves(own, other, empty)
    if not moves:
        if legal_moves(other, own, empty):
            return -search(other, own, empty, depth, 1 - beta, worker, shared)
        return final_score(own, other, empty)
    if depth == 0:
        return round(evaluate(own, other, empty, shared.patterns))

    bucket = shared.table[slot(own, other, len(shared.table))]
    low, high, move = recall(bucket, own, other, depth)
    if low >= beta:
        return low
    if high < beta:
        return high

    order(own, other, empty, moves, depth, move, worker, shared)
    listed, length = worker.moves[count(empty)], count(moves)
    best, index, end = -BEYOND, 0, length
    while index < end and best < beta:
        square = listed[index] & 63
        index += 1
        theirs, ours, left = play(own, other, empty, square)
        if depth < SPLIT_FROM:
            score = -search(theirs, ours, left, depth - 1, 1 - beta, worker, shared)
        else:
            flag = slot(theirs, ours, len(shared.busy))
            if shared.busy[flag] and 1 < index <= length:  # not the first, nor put off before
                listed[end] = square
                end += 1
                continue
            shared.busy[flag] = True
            score = -search(theirs, ours, left, depth - 1, 1 - beta, worker, shared)
            shared.busy[flag] = False
        if worker.stop:
            return 0
        if score > best:
            best = score
            if score >= beta:
                move = square

    if best >= beta:
        remember(bucket, own, other, depth, best, high, move)
    else:
        remember(bucket, own, other, depth, low, best, move)
    return best
