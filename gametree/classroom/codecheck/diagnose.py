"""Naming a mistake by behaviour. One of its forms must account for every trial, not for most."""

from collections.abc import Sequence
from inspect import currentframe
from math import inf
from typing import Any

from gametree.classroom.codecheck.attempt import Attempt, watch
from gametree.classroom.codecheck.rubric import Rubric
from gametree.classroom.codecheck.trials import REACH
from gametree.classroom.faulty import Fault
from gametree.classroom.mistakes import MISTAKES
from gametree.trees.tree import Tree, TreeNode
from gametree.usercode.run import is_number
from gametree.usercode.signature import Function

NUMBERED = (3 * REACH, 3 * REACH + 1, 3 * REACH + 2)  # moves that no value, or infinity, equals


def name_mistake(
    function: Function, attempts: Sequence[Attempt], rubric: Rubric
) -> tuple[str, Fault | None]:
    """The mistake of a function that failed, and the form that fits if there is one."""
    outcomes = {attempt.seen.outcome for attempt in attempts}
    if "too-long" in outcomes:
        return "too-long", None
    if _passes_moves_up(function, attempts):
        return "returns-move", None
    if "raised" in outcomes:
        return "crash", None
    if style := rubric.style_of(attempts):  # then only its ties can be at fault
        return "unknown" if style.strict_at in rubric.tie_rules else "tie-rule", style
    # Most forms fall at the first trial, if it is one that the function fails.
    telling = sorted(attempts, key=lambda attempt: not rubric.flaw(attempt))
    fits: dict[str, Fault] = {}
    for name, mistake in MISTAKES.items():
        forms = [form for form in mistake.forms if not form.other_ties]
        for style in (s for form in forms for s in rubric.styles(form, rubric.tie_rules)):
            if all(a.matches(style) for a in telling) or _never_reset(style, attempts):
                fits[name] = style
                break
    if not any(attempt.seen.has_move and attempt.seen.move is None for attempt in attempts):
        fits.pop("no-move-when-lost", None)
    negamax = fits.pop("window-not-swapped", None)
    if negamax and (not fits or _mishandles_its_window(function, attempts[0].trial.depth)):
        return "window-not-swapped", negamax
    return fits.popitem() if len(fits) == 1 else ("unknown", None)


def _never_reset(style: Fault, attempts: Sequence[Attempt]) -> bool:
    """Whether one window lasted through all the calls, as one in a global variable does."""
    window = [-inf, inf]
    return style.shared and all(attempt.matches(style, window) for attempt in attempts)


def _passes_moves_up(function: Function, attempts: Sequence[Attempt]) -> bool:
    """Where a function returns a move alone, or trips over a word, give it numbers for moves.

    If one of those comes back as the value, a move was taken for a value.
    """
    if all(a.seen.has_move and a.seen.value is None and a.seen.move for a in attempts):
        return True
    tripped = [a.trial for a in attempts if a.seen.error or a.seen.value is None]
    for trial in tripped[:30]:
        seen = watch(function, trial.with_moves(lambda count: NUMBERED[:count]), trial.depth)
        if seen.outcome == "too-long":
            break
        if seen.value is not None and abs(seen.value) in NUMBERED:
            return True
    return False


def _mishandles_its_window(function: Function, depth: int | None) -> bool:
    """Whether the arguments of its calls are those of a negamax with the wrong window.

    Leaves cannot always tell: passing (α, β) reads them all, as a search with no test does, and
    passing (−α, −β) stops every MIN node after one move, as a misplaced return does.
    """
    given: dict[str, list[Any]] = {}

    class Probe(Tree):
        def actions(self, state: TreeNode) -> tuple[Any, ...]:
            frame = currentframe()
            while not given.get(state.name) and (frame := frame and frame.f_back):
                names = frame.f_code.co_varnames[: frame.f_code.co_argcount]
                arguments = [frame.f_locals.get(name) for name in names]
                if any(argument is state for argument in arguments):
                    given[state.name] = [number for number in arguments if is_number(number)]
            return super().actions(state)

    watch(function, Probe("A(B(C(-7, -8), D(3, 4)))"), depth and 3)
    at_b, at_c = ([n > 0 for n in given.get(name, ()) if abs(n) > REACH] for name in "BC")
    return at_b != at_c or 7 in given.get("D", ())  # infinities change places, or α comes as it is
