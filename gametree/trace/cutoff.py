"""Where a search stopped early, and which ancestor made it safe to."""

from __future__ import annotations

from dataclasses import dataclass
from functools import cached_property

from gametree.games.game import MAX
from gametree.trace.node import Node
from gametree.trace.visits import Visit


@dataclass(frozen=True)
class Cutoff:
    """A visit that returned with moves still untried."""

    node: Visit

    @cached_property
    def pruned(self) -> list[Node]:
        """The children that were skipped."""
        node = self.node._node
        tried = {node._place(child._move) for child in self.node._tried}
        return [node._child(move) for place, move in enumerate(node._moves) if place not in tried]

    @property
    def cause(self) -> Visit | None:
        """The ancestor whose earlier child set the bound; `None` if the root was given it."""
        heir = self._heir
        return heir and heir._parent

    @property
    def _source(self) -> Visit | None:
        """That earlier child."""
        heir = self._heir
        return heir and heir._parent and heir._elder and heir._parent._best_after(heir._elder)

    @property
    def _heir(self) -> Visit | None:
        """The highest visit on the way here that was entered with the bound; not the root."""
        side, visit = "beta" if self.node.player == MAX else "alpha", self.node
        while visit._parent and getattr(visit._parent, side) == getattr(self.node, side):
            visit = visit._parent
        return visit if visit._parent else None

    @property
    def reason(self) -> str:
        steps = self.node._trace.steps
        return steps[int(steps._last[self.node._row])].sentence

    def __repr__(self) -> str:
        return f"<Cutoff at {self.node.name}: {', '.join(node.name for node in self.pruned)}>"
