"""Where a search stopped early, and which ancestor made it safe to."""

from __future__ import annotations

from dataclasses import dataclass
from functools import cached_property

from gametree.games.game import MAX
from gametree.trace.node import Node
from gametree.trace.visit import Visit


@dataclass(frozen=True)
class Cutoff:
    """A visit that returned with moves still untried."""

    node: Visit

    @cached_property
    def pruned(self) -> list[Node]:
        """The children that were skipped."""
        node = self.node._node
        tried = {node._place(child._move) for child in self.node._children}
        return [node._child(move) for place, move in enumerate(node._moves) if place not in tried]

    @property
    def cause(self) -> Visit | None:
        """The ancestor whose earlier child set the bound; `None` if none did."""
        source = bound_source(self.node)
        return source._parent if source else None

    @property
    def reason(self) -> str:
        steps = self.node._trace.steps
        return steps[int(steps._last[self.node._row])].sentence

    def __repr__(self) -> str:
        return f"<Cutoff at {self.node.name}: {', '.join(node.name for node in self.pruned)}>"


def bound_source(visit: Visit) -> Visit | None:
    """The earlier child of an ancestor whose value became the bound that `visit` tests against.

    A bound is handed down unchanged, so its owner is the nearest ancestor entered without it.
    """
    side = "beta" if visit.player == MAX else "alpha"
    bound, below = getattr(visit, side), visit
    while (ancestor := below._parent) is not None:
        if getattr(ancestor, side) != bound:
            return ancestor._best_after(
                ancestor._children[ancestor._child_rows.index(below._row) - 1]
            )
        below = ancestor
    return None
