"""What an exercise asks, with its solution. The widget, the handouts and grading all read this.

Each kind of question is a subclass in `kinds/`.
"""

import json
from abc import ABC, abstractmethod
from collections.abc import Iterator, Mapping, Sequence
from functools import cached_property
from math import inf
from typing import Any, ClassVar, Protocol

from gametree.classroom.exercise.answer import Answer, Slip, leaves
from gametree.classroom.exercise.drawing import Shape
from gametree.classroom.exercise.feedback import Grade
from gametree.classroom.exercise.guide import Prompt
from gametree.classroom.exercise.random_trees import Draw
from gametree.classroom.exercise.reader import Reader
from gametree.classroom.exercise.rules import Rules
from gametree.search.bounded import check_written_leaves
from gametree.text import show_bounds, show_number, show_window
from gametree.trace.node import Node
from gametree.trace.timeline import Timeline
from gametree.trees.tree import Tree
from gametree.view.figure.spec import FigureNode, FigureSpec
from gametree.view.nodes import Json, glyph, node_id

MOST_NODES = 1000
ALWAYS_ALLOWED = ("algorithm", "convention", "homework")


class Marks(Protocol):
    """A marked answer. `slips` come in the order in which the student would meet them."""

    @property
    def answer(self) -> Answer: ...

    @property
    def slips(self) -> Sequence[Slip]: ...

    def grade(self) -> Grade: ...

    def check(self, *, wants_hint: bool) -> tuple[str, Slip | None, bool]:
        """For the widget: what to say, the slip to select, and whether all is right."""

    def paragraphs(self, *, reveal: bool) -> list[str]:
        """For homework: every slip. Only with `reveal` do they give the right answer."""

    def shown(self) -> tuple[Timeline, int] | None:
        """The search that "Show me" opens, and the step of the first slip in it."""


class Question(ABC):
    name: ClassVar[str]  # of the kind, for messages
    options: ClassVar[tuple[str, ...]] = ()  # those that it takes, beyond `ALWAYS_ALLOWED`
    usual_shape: ClassVar[tuple[int, int]] = (3, 2)  # the branching and the depth, in homework
    form: ClassVar[str] = ""  # how the browser takes the answer; see `view/static/forms.js`
    has_guide = False
    shows_tree_as_it_is: ClassVar[bool] = True  # and not with x or counts in place of its values

    parts: tuple[str, ...]  # that an answer must have
    reader: Reader

    def __init__(self, tree: Tree, rules: Rules) -> None:
        self.tree, self.rules, root = tree, rules, tree.initial
        for option in rules.beyond(*ALWAYS_ALLOWED, *self.options):
            raise ValueError(f"An exercise on {self.name} has no {option}=. Leave it out.")
        if not root.moves:
            raise ValueError("The tree is a single leaf, so there is no move to choose.")
        if root.size > MOST_NODES:
            raise ValueError(f"The tree has {root.size:,} nodes. An exercise takes {MOST_NODES:,}.")

    @classmethod
    def on(cls, data: Any, rules: Rules) -> "Question":
        """The question about a `Tree`, or about anything from which this kind can read one."""
        return cls(data if isinstance(data, Tree) else Tree(data), rules)

    @property
    def data(self) -> Any:
        """The simplest JSON from which `on` makes this question again."""
        return tree_data(self.tree)

    def check_can_be_answered(self) -> None:
        """Refuse a question that a random draw would only pass over."""
        return

    # What is asked, and the right answer.

    @property
    @abstractmethod
    def task(self) -> str:
        """What to do, with all the rules on which the answer depends."""

    @property
    @abstractmethod
    def key(self) -> Json:
        """The right answer, as plain data."""

    @abstractmethod
    def answer_lines(self) -> list[tuple[str, str]]:
        """The lines to fill in on paper: each one's label, and its right answer."""

    @abstractmethod
    def worked_answer(self) -> list[str]:
        """The key, in words."""

    @abstractmethod
    def mark(self, answer: Mapping[str, Any], *, strict: bool = True) -> Marks:
        """Unless `strict`, an entry that cannot be read is left out, and is no error."""

    @property
    def solution(self) -> Timeline:
        """The right search. It is made only when needed, so a homework widget never has it."""
        raise NotImplementedError

    def about_solution(self, marks: Marks) -> str:
        """What "Show me" says."""
        return "The right search is below, at the first step where yours differs, if it does."

    def prompts(self) -> Iterator[Prompt]:
        """The guide's questions, if `has_guide`."""
        raise NotImplementedError

    # Random trees.

    @classmethod
    def draw_tree(cls, shape: Shape, rules: Rules, draw: Draw) -> Any:
        """A random tree for `on`, which may turn out not to be worth asking about."""
        raise NotImplementedError

    def is_worth_asking(self, *, traps: bool) -> bool:
        """Whether it has one clear answer and, with `traps`, the usual mistakes give others."""
        raise NotImplementedError

    # Pictures.

    @property
    def as_text(self) -> str:
        return str(self.tree)

    def figure(self, *, solved: bool) -> FigureSpec:
        """The tree with blanks to fill in, or with the solution. The task is not in it."""
        blanks = None if solved else ["values", *["windows"] * self.rules.windows]
        return search_figure(self.solution, question=not solved, blanks=blanks, caption="")

    def answer_figure(self, marks: Marks) -> FigureSpec | None:
        """The student's answer on their tree, with each node that has a slip highlighted."""
        answer, nodes, figure = marks.answer, self.reader.nodes, self.figure(solved=False)
        wrong = {slip.node.name for slip in marks.slips if slip.child or slip.part != "pruned"}

        def fill(item: FigureNode, parent: FigureNode | None) -> None:
            if answer.pruned.issuperset(leaves(nodes[item.name])):
                item.status, item.cut = "pruned", parent is not None and parent.status != "pruned"
            if nodes[item.name].moves:
                claim, window = answer.values.get(item.name), answer.windows.get(item.name)
                item.result = self.show_claim(claim) if claim else ""
                item.labels = list(zip("αβ", show_window(window), strict=True)) if window else []
            item.best = parent is figure.root and item.name == answer.move
            item.current = item.name in wrong
            for child in item.children:
                fill(child, item)

        fill(figure.root, None)
        figure.best_text = "your move"
        figure.caption.insert(0, f"Your answer.{' A blue node has a mistake.' if wrong else ''}")
        return figure

    def show_claim(self, claim: Any) -> str:
        """One of an answer's `values`, as text."""
        return show_bounds(claim)

    def for_browser(self) -> Json:
        """The question without its solution. `view/static/work.js` describes each field."""
        nodes = [Node(self.tree, self.tree.initial)]
        for node in nodes:  # the list grows as we go, so this is breadth first
            nodes += node.children()
        return {
            "nodes": {node_id(node): glyph(node, not node.moves) for node in nodes},
            "plies": len(nodes[-1].path),
            "parts": list(self.parts),
            "task": self.task,
            **({"form": self.form} if self.form else {}),
        }

    # Words that several kinds use.

    @cached_property
    def move_advice(self) -> str:
        """A sentence for the task, if a move's name could be taken for an edge's label."""
        children = self.tree.initial.children.values()
        is_in_doubt = any(self.reader.entries.move(child.name)[1] for child in children)
        return " Give the move as the name of the node that it leads to." * is_in_doubt

    @property
    def known_range(self) -> str:
        """A sentence for the task, if the range of the leaves is given."""
        if self.rules.bounds is None:
            return ""
        low, high = map(show_number, self.rules.bounds)
        ends = [f"below {low}"] * (low != "−∞") + [f"above {high}"] * (high != "+∞")
        return (
            f" You know beforehand that no leaf is {' or '.join(ends)}. So a player who reaches "
            "the best possible value stops too."
        )

    def check_range(self) -> None:
        if self.rules.bounds:
            check_written_leaves(self.tree, self.tree.initial, inf, None, self.rules.bounds)


def search_figure(search: Timeline, **options: Any) -> FigureSpec:
    """`trace_spec`. It is imported only here, so that an exercise loads no drawing library."""
    from gametree.view.figure.build import trace_spec

    return trace_spec(search, **options)


def tree_data(tree: Tree) -> Any:
    """The simplest JSON from which `Tree` makes this tree again, with its names and players."""
    try:
        return json.loads(str(tree))
    except ValueError:  # JSON has no infinity, so such a tree is kept as text
        return str(tree)
