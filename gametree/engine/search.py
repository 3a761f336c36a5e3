"""Null-window alpha-beta with a table. It is a fast version of `search/nullwindow.py`.

Every thread runs this same search from the same position. They share the work by one rule:
after a node's first move, postpone any move that another thread is searching. When the thread
comes back to that move, its score is usually in the table. This is Weill's ABDADA algorithm.
"""

from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from gametree.engine.bitboards import INFINITY, ONE, Bits, final_score, legal_moves, play
from gametree.engine.endgame import odd_quarters, search_endgame
from gametree.engine.intrinsics import compiled, count, inlined, prefetch, zeros_below
from gametree.engine.ordering import insert_move, move_cost
from gametree.engine.patterns import Patterns, evaluate
from gametree.engine.stability import highest_score
from gametree.engine.table import hash_index, look_up, store

ENDGAME_SQUARES = 6  # with this many empty squares or fewer, `search_endgame` takes over
CHILDREN_FROM = 9  # plies left. With this many, a node looks up its children before it searches.
SPLIT_FROM = 11  # plies left. A smaller search is not worth sharing between threads.
LOWEST_COST = -(2**20)  # a cost below all others


class Shared(NamedTuple):
    """What all the threads share."""

    table: NDArray[Any]
    busy: NDArray[np.bool_]  # by hash: is a thread searching it? A wrong flag only reorders moves.
    patterns: Patterns


@compiled
def search(
    own: Bits, other: Bits, empty: Bits, depth: int, beta: int, worker: Any, shared: Shared
) -> int:
    """Test whether the score is at least `beta`.

    A result of `beta` or more is a lower bound on the score. A smaller one is an upper bound.

    `depth` counts the discs to be placed. If it equals the number of empty squares, the score is
    exact. Once `worker.stop` is set, the result means nothing and nothing more is stored.
    """
    if depth == count(empty) <= ENDGAME_SQUARES:
        return search_endgame(own, other, empty, beta, worker)
    worker.nodes += 1
    if depth == count(empty):
        highest = highest_score(own, other, empty, beta)
        if highest < beta:
            return highest
    moves = legal_moves(own, other, empty)
    if not moves:
        if legal_moves(other, own, empty):
            return -search(other, own, empty, depth, 1 - beta, worker, shared)
        return final_score(own, other, empty)
    if depth == 0:
        return round(evaluate(own, other, empty, shared.patterns))

    bucket = shared.table[hash_index(own, other, len(shared.table))]
    low, high, move = look_up(bucket, own, other, depth)
    if low >= beta:
        return low
    if high < beta:
        return high
    if depth > ENDGAME_SQUARES + 1:
        prefetch_children(own, other, empty, moves, shared.table)
    if depth >= CHILDREN_FROM:
        proved = bound_from_children(own, other, empty, moves, depth, shared.table)
        if proved >= beta:
            worker.nodes += 1  # the child that gave the bound counts as visited
            return proved

    order_moves(own, other, empty, moves, depth, move, worker, shared)
    move_list, length = worker.moves[count(empty)], count(moves)
    best, index, end = -INFINITY, 0, length
    while index < end and best < beta:
        square = move_list[index] & 63
        index += 1
        next_own, next_other, next_empty = play(own, other, empty, square)
        if depth < SPLIT_FROM:
            score = -search(next_own, next_other, next_empty, depth - 1, 1 - beta, worker, shared)
        else:
            flag = hash_index(next_own, next_other, len(shared.busy))
            if shared.busy[flag] and 1 < index <= length:  # not the first, nor postponed before
                move_list[end] = square
                end += 1
                continue
            shared.busy[flag] = True
            score = -search(next_own, next_other, next_empty, depth - 1, 1 - beta, worker, shared)
            shared.busy[flag] = False
        if worker.stop:
            return 0
        if score > best:
            best = score
            if score >= beta:
                move = square

    if best >= beta:
        store(bucket, own, other, depth, best, high, move)
    else:
        store(bucket, own, other, depth, low, best, move)
    return best


@inlined
def prefetch_children(own: Bits, other: Bits, empty: Bits, moves: Bits, table: Any) -> None:
    """Start to fetch all the children's buckets, because waiting for each in turn is slow."""
    while moves:
        next_own, next_other, _ = play(own, other, empty, zeros_below(moves))
        moves &= moves - ONE
        prefetch(table[hash_index(next_own, next_other, len(table))])


@inlined
def bound_from_children(
    own: Bits, other: Bits, empty: Bits, moves: Bits, depth: int, table: Any
) -> int:
    """The best lower bound on the score that the children's entries in the table give.

    If it is high enough, no move needs a search. This is called an enhanced transposition cutoff.
    """
    best = -INFINITY
    while moves:
        next_own, next_other, _ = play(own, other, empty, zeros_below(moves))
        moves &= moves - ONE
        bucket = table[hash_index(next_own, next_other, len(table))]
        best = max(best, -look_up(bucket, next_own, next_other, depth - 1)[1])
    return best


@compiled
def order_moves(
    own: Bits,
    other: Bits,
    empty: Bits,
    moves: Bits,
    depth: int,
    first: int,
    worker: Any,
    shared: Shared,
) -> None:
    """List the moves in `worker.moves`. The table's move, `first`, leads; the rest go by cost."""
    move_list, length, odd = worker.moves[count(empty)], count(moves), odd_quarters(empty)
    for index in range(length):
        square = zeros_below(moves)
        moves &= moves - ONE
        next_own, next_other, next_empty = play(own, other, empty, square)
        cost = -count(odd & ONE << square)  # parity breaks ties
        if square == first:
            cost = LOWEST_COST
        elif length > 1 and depth > 1:
            cost += move_cost(next_own, next_other, next_empty, depth - 1, worker, shared.patterns)
        insert_move(move_list, index, cost, square)


@compiled
def order_root_moves(
    own: Bits, other: Bits, empty: Bits, depth: int, worker: Any, shared: Shared
) -> int:
    """Call `order_moves` for the root, which Python searches. Return the number of moves."""
    moves = legal_moves(own, other, empty)
    move = look_up(shared.table[hash_index(own, other, len(shared.table))], own, other, depth)[2]
    order_moves(own, other, empty, moves, depth, move, worker, shared)
    return count(moves)
