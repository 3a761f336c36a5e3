"""Refuses a tree that is past the limits, before any time is spent on making its nodes.

A count made here may be too low, but is never too high. So no allowed tree is refused, and the
readers still check the limits exactly. `text_size.py` has the counts for text.
"""

from collections.abc import Callable, Collection
from typing import Any

from gametree.options import whole_number
from gametree.trees.draft import MAX_DEPTH, MAX_NODES, TOO_BIG, TOO_DEEP

FEW_NODES = 10_000  # a reader gets through this many in a moment


def check_count(nodes: int) -> None:
    """Refuse a tree that has at least this many nodes, if that is too many."""
    if nodes > MAX_NODES:
        raise ValueError(f"The tree {TOO_BIG}")


def check_leaf_count(leaves: int, branching: object) -> None:
    """Refuse a row of at least this many leaves, if a full tree above it has too many nodes."""
    width = whole_number("branching", branching, 2)
    check_count((leaves * width - 1) // (width - 1))


def check_size(
    root: object, children_of: Callable[[Any], Collection[Any]], *, is_large: bool = False
) -> None:
    """Walk a tree only to count its nodes and plies, and stop as soon as there are too many.

    A branch that is too deep is left to the reader if it comes early, because the reader can say
    where it is, or that it is a cycle. `is_large` says that the reader would be slow even then.
    """
    nodes = 1

    def is_too_deep(node: object, ply: int) -> bool:
        nonlocal nodes
        children = children_of(node)
        if not children:
            return False
        nodes += len(children)
        check_count(nodes)
        if ply == MAX_DEPTH:
            return True
        for child in children:
            if type(child) not in (int, float) and is_too_deep(child, ply + 1):
                return True
        return False

    if is_too_deep(root, 0) and (is_large or nodes > FEW_NODES):
        raise ValueError(f"The tree {TOO_DEEP}")
