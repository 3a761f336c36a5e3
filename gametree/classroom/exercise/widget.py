"""An exercise in a notebook. The browser has only the question, and asks here for the rest."""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property
from math import inf

from traitlets import Bool, Dict

from gametree.classroom.exercise.exercise import MOST_NODES, Exercise, question, task
from gametree.classroom.exercise.feedback import hint, step_of
from gametree.games.game import MAX
from gametree.text import show_number, show_window
from gametree.trace.steps import Kind, Step
from gametree.trace.trace import Trace
from gametree.view.excerpt import excerpt
from gametree.view.glyph import Json
from gametree.view.html import bundle
from gametree.view.scene import Scene
from gametree.view.widget import Widget


@dataclass(frozen=True)
class Prompt:
    step: int  # the one to show while asking
    text: str
    choices: list[str]  # in an order that does not depend on which is right
    right: str
    hint: str  # after a wrong choice
    reason: str  # after the right one


def prompts(trace: Trace) -> Iterator[Prompt]:
    """A question wherever the search has something to decide."""
    prunes = trace._narrator.rule is not None
    for step in trace.steps:
        if step._kind == Kind.ENTER and (step.node.alpha, step.node.beta) != (-inf, inf):
            yield _window(step)
        if step._kind == Kind.UPDATE:
            yield from _value(step)
            if prunes:
                yield from _next(step)
    root = trace._root.state
    yield Prompt(
        len(trace.steps) - 2,
        f"Which move does {root.player.name} choose at {root.name}?",
        [child.name for child in root.children.values()],
        root.children[trace.move].name,
        f"Which child was the first to give {root.name} its value?",
        trace.steps[-1].sentence,
    )


def _window(step: Step) -> Prompt:
    def spell(alpha: float, beta: float) -> str:
        return "α = {}, β = {}".format(*show_window((alpha, beta)))

    node = step.node
    numbers = [edge for edge in (node.alpha, node.beta) if abs(edge) < inf]
    windows = {(a, b) for a in (-inf, *numbers) for b in (*numbers, inf) if a < b}
    return Prompt(
        step._index - 1,
        f"The search goes down to {node.name}. Which window does it get?",
        [spell(*window) for window in sorted(windows | {(node.alpha, node.beta)})],
        spell(node.alpha, node.beta),
        "A child starts with both of its parent's bounds, as they stand now.",
        step.sentence,
    )


def _value(step: Step) -> Iterator[Prompt]:
    node, child = step.node, step._child
    assert child is not None
    before, after = child._elder and node._best_after(child._elder), node._best_after(child)
    if before and after and before.value != child.value:
        yield Prompt(
            step._index - 1,
            f"{child.name} gives {show_number(child.value)} to {node.name}, whose best so far is "
            f"{show_number(before.value)}. What is its best now?",
            [show_number(value) for value in sorted((before.value, child.value))],
            show_number(after.value),
            f"{node.player.name} chooses at {node.name}.",
            step.sentence,
        )


def _next(step: Step) -> Iterator[Prompt]:
    node, child, steps = step.node, step._child, step.node._trace.steps
    assert child is not None
    rest = [other.name for other in node._node._children()[child._node._key[-1] + 1 :]]
    if not rest or not (best := node._best_after(child)):
        return
    own, other, moves = ("α", "β", "Raise") if node.player == MAX else ("β", "α", "Lower")
    choices = [
        f"Go on to {rest[0]} with the same window",
        f"{moves} {own} and go on to {rest[0]}",
        f"Cut: skip {rest[0]}{' and the rest' if rest[1:] else ''}",
    ]
    after = steps[step._index + 1]
    if after._kind == Kind.NARROW and steps[step._index + 2]._kind == Kind.CUT:
        after = steps[step._index + 2]
    right = {Kind.NARROW: 1, Kind.CUT: 2}.get(after._kind, 0)
    value = show_number(best.value)
    yield Prompt(
        step._index,
        f"The best value at {node.name} so far is {value}. What happens next?",
        choices,
        choices[right],
        f"Compare {value} with {other} to see whether to cut, and with {own} to see if that moves.",
        after.sentence if right else f"{value} does not call for a cut, and does not move {own}.",
    )


class ExerciseWidget(Widget):
    """`answer` is the work so far, as `Exercise.grade` takes it."""

    _esm = bundle("worksheet-widget.js")
    _css = bundle("worksheet-widget.css")

    answer = Dict().tag(sync=True)
    _question = Dict().tag(sync=True)
    _helps = Bool().tag(sync=True)
    _guided = Bool().tag(sync=True)

    def __init__(self, exercise: Exercise, guided: bool) -> None:
        if guided and exercise._homework:
            raise ValueError("Guided mode shows the solution, so homework does not have it.")
        self._exercise = exercise
        helps = not exercise._homework
        super().__init__(_question=question(exercise), _helps=helps, _guided=bool(guided))

    def _answer(self, request: Json) -> Json:
        if self._exercise._homework:
            raise ValueError("This is homework, so it is marked when you hand it in.")
        actions = {"check": self._check, "show": self._show, "guide": self._guide}
        return actions[request["action"]](request)

    def _check(self, request: Json) -> Json:
        graded = self._exercise.grade(request["answer"])
        told = hint(graded, "pruned" in self._exercise._parts) if request["hint"] else str(graded)
        return {"text": told, "node": graded._slip and graded._slip.node.name}

    def _show(self, request: Json) -> Json:
        trace = self._exercise._trace
        return {
            "opening": self._opening,
            "step": step_of(trace, self._exercise._mark(request["answer"])),
        }

    def _guide(self, request: Json) -> Json:
        """Judge a choice, if one was made, and give the question that is due."""
        index, said = request["index"], ""
        if "choice" in request:
            prompt = self._prompts[index]
            if request["choice"] != prompt.right:
                return {"said": f"Not quite. {prompt.hint}"}
            index, said = index + 1, f"Right. {prompt.reason}"
        due = self._prompts[index] if index < len(self._prompts) else None
        number = due.step if due else self._opening["length"] - 1
        step, nodes = self._opening["steps"][number], self._opening["nodes"]
        shown = ["node", "child", "reveal"] + ([] if due else ["line"])  # it would show the move
        return {
            "said": said,
            "next": {
                "index": index,
                "text": due.text if due else "",
                "choices": due.choices if due else [],
                "focus": {part: step[part] for part in shown},
                "looks": {
                    name: [look for look in node["looks"] if look["step"] <= number][-1]
                    for name, node in nodes.items()
                },
            },
        }

    @cached_property
    def _prompts(self) -> list[Prompt]:
        return list(prompts(self._exercise._trace))

    @cached_property
    def _opening(self) -> Json:
        """The whole solution, as the stepper takes it."""
        trace = self._exercise._trace
        whole = excerpt(trace._history, depth=None, max_nodes=MOST_NODES)
        return Scene(trace).opening(whole, range(len(trace.steps)))

    def _still(self) -> Json:
        tree = self._exercise.tree
        picture = tree._repr_mimebundle_(include=["image/png"])
        return picture | {"text/plain": f"{task(self._exercise)}\n{tree}"}

    def __repr__(self) -> str:
        return f"<Widget of {self._exercise!r}>"
