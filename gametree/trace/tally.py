"""How much work a search has done and saved: up to a step, and ply by ply."""

from collections import Counter
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from gametree.games.tree import TreeNode
from gametree.trace.rows import Column
from gametree.trace.steps import Kind
from gametree.trace.trace import Trace


@dataclass(frozen=True)
class Counts:
    visits: int
    leaves: int
    cuts: int
    pruned: int  # leaves, if `Tally.total_leaves` is known; else branches


@dataclass(frozen=True)
class Ply:
    visits: int
    leaves: int
    branches_cut: int  # pruned branches that start at this ply
    nodes: int | None  # in the whole tree, if that is known


class Tally:
    def __init__(self, trace: Trace) -> None:
        self.trace = trace
        self._leaf_steps = trace.steps._where(Kind.LEAF)
        self.cut_steps = trace.steps._where(Kind.CUT)
        rows = trace._rows
        self._branches_cut: Column = (rows["width"] - rows.child_counts())[trace._cut_rows]

    @cached_property
    def total_leaves(self) -> int | None:
        """Known only for a `Tree`. Elsewhere it would take the search that pruning avoids."""
        return self._leaves(self.trace._root.state, 0) if self.trace._is_tree else None

    def at(self, step: int) -> Counts:
        visits, leaves, cuts = (
            int(np.searchsorted(steps, step, side="right"))
            for steps in (self.trace.steps._first, self._leaf_steps, self.cut_steps)
        )
        return Counts(visits, leaves, cuts, int(self._pruned[:cuts].sum()))

    def by_ply(self) -> list[Ply]:
        ply, is_leaf = self.trace._rows["ply"], self.trace._rows["width"] == 0
        nodes = self._nodes_by_ply()
        size = max(int(ply.max()) + 1, len(nodes))
        visits, leaves = np.bincount(ply, minlength=size), np.bincount(ply[is_leaf], minlength=size)
        cut = np.bincount(ply[self.trace._cut_rows] + 1, self._branches_cut, minlength=size)
        return [Ply(int(visits[p]), int(leaves[p]), int(cut[p]), nodes.get(p)) for p in range(size)]

    @cached_property
    def _pruned(self) -> Column:
        if self.total_leaves is None:
            return self._branches_cut
        return np.array(
            [
                sum(self._leaves(node.state, len(node.path)) for node in cutoff.pruned)
                for cutoff in self.trace.cutoffs
            ]
        )

    def _leaves(self, node: TreeNode, ply: int) -> int:
        """The leaves of a subtree, as far down as the depth limit."""
        if self.trace._horizon == np.inf:
            return node.leaves
        if ply == self.trace._horizon:
            return 1
        return sum(self._leaves(child, ply + 1) for child in node.children.values()) or 1

    def _nodes_by_ply(self) -> Counter[int]:
        counts: Counter[int] = Counter()
        level = [self.trace._root.state] if self.trace._is_tree else []
        while level and len(counts) <= self.trace._horizon:
            counts[len(counts)] = len(level)
            level = [child for node in level for child in node.children.values()]
        return counts
