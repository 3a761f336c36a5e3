"""Guided mode: a search as a series of questions about what happens next."""

from collections.abc import Iterator
from dataclasses import dataclass
from math import inf

from gametree.games.game import MAX
from gametree.text import show_number, show_window
from gametree.trace.recursive import RecursiveTimeline
from gametree.trace.steps import Kind


@dataclass(frozen=True)
class Prompt:
    step: int  # the one to show while asking
    text: str
    choices: list[str]  # in an order that does not depend on which is right
    right: str
    hint: str  # after a wrong choice
    reason: str  # after the right one
    about: str = ""  # a node whose value is asked for, and whose unfinished work is not shown


def prompts(solution: RecursiveTimeline) -> Iterator[Prompt]:
    """A question wherever the search has something to decide."""
    for number in range(len(solution)):
        step = solution.steps[number]
        if step.kind == Kind.ENTER and (step.visit.alpha, step.visit.beta) != (-inf, inf):
            yield _about_window(solution, number)
        if step.kind == Kind.UPDATE:
            yield from _about_value(solution, number)
            if solution.prunes:
                yield from _about_next_step(solution, number)
    root = solution.root.node.state
    yield Prompt(
        len(solution) - 2,
        f"Which move does {root.player.name} choose at {root.name}?",
        [child.name for child in root.children.values()],
        root.children[solution.result.move].name,
        f"Which child was the first to give {root.name} its value?",
        str(solution.sentence(len(solution) - 1)),
    )


def _about_window(solution: RecursiveTimeline, number: int) -> Prompt:
    def spell(alpha: float, beta: float) -> str:
        return "α = {}, β = {}".format(*show_window((alpha, beta)))

    visit = solution.visit_at(number)
    numbers = [edge for edge in (visit.alpha, visit.beta) if abs(edge) < inf]
    windows = {(a, b) for a in (-inf, *numbers) for b in (*numbers, inf) if a < b}
    return Prompt(
        number - 1,
        f"The search goes down to {visit.name}. Which window does it get?",
        [spell(*window) for window in sorted(windows | {(visit.alpha, visit.beta)})],
        spell(visit.alpha, visit.beta),
        "A child starts with both of its parent's bounds, as they stand now.",
        str(solution.sentence(number)),
    )


def _about_value(solution: RecursiveTimeline, number: int) -> Iterator[Prompt]:
    step = solution.steps[number]
    visit, child = step.visit, step.child
    assert child is not None
    before, after = (
        child.previous_sibling and visit.best_after(child.previous_sibling),
        visit.best_after(child),
    )
    if before and after and before.value != child.value:
        yield Prompt(
            number - 1,
            f"{child.name} gives {show_number(child.value)} to {visit.name}, whose best so far is "
            f"{show_number(before.value)}. What is its best now?",
            [show_number(value) for value in sorted((before.value, child.value))],
            show_number(after.value),
            f"{visit.player.name} chooses at {visit.name}.",
            str(solution.sentence(number)),
        )


def _about_next_step(solution: RecursiveTimeline, number: int) -> Iterator[Prompt]:
    steps = solution.steps
    visit, child = steps[number].visit, steps[number].child
    assert child is not None
    rest = [other.name for other in visit.node.children()[child.node.key[-1] + 1 :]]
    if not rest or not (best := visit.best_after(child)):
        return
    own, other, moves = ("α", "β", "Raise") if visit.player == MAX else ("β", "α", "Lower")
    choices = [
        f"Go on to {rest[0]} with the same window",
        f"{moves} {own} and go on to {rest[0]}",
        f"Cut: skip {rest[0]}{' and the rest' if rest[1:] else ''}",
    ]
    after = number + 1
    if steps[after].kind == Kind.NARROW and steps[after + 1].kind == Kind.CUT:
        after += 1  # this convention moves the bound before it tests
    right = {Kind.NARROW: 1, Kind.CUT: 2}.get(steps[after].kind, 0)
    value = show_number(best.value)
    no_change = f"{value} does not call for a cut, and does not change {own}."
    yield Prompt(
        number,
        f"The best value at {visit.name} so far is {value}. What happens next?",
        choices,
        choices[right],
        f"Compare {value} with {other} to see whether to cut. If not, does it change {own}?",
        str(solution.sentence(after)) if right else no_change,
    )
