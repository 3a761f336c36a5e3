"""Naming a function's mistake from its behaviour, and finding clues to its cause."""

from collections.abc import Sequence
from dataclasses import replace
from inspect import currentframe
from math import inf
from traceback import walk_tb
from typing import Any

from gametree.classroom.codecheck.rubric import TIE_RULES, Attempt, Rubric, watch
from gametree.classroom.codecheck.trials import REACH
from gametree.classroom.mistakes import MISTAKES, Fault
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


CLAMPED = (
    "It returns α or β in place of a value beyond them, and does not cut on ties. Such a result "
    "can only tie the bound, so some cuts are missed."
)
TYPE_ERRORS = {  # by what Python's message holds
    "NoneType": "It uses None as if it were a value. Does every path end in a return?",
    "cannot unpack": "It unpacks a lone value as a pair. Does every return give (value, move)?",
    "'tuple'": "It uses a pair as if it were a value. Unpack each call's result, as in value, _ =.",
}


def clue(
    function: Function,
    attempts: Sequence[Attempt],
    rubric: Rubric,
    mistake: str,
    form: Fault | None,
) -> str | None:
    first = attempts[0]
    if mistake == "returns-move" and not any(
        a.seen.value is not None or a.seen.error for a in attempts
    ):
        return "It returns only a move. Return the value too, as (value, move)."
    if mistake == "tie-rule" and form:
        wanted = TIE_RULES[rubric.tie_rules[0]]
        return f"In this course {wanted}, and in this function {TIE_RULES[form.strict_at]}."
    if mistake == "crash":
        return _cause(next(a.seen.error.exception for a in attempts if a.seen.error))
    if mistake != "unknown":
        return None
    if form:
        return CLAMPED
    if not any(attempt.seen.calls for attempt in attempts):
        return "It asks the game nothing. Use the game that it is passed, and not a global one."
    if all(attempt.seen.returned is None for attempt in attempts):
        return "It returns None. Is a return missing?"
    if not rubric.prunes and replace(rubric, prunes=True).style_of(attempts):
        return 'It prunes, and minimax reads every leaf. Check it as "alphabeta".'
    if any(len(leaf) > (a.trial.depth or inf) for a in attempts for leaf in a.seen.leaves):
        return "It searches past the depth limit. Is each child given depth - 1?"
    if extreme := _always_taken(attempts):
        return (
            f"It takes the {extreme} value at every node, whoever moves. How does it tell the "
            "players apart? game.to_move(state) gives gt.MAX or gt.MIN, and not a word."
        )
    again = Attempt.of(function, first.trial)
    if (again.seen.value, again.leaves) != (first.seen.value, first.leaves):
        return "It does not do the same twice on one tree. Is something kept from call to call?"
    return None


def _cause(error: BaseException) -> str | None:
    """The usual slip behind one of Python's own errors."""
    if isinstance(error, AttributeError) and _is_from_the_game(error):
        return (
            f"It gives the game {error.obj!r:.40} where a state belongs. "
            "The state after a move is game.result(state, move)."
        )
    if isinstance(error, TypeError):
        return next((said for sign, said in TYPE_ERRORS.items() if sign in str(error)), None)
    return None


def _is_from_the_game(error: BaseException) -> bool:
    *_, (frame, _) = walk_tb(error.__traceback__)
    return isinstance(frame.f_locals.get("self"), Tree)


def _always_taken(attempts: Sequence[Attempt]) -> str | None:
    """Whether every answer is the "lowest" of the leaves that were read, or the "highest"."""
    read = [[a.trial.tree.evaluate(a.node(leaf)) for leaf in a.seen.leaves] for a in attempts]
    if not all(read) or all(len(set(values)) == 1 for values in read):
        return None
    answers = [attempt.seen.value for attempt in attempts]
    for word, pick in (("lowest", min), ("highest", max)):
        if answers == [pick(values) for values in read]:
            return word
    return None
