"""`gt.Exercise`: a tree to search by hand, with its key and its marking."""

from __future__ import annotations

from collections.abc import Mapping
from typing import TYPE_CHECKING, Any, Self

from gametree.classroom.exercise import random_trees
from gametree.classroom.exercise.answer import as_data
from gametree.classroom.exercise.feedback import Grade, grade
from gametree.classroom.exercise.marking import last_window
from gametree.classroom.exercise.question import Question
from gametree.classroom.mistakes import algorithm_called
from gametree.options import check_flags
from gametree.search.convention import Convention, as_convention
from gametree.trees.tree import Tree

if TYPE_CHECKING:
    from gametree.classroom.exercise.widget import ExerciseWidget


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
        self.question = Question(
            self.tree,
            self.convention,
            self.algorithm,
            values=values,
            windows=windows,
            homework=homework,
        )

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
        """An exercise on a random tree. A seed gives the same tree on every platform.

        The leaves run from `low` to `high`, exactly `pruned` of them are pruned, and one move is
        best. The answer depends on the rule for ties only with `ties`. With `traps`, each usual
        mistake that the shape has room for gives a wrong answer.

        >>> exercise = Exercise.random("ada", branching=3, depth=2, pruned=3)
        >>> len(exercise.key["pruned"])
        3
        """
        check_flags(ties=ties, traps=traps)
        rule = as_convention(convention) if algorithm_called(algorithm) == "alphabeta" else None
        wanted = random_trees.tree_spec(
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
            random_trees.random_tree(wanted, seed),
            convention=convention,
            algorithm=algorithm,
            values=values,
            windows=windows,
            homework=homework,
        )

    @property
    def key(self) -> dict[str, Any]:
        """The right answer, as plain data."""
        trace, solution, root = self.question.trace, self.question.solution, self.tree.initial
        key: dict[str, Any] = {
            "value": as_data(trace.value),
            "move": root.children[trace.move].name,
            "pruned": [node.name for node in trace.pruned],
        }
        if "values" in self.question.parts:
            inner = (visit for visit in trace.visited[1:] if visit.state.moves)
            key["values"] = {visit.name: as_data(visit.value) for visit in inner}
        if "windows" in self.question.parts:
            inner = (visit for visit in trace.visited if visit.state.moves)
            key["windows"] = {
                visit.name: [*map(as_data, last_window(solution, visit))] for visit in inner
            }
        return key

    def grade(self, answer: Mapping[str, Any]) -> Grade:
        """An answer's `score`, `mistake` and `message`. An unreadable one is a `ValueError`."""
        return grade(self.tree, self.question.mark(answer))

    def show(self, *, guided: bool = False) -> ExerciseWidget:
        """The widget, whose `answer` is the work so far. If `guided`, it asks at each step.

        The work belongs to the cell that calls this, and comes back when that cell is run again.
        """
        from gametree.classroom.exercise.widget import ExerciseWidget

        return ExerciseWidget(self.question, guided, repr(self))

    def _repr_mimebundle_(self, **options: Any) -> Any:
        return self.show()._repr_mimebundle_(**options)

    def __repr__(self) -> str:
        return f"<Exercise: {self.algorithm} on {self.tree!r}>"
