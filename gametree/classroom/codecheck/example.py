"""A failure on one small tree, in words and as two recorded searches."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import dataclass
from math import inf
from reprlib import repr as short
from subprocess import CalledProcessError
from textwrap import shorten
from typing import Any

from gametree.classroom.codecheck.attempt import Attempt
from gametree.classroom.codecheck.parting import Divergence, find_divergence
from gametree.classroom.codecheck.rubric import Flaw, Rubric
from gametree.games.game import Player
from gametree.trace.record import record
from gametree.trace.trace import Trace
from gametree.trees.tree import TreeNode
from gametree.usercode.signature import Function
from gametree.usercode.trace import Watch

GLIMPSE = 0.1  # seconds


@dataclass(frozen=True)
class Example:
    attempt: Attempt
    rubric: Rubric
    right: Trace
    theirs: Trace | None
    divergence: Divergence | None

    @classmethod
    def of(
        cls, function: Function, attempt: Attempt, rubric: Rubric, ties: tuple[Player, ...]
    ) -> Example:
        trial = attempt.trial
        right = record(rubric.search(ties), trial.tree, depth=trial.depth)
        theirs = _record(function, attempt)
        return cls(
            attempt, rubric, right, theirs, find_divergence(theirs, right) if theirs else None
        )

    @property
    def views(self) -> list[tuple[str, Trace, int]]:
        """A title, a search and the step to stop it at, for each side."""
        if self.theirs is None or self.divergence is None:
            return []
        return [
            ("Your search", self.theirs, self.divergence.their_step),
            ("The right search", self.right, self.divergence.right_step),
        ]

    def paragraphs(self) -> list[str]:
        depth = self.attempt.trial.depth
        opening = f"On this tree{f', with a depth of {depth}' if depth else ''}: {self._verdict()}"
        divergence = (
            [self.divergence.sentence] if self.divergence and self.divergence.sentence else []
        )
        return [opening, self._table(), *divergence]

    def picture(self) -> str:
        """The right search as SVG, or nothing where there is no Graphviz."""
        from gametree.view.figure.canvas import NoGraphviz

        try:
            return str(self.right.to_graphviz().pipe(format="svg", encoding="utf-8", quiet=True))
        except (NoGraphviz, CalledProcessError, OSError):
            return ""

    def _verdict(self) -> str:
        attempt, seen = self.attempt, self.attempt.seen
        exact = self.rubric.exact(attempt)
        match self.rubric.flaw(attempt):
            case Flaw.VALUE:
                given = short(seen.returned if seen.value is None else seen.value)
                return f"the value is {exact.value}, and yours returned {given}."
            case Flaw.MOVE:
                best = " or ".join(map(repr, exact.ties))
                return f"the best move is {best}, and yours returned {short(seen.move)}."
            case Flaw.LEAVES:
                fewest, most = self.rubric.leaves(attempt)
                wrongs = {"read": attempt.leaves - most, "skipped": fewest - attempt.leaves}
                did = [
                    f"{verb} {', '.join(sorted(names))}" for verb, names in wrongs.items() if names
                ]
                return f"your value is right, but it {' and '.join(did)}, and should not have."
        return shorten(str(seen.error).replace("At", "at", 1), 400)

    def _table(self) -> str:
        read = {leaf.name for leaf in self.right.leaves}, self.attempt.leaves

        def rows(node: TreeNode, ply: int, move: Any) -> Iterator[tuple[str, ...]]:
            label = f"{'  ' * ply}{f'{move}: ' * bool(ply)}{node.name}"
            marks = ("read" if node.name in names else "" for names in read)
            value = "" if node.value is None else str(node.value)
            yield f"{label} ({node.player})" if node.moves else label, value, *marks
            for move, child in node.children.items():
                yield from rows(child, ply + 1, move)

        table = [("node", "value", "right", "yours"), *rows(self.attempt.trial.tree.initial, 0, "")]
        width = max(len(row[0]) for row in table)
        return "\n".join(f"    {n:{width}}  {v:>5}  {r:5}  {y}".rstrip() for n, v, r, y in table)


def _record(function: Function, attempt: Attempt) -> Trace | None:
    """The function's own search, unless it asks the game nothing."""
    tree, depth = attempt.trial.fresh(), attempt.trial.depth
    watch = Watch(function, tree, tree.initial, {"depth": depth} if depth else {}, inf)
    if attempt.seen.outcome == "too-long":  # its first few rounds show as much as a million
        watch.run.spy.max_calls, watch.run.time_limit.seconds = 20 * tree.initial.size, GLIMPSE
    watch.tracer.go()
    return watch.trace() if watch.run.spy.calls else None
