"""What to tell a student about a marked answer."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from math import inf

from gametree.classroom.exercise.answer import Answer, Slip, leaves
from gametree.classroom.exercise.marking import Marking, last_window, number_in
from gametree.classroom.mistakes import BY_HAND, MISTAKES, Fault, Run, simulate
from gametree.games.game import MAX
from gametree.text import show_bounds, show_count, show_number, show_window
from gametree.trace.bounds import Bounds
from gametree.trace.narration.alphabeta import AlphaBetaNarrator
from gametree.trace.sentence import worth
from gametree.view import html

ALL_DONE = "Nothing is left to do: all is right."


@dataclass(frozen=True)
class Grade:
    """`score` runs from 0 to 1. `mistake` is a name from the catalogue, or `None` if right."""

    score: float
    mistake: str | None
    message: str
    slip: Slip | None = field(default=None, repr=False, compare=False)  # the first one

    @property
    def percent(self) -> str:
        """The score as text. Only a score of exactly 1 reads 100%."""
        return f"{min(round(self.score * 100), 99) if self.score < 1 else 100}%"

    def __str__(self) -> str:
        return f"{self.percent}. {self.message}"

    def _repr_html_(self) -> str:
        colour = "#2e9e5b" if self.score == 1 else "#d9822b"
        style = "padding:0.2em 1em;max-width:50em"
        return html.panel(*self.message.splitlines(), title=self.percent, edge=colour, style=style)


def grade(marking: Marking) -> Grade:
    def explain() -> tuple[str, str, list[str]]:
        return reason(marking, marking.slips[0]), *diagnose(marking)

    return grade_with(marking.answer, marking.slips, marking.score, explain)


def grade_with(
    answer: Answer,
    slips: Sequence[Slip],
    score: float,
    explain: Callable[[], tuple[str, str, list[str]]],
) -> Grade:
    """`explain` gives the reason for the first slip, the mistake, and the lines about that."""
    if not slips:
        return Grade(1.0, None, f"All correct.\n{answer.move_doubt}".strip())
    if answer.is_blank:
        return Grade(0.0, "unknown", "Nothing is filled in yet.", slips[0])
    why, mistake, diagnosis = explain()
    lines = [f"First mistake, at {slips[0].node.name}: {why}", *diagnosis]
    if len(slips) > 1:
        lines.append(f"After it, you have {show_count(len(slips) - 1, 'more thing')} to correct.")
    lines += filter(None, [answer.move_doubt])
    return Grade(score, mistake, "\n".join(lines), slips[0])


def about_mistake(name: str) -> list[str]:
    known = MISTAKES[name]
    told = f"It looks like a common mistake. {known.title}. {known.explanation}"
    return [] if name == "unknown" else [told]


def diagnose(marking: Marking) -> tuple[str, list[str]]:
    """The name of the mistake behind a wrong answer, and the paragraphs that describe it."""
    answer, lines = marking.answer, []
    # What could not be read may have been anything, so it is evidence of no mistake.
    mistake, *others = ([] if answer.unread else recognise(marking)) or ["unknown"]
    if mistake == "tie-rule":
        lines.append(
            "This would be right if a tie did not cause a cut, as in the CS188 Pacman project. "
            "But in this question, a tie causes a cut."
            if marking.rule and marking.rule.prune_ties
            else "This would be right if a tie caused a cut, as in Russell and Norvig's book. "
            "But in this question, a tie does not cause a cut."
        )
    elif mistake != "unknown":
        lines += about_mistake(mistake)
        if not _is_result_wrong(marking):
            lines.append("In this tree your result is still right, but in others it might not be.")
        if others and answer.pruned:  # nearly any mistake can leave nothing pruned
            other = MISTAKES[others[0]]
            lines.append(f"Another gives the same answer here. {other.title}. {other.explanation}")
    return mistake, lines


def _is_result_wrong(marking: Marking) -> bool:
    """Whether there is a slip in more than the working, which is the values and the windows."""
    return any(slip.part not in ("values", "windows") for slip in marking.slips)


def recognise(marking: Marking) -> list[str]:
    """The mistakes that would give this result, and explain most of the working."""
    tree, answer, root, rule = marking.tree, marking.answer, marking.tree.initial, marking.rule
    if marking.leaf_range:  # the catalogue's searches know no range
        return (
            ["no-pruning"]
            if marking.count("pruned") and not answer.pruned and not marking.overlooked
            else [*marking.overlooked]
        )
    read = [leaf for leaf in leaves(root) if leaf not in answer.pruned]

    def gives_result(run: Run) -> bool:
        result = (run.value, run.value), root.children[run.move].name, run.leaves
        return result == (answer.values.get(root.name), answer.move, read)

    def differences(run: Run) -> int:
        count = 0
        if "values" in marking.parts:
            for name, value in run.values.items():
                count += name not in answer.values or number_in(answer.values[name], value) != value
        if "windows" in marking.parts:
            count += sum(answer.windows.get(name) != w for name, w in run.windows.items())
        return count

    def entries_at_slips(run: Run) -> list[object]:
        return [getattr(run, slip.part).get(slip.node.name) for slip in marking.slips]

    # A tie that is not cut can leave nothing pruned, and then the tie is the likelier cause.
    names = sorted(BY_HAND, key=lambda name: name != "tie-rule") if rule else ["players-swapped"]
    fits = [
        (differences(run), name, run)
        for name in names
        for form in BY_HAND[name].forms
        if gives_result(run := simulate(tree, form, rule))
    ]
    if _is_result_wrong(marking):
        fewest = min((count for count, _, _ in fits), default=0)
        best = [name for count, name, _ in fits if count == fewest]
    else:
        # The only evidence is then an exact match of the working, in a search that itself goes
        # wrong where the student did.
        right = entries_at_slips(simulate(tree, Fault(), rule))
        best = [name for count, name, run in fits if count == 0 and entries_at_slips(run) != right]
    found = list(dict.fromkeys(best))
    return [*marking.overlooked, *found] if answer.pruned else found


def reason(marking: Marking, slip: Slip) -> str:
    """Why a slip is wrong, in the numbers of the right search, which must visit its node."""
    visit, name, answer = marking.visits[slip.node.name], slip.node.name, marking.answer
    if slip.part == "pruned":
        return _about_cut(marking, slip)
    if slip.part == "windows":
        right = _window(last_window(marking.solution, visit))
        if (given := answer.windows.get(name)) is None:
            return "its α and β are missing."
        own = "MAX changes only α" if slip.node.player == MAX else "MIN changes only β"
        if visit.skipped and marking.rule:
            when = "before" if marking.rule.update_first else "after"
            own += f", and in this question does so {when} the test"
        entry = _window((visit.alpha, visit.beta))
        return f"it starts with {entry}. {own}, so it returns with {right}, not {_window(given)}."
    if slip.part == "move":
        children = {child.name: child for child in visit.tried}
        if answer.move is None:
            return "no move is chosen."
        if answer.move not in children:
            return f"{answer.move} is not among the moves that the search tries from {name}."
        bounds = children[answer.move].bounds
        told = (
            f"{slip.node.player.name} is sure of {show_number(visit.value)} by another move, "
            f"and {answer.move} is worth {worth(bounds)}."
        )
        if visit.value in bounds and bounds[0] < bounds[1]:
            told += (
                f" That is only a bound. {answer.move} may tie or be worse, and the search has "
                "not found out which, so it keeps the move that it is sure of."
            )
        return told
    if (claim := answer.values.get(name)) is None:
        return "its value is missing."
    pick = "highest" if slip.node.player == MAX else "lowest"
    seen = ", ".join(show_number(child.value) for child in visit.tried)
    return (
        f"{slip.node.player.name} takes the {pick} of what it has seen ({seen}), so {name} is "
        f"worth {worth(visit.bounds)}{marking.solution.narrator.returned(visit)}. "
        f"You have {show_bounds(claim) or 'no bound'}."
    ) + " The sign is the wrong way round." * _has_other_sign(claim, visit.bounds)


def _has_other_sign(claim: Bounds, right: Bounds) -> bool:
    return any({claim, right} == {(-inf, it), (it, inf)} for it in claim if abs(it) < inf)


def _about_cut(marking: Marking, slip: Slip) -> str:
    if slip.child is None:
        return "a name that cannot be read counts as a false cut."
    visit, child = marking.visits[slip.node.name], slip.child.name
    if child not in marking.visits:
        narrator = marking.solution.narrator
        assert isinstance(narrator, AlphaBetaNarrator)  # no other search leaves a child out
        return f"{marking.about_missed_cut(slip.node, slip.child)}. {narrator.reason(visit)}"
    if marking.rule is None:
        return f"you pruned {child}, but minimax reads every leaf."
    previous = marking.visits[child].previous_sibling
    if previous is None:
        return marking.about_first_child(child)
    best = visit.best_after(previous)
    assert best is not None
    edge, bound, way = ("β", visit.beta, "above")
    if visit.player != MAX:
        edge, bound, way = ("α", visit.alpha, "below")
    test = f"v = {show_number(best.value)} and {edge} = {show_number(bound)}"
    need = f"v {'at or ' if marking.rule.prune_ties else ''}{way} {edge}"
    need += marking.range_test(slip.node)
    unset = f" Nothing above {visit.name} has set {edge} yet." if abs(bound) == inf else ""
    if unset and visit.parent is None:
        unset = f" At the root, {edge} is never set."
    return (
        f"you pruned {child}, but the search must visit it. "
        f"After {previous.name}, {test}, and a cut needs {need}.{unset}"
    )


def step_of(marking: Marking) -> int:
    """The step of the right search at which the first slip happens, or else its last step."""
    solution = marking.solution
    if not marking.slips:
        return len(solution) - 1
    slip = marking.slips[0]
    if slip.child and (child := marking.visits.get(slip.child.name)):
        return solution.first_step(child)
    return solution.last_step(marking.visits[slip.node.name])


def hint(graded: Grade, prunes: bool) -> str:
    """Where to look and what to ask there, without the answer."""
    if (slip := graded.slip) is None:
        return ALL_DONE
    if graded.mistake and graded.mistake != "unknown":
        return f"Look at {slip.node.name}. {MISTAKES[graded.mistake].hint}"
    return hint_at(slip, prunes)


def hint_at(slip: Slip, prunes: bool) -> str:
    """A question that helps to put one slip right."""
    name, player = slip.node.name, slip.node.player.name
    value = f"Work up from the leaves. What does {player} choose at {name}?"
    return {
        "pruned": f"Look at {name}. What α and β does it start with, and what does {player} "
        "compare with them after each child?"
        if prunes
        else "Does minimax ever skip a move?",
        "windows": f"Look at {name}. Which α and β come down to it, and which can {player} change?",
        "move": f"Which child of {name} is sure to give {player} the value of {name}?",
    }.get(slip.part, value)


def _window(window: tuple[float, float]) -> str:
    return "α = {} and β = {}".format(*show_window(window))
