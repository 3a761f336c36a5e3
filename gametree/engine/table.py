"""The transposition table: bounds on the scores of positions, shared by all threads.

A position's hash picks a bucket, which has room for a few entries. Two things keep the table
exact. An entry holds the whole position, so two positions with the same hash are never confused.
And a thread locks a bucket to read or write it, so no thread sees a half-written entry.

No thread waits for a lock. A table is allowed to forget, so a locked bucket counts as a miss.
"""

from typing import Any

import numpy as np
from numpy.typing import NDArray

from gametree.engine.bitboards import INFINITY, Bits
from gametree.engine.intrinsics import inlined, try_lock, unlock

WAYS = 3  # entries in a bucket
NO_MOVE = -1

# 64 bytes, which is what the processor fetches from memory at a time.
BUCKET = np.dtype(
    [
        ("lock", np.uint32),
        *((name, np.int8, (WAYS,)) for name in ("depth", "low", "high", "move")),
        *((name, Bits, (WAYS,)) for name in ("own", "other")),
    ]
)
MOST_BUCKETS = 2**32  # `hash_index` has only this many different results


def new_table(size: int) -> NDArray[Any]:
    """An empty table of at most `size` bytes. Its address is a multiple of 64."""
    buckets = min(max(size // BUCKET.itemsize - 1, 1), MOST_BUCKETS)
    memory = np.zeros((buckets + 1) * BUCKET.itemsize, np.uint8)
    return memory[-memory.ctypes.data % 64 :][: buckets * BUCKET.itemsize].view(BUCKET)


@inlined
def hash_index(own: Bits, other: Bits, slots: int) -> Bits:
    """A position's hash, below `slots`. Multiplying by a large odd number mixes the bits."""
    mixed = own * Bits(0x9E3779B97F4A7C15) + (other ^ other >> 29) * Bits(0xC2B2AE3D27D4EB4F)
    mixed = (mixed ^ mixed >> 32) * Bits(0x9E3779B97F4A7C15)
    return (mixed >> 32) * Bits(slots) >> 32


@inlined
def look_up(bucket: Any, own: Bits, other: Bits, depth: int) -> tuple[int, int, int]:
    """The bounds that are known at this depth, and a move that did well at half of it or more.

    A move from a much shallower search is a worse first try than the one that `ordering` picks.
    """
    low, high, move = -INFINITY, INFINITY, NO_MOVE
    if try_lock(bucket):
        for way in range(WAYS):
            if bucket.own[way] == own and bucket.other[way] == other:
                if 2 * bucket.depth[way] >= depth:
                    move = bucket.move[way]
                if bucket.depth[way] == depth:
                    low, high = bucket.low[way], bucket.high[way]
        unlock(bucket)
    return low, high, move


@inlined
def store(bucket: Any, own: Bits, other: Bits, depth: int, low: int, high: int, move: int) -> None:
    """Replace the position's own entry, or else the shallowest, which is quickest to redo."""
    if try_lock(bucket):
        chosen = 0
        for way in range(WAYS):
            if bucket.own[way] == own and bucket.other[way] == other:
                chosen = way
                break
            if bucket.depth[way] < bucket.depth[chosen]:
                chosen = way
        bucket.own[chosen], bucket.other[chosen], bucket.depth[chosen] = own, other, depth
        bucket.low[chosen], bucket.high[chosen], bucket.move[chosen] = low, high, move
        unlock(bucket)
