"""A timeline as the plain data that the browser draws. `static/types.js` describes each field.

The browser only places and draws what it is sent. It holds no knowledge of any search.
"""

from collections.abc import Iterable
from dataclasses import asdict
from math import inf
from typing import Any

import numpy as np
from numpy.typing import NDArray

from gametree.trace.node import Node
from gametree.trace.sentence import mention
from gametree.trace.timeline import Arrow, Gauge, NodeHistory, NotableKind, Timeline
from gametree.view.excerpt import Excerpt, excerpt
from gametree.view.nodes import Json, node_data, node_id, node_key

MOST_MARKS = 300  # for cuts, on the slider; more would only overlap
MOST_BOARDS = 100  # unfolded at the start; more would never fit


class Scene:
    """The data for a stepper: `opening` to start with, and then a `page` whenever it needs more.

    With `deepest`, the steps below that ply are left out, and the rest are numbered afresh.
    """

    def __init__(self, timeline: Timeline, deepest: float = inf) -> None:
        self.timeline = timeline
        self.deepest = deepest
        self.kept = None  # the timeline's numbers for the steps that are kept, unless all are
        if deepest < inf:
            self.kept = np.flatnonzero(timeline.step_plies() <= deepest)
        self.cuts = self.numbers_of("cut")
        self.events = self.numbers_of("cut", "retry", "hit")  # the steps that the key N goes to
        # Unless the tree is written out, it is too big to draw whole. If only the nodes that will
        # be visited were drawn, a student could see the cuts before they happen.
        self.hides_future = timeline.prunes and not timeline.root.node.explicit

    def __len__(self) -> int:
        return len(self.timeline if self.kept is None else self.kept)

    def number(self, step: int) -> int:
        """The scene's number for a step of the timeline, or for the next one that is kept."""
        return int(step if self.kept is None else np.searchsorted(self.kept, step))

    def numbers_of(self, *kinds: NotableKind) -> NDArray[Any]:
        """The scene's numbers for the steps of some kinds, in order."""
        steps = np.sort(np.concatenate([self.timeline.steps_of_kind(kind) for kind in kinds]))
        return steps if self.kept is None else np.flatnonzero(np.isin(self.kept, steps))

    def step(self, number: int) -> Json:
        """Everything on the screen that changes at one step, except for how each node looks.

        The browser calls the arrow `pointer`, the gauge `scale`, and the current line `lit`.
        """
        timeline, step = self.timeline, number if self.kept is None else int(self.kept[number])
        focus, code = timeline.focus(step), timeline.code(step)
        reveal, child, line = focus.reveal, focus.child, focus.best_line
        if number == len(self) - 1 and line:  # at the end, show the whole best line
            reveal, child = line[1], None
        later = self.events[np.searchsorted(self.events, number, side="right") :]
        return {
            "kind": timeline.kind(step),
            "node": node_id(focus.node),
            "child": child and node_id(child),
            "reveal": node_id(reveal),
            "line": line and [node_id(end) for end in line],
            "pointer": _arrow(timeline.arrow(step)),  # `static/overlay.js` draws it
            "sentence": [_word(part) for part in timeline.sentence(step).parts],
            "code": code.lines,
            "lit": code.current,
            "variables": list(code.variables),
            "scale": _gauge(timeline.gauge(step)),
            "counts": timeline.counts(step),
            "over": self.number(timeline.step_over(step)),
            "out": self.number(timeline.step_out(step)),
            "nextEvent": int(later[0]) if len(later) else None,
        }

    def node(self, history: NodeHistory) -> Json:
        """A node with all its looks, and the steps that a click on it jumps to."""
        states = [state._replace(step=self.number(state.step)) for state in history.states]
        jumps = history.arrivals or [s.step for s in history.states if s.status == "pruned"]
        numbers = [self.number(step) for step in jumps]
        return node_data(history, states, hide_size=self.hides_future, jumps=numbers)

    def page(self, steps: Iterable[int] = (), unfold: Iterable[str] = ()) -> Json:
        """Some steps, with the nodes that they need, and the children of the nodes to `unfold`."""
        data = {number: self.step(number) for number in steps}
        opened = set()
        pointers = (step["pointer"]["from"] for step in data.values() if step["pointer"])
        for identifier in {*unfold, *pointers, *(step["reveal"] for step in data.values())}:
            key = node_key(identifier)
            opened |= {key[:ply] for ply in range(len(key) + 1) if ply < self.deepest}
        root = self.timeline.root
        needed = [root, *(child for key in opened for child in root.find(key).children)]
        return {"steps": data, "nodes": {node_id(h.node): self.node(h) for h in needed}}

    def opening(self, top: Excerpt, steps: Iterable[int], note: str = "") -> Json:
        """What the stepper starts with: the top of the tree, some steps, and a summary."""
        timeline, page, unfolded = self.timeline, self.page(steps), top
        if self.hides_future:  # so unfold whole plies, with the nodes that will be pruned
            unfolded = excerpt(timeline, depth=top.depth, max_nodes=MOST_BOARDS, unvisited=True)
        for history in dict.fromkeys([*top.nodes, *unfolded.nodes]):
            page["nodes"][node_id(history.node)] = self.node(history)
        _, evenly_spaced = np.unique(self.cuts * MOST_MARKS // len(self), return_index=True)
        plies = timeline.work_by_ply()
        return page | {
            "title": timeline.title,
            "subtitle": timeline.subtitle,
            "note": note,
            "length": len(self),
            "marks": self.cuts[evenly_spaced].tolist(),
            "passes": self.numbers_of("begin").tolist(),
            "plies": int(min(len(plies) - 1, self.deepest)),
            "overview": [asdict(ply) for ply in plies],
            "unfolded": sorted(node_id(history.node) for history in unfolded.opened),
            "prunes": timeline.prunes,
            "hasEvents": len(self.events) > 0,
            "source": timeline.source,
        }


def _arrow(arrow: Arrow | None) -> Json | None:
    return {"from": node_id(arrow.source), "text": str(arrow.words)} if arrow else None


def _word(part: str | Node) -> str | Json:
    """A part of a sentence. A node's name comes with its id, so that the browser can link it."""
    return part if isinstance(part, str) else {"node": node_id(part), "text": mention(part)}


def _gauge(gauge: Gauge | None) -> Json | None:
    if gauge is None:
        return None
    return {
        "title": gauge.title,
        "window": gauge.window,
        "edges": gauge.window_labels,
        "bounds": gauge.value,
        "label": gauge.value_label,
    }
