"""Running a student's function on one tree (an `Attempt`), and judging it (by a `Rubric`).

Correct alpha-beta can be written in several styles, such as fail-hard or fail-soft. The rubric
simulates each style, with or without a mistake, to find one that behaves like the function.
"""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from enum import IntEnum
from functools import cached_property, partial, reduce
from itertools import product
from math import copysign, inf
from typing import Any, Self

from gametree.classroom.codecheck.trials import MAX_VALUE, Trial
from gametree.classroom.mistakes import Fault, Run, algorithm_called, simulate
from gametree.games.game import MAX, MIN, Player
from gametree.search.alphabeta import alphabeta
from gametree.search.convention import PRESETS, Convention, as_convention
from gametree.search.minimax import minimax
from gametree.trees.tree import Tree, TreeNode
from gametree.usercode.run import Observation, observe
from gametree.usercode.signature import Function

SECONDS = 2  # the limit for one trial; a correct search takes about a millisecond
CALLS_PER_NODE = 1_000  # the limit on calls to the game; a correct search makes about five

# A rule for ties is written as the players whose nodes do not cut when a value equals the bound.
PRUNE, STRICT = (), (MAX, MIN)
TIE_RULES: dict[tuple[Player, ...], str] = {
    PRUNE: "ties prune",
    STRICT: "ties do not prune",
    (MIN,): "ties prune at MAX nodes only",
    (MAX,): "ties prune at MIN nodes only",
}


def run_on_tree(function: Function, tree: Tree, depth: int | None) -> Observation:
    """Run a student's function on a tree, with limits, and record what it does."""
    calls = CALLS_PER_NODE * tree.initial.size
    return observe(function, tree, depth=depth, max_calls=calls, seconds=SECONDS)


@dataclass(frozen=True)
class Attempt:
    """A trial, and what the student's function did on it."""

    trial: Trial
    seen: Observation

    @classmethod
    def of(cls, function: Function, trial: Trial) -> Attempt:
        return cls(trial, run_on_tree(function, trial.fresh(), trial.depth))

    @cached_property
    def leaves(self) -> frozenset[str]:
        """The names of the leaves that the function read."""
        return frozenset(self.node(leaf).name for leaf in self.seen.leaves)

    def node(self, path: tuple[Any, ...]) -> TreeNode:
        tree = self.trial.tree
        return reduce(tree.result, path, tree.initial)

    def simulate(self, fault: Fault, window: list[float] | None = None) -> Run:
        depth = self.trial.depth or inf
        return simulate(self.trial.tree, fault, PRESETS["aima"], depth=depth, window=window)

    def expected(self, right: Fault) -> Run:
        """What the correct search `right` does on this trial."""
        if right not in self.trial.right_runs:
            self.trial.right_runs[right] = self.simulate(right)
        return self.trial.right_runs[right]

    def matches(self, fault: Fault, window: list[float] | None = None) -> bool:
        """Whether a search with this fault reads the same leaves and gives the same answer."""
        if fault.extra_plies < 0 and self.trial.depth == 1:
            return True  # the result of stopping above the root depends on how it is coded
        run, seen = self.simulate(fault, window), self.seen
        if seen.value is None or self.leaves != set(run.leaves):
            return False
        # Students often write a large number, such as 1000, for infinity.
        is_infinite = not -2 * MAX_VALUE < seen.value < 2 * MAX_VALUE
        if run.value != (copysign(inf, (seen.value > 0) - 0.5) if is_infinite else seen.value):
            return False
        if not seen.has_move or not run.ties or seen.move == run.move:
            return True
        return seen.move in run.ties and (fault.any_tie or seen.move in self._exact_ties(fault))

    def _exact_ties(self, fault: Fault) -> list[Any]:
        """The root's moves that really have the best value, and not just a bound equal to it."""
        return self.simulate(replace(fault, cuts_at=(), floor=False)).ties


class Flaw(IntEnum):
    """What is wrong with an attempt, from the least serious to the most serious."""

    NONE, LEAVES, MOVE, VALUE, RAISED, TOO_LONG = range(6)


@dataclass(frozen=True)
class Rubric:
    """What counts as correct: the algorithm, the course's convention, and the order of turns."""

    prunes: bool
    convention: Convention | None
    alternate: bool  # MAX starts, and nobody moves twice
    for_mover: bool = False  # the function gives a MIN root's value from MIN's side, like negamax

    @classmethod
    def named(cls, algorithm: str, convention: Convention | str | None, turns: str) -> Self:
        """The rubric for these arguments of `check_search`."""
        name = algorithm_called(algorithm)
        if turns not in ("alternate", "any"):
            raise ValueError(f"turns={turns!r} must be 'alternate' or 'any'.")
        rule = None if convention is None else as_convention(convention)
        return cls(name == "alphabeta", rule, turns == "alternate")

    @property
    def title(self) -> str:
        return "alpha-beta" if self.prunes else "minimax"

    @property
    def tie_rules(self) -> tuple[tuple[Player, ...], ...]:
        """The rules for ties that are accepted."""
        if self.convention is None:
            return PRUNE, STRICT
        return (PRUNE if self.convention.prune_ties else STRICT,)

    def right(self, strict_at: tuple[Player, ...] = PRUNE) -> Fault:
        """The correct search with this rule for ties, in the form that `simulate` takes."""
        cuts_at = (MAX, MIN) if self.prunes else ()
        return Fault(cuts_at=cuts_at, strict_at=strict_at, for_mover=self.for_mover)

    def search(self, strict_at: tuple[Player, ...]) -> Function:
        """Our own search, to show beside the student's."""
        rule = self.convention or Convention(prune_ties=strict_at != STRICT)
        return partial(alphabeta, convention=rule) if self.prunes else minimax

    def styles(self, form: Fault, tie_rules: Sequence[tuple[Player, ...]]) -> Iterator[Fault]:
        """This form of a mistake, written in each style of correct code. The simplest is first."""
        if not self.prunes:
            yield from (replace(form, cuts_at=(), for_mover=side) for side in (False, True))
            return
        both = (False, True)
        sides = both if form.swapped else (self.for_mover,)
        for floor, ceiling, child, window, strict_at, side in product(
            both, both, both, {form.tests_window, True}, tie_rules, sides
        ):
            yield replace(
                form, floor=floor, ceiling=ceiling, tests_window=window, by_child=child,
                strict_at=strict_at, for_mover=side,
            )  # fmt: skip

    def style_of(self, attempts: Sequence[Attempt]) -> Fault | None:
        """The correct style that matches every attempt, under any rule for ties, if any does."""
        styles = self.styles(Fault(), list(TIE_RULES))
        return next((s for s in styles if all(attempt.matches(s) for attempt in attempts)), None)

    def nearest_rule(self, attempts: Sequence[Attempt], form: Fault | None) -> tuple[Player, ...]:
        """Of the rules for ties that are allowed, the one that the function seems to follow."""

        def agreement(rule: tuple[Player, ...]) -> int:
            return sum(a.leaves == set(a.expected(self.right(rule)).leaves) for a in attempts)

        if form and form.strict_at in self.tie_rules:
            return form.strict_at
        return max(self.tie_rules, key=agreement)

    def flaw(self, attempt: Attempt) -> Flaw:
        """The most serious thing that is wrong with an attempt."""
        seen = attempt.seen
        if seen.error:
            return Flaw.TOO_LONG if seen.error.too_long else Flaw.RAISED
        exact = self.exact(attempt)
        if seen.value != exact.value:
            return Flaw.VALUE
        if seen.has_move and seen.move not in exact.ties:
            return Flaw.MOVE
        fewest, most = self.leaves(attempt)
        return Flaw.NONE if fewest <= attempt.leaves <= most else Flaw.LEAVES

    def exact(self, attempt: Attempt) -> Run:
        """Minimax on the same trial. Its `ties` are all the best moves."""
        return attempt.expected(Fault(cuts_at=(), for_mover=self.for_mover))

    def leaves(self, attempt: Attempt) -> tuple[set[str], set[str]]:
        """The leaves that must be read, and those that may be read. They differ only at ties."""
        runs = [attempt.expected(self.right(rule)) for rule in self.tie_rules]
        return set(runs[0].leaves), set(runs[-1].leaves)
