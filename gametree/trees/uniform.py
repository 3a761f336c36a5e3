"""Trees in which every inner node has as many children: from a row of leaves, or at random."""

from numbers import Integral
from random import Random

from gametree.options import whole_number
from gametree.trees.draft import MAX_DEPTH, MAX_NODES, TOO_BIG, TOO_DEEP, Draft


def from_leaves(leaves: list[Draft], branching: object) -> Draft:
    width, full = whole_number("branching", branching, 2), 1
    while full < len(leaves):
        full *= width
    if full != len(leaves):
        raise ValueError(
            f"{len(leaves):,} leaves do not fill a tree of branching {width}. "
            f"It takes {full // width:,} or {full:,}."
        )
    if (full * width - 1) // (width - 1) > MAX_NODES:
        raise ValueError(f"The tree {TOO_BIG}")
    while len(leaves) > 1:
        leaves = _parents(leaves, width)
    return leaves[0]


def at_random(branching: object, depth: object, seed: object) -> Draft:
    width, plies = whole_number("branching", branching, 1), whole_number("depth", depth, 0)
    if plies > MAX_DEPTH:
        raise ValueError(f"The tree {TOO_DEEP}")
    if sum(width**ply for ply in range(plies + 1)) > MAX_NODES:
        raise ValueError(f"The tree {TOO_BIG}")
    if seed is not None and not isinstance(seed, Integral | str):
        raise ValueError("seed= must be a whole number or a string.")
    # Of all its methods, Python promises only that random() stays the same for a seed.
    draw = Random(None if seed is None else str(seed)).random
    reach = max(20, width**plies // 2)
    shuffled = sorted(range(-reach, reach + 1), key=lambda _: draw())
    level = [Draft(value) for value in shuffled[: width**plies]]
    for _ in range(plies):
        level = _parents(level, width)
    return level[0]


def _parents(level: list[Draft], width: int) -> list[Draft]:
    return [Draft(children=level[i : i + width]) for i in range(0, len(level), width)]
