"""What lies behind an exception in a student's function, where that can be told."""

import re
from collections.abc import Sequence

from gametree.classroom.codecheck.rubric import Attempt
from gametree.classroom.codecheck.trials import MAX_VALUE, MOVES
from gametree.usercode.signature import Function

# Numbers to use as moves. No value equals them, nor does a usual stand-in for infinity.
NUMBERS = tuple(3 * MAX_VALUE + place for place in range(max(MOVES)))
NUMBER_MOVES = {count: NUMBERS[:count] for count in MOVES}
MOST_RERUNS = 30
# An explanation for an error whose message fits this pattern.
EXPLANATIONS = {
    "'NoneType' object is not callable": "It calls something that is None, and not a function.",
    "NoneType": "It uses None as if it were a value. Does every path end in a return?",
    "cannot unpack non-iterable": (
        "It unpacks a single value as a pair. Does every return give (value, move)?"
    ),
    "(not supported between|operand type|real number).*'tuple'": (
        "It uses a pair as if it were a value. Unpack each call's result, as in value, _ =."
    ),
    "'maxint'": "sys.maxint is Python 2. In Python 3, write float('inf').",
    "'xrange'": "xrange is Python 2. In Python 3, write range.",
    "raiseNotDefined": "It reaches the template's util.raiseNotDefined(). Is a return missing?",
}


def explain_error(error: BaseException) -> str | None:
    """The usual mistake behind one of Python's own errors, if there is one."""
    return next((text for sign, text in EXPLANATIONS.items() if re.search(sign, str(error))), None)


def returns_move_as_value(function: Function, attempts: Sequence[Attempt]) -> bool:
    """Whether the function crashes because it takes a move for a value.

    It is run again with numbers as moves, to see whether one of those comes back as the value.
    """
    for trial in [a.trial for a in attempts if a.seen.error and not a.trial.pacman][:MOST_RERUNS]:
        seen = Attempt.of(function, trial, trial.as_tree(NUMBER_MOVES)).seen
        if seen.outcome == "too-long":
            break
        if seen.value is not None and abs(seen.value) in NUMBERS:
            return True
    return False
