"""Naming the mistakes in the value that a node makes of its children's values."""

import re
from collections import defaultdict
from collections.abc import Callable, Iterator
from dataclasses import replace
from functools import partial
from math import inf
from typing import Any

from gametree.classroom.codecheck.calls import NodeCall, bounded
from gametree.classroom.codecheck.locate import Kind, follows
from gametree.classroom.codecheck.naming.cut_rules import Habit
from gametree.classroom.codecheck.naming.evidence import (
    ENOUGH,
    UNKNOWN,
    Evidence,
    Group,
    group_of,
    has_no_move,
    place_of,
)
from gametree.classroom.codecheck.report import Named
from gametree.games.game import CHANCE, MAX, MIN, Player
from gametree.text import show_number
from gametree.usercode.signature import role_of

CHOICES = {MAX: "the highest value", MIN: "the lowest value", CHANCE: "the average"}
UNCALLED_TURN = re.compile(r"\.to_move\s*(==|!=|is\b)")
COMPARED_WITH_TEXT = re.compile(r"(?:\.to_move\(\w+\)|(?<![.\w])(\w+))\s*[=!]=\s*[\"']")


def _always(evidence: Evidence, group: Group, predict: Callable[[NodeCall], float]) -> bool:
    """Whether every call in a group returned what is predicted, or a bound that means it."""
    calls = [call for call in evidence.groups[group] if call.value is not None]
    return all(
        follows(evidence.number(call), bounded(predict(call), evidence.rules.largest), window)
        for call in calls
        for window in [call.window or evidence.rules.window]
    )


def name_wrong_values(evidence: Evidence) -> Iterator[Named]:
    wrong: dict[Group, list[NodeCall]] = defaultdict(list)
    for call in evidence.faulty(Kind.RESULT):
        wrong[group_of(call)].append(call)
    for group, calls in wrong.items():
        if named := _value_habit(evidence, group, calls):
            yield named
    roots = [root for root in evidence.faulty(Kind.MOVE) if root.value is None]
    for group in {group_of(root) for root in roots} if len(roots) >= ENOUGH else ():
        other = Player(-group[1])
        if all(c.chosen and c.chosen.value == c.backed_up(other) for c in evidence.groups[group]):
            evidence.habits[group] = Habit(other, -other * inf)
    if named := _wrong_players(evidence):
        yield named


def _value_habit(evidence: Evidence, group: Group, wrong: list[NodeCall]) -> Named | None:
    """What a group's calls return. If they choose for another player, only that is noted."""
    (is_root, player), habit = group, evidence.habits[group]
    if len(wrong) < ENOUGH and len(evidence.groups[group]) < 2 * ENOUGH:
        return UNKNOWN
    for other in (it for it in Player if it != player):
        if _always(evidence, group, partial(NodeCall.backed_up, player=other)):
            evidence.habits[group] = Habit(other, -inf if other == MAX else inf)
            return None
    if _always(evidence, group, lambda call: call.values[-1]):
        return Named("returns-last")
    if player == CHANCE:
        return Named("unknown", _wrong_average(evidence, group))
    if bound := _returned_bound(evidence, wrong):
        return Named("unknown", f"{player}'s nodes return {bound} where it is not their value.")
    start, pick = evidence.number(wrong[0]), max if player == MAX else min
    if len(wrong) < ENOUGH and 0 < abs(start) < inf:  # any number would fit so few
        return UNKNOWN
    if _always(evidence, group, lambda call: pick(start, call.backed_up())):
        evidence.habits[group] = replace(habit, start=start)
        return _wrong_start(evidence, player, start)
    if _always(evidence, group, lambda call: start):
        if is_root and evidence.groups[group][0].answer.has_move:
            return Named("move-not-tracked")
        always = f"{player}'s nodes always return {show_number(wrong[0].side * start)}"
        return Named("unknown", f"{always}, whatever their children return.")
    return UNKNOWN


def _returned_bound(evidence: Evidence, calls: list[NodeCall]) -> str | None:
    """The name of α or β, if these calls all return that variable just as they were given it."""
    lines = {
        it.call.source.lines.get(it.line, "") for c in calls if (it := c.exit) and it.call.source
    }
    words = re.findall(r"\w+", lines.pop()) if len(lines) == 1 else []
    is_bound = len(words) == 2 and role_of(words[1]) in ("alpha", "beta")
    as_given = all(call.window and evidence.number(call) in call.window for call in calls)
    return words[1] if is_bound and as_given else None


def _wrong_start(evidence: Evidence, player: Player, start: float) -> Named:
    if start == 0:
        return Named("best-starts-at-zero")
    if player * start == -1 and any(has_no_move(root) for root in evidence.roots):
        return Named("no-move-when-lost")
    return Named("wrong-start-value")


def _wrong_average(evidence: Evidence, group: Group) -> str | None:
    if _always(evidence, group, lambda call: sum(call.values)):
        return "A chance node returns the sum of its children's values, and not their average."
    if _always(evidence, group, lambda call: sum(call.values) / len(call.values)):
        return "A chance node takes its outcomes to be equally likely. game.chances has theirs."
    if _always(evidence, group, lambda call: call.backed_up() // 1):
        return "A chance node's average is rounded down. Is there a // where / is wanted?"
    return None


def _wrong_players(evidence: Evidence) -> Named | None:
    wrong = {group: it.player for group, it in evidence.habits.items() if it.player != group[1]}
    if not wrong:
        return None
    if fault := _wrong_test_of_turn(evidence):
        return Named("wrong-player", fault)
    # A group that tries only one move shows nothing of what it would choose.
    others = [
        group
        for group, calls in evidence.groups.items()
        if group not in wrong and group[1] != CHANCE and any(c.children[1:] for c in calls)
    ]
    if not others and {*wrong.values()} == {MAX, MIN}:
        return Named("players-swapped")
    facts = {f"{CHOICES[acts]} where {_mover(player)}" for (_, player), acts in wrong.items()}
    explanation = f"It takes {', and '.join(sorted(facts))}."
    if CHANCE in wrong.values() and all(player != CHANCE for _, player in evidence.groups):
        return Named("unknown", explanation)
    if len({player for _, player in wrong}) == 1 and not _shares_lines(evidence, *wrong):
        return Named("unknown", explanation)  # the player has lines, and the fault is in those
    return Named("wrong-player", explanation)


def _wrong_test_of_turn(evidence: Evidence) -> str | None:
    """A line that asks whose turn it is, in a way that always gives the same answer."""
    for event in (event for root in evidence.roots for event in root.events):
        text = event.call.source.lines.get(event.line, "") if event.call.source else ""
        code = text.partition("#")[0]
        if UNCALLED_TURN.search(code):
            return f"Line {event.line} has to_move with no brackets. Write game.to_move(state)."
        found = COMPARED_WITH_TEXT.search(code)
        if found and (not found[1] or event.variables.get(found[1]) in ("MAX", "MIN")):
            return (
                f"Line {event.line} compares the player with a text, and they are never equal. "
                "Compare with gt.MAX or gt.MIN, with no quotes."
            )
    return None


def _shares_lines(evidence: Evidence, *groups: Group) -> bool:
    """Whether the code runs no line at these groups' nodes that it does not run for others."""
    lines: dict[bool, set[tuple[Any, int]]] = {True: set(), False: set()}
    for group, calls in evidence.groups.items():
        events = (event for call in calls for event in call.events)
        if not group[0] or group not in groups:
            lines[group in groups] |= set(map(place_of, events))
    return bool(lines[True]) and lines[True] <= lines[False]


def _mover(player: Player) -> str:
    return "chance decides" if player == CHANCE else f"{player} moves"
