"""A trace as the plain data that the browser draws. `static/types.js` describes each field.

Everything that takes knowledge of the search is worked out here, so the JavaScript needs none.
"""

import sys
from collections.abc import Iterable
from dataclasses import asdict
from functools import cached_property
from math import inf

import numpy as np

from gametree.text import show_bounds, show_count, show_window
from gametree.trace.bounds import as_seen
from gametree.trace.depth_first import History
from gametree.trace.node import Node
from gametree.trace.panel import Tally
from gametree.trace.rows import Column
from gametree.trace.sentence import mention
from gametree.trace.steps import BETWEEN_PASSES, IN_PARENT, Kind, Step
from gametree.trace.trace import Trace
from gametree.view.excerpt import Excerpt, excerpt
from gametree.view.glyph import Json, glyph, node_id, node_key

MOST_MARKS = 300  # on the timeline; more would only overlap
MOST_BOARDS = 100  # unfolded at the start; more would never fit


class Scene:
    """With `deepest`, the steps below that ply are left out and the rest are renumbered."""

    def __init__(self, trace: Trace, deepest: float = inf) -> None:
        self.trace = trace
        self.tally = Tally(trace)
        self.deepest = deepest
        self.kept: Column | None = None
        self.cuts = self.tally.cut_steps
        self.prunes = trace._narrator.rule is not None or len(self.cuts) > 0
        if deepest < trace._rows.ply.max():
            self.kept = np.flatnonzero(trace.steps._plies() <= deepest)
            self.cuts = np.flatnonzero(np.isin(self.kept, self.cuts))

    def __len__(self) -> int:
        return len(self.trace.steps if self.kept is None else self.kept)

    def number(self, step: int) -> int:
        """The scene's number for a step of the trace, or for the next one that is kept."""
        return int(step if self.kept is None else np.searchsorted(self.kept, step))

    def opening(self, top: Excerpt, steps: Iterable[int], note: str = "") -> Json:
        """What the stepper starts with: the top of the tree and some steps."""
        page = self.page(steps)
        unfolded = self.unfolded(top)
        for history in dict.fromkeys([*top.nodes, *unfolded.nodes]):
            page["nodes"][node_id(history.node)] = self.node(history)
        _, spread = np.unique(self.cuts * MOST_MARKS // len(self), return_index=True)
        plies, (title, subtitle) = self.tally.by_ply(), self.trace._narrator.heading
        return page | {
            "title": title,
            "subtitle": subtitle,
            "note": note,
            "length": len(self),
            "marks": self.cuts[spread].tolist(),
            "passes": [self.number(step) for step in self.trace.steps._where(Kind.BEGIN)],
            "plies": int(min(len(plies) - 1, self.deepest)),
            "overview": [asdict(ply) for ply in plies],
            "unfolded": sorted(node_id(history.node) for history in unfolded.opened),
            "prunes": self.prunes,
            "source": self.trace._narrator.source,
        }

    def unfolded(self, top: Excerpt) -> Excerpt:
        """Whole plies, since folding just the branches that get pruned would give them away."""
        if not self.prunes or self.trace._is_tree:
            return top
        depth = len(top.nodes[-1].node.path)
        return excerpt(top.nodes[0], depth=depth, max_nodes=MOST_BOARDS, unvisited=True)

    def page(self, steps: Iterable[int] = (), unfold: Iterable[str] = ()) -> Json:
        """Some steps, with the nodes that they need, and the children of the nodes to `unfold`."""
        data = {number: self.step(number) for number in steps}
        opened = set()
        pointers = (step["pointer"]["from"] for step in data.values() if step["pointer"])
        for identifier in {*unfold, *pointers, *(step["reveal"] for step in data.values())}:
            key = node_key(identifier)
            opened |= {key[:ply] for ply in range(len(key) + 1) if ply < self.deepest}
        root = self.trace._history
        needed = [root, *(child for key in opened for child in root.find(key).children)]
        return {"steps": data, "nodes": {node_id(h.node): self.node(h) for h in needed}}

    def node(self, history: History) -> Json:
        steps = self.trace.steps
        # How much of a branch will be visited would give away whether it is pruned.
        secret = self.prunes and not self.trace._is_tree
        looks = [
            {
                "step": self.number(look.step),
                "status": look.status,
                "bounds": show_bounds(look.bounds),
                "window": _window(look.window) if look.status == "open" else None,
                "cut": look.cut,
                "below": None if secret and look.status == "unseen" else history.below,
            }
            for look in history.looks
        ]
        arrivals = [steps._first[visit._row] for visit in history.visits]
        arrivals = arrivals or [look.step for look in history.looks if look.status == "pruned"]
        return glyph(history.node, history.is_leaf) | {
            "jumps": [self.number(step) for step in arrivals],
            "looks": looks,
        }

    def step(self, number: int) -> Json:
        steps, narrator = self.trace.steps, self.trace._narrator
        step = steps[number if self.kept is None else int(self.kept[number])]
        visit, line = step.node, step._line
        code, lit = narrator.code(step)
        source = narrator.pointer(step)
        reveal = step._child if step._child and step._kind in IN_PARENT else visit
        child = step._child
        if number == len(self) - 1 and line:
            reveal, child = line[1], None
        later_cuts = self.cuts[np.searchsorted(self.cuts, number, side="right") :]
        return {
            "kind": step._kind.name.lower(),
            "node": node_id(visit._node),
            "child": child and node_id(child._node),
            "reveal": node_id(reveal._node),
            "line": line and [node_id(end._node) for end in line],
            "pointer": source and {"from": node_id(source[0]._node), "text": str(source[1])},
            "sentence": [_word(part) for part in step._sentence.parts],
            "code": code,
            "lit": lit,
            "variables": narrator.variables(step),
            "scale": self.number_line(step),
            "counts": self.counts(step._index),
            "over": self.number(steps._over(step)),
            "out": self.number(steps._out(step)),
            "nextCut": int(later_cuts[0]) if len(later_cuts) else None,
        }

    def number_line(self, step: Step) -> Json:
        """The window and the node's bounds, placed from 0 (−∞) to 1 (+∞)."""
        narrator, name = self.trace._narrator, mention(step.node._node)
        side, window = narrator.side(step.node.player), narrator.window(step)
        title = f"{'Window at' if window else 'Value of'} {name}"
        if step._kind in BETWEEN_PASSES:
            side, window = 1, window and step._window
            title = f"{'Before' if step._kind == Kind.BEGIN else 'After'} this pass"
        bounds = as_seen(step._bounds, side)
        known = show_bounds(bounds)
        return {
            "title": title if side > 0 else f"{title}, from MIN's side",
            "window": window and [self.place(edge, side) for edge in window],
            "edges": [f"{a} = {b}" for a, b in zip("αβ", show_window(window), strict=True)]
            if window
            else [],
            "bounds": [self.place(edge, side) for edge in bounds] if known else None,
            "label": known and f"value {known}",
        }

    def place(self, value: float, side: int) -> float:
        low, high = as_seen(self.extent, side)
        if abs(value) >= sys.float_info.max:
            return float(value > 0)
        share = (value - low) / (high - low) if high > low else 0.5
        return round(0.22 + 0.56 * min(max(share, 0), 1), 4)

    @cached_property
    def extent(self) -> tuple[float, float]:
        values = self.trace._rows["value"]
        finite = values[np.isfinite(values)]
        return (float(finite.min()), float(finite.max())) if len(finite) else (0, 0)

    def counts(self, step: int) -> list[str]:
        now, total = self.tally.at(step), self.tally.total_leaves
        visits = show_count(now.visits, "visit" if self.trace._revisits else "node")
        counts = [visits if self.trace._revisits else f"{visits} visited"]
        counts.append(f"{show_count(now.leaves, 'leaf', 'leaves')} read")
        if total is not None:
            counts[-1] += f" of {total:,}"
        if self.prunes:
            unit = ("branch", "branches") if total is None else ("leaf", "leaves")
            counts += [show_count(now.cuts, "cut"), f"{show_count(now.pruned, *unit)} pruned"]
        if len(self.tally.hit_steps):
            counts.append(show_count(now.hits, "table hit"))
        return counts


def _window(window: tuple[float, float] | None) -> str | None:
    return window and "α {}  β {}".format(*show_window(window))


def _word(part: str | Node) -> str | Json:
    return part if isinstance(part, str) else {"node": node_id(part), "text": mention(part)}
