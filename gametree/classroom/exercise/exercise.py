"""A tree to search by hand, with its key and its marking."""

from __future__ import annotations

from collections.abc import Mapping
from functools import cached_property
from typing import TYPE_CHECKING, Any, Self

from gametree.classroom.exercise import random_trees as variants
from gametree.classroom.exercise.answer import Reader, as_data
from gametree.classroom.exercise.feedback import Grade, grade
from gametree.classroom.exercise.marking import Marking, last_window
from gametree.classroom.mistakes import algorithm_called
from gametree.games.game import CHANCE
from gametree.options import check_flags
from gametree.search.alphabeta import alphabeta
from gametree.search.convention import Convention, as_convention
from gametree.search.minimax import minimax
from gametree.trace.node import Node
from gametree.trace.record import record
from gametree.trace.trace import Trace
from gametree.trees.tree import Tree
from gametree.view.glyph import Json, glyph, node_id

if TYPE_CHECKING:
    from gametree.classroom.exercise.widget import ExerciseWidget

MOST_NODES = 1000


class Exercise:
    """A search to do by hand. As a cell's last line, it is a tree to work on.

    An answer has the root's `value`, the best `move` and, for alpha-beta, what is `pruned`.
    `values` and `windows` also ask for each inner node's value, and its α and β when it returns.
    `homework` takes checking, hints and the solution out of the widget.

    >>> exercise = Exercise([[3, 12, 8], [2, 4, 6], [14, 5, 2]])
    >>> exercise.key
    {'value': 3, 'move': 'B', 'pruned': ['C2', 'C3']}
    >>> grade = exercise.grade({"value": 3, "move": "b", "pruned": []})
    >>> grade.score, grade.mistake
    (0.5, 'no-pruning')
    """

    def __init__(
        self,
        tree: Any,
        *,
        convention: Convention | str = "aima",
        algorithm: str = "alphabeta",
        values: bool = False,
        windows: bool = False,
        homework: bool = False,
    ) -> None:
        check_flags(values=values, windows=windows, homework=homework)
        self.tree = tree if isinstance(tree, Tree) else Tree(tree)
        self.convention = as_convention(convention)
        self.algorithm = algorithm_called(algorithm)
        self._homework = homework
        prunes = self.algorithm == "alphabeta"
        if windows and not prunes:
            raise ValueError("Minimax has no α and β. Leave out windows=True.")
        asked = {
            "value": True,
            "move": True,
            "pruned": prunes,
            "values": values,
            "windows": windows,
        }
        self._parts = tuple(part for part in asked if asked[part])

        root = self.tree.initial
        if not root.moves:
            raise ValueError("The tree is a single leaf, so there is no move to choose.")
        if root.size > MOST_NODES:
            raise ValueError(f"The tree has {root.size:,} nodes. An exercise takes {MOST_NODES:,}.")
        self._reader = Reader(self.tree, self._parts)
        for node in self._reader.nodes.values():
            if node.player == CHANCE:
                raise ValueError(f"{node.name} is a chance node. An exercise has only MAX and MIN.")

    @classmethod
    def random(
        cls,
        seed: int | str,
        *,
        branching: int = 2,
        depth: int = 4,
        root: str = "max",
        low: int | None = None,
        high: int | None = None,
        pruned: int | None = None,
        ties: bool = False,
        traps: bool = True,
        convention: Convention | str = "aima",
        algorithm: str = "alphabeta",
        values: bool = False,
        windows: bool = False,
        homework: bool = False,
    ) -> Self:
        """An exercise on a tree made to order. A seed gives the same tree on every platform.

        The leaves run from `low` to `high`, exactly `pruned` of them are pruned, and one move is
        best. The answer depends on the rule for ties only with `ties`. With `traps`, each usual
        mistake that the shape has room for gives a wrong answer.

        >>> exercise = Exercise.random("ada", branching=3, depth=2, pruned=3)
        >>> len(exercise.key["pruned"])
        3
        """
        check_flags(ties=ties, traps=traps)
        rule = as_convention(convention) if algorithm_called(algorithm) == "alphabeta" else None
        wanted = variants.tree_spec(
            branching=branching,
            depth=depth,
            root=root,
            low=low,
            high=high,
            rule=rule,
            pruned=pruned,
            ties=ties,
            traps=traps,
        )
        return cls(
            variants.random_tree(wanted, seed),
            convention=convention,
            algorithm=algorithm,
            values=values,
            windows=windows,
            homework=homework,
        )

    @property
    def key(self) -> dict[str, Any]:
        """The right answer, as plain data."""
        trace, root = self._trace, self.tree.initial
        key: dict[str, Any] = {
            "value": as_data(trace.value),
            "move": root.children[trace.move].name,
            "pruned": [node.name for node in trace.pruned],
        }
        if "values" in self._parts:
            inner = (visit for visit in trace.visited[1:] if visit.state.moves)
            key["values"] = {visit.name: as_data(visit.value) for visit in inner}
        if "windows" in self._parts:
            inner = (visit for visit in trace.visited if visit.state.moves)
            key["windows"] = {visit.name: [*map(as_data, last_window(visit))] for visit in inner}
        return key

    def grade(self, answer: Mapping[str, Any]) -> Grade:
        """An answer's `score`, `mistake` and `message`. An unreadable one is a `ValueError`."""
        return grade(self.tree, self._trace, self._mark(answer))

    def show(self, *, guided: bool = False) -> ExerciseWidget:
        """The widget, whose `answer` is the work so far. If `guided`, it asks at each step."""
        from gametree.classroom.exercise.widget import ExerciseWidget

        return ExerciseWidget(self, guided)

    def _mark(self, answer: Mapping[str, Any]) -> Marking:
        return Marking(self._trace, self._reader.read(answer), self._parts)

    @cached_property
    def _trace(self) -> Trace:
        if self.algorithm == "minimax":
            return record(minimax, self.tree)
        return record(alphabeta, self.tree, convention=self.convention)

    def _repr_mimebundle_(self, **options: Any) -> Any:
        return self.show()._repr_mimebundle_(**options)

    def __repr__(self) -> str:
        return f"<Exercise: {self.algorithm} on {self.tree!r}>"


def question(exercise: Exercise) -> Json:
    """`view/static/work.js` describes each field."""
    nodes = [Node(exercise.tree, exercise.tree.initial)]
    for node in nodes:  # the list grows as we go, so this is breadth first
        nodes += node._children()
    return {
        "nodes": {node_id(node): glyph(node, not node._moves) for node in nodes},
        "plies": len(nodes[-1].path),
        "parts": list(exercise._parts),
        "task": task(exercise),
    }


def task(exercise: Exercise) -> str:
    """What to do, and by which rules."""
    root, parts = exercise.tree.initial, exercise._parts
    method = f"alpha-beta ({exercise.convention})" if "pruned" in parts else "minimax"
    whose = "each visited node's value" if "values" in parts else f"the value of {root.name}"
    text = f"Search by {method}, left to right. Give {whose} and {root.player.name}'s best move"
    text += ", and mark what is pruned." if "pruned" in parts else "."
    if "windows" in parts:
        when = "before" if exercise.convention.update_first else "after"
        text += f" Give each node's α and β when it returns; they move {when} the test for a cut."
    return text
