"""Naming the mistakes in where a search ends: at its leaves, its depth limit and its returns."""

from collections import defaultdict
from math import inf

from gametree.classroom.codecheck.calls import NodeCall
from gametree.classroom.codecheck.locate import Kind
from gametree.classroom.codecheck.naming.evidence import ENOUGH, UNKNOWN, Evidence
from gametree.classroom.codecheck.report import Named
from gametree.usercode.signature import role_of


def name_lack_of_value(evidence: Evidence, calls: list[NodeCall]) -> Named:
    if all(call.lacks_return for call in calls):
        return Named("missing-return")
    if all(call.parent and call.answer.move in call.node.moves for call in calls):
        return Named("returns-move")
    return UNKNOWN


def name_wrong_leaves(evidence: Evidence) -> Named | None:
    wrong = evidence.faulty(Kind.LEAF)
    if not wrong:
        return None
    if all(
        _reads_and_goes_on(c) and evidence.number(c) in (-inf, inf, *(c.window or ()))
        for c in wrong
    ):
        return Named("missing-return", "It reads a leaf's value, and then does not return it.")
    if all(call.read is None and "actions" in call.asked for call in wrong):
        return Named(
            "unknown",
            "When the game is over, it looks for moves, and does not ask for the score. "
            "Is the base case missing?",
        )
    if len(wrong) < ENOUGH or any(not c.read or c.value != -c.read for c in wrong):
        return UNKNOWN
    if not any(c.read == c.value for c in evidence.calls if c.is_leaf and c.read):
        return Named("players-swapped", "Every leaf's value is returned with the wrong sign.")
    if sign := _unchanging_sign(evidence):
        return Named("wrong-player", f"{sign} is the same in every call, whoever moves.")
    return Named("unknown", "Some leaves' values are returned with the wrong sign.")


def _unchanging_sign(evidence: Evidence) -> str | None:
    """The parameter that should say who moves, if no call below the root changes it."""
    given: dict[str, set[str]] = defaultdict(set)
    for call in evidence.calls:
        for name, text in call.events[0].variables.items() if call.events else ():
            if call.parent and role_of(name) in ("player", "maximizing", "minimizing"):
                given[name].add(text)
    return next((name for name, texts in given.items() if len(texts) == 1), None)


def name_misplaced_depth(evidence: Evidence) -> Named | None:
    """A child that is given infinity as its depth has received α or β in that place."""

    def is_infinite(call: NodeCall) -> bool:
        given = call.events[0].variables if call.call and call.events else {}
        return any(role_of(name) == "depth" and "∞" in text for name, text in given.items())

    if not evidence.faulty(Kind.TOO_DEEP, Kind.NOT_SEARCHED):
        return None
    for root in evidence.roots:
        for child in root.children:
            if child.entry and is_infinite(child) and root.depth < inf:
                return Named(
                    "unknown",
                    f"Line {child.entry.line} passes infinity as the depth. Is an argument "
                    "missing from that call, or in the wrong place?",
                )
    return None


def name_wrong_depth(evidence: Evidence) -> Named | None:
    early, late = evidence.faulty(Kind.NOT_SEARCHED), evidence.faulty(Kind.TOO_DEEP)
    if not early and not late:
        return None
    ends = [call for call in evidence.calls if call.node.moves and not call.children]
    if any(call.read is None for call in early) or len(early + late) < ENOUGH:
        return UNKNOWN
    inner = [call for call in evidence.calls if call.children]
    if not any(call.parent for call in inner) and any(call.depth > 3 for call in early):
        return Named("stops-at-once")
    if late and not any(call.depth < 0 for call in ends) and not early:
        return Named("unknown", "It searches past the depth limit. Does the depth ever run out?")
    sizes = {root.round_size for root in evidence.roots}
    offsets = {size: _offset(evidence, size, late=bool(late)) for size in sizes}
    if not all(offset and abs(offset) <= size for size, offset in offsets.items()):
        if max(offsets) > 1 and early and not late:
            return Named("unknown", "It stops too early. One unit of depth is a whole round.")
        return UNKNOWN
    when = "after" if late else "before"
    if max(offsets) == 1:
        return Named("depth-off-by-one", f"The search stops one ply {when} the depth limit.")
    return Named(
        "depth-off-by-one",
        f"The search stops {when} the depth limit. One unit of depth is a whole round: a move "
        "by Pacman, and then one by each ghost.",
    )


def _offset(evidence: Evidence, size: int, *, late: bool) -> float | None:
    """How many plies past the limit the search stops, if that is always the same."""
    # With the least depth, a search that stops early may not stop at all.
    roots = [r for r in evidence.roots if r.round_size == size and (late or r.depth > size)]
    calls = [call for root in roots for call in root.and_below() if call.node.moves]
    left = {call.depth for call in calls if not call.children}
    if len(left) != 1 or any(call.depth <= min(left) for call in calls if call.children):
        return None
    return -left.pop()


def _reads_and_goes_on(leaf: NodeCall) -> bool:
    """Whether the code asked for a leaf's value, and afterwards for its moves."""
    return leaf.read is not None and leaf.asked[-1:] == ["actions"]
