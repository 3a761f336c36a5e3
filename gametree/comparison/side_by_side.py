"""Two finished searches beside each other. `static/versus-widget.js` has the fields."""

from collections import Counter
from collections.abc import Iterable, Sequence

import numpy as np
from traitlets import Dict

from gametree.search.base import PROBE
from gametree.text import show_bounds, show_count, show_number
from gametree.trace.depth_first import History
from gametree.trace.lazy import LazyList
from gametree.trace.rows import Column
from gametree.trace.trace import Trace
from gametree.trace.visits import Visit
from gametree.view.excerpt import excerpt
from gametree.view.glyph import Json, glyph, node_id, node_key
from gametree.view.html import bundle
from gametree.view.widget import Widget

Numbers = dict[tuple[int, str], int]
"""A number for each node but the root, which is 0, by its parent's number and its move."""


class Side:
    """One trace, against the other."""

    def __init__(self, trace: Trace, own: Column, other: Column) -> None:
        self.trace = trace
        self.numbers = own
        numbers, first_rows = np.unique(own, return_index=True)
        self.nodes = len(numbers)
        self.alone = ~np.isin(own, other)  # by row
        rows = np.sort(first_rows[self.alone[first_rows]])
        self.only: Sequence[Visit] = LazyList(rows, trace._visit)

    def only_within(self, visits: list[Visit]) -> int:
        """How many nodes, at and below these visits, the other search never came to."""
        spans = [slice(visit._row, visit._end) for visit in visits]
        found = [self.numbers[span][self.alone[span]] for span in spans]
        return len(np.unique(np.concatenate(found))) if found else 0


class Difference:
    """A node counts as visited if any pass came to it."""

    def __init__(self, left: Trace, right: Trace) -> None:
        roots = left._root, right._root
        if roots[0].state != roots[1].state or roots[0]._moves != roots[1]._moves:
            raise ValueError(
                "These traces start from different positions or trees, so their nodes cannot be "
                "matched. To try another order of moves, keep the tree and pass order=."
            )
        known: Numbers = {}
        ours, theirs = _number(left, known), _number(right, known)
        self.sides = Side(left, ours, theirs), Side(right, theirs, ours)


def _number(trace: Trace, known: Numbers) -> Column:
    """The number of each visit's node."""
    rows, numbers = trace._rows, list[int]()
    names = [repr(move) for move in rows.moves]  # a move need not be hashable
    for parent, move in zip(rows["parent"].tolist(), rows["move"].tolist(), strict=True):
        if parent < 0:
            numbers.append(0)
        elif rows.moves[move] is PROBE:
            numbers.append(numbers[parent])
        else:
            numbers.append(known.setdefault((numbers[parent], names[move]), len(known) + 1))
    return np.array(numbers)


TOP_NODES = 200
NARROWEST, WIDEST = 320, 620  # pixels that a half asks for; without them, the two are stacked


class Versus(Widget):
    """`only_left` and `only_right` hold the first visit to each node that the other never saw."""

    _esm = bundle("versus-widget.js")
    _css = bundle("versus.css")

    _opening = Dict().tag(sync=True)

    def __init__(self, difference: Difference, labels: Sequence[str] | None) -> None:
        self._sides = left, right = difference.sides
        self.only_left: Sequence[Visit] = left.only
        self.only_right: Sequence[Visit] = right.only
        first = [*left.only[:1], *right.only[:1], left.trace.visited[0]][0]._node
        reveal = node_id(first._parent or first)
        titles = labels or [side.trace._narrator.heading[0] for side in self._sides]
        if titles[0] == titles[1]:
            titles = [f"{title} ({place})" for place, title in enumerate(titles, 1)]
        halves = [
            _half(side, title, reveal) for side, title in zip(self._sides, titles, strict=True)
        ]
        super().__init__(_opening={"halves": halves, "reveal": reveal})

    def _answer(self, request: Json) -> Json:
        side = self._sides[request["side"]]
        return {"nodes": _nodes(side, _opened(side, request["node"]))}

    def __repr__(self) -> str:
        left, right = (show_count(len(side.only), "node") for side in self._sides)
        return f"<Two traces: {left} only on the left, {right} only on the right>"


def _half(side: Side, title: str, reveal: str) -> Json:
    trace = side.trace
    top = excerpt(trace._history, depth=None, max_nodes=TOP_NODES)
    widest = max(Counter(len(history.node.path) for history in top.nodes).values())
    nodes, leaves = show_count(side.nodes, "node"), show_count(len(trace.leaves), "leaf", "leaves")
    return {
        "title": str(title),
        "summary": f"returns {show_number(trace.value)}, {nodes}, {leaves} read",
        "only": len(side.only),
        "nodes": _nodes(side, [*top.nodes, *_opened(side, reveal)]),
        "unfolded": sorted(node_id(history.node) for history in top.opened),
        "plies": max(int(trace._rows.ply.max()), len(top.nodes[-1].node.path)),
        "room": min(max(widest * (28 if trace._is_tree else 64), NARROWEST), WIDEST),
    }


def _opened(side: Side, identifier: str) -> list[History]:
    """The children of each node on the way to one, as far as this search's depth allows."""
    history = side.trace._history
    found = list(history.children)
    for place in node_key(identifier):
        if history.children:
            history = history.children[place]
            found += history.children
    return found


def _nodes(side: Side, histories: Iterable[History]) -> Json:
    return {node_id(history.node): _node(side, history) for history in histories}


def _node(side: Side, history: History) -> Json:
    """A node as its last visit left it. One with no visit is shown as pruned, if it ever was."""
    status = "done" if history.visits else "pruned"
    look = next((it for it in reversed(history.looks) if it.status == status), history.looks[0])
    only = bool(history.visits and side.alone[history.visits[0]._row])
    shown = {
        "step": 0,
        "status": "done" if history.visits else look.status,
        "bounds": show_bounds(look.bounds),
        "window": None,
        "cut": status == "pruned" and any(it.cut for it in history.looks),
        "below": history.below,
    }
    below = side.only_within(history.visits) - only
    return glyph(history.node, history.is_leaf) | {
        "looks": [shown],
        "only": only,
        "onlyBelow": below,
    }
