"""Guided mode: a search as a series of questions about what happens next."""

from collections.abc import Iterator
from dataclasses import dataclass
from math import inf

from gametree.games.game import MAX
from gametree.text import show_number, show_window
from gametree.trace.steps import Kind, Step
from gametree.trace.trace import Trace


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
