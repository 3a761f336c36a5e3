"""How much work a search has done and saved: up to a step, and ply by ply."""

from collections import Counter
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from gametree.trace.rows import Column
from gametree.trace.steps import Kind
from gametree.trace.trace import Trace
from gametree.trees.tree import TreeNode


@dataclass(frozen=True)
class Counts:
    visits: int
    leaves: int
    cuts: int
    hits: int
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
        self.hit_steps = trace.steps._where(Kind.HIT)
        rows = trace._rows
        self._branches_cut: Column = rows.untried()[trace._cut_rows]

    @cached_property
    def total_leaves(self) -> int | None:
        """Known only for a `Tree` that is searched once, and only then a measure of the saving."""
        trace = self.trace
        if not trace._is_tree or trace._revisits or len(self.hit_steps):
            return None
        return self._leaves(trace._root.state, 0)

    def at(self, step: int) -> Counts:
        moments = self.trace.steps._first, self._leaf_steps, self.cut_steps, self.hit_steps
        visits, leaves, cuts, hits = (int(np.searchsorted(m, step, side="right")) for m in moments)
        return Counts(visits, leaves, cuts, hits, int(self._pruned[:cuts].sum()))

    def by_ply(self) -> list[Ply]:
        ply, is_leaf = self.trace._rows.ply, self.trace._rows.is_leaf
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
