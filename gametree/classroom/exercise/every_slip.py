"""Feedback on work that is handed in: every slip with its reason.

After a slip, the student's search may have other numbers than the right one. So a later slip is
explained by the rule that it breaks, which is true of both, and which keeps the key's numbers back.
"""

from gametree.classroom.exercise.answer import Slip
from gametree.classroom.exercise.feedback import diagnose, reason
from gametree.classroom.exercise.marking import Marking
from gametree.games.game import MAX
from gametree.text import show_bounds, show_window

BLANKS = {"value": "value", "values": "value", "windows": "α and β", "move": "move"}
NO_FOLLOW_THROUGH = (
    "This answer is compared with the right search alone, and earns nothing for what follows from "
    "its mistakes. That allowance is for one or two of a kind that a search could make."
)


def every_slip(marking: Marking, *, reveal: bool) -> list[str]:
    """The paragraphs about an answer. Only with `reveal` do they correct its values and move."""
    if not marking.slips:
        return ["Everything is right."]
    paragraphs: list[str] = []
    blanks: dict[str, list[str]] = {}
    for slip in dict.fromkeys(marking.slips):
        name, is_first = slip.node.name, slip is marking.slips[0]
        if _is_left_blank(marking, slip):
            blanks.setdefault(slip.part, []).append(name)
            continue
        if slip.part == "pruned" and slip.child is None:
            continue  # it has no place in the search, and comes last
        if name not in marking.visits:
            why = (
                f"your search comes here after an earlier mistake, and then {_rule(marking, slip)}"
            )
        elif reveal or (is_first and slip.part == "pruned"):
            why = reason(marking, slip)
        else:
            why = _rule(marking, slip)
        where = " (with the numbers of the right search)" * (reveal and name in marking.visits)
        paragraphs.append(
            f"First mistake, at {name}: {why}" if is_first else f"At {name}{where}: {why}"
        )
    for part, names in blanks.items():
        verb = "are given" if part == "windows" else "is given"
        none = "could be read" if marking.answer.count_unread(part) else verb
        paragraphs.append(f"No {BLANKS[part]} {none} for {', '.join(names)}.")
    if any(slip.part == "pruned" and slip.child is None for slip in marking.slips):
        paragraphs.append('An entry in "pruned" that cannot be read counts as a false cut.')
    paragraphs += diagnose(marking)[1]
    if not marking.follows_through and len(marking.slips) > 1:
        paragraphs.append(NO_FOLLOW_THROUGH)
    return paragraphs


def _is_left_blank(marking: Marking, slip: Slip) -> bool:
    answer = marking.answer
    if slip.part in ("pruned", "move"):
        return slip.part == "move" and answer.move is None
    return slip.node.name not in (answer.windows if slip.part == "windows" else answer.values)


def _rule(marking: Marking, slip: Slip) -> str:
    """What is wrong and the rule that says so, with no number but the student's own."""
    answer, name, player = marking.answer, slip.node.name, slip.node.player
    if slip.part == "pruned":
        return _rule_for_cut(marking, slip)
    if slip.part == "move":
        if answer.move not in [child.name for child in slip.node.children.values()]:
            return f"your move, {answer.move}, is not a child of {name}."
        return (
            f"the search does not prove that your move, {answer.move}, is best. "
            f"{player.name} chooses the child that is sure to give {name} its value."
        )
    if slip.part == "windows":
        start = "−∞ and +∞" if name == marking.solution.visits.root.name else "its parent's α and β"
        own = "MAX can only raise α" if player == MAX else "MIN can only lower β"
        when = "before" if marking.rule and marking.rule.update_first else "after"
        return (
            "it does not return with α = {} and β = {}. ".format(*show_window(answer.windows[name]))
            + f"It starts with {start}. {own}, to its best value, {when} the test for a cut."
        )
    claim = answer.values[name]
    told = (
        f"you have {show_bounds(claim) or 'no bound'}, which is not what the search finds. "
        f"{player.name} takes the {'highest' if player == MAX else 'lowest'} value of the children "
        "that the search visits."
    )
    if marking.rule and marking.rule.fail_hard and slip.part == "values":
        told += " Fail-hard then keeps that between α and β."
    if claim[0] != claim[1]:
        told += " A bound is right only where the search proves no more than that bound."
    return told


def _rule_for_cut(marking: Marking, slip: Slip) -> str:
    assert slip.child is not None
    child, rule = slip.child.name, marking.rule
    if rule is None:
        return f"you pruned {child}, but minimax reads every leaf."
    way, edge = ("above", "β") if slip.node.player == MAX else ("below", "α")
    test = f"{'at or ' if rule.prune_ties else ''}{way} {edge}{marking.range_test(slip.node)}"
    best = f"the best value at {slip.node.name}"
    if not marking.is_skipped(slip.child):
        missed = marking.about_missed_cut(slip.node, slip.child)
        return f"{missed}. By then, {best} is already {test}."
    if slip.child is slip.node.children[slip.node.moves[0]]:
        return marking.about_first_child(child)
    return f"you pruned {child}, but the search must visit it. Until then, {best} is not {test}."
