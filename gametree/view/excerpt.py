"""Choosing the part of a big tree that a figure or an exported page has room for."""

from dataclasses import dataclass

from gametree.options import whole_number
from gametree.search.base import plies
from gametree.text import show_count
from gametree.trace.depth_first import History


@dataclass(frozen=True)
class Excerpt:
    """The top plies of a tree."""

    nodes: list[History]  # breadth first
    opened: set[History]  # the nodes whose children are all in `nodes`
    note: str  # what the search visited and this leaves out; empty if nothing


def excerpt(
    root: History, *, depth: int | None, max_nodes: int, unvisited: bool = False
) -> Excerpt:
    """As many whole plies as fit the limits.

    What the search never entered is drawn for a `Tree`. In other games, whose pruned branches
    can be huge, such a branch is kept as its top node, unless `unvisited` asks for it.
    """
    whole_number("max_nodes", max_nodes, 1)
    trace, limit = root.trace, plies(depth)
    nodes, level, ply = [root], [root], 0
    opened: set[History] = set()
    unvisited = unvisited or trace._is_tree
    while parents := [h for h in level if not h.is_leaf and (h.visits or unvisited)]:
        if ply >= limit or len(nodes) + sum(len(h.node._moves) for h in parents) > max_nodes:
            hidden = int((trace._rows.ply > ply).sum())
            note = f"Shown to depth {ply}: {show_count(hidden, 'deeper visit')} left out."
            return Excerpt(nodes, opened, note if hidden else f"Shown to depth {ply}.")
        opened.update(parents)
        level = [child for parent in parents for child in parent.children]
        nodes += level
        ply += 1
    return Excerpt(nodes, opened, "")
