"""`gt.side_by_side`: two finished searches, with the nodes that only one of them visited marked.

`view/static/side-by-side-widget.js` describes the data that is sent to the browser.
"""

from collections import Counter
from collections.abc import Iterable, Sequence

import numpy as np
from traitlets import Dict

from gametree.search.base import PROBE
from gametree.text import show_count, show_number
from gametree.trace.depth_first import VisitedNode
from gametree.trace.rows import Column, Rows
from gametree.trace.timeline import NodeState
from gametree.trace.trace import LazyList, Trace
from gametree.trace.visits import Visit
from gametree.view.excerpt import excerpt
from gametree.view.html import bundle, tag
from gametree.view.nodes import Json, node_data, node_id, node_key
from gametree.view.still import picture_or_text
from gametree.view.widget import Widget

TOP_NODES = 200
NARROWEST, WIDEST = 320, 620  # pixels that a half asks for; without them, the two are stacked
LEAF_WIDTH = 22  # pixels

Numbers = dict[tuple[int, str], int]
"""A number for each node but the root, which is 0, by its parent's number and its move."""


def side_by_side(
    left: Trace, right: Trace, *, labels: tuple[str, str] | None = None
) -> "SideBySide":
    """Two traces of one position, with a star on each node that only one of them visited.

    The widget lists those nodes as `only_left` and `only_right`.

    >>> from gametree import Tree, alphabeta, minimax, record
    >>> tree = Tree([[3, 12, 8], [2, 4, 6], [14, 5, 2]])
    >>> pair = side_by_side(record(minimax, tree), record(alphabeta, tree))
    >>> [node.name for node in pair.only_left]
    ['C2', 'C3']
    """
    if not (isinstance(left, Trace) and isinstance(right, Trace)):
        raise TypeError("side_by_side takes two traces. Make each with gt.record(search, game).")
    if left.timeline.grows or right.timeline.grows:
        raise ValueError(
            "side_by_side marks the nodes that a depth-first search skips, and mcts is not such a "
            "search. Show each trace on its own, or use gt.compare."
        )
    if any(isinstance(trace.value, tuple) for trace in (left, right)):
        raise ValueError("maxn visits every node, so side_by_side would have nothing to mark.")
    if labels is not None and (not isinstance(labels, tuple | list) or len(labels) != 2):
        raise ValueError(f"labels={labels!r} must be a pair, such as ('plain', 'ordered').")
    return SideBySide(*_match_nodes(left, right), labels)


class Side:
    """One of the two traces. `own` and `other` have a node's number for each visit in each."""

    def __init__(self, trace: Trace, own: Column, other: Column) -> None:
        self.trace, self.timeline = trace, trace.timeline
        self.numbers = own
        numbers, first_rows = np.unique(own, return_index=True)
        self.nodes = len(numbers)
        self.only_here = ~np.isin(own, other)  # by row
        rows = np.sort(first_rows[self.only_here[first_rows]])
        self.only: Sequence[Visit] = LazyList(rows, self.timeline.visits.__getitem__)

    def only_within(self, visits: list[Visit]) -> int:
        """How many nodes, at and below these visits, the other search never came to."""
        spans = [slice(visit.row, visit.end) for visit in visits]
        found = [self.numbers[span][self.only_here[span]] for span in spans]
        return len(np.unique(np.concatenate(found))) if found else 0


def _match_nodes(left: Trace, right: Trace) -> tuple[Side, Side]:
    """Give each node the same number in both traces. A visit in any pass counts."""
    one, other = left.timeline.visits, right.timeline.visits
    if one.root.state != other.root.state or one.root.moves != other.root.moves:
        raise ValueError(
            "These traces start from different positions or trees, so their nodes cannot be "
            "matched. To try another order of moves, keep the tree and pass order=."
        )
    known: Numbers = {}
    in_left, in_right = _number_nodes(one.rows, known), _number_nodes(other.rows, known)
    return Side(left, in_left, in_right), Side(right, in_right, in_left)


def _number_nodes(rows: Rows, known: Numbers) -> Column:
    """The number of each visit's node."""
    numbers: list[int] = []
    names = [repr(move) for move in rows.moves]  # a move need not be hashable
    for parent, move in zip(rows.parent.tolist(), rows["move"].tolist(), strict=True):
        if parent < 0:
            numbers.append(0)
        elif rows.moves[move] is PROBE:
            numbers.append(numbers[parent])
        else:
            numbers.append(known.setdefault((numbers[parent], names[move]), len(known) + 1))
    return np.array(numbers)


class SideBySide(Widget):
    """`only_left` and `only_right` hold the first visit to each node that the other never saw."""

    _esm = bundle("side-by-side-widget.js")
    _css = bundle("side-by-side.css")

    _opening = Dict().tag(sync=True)

    def __init__(self, left: Side, right: Side, labels: Sequence[str] | None) -> None:
        self._sides = left, right
        self.only_left: Sequence[Visit] = left.only
        self.only_right: Sequence[Visit] = right.only
        first = [*left.only[:1], *right.only[:1], left.trace.visited[0]][0].node
        reveal = node_id(first.parent or first)
        titles = labels or [side.timeline.title for side in self._sides]
        if titles[0] == titles[1]:
            titles = [f"{title} ({place})" for place, title in enumerate(titles, 1)]
        halves = [
            _half(side, title, reveal) for side, title in zip(self._sides, titles, strict=True)
        ]
        super().__init__(_opening={"halves": halves, "reveal": reveal})

    def _answer(self, request: Json) -> Json:
        side = self._sides[request["side"]]
        return {"nodes": _nodes(side, _opened(side, request["node"]))}

    def _still(self) -> Json:
        from gametree.view.figure.build import still_picture

        parts = []
        for side, half in zip(self._sides, self._opening["halves"], strict=True):
            shown = still_picture(side.timeline, None) | {"text/plain": repr(side.trace)}
            parts += [tag("p", f"{half['title']}: {half['summary']}"), picture_or_text(shown)]
        return {"text/html": str(tag("div", *parts))}

    def __repr__(self) -> str:
        left, right = (show_count(len(side.only), "node") for side in self._sides)
        return f"<Two traces: {left} only on the left, {right} only on the right>"


def _half(side: Side, title: str, reveal: str) -> Json:
    trace, root = side.trace, side.timeline.root
    top = excerpt(side.timeline, max_nodes=TOP_NODES)
    shown = [root.find(history.node.key) for history in top.nodes]
    widest = max(Counter(len(history.node.path) for history in shown).values())
    nodes, leaves = show_count(side.nodes, "node"), show_count(len(trace.leaves), "leaf", "leaves")
    return {
        "title": str(title),
        "summary": f"returns {show_number(trace.value)}, {nodes}, {leaves} read",
        "only": len(side.only),
        "nodes": _nodes(side, [*shown, *_opened(side, reveal)]),
        "unfolded": sorted(node_id(history.node) for history in top.opened),
        "plies": max(int(side.timeline.visits.rows.ply.max()), top.depth),
        # A game's tree is folded to fit, so it never needs more than the least.
        "room": min(max(widest * LEAF_WIDTH * bool(root.node.explicit), NARROWEST), WIDEST),
    }


def _opened(side: Side, identifier: str) -> list[VisitedNode]:
    """The children of each node on the way to one, as far as this search's depth allows."""
    history = side.timeline.root
    found = list(history.children)
    for place in node_key(identifier):
        if history.children:
            history = history.children[place]
            found += history.children
    return found


def _nodes(side: Side, histories: Iterable[VisitedNode]) -> Json:
    return {node_id(history.node): _node(side, history) for history in histories}


def _node(side: Side, history: VisitedNode) -> Json:
    """A node as its last visit left it. One with no visit is shown as pruned, if it ever was."""
    states, wanted = history.states, "done" if history.visits else "pruned"
    last = next((state for state in reversed(states) if state.status == wanted), states[0])
    if history.visits:
        shown = NodeState(0, "done", last.value)
    else:
        shown = NodeState(0, last.status, last.value, cut=any(state.cut for state in states))
    only = bool(history.visits and side.only_here[history.visits[0].row])
    only_below = side.only_within(history.visits) - only
    return node_data(history, [shown], only=only, onlyBelow=only_below)
