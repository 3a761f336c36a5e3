"""What can be said of a failing function beyond the catalogue's words for its mistake."""

from collections.abc import Sequence
from dataclasses import replace
from math import inf
from traceback import walk_tb

from gametree.classroom.codecheck.attempt import Attempt
from gametree.classroom.codecheck.rubric import TIE_RULES, Rubric
from gametree.classroom.faulty import Fault
from gametree.trees.tree import Tree
from gametree.usercode.signature import Function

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
