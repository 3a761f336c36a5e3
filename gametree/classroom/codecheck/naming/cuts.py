"""Naming the mistakes in where a search cuts, and in the windows that lead to its cuts."""

import re
from collections import defaultdict
from dataclasses import replace
from math import inf
from typing import Any

from gametree.classroom.codecheck.calls import NodeCall
from gametree.classroom.codecheck.locate import Kind, expected_window, findings_in, wrong_edges
from gametree.classroom.codecheck.naming.cut_rules import right_habit, rule_of_cuts
from gametree.classroom.codecheck.naming.evidence import (
    ENOUGH,
    UNKNOWN,
    Evidence,
    group_of,
    place_of,
)
from gametree.classroom.codecheck.report import Named
from gametree.classroom.codecheck.rubric import TIE_RULES
from gametree.games.game import MAX, Player
from gametree.trace.bounds import UNKNOWN as UNBOUNDED
from gametree.trace.bounds import as_seen
from gametree.usercode.signature import role_of

UPDATE = re.compile(r"\s*(\w+)\s*=\s*(min|max)\(")  # as in alpha = max(...)


def name_wrong_cuts(evidence: Evidence, *, others: bool) -> list[Named]:
    """`others` says that its values are wrong, which may be why its cuts are wrong too."""
    if not evidence.faulty(Kind.GOES_ON, Kind.STOPS_EARLY, Kind.WINDOW):
        return []
    windows = [call for call in evidence.calls if wrong_edges(call, evidence.rules) and call.parent]
    is_window_wrong = bool(evidence.faulty(Kind.WINDOW))
    if is_window_wrong and windows and all(_is_not_turned(evidence, call) for call in windows):
        return [Named("window-not-swapped")]
    named = [Named("return-in-loop")] * _note_first_only(evidence)
    if not evidence.rules.style.prunes:
        stops = evidence.faulty(Kind.STOPS_EARLY)
        if all(evidence.habits[group_of(call)].first_only for call in stops) or others:
            return named
        return [Named("unknown", "It skips moves, and this search must try them all.")]
    roots = [root for root in evidence.roots if root.finished]
    strict_at = evidence.rules.style.strict_at
    habits = {
        call: evidence.habits.get(group_of(call)) or right_habit(call) for call in evidence.calls
    }
    rule = rule_of_cuts(roots, strict_at, habits.__getitem__)
    if rule and (evidence.rules.must_prune or "shared-window" in rule.names):
        named += [
            _cut_mistake(evidence, name, rule.strict_at, others=others) for name in rule.names
        ]
    elif not (others or named or rule) and (idle := _idle_update(evidence)):
        return [idle]
    elif not others and not named and is_window_wrong:
        return [_wrong_windows(evidence)]
    return named or [UNKNOWN] * (not others)


def has_fresh_root(evidence: Evidence) -> bool:
    """Whether the windows themselves show that the root alone never passes a bound down."""
    narrowed: dict[bool, list[bool]] = {True: [], False: []}  # by whether the parent is the root
    for root in evidence.roots:
        edge = 0 if root.player == MAX else 1
        for call in root.and_below():
            if call.window and (parent := call.parent) and parent.player == root.player:
                given = (parent.window or UNBOUNDED)[edge]
                if abs(given) == inf and abs(expected_window(call, evidence.rules)[edge]) < inf:
                    narrowed[parent is root].append(abs(call.window[edge]) < inf)
    at_root, below = narrowed[True], narrowed[False]
    is_shown = len(at_root) >= ENOUGH and len(below) >= ENOUGH
    return evidence.rules.must_prune and is_shown and not any(at_root) and all(below)


def _wrong_windows(evidence: Evidence) -> Named:
    """The windows are wrong. Name that, if the cuts follow from them under some tie rule."""
    lenient = replace(evidence.rules, style=replace(evidence.rules.style, strict_at=None))
    kinds = {it.kind for root in evidence.roots for it in findings_in(root, lenient)}
    if Kind.WINDOW not in kinds or kinds & {Kind.GOES_ON, Kind.STOPS_EARLY}:
        return UNKNOWN
    if all(not it.call.parent and not it.update for it in evidence.findings[Kind.WINDOW]):
        return Named("bad-window-update", "The search does not start with the widest window.")
    return Named("bad-window-update")


def _cut_mistake(
    evidence: Evidence, name: str, strict_at: tuple[Player, ...], *, others: bool
) -> Named:
    if name == "tie-rule":
        wanted, found = TIE_RULES[evidence.rules.style.strict_at or ()], TIE_RULES[strict_at]
        return Named(name, f"In this course {wanted}, and in this code {found}.")
    if others or name not in ("no-pruning", "one-sided-pruning"):
        return Named(name)
    if any(finding.update for finding in evidence.findings[Kind.WINDOW]):
        return Named("bad-window-update")
    return _idle_update(evidence) or Named(name, _call_without_window(evidence))


def _call_without_window(evidence: Evidence) -> str | None:
    """A search that has α and β at the root may go on in a function that has neither."""
    below = [call for call in evidence.calls if call.parent]
    if any(call.window for call in below) or not all(root.window for root in evidence.roots):
        return None
    for call in below:
        if call.children and call.call and call.entry:
            return (
                f"Line {call.entry.line} calls {call.call.name}, which is given no α and no β. "
                "Is that the function that you meant to call?"
            )
    return None


def _note_first_only(evidence: Evidence) -> bool:
    """Note the groups that always stop after one child, for no reason that is known yet."""
    stopping = [group_of(call) for call in evidence.faulty(Kind.STOPS_EARLY)]
    groups = [
        group
        for group, habit in evidence.habits.items()
        if stopping.count(group) >= ENOUGH and habit.start != habit.player * inf
        if all(len(call.children) == 1 for call in evidence.groups[group])
    ]
    evidence.habits |= {group: replace(evidence.habits[group], first_only=True) for group in groups}
    return bool(groups)


def _is_not_turned(evidence: Evidence, call: NodeCall) -> bool:
    """Whether a negamax gave a child (−α, −β) or (α, β), where it needs (−β, −α)."""
    if not (call.window and call.parent and call.parent.side != call.side):
        return False
    alpha, beta = as_seen(expected_window(call, evidence.rules), call.parent.side)
    edge = evidence.rules.window[1]
    given = tuple(min(max(it, -edge), edge) for it in as_seen(call.window, call.side))
    return given in ((-alpha, -beta), (alpha, beta))


def _idle_update(evidence: Evidence) -> Named | None:
    """A line that assigns to α or β at inner nodes, and never changes it."""
    changes: dict[tuple[Any, int], list[bool]] = defaultdict(list)
    for call in evidence.calls:
        for event in call.events if call.children and call.parent else ():
            text = event.call.source and event.call.source.lines.get(event.line, "")
            target = UPDATE.match(text or "")
            if target and role_of(target[1]) in ("alpha", "beta") and event.kind == "line":
                changes[place_of(event)].append(target[1] in event.changed)
    for (_, line), ever in changes.items():
        if not any(ever) and len(ever) >= 5 * ENOUGH:
            return Named("bad-window-update", f"Line {line} should move α or β, and never does.")
    return None
