"""One call of a student's function on a trial, and how it compares with a simulated search."""

from __future__ import annotations

from dataclasses import dataclass, replace
from functools import cached_property, reduce
from math import copysign, inf
from typing import Any

from gametree.classroom.codecheck.trials import REACH, Trial
from gametree.classroom.faulty import Fault, Run, simulate
from gametree.search.convention import PRESETS
from gametree.trees.tree import Tree, TreeNode
from gametree.usercode.run import Observation, observe
from gametree.usercode.signature import Function

SECONDS = 2  # for one call; a right one takes about a millisecond
CALLS_A_NODE = 1_000  # questions to the game; a right search asks about five


def watch(function: Function, tree: Tree, depth: int | None) -> Observation:
    calls = CALLS_A_NODE * tree.initial.size
    return observe(function, tree, depth=depth, max_calls=calls, seconds=SECONDS)


@dataclass(frozen=True)
class Attempt:
    trial: Trial
    seen: Observation

    @classmethod
    def of(cls, function: Function, trial: Trial) -> Attempt:
        return cls(trial, watch(function, trial.fresh(), trial.depth))

    @cached_property
    def leaves(self) -> frozenset[str]:
        return frozenset(self.node(leaf).name for leaf in self.seen.leaves)

    def node(self, path: tuple[Any, ...]) -> TreeNode:
        tree = self.trial.tree
        return reduce(tree.result, path, tree.initial)

    def simulate(self, fault: Fault, window: list[float] | None = None) -> Run:
        depth = self.trial.depth or inf
        return simulate(self.trial.tree, fault, PRESETS["aima"], depth=depth, window=window)

    def expected(self, right: Fault) -> Run:
        if right not in self.trial.key:
            self.trial.key[right] = self.simulate(right)
        return self.trial.key[right]

    def matches(self, fault: Fault, window: list[float] | None = None) -> bool:
        """Whether a search with this fault reads the same leaves and gives the same answer."""
        if fault.extra_plies < 0 and self.trial.depth == 1:
            return True  # what stops short of the root depends on how the root is written
        run, seen = self.simulate(fault, window), self.seen
        if seen.value is None or self.leaves != set(run.leaves):
            return False
        is_infinite = not -2 * REACH < seen.value < 2 * REACH  # a large number stands for it
        if run.value != (copysign(inf, (seen.value > 0) - 0.5) if is_infinite else seen.value):
            return False
        if not seen.has_move or not run.ties or seen.move == run.move:
            return True
        return seen.move in run.ties and (fault.any_tie or seen.move in self._sure_ties(fault))

    def _sure_ties(self, fault: Fault) -> list[Any]:
        """The moves that tie the best with exact values, and not with bounds."""
        return self.simulate(replace(fault, cuts_at=(), floor=False)).ties
