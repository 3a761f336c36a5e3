"""The report that `check_search` returns, with a small tree on which the function fails."""

from __future__ import annotations

import sys
from collections.abc import Iterator
from dataclasses import dataclass
from math import inf, isnan
from reprlib import repr as short
from subprocess import CalledProcessError
from textwrap import fill, shorten
from typing import Any, NamedTuple

from gametree.classroom.codecheck.rubric import Attempt, Flaw, Rubric
from gametree.games.game import MIN, Player
from gametree.text import show_number
from gametree.trace.record import record
from gametree.trace.trace import Trace
from gametree.trace.visit import Visit
from gametree.trees.tree import Tree, TreeNode
from gametree.usercode.signature import Function
from gametree.usercode.trace import Watch
from gametree.view import html


class Divergence(NamedTuple):
    their_step: int
    right_step: int
    sentence: str = ""  # none if they part only in the final answer, or by an error


def find_divergence(theirs: Trace, right: Trace) -> Divergence:
    """Nodes are matched by path, so to try the moves in another order is not yet to part."""
    rights = {visit.path: visit for visit in right.visited}
    searched = {leaf.path[:ply] for leaf in theirs.leaves for ply in range(len(leaf.path) + 1)}
    entered = {visit.path for visit in theirs.visited}
    error = getattr(theirs, "error", None)
    divergences = []
    for visit in theirs.visited:
        if (counterpart := rights.get(visit.path)) is None:
            if visit.path in searched and (above := rights.get(visit.path[:-1])):
                said = f"the right search returns from {above.name}, and yours goes on to"
                divergences.append(Divergence(_first(visit), _last(above), f"{said} {visit.name}"))
        elif error and error.path[: len(visit.path)] == visit.path:
            continue  # it never returned from here
        elif missed := [child for child in counterpart._children if child.path not in entered]:
            said = f"yours returns from {visit.name}, and the right search goes on to"
            divergences.append(
                Divergence(_last(visit), _first(missed[0]), f"{said} {missed[0].name}")
            )
        elif visit.path and not _agree(visit, counterpart):
            values = (
                f"{show_number(visit.value)}, and the right search {show_number(counterpart.value)}"
            )
            said = f"for {visit.name}, yours gets {values}"
            divergences.append(Divergence(_last(visit), _last(counterpart), said))
    if divergences:
        first = min(
            divergences, key=lambda divergence: (divergence.their_step, divergence.right_step)
        )
        return first._replace(sentence=f"They part here: {first.sentence}.")
    there = rights.get(error.path) if error else None
    return Divergence(len(theirs.steps) - 1, _first(there) if there else len(right.steps) - 1)


def _agree(visit: Visit, right: Visit) -> bool:
    """All values beyond one edge of the window say the same, and negamax turns MIN's round."""

    def clamped(value: float) -> float:
        return min(max(value, right.alpha), right.beta)

    readings = (visit.value, -visit.value) if right.player == MIN else (visit.value,)
    return isnan(visit.value) or clamped(right.value) in map(clamped, readings)


def _first(visit: Visit) -> int:
    return int(visit._trace.steps._first[visit._row])


def _last(visit: Visit) -> int:
    return int(visit._trace.steps._last[visit._row])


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


WIDTH = 80


@dataclass(repr=False, eq=False)
class Diagnosis:
    """It is true if the function `passed`, and prints as its `message`.

    `score` runs from 0 to 1. `mistake` is a name in the catalogue, and `tree` a small tree that
    shows it; both are `None` if the function passed, or is not written yet.
    """

    passed: bool
    score: float
    mistake: str | None
    tree: Tree | None
    message: str
    _example: Example | None = None
    _printed: bool = False

    def __bool__(self) -> bool:
        # A bare `assert` says nothing of why it failed, and pytest cuts a `repr` short.
        if not self.passed and not self._printed:
            self._printed = True
            encoding = getattr(sys.stdout, "encoding", None) or "utf-8"
            text = repr(self)
            if not "α".encode(encoding, "ignore"):
                text = text.replace("α", "alpha").replace("β", "beta").replace("∞", "inf")
            print(text.replace("−", "-").encode(encoding, "replace").decode(encoding))
        return self.passed

    def __repr__(self) -> str:
        lines = self.message.split("\n")
        return "\n".join(line if line.startswith(" ") else fill(line, WIDTH) for line in lines)

    def _repr_mimebundle_(self, **options: Any) -> dict[str, Any]:
        bundle: dict[str, Any] = {"text/plain": repr(self)}
        if self._example and (views := self._example.views):
            from gametree.classroom.codecheck.steppers import steppers

            widget = steppers(self._html(tables=False), views)
            bundle = widget._repr_mimebundle_(**options) | bundle
        return bundle | {"text/html": self._html(tables=True)}

    def _html(self, *, tables: bool) -> str:
        """The message. Its tables are for where there is no stepper to show the tree."""
        headline, _, rest = self.message.partition("\n")
        parts = []
        for paragraph in filter(None, rest.strip("\n").split("\n\n")):
            if not paragraph.startswith(" "):
                parts.append(paragraph)
            elif tables:
                parts.append(html.tag("pre", paragraph))
        colour = "success" if self.passed else "error" if self.mistake else "info"
        edge, style = f"var(--jp-{colour}-color1, gray)", "line-height:1.5;max-width:60em"
        return html.panel(*parts, title=headline, edge=edge, style=style)
