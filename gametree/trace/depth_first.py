"""What is known about each node at each step. Every picture of a search is drawn from this."""

from __future__ import annotations

from bisect import bisect_right
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property
from math import inf
from typing import TYPE_CHECKING, Literal

from gametree.search.base import PROBE
from gametree.trace.bounds import Bounds
from gametree.trace.node import Node
from gametree.trace.steps import Kind
from gametree.trace.visits import Visit
from gametree.trees.tree import TreeNode

if TYPE_CHECKING:
    from gametree.trace.trace import Trace


@dataclass(frozen=True)
class Look:
    """A node's condition from one step until its next look."""

    step: int
    status: Literal["unseen", "open", "done", "pruned"]
    bounds: Bounds = (-inf, inf)
    window: Bounds | None = None  # the latest α and β, if the search has a window
    cut: bool = False  # the top of a pruned branch


class History:
    """A node, its visits and its looks. Children are made only when they are asked for."""

    def __init__(
        self, trace: Trace, node: Node, visits: list[Visit], parent: History | None = None
    ) -> None:
        self.trace = trace
        self.node = node
        self.visits = visits
        self.parent = parent

    @property
    def is_leaf(self) -> bool:
        """Whether the game, or the search's depth limit, ends here."""
        return len(self.node.path) >= self.trace._horizon or not self.node._moves

    @property
    def below(self) -> int | None:
        """How many nodes lie below: all of them in a `Tree`, else those visited, if any."""
        if isinstance(self.node.state, TreeNode):
            return self.node.state.size - 1
        return max((visit._end - visit._row - 1 for visit in self.visits), default=0) or None

    @cached_property
    def children(self) -> list[History]:
        """One for each legal move, in the game's order, whether it was visited or not."""
        if self.is_leaf:
            return []
        children = [type(self)(self.trace, node, [], self) for node in self.node._children()]
        for visit in self.visits:
            for child in visit._tried:
                children[self.node._place(child._move)].visits += _with_probes(child)
        return children

    def find(self, key: tuple[int, ...]) -> History:
        """The descendant that is reached by these places among the children."""
        return self.children[key[0]].find(key[1:]) if key else self

    @cached_property
    def looks(self) -> list[Look]:
        """Every change to the node, in order. Of several at one step, the last holds."""
        by_step = {look.step: look for look in (Look(0, "unseen"), *self._given(), *self._own())}
        return [by_step[step] for step in sorted(by_step)]

    def at(self, step: int) -> Look:
        return self.looks[bisect_right(self.looks, step, key=lambda look: look.step) - 1]

    def _own(self) -> Iterator[Look]:
        steps, narrator = self.trace.steps, self.trace._narrator
        for visit in self.visits:
            for step in steps._of(visit):
                if step._kind == Kind.BEGIN:
                    yield Look(step._index, "unseen", step._bounds)
                    continue
                done = step._index >= steps._last[visit._row]
                window = narrator.window(step) if step._kind != Kind.LEAF else None
                if visit._move is PROBE:  # what it finds is not about this depth
                    yield Look(step._index, "open", window=window)
                    continue
                yield Look(step._index, "done" if done else "open", step._bounds, window)

    def _given(self) -> Iterator[Look]:
        """What befalls the node because of its ancestors."""
        if self.parent is None:
            return
        for look in self.parent.looks:
            if look.status in ("unseen", "pruned"):
                yield Look(look.step, look.status)
        steps, callers = self.trace.steps, {visit._parent for visit in self.visits}
        for visit in self.parent.visits:
            yield Look(int(steps._first[visit._row]), "unseen")  # a new visit starts afresh
            last = int(steps._last[visit._row])
            if visit._move is PROBE:
                yield Look(last + 1, "unseen")
            if steps._kinds[last] == Kind.CUT and visit not in callers:
                yield Look(last, "pruned", cut=True)


def _with_probes(visit: Visit) -> list[Visit]:
    """A visit, and the shallower ones that it made to its own node."""
    probes = [child for child in visit._children if child._move is PROBE]
    return [visit, *(inner for probe in probes for inner in _with_probes(probe))]
