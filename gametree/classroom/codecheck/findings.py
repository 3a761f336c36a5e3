"""A finding in words: at which node and on which line, what came in and what went out.

The sentences give the numbers as the student's code had them, so in negamax they are the mover's.
"""

from collections.abc import Sequence
from itertools import chain
from textwrap import dedent
from typing import Any, NamedTuple

from gametree.classroom.codecheck.calls import NodeCall
from gametree.classroom.codecheck.locate import (
    Finding,
    Kind,
    Rules,
    findings_in,
    lesser_findings_in,
    true_value,
)
from gametree.games.game import CHANCE, MAX
from gametree.text import clip, show_count, show_list, show_number, show_window
from gametree.trace.bounds import Bounds, as_seen
from gametree.trace.sentence import mention
from gametree.trace.trace import Trace
from gametree.usercode.source import show
from gametree.usercode.timeline import CodeTimeline
from gametree.usercode.tracer import LineEvent

MOST_LINES = 4  # of one statement, to quote


class Location(NamedTuple):
    """Where a search first went wrong: the node, the step, and what to tell the student."""

    path: tuple[Any, ...]
    step: int
    paragraphs: list[str]  # a sentence, and the line of code; none if an error says it all
    on_entry: bool = False  # the fault is in what the node was given, and not in what it did


def locate(root: NodeCall, trace: Trace, rules: Rules) -> Location:
    """The first call whose result or window does not follow; or else the root's own return."""
    assert isinstance(trace.timeline, CodeTimeline)
    events, findings = trace.timeline.search.events, findings_in(root, rules)
    if trace.error:  # only a missing value is likely to be its cause
        findings = [finding for finding in findings if finding.kind == Kind.NO_VALUE]
        if not findings:
            return Location(trace.error.path, len(events) - 1, quoted(events[-1]), on_entry=True)
    # A missed cut only wastes time, so it is told only if nothing else is wrong.
    findings.sort(key=lambda finding: finding.kind == Kind.GOES_ON)
    finding = next(chain(findings, lesser_findings_in(root, rules)), None)
    event = (event_of(finding) if finding else root.exit) or events[-1]
    sentence = (describe(finding) if finding else describe_return(root)).rstrip()
    if len({c.side for c in root.and_below()}) > 1:
        sentence += " In negamax, each node's numbers are from the side of its own mover."
    path = finding.call.node.path if finding else ()
    on_entry = bool(finding and finding.kind == Kind.WINDOW and not finding.update)
    shown = finding and (finding.child or (finding.call if on_entry and path else None))
    step = events.index(shown.events[0] if shown and shown.events else event)
    return Location(path, step, [sentence, *quoted(event)], on_entry)


def quoted(event: LineEvent) -> list[str]:
    """The statement that starts on the event's line, indented so that it is not reflowed."""
    source = event.call.source
    if not source or event.line not in source.lines:
        return []
    numbers = range(event.line, event.line + MOST_LINES)
    lines = [
        source.lines[n] for n in numbers if n == event.line or source.starts.get(n) == event.line
    ]
    texts = dedent("\n".join(lines)).split("\n")
    return ["\n".join(f"    {n} | {clip(text, 120)}" for n, text in enumerate(texts, event.line))]


def event_of(finding: Finding) -> LineEvent | None:
    """The line that is at fault, as it ran."""
    call = finding.call
    if finding.child:
        return finding.child.entry
    if finding.kind == Kind.WINDOW:
        return finding.update or call.window_from
    if finding.kind == Kind.UNUSED_STATE:
        return call.made[_unused_move(call)]
    if finding.kind == Kind.STOPS_EARLY and call.exit:
        return call.exit_from_loop or call.exit
    return call.exit or (call.children[-1].entry if call.children else call.entry)


def describe(finding: Finding) -> str:
    call, event = finding.call, event_of(finding)
    line = f"line {event.line}" if event and event.line else "the code"
    at, moves = f"At {mention(call.node)}", call.node.moves
    child = finding.child and mention(finding.child.node)
    match finding.kind:
        case Kind.NO_VALUE if call.lacks_return and event:
            return f"{at}, {event.call.name} ended after {line} with no return, and so gave None."
        case Kind.NO_VALUE:
            wanted = "its caller needs a value" if call.parent else "a value or a move is wanted"
            return f"{at}, {line} returned {_result(call)}, where {wanted}."
        case Kind.LEAF:
            leaf = "the depth limit is reached" if moves else "the game is over"
            return f"{at}, {leaf}, {_worth(call)}. But {line} returned {_result(call)}."
        case Kind.TOO_DEEP:
            return f"{at}, the depth limit is reached, but {line} goes on to {child}."
        case Kind.NOT_SEARCHED:
            return (
                f"{at}, {call.player} has {show_count(len(moves), 'move')} to search, but {line} "
                f"returned {_result(call)} without trying {'any' if moves[1:] else 'it'}."
            )
        case Kind.RESULT:
            return f"{at}, {_gave(call)}, and {line} returned {_result(call)}. {_should(call)}"
        case Kind.GOES_ON:
            before = call.children[: call.children.index(finding.child or call)]
            return (
                f"{at}, {_gave(call, before)}, and {_bound(call, finding.window)}. So the other "
                f"moves are pruned, but {line} goes on to {child}."
            )
        case Kind.STOPS_EARLY:
            tried = [child.node.path[-1] for child in call.children]
            skipped = call.node.child(next(move for move in moves if move not in tried))
            ends = f"{line} returned" if call.exit else f"after {line} the code went back up"
            return f"{at}, {_gave(call)}, and {ends} without trying {mention(skipped)}."
        case Kind.WINDOW:
            return _wrong_window(finding, line)
        case Kind.MOVE | Kind.BOUND_MOVE:
            return _wrong_move(finding, line)
        case Kind.UNUSED_STATE:
            unused = mention(call.node.child(_unused_move(call)))
            return f"{at}, {line} generates {unused}, which is then never searched."
        case Kind.ORDER:
            return f"{at}, {line} tries {child} before the moves to its left."
        case Kind.CLAMPED:
            return f"{at}, {_gave(call)}, and {line} returned {_result(call)}, which is a bound."


def describe_return(root: NodeCall) -> str:
    """What the root did, for a search in which no one call could be blamed."""
    line = f"line {root.exit.line}" if root.exit and root.exit.line else "the code"
    gave = f"{_gave(root)}, and " if root.is_complete else ""
    return f"At {mention(root.node)}, {gave}{line} returned {_result(root)}."


def _result(call: NodeCall) -> str:
    if call.answer.value is not None:
        return show(call.answer.value)
    if call.answer.move in call.node.moves:
        return f"the move {show(call.answer.move)}"
    if call.answer.has_move:
        return show(call.answer.move)
    return call.call.returned if call.call else show(None)


def _own_value(call: NodeCall) -> str:
    return show_number(call.side * (call.value or 0))


def _gave(call: NodeCall, children: Sequence[NodeCall] | None = None) -> str:
    children = [c for c in children or call.children if c.value is not None]
    whose = "the chance node" if call.player == CHANCE else call.player
    verb = "returned" if all(child.call for child in children) else "gave"
    who = "children" if children[1:] else "first child" if call.node.moves[1:] else "child"
    return f"{whose}'s {who} {verb} {show_list([_own_value(child) for child in children])}"


def _worth(call: NodeCall) -> str:
    value = true_value(call)
    words = f"and the node is worth {show_number(value)}"
    return words if call.side == 1 else f"{words}, which is {show_number(-value)} from MIN's side"


def _should(call: NodeCall) -> str:
    right = show_number(call.side * call.backed_up())
    if any(child.side != call.side for child in call.children):
        return f"It should be {right}."
    if call.player == CHANCE:
        return f"The average, weighted by the chances, is {right}."
    if len(call.children) == 1:
        return ""
    return f"The {'highest' if call.player == MAX * call.side else 'lowest'} is {right}."


def _bound(call: NodeCall, window: Bounds) -> str:
    """What the other player is sure of, which is the reason for a cut."""
    other, bound = ("MIN", window[1]) if call.player == MAX else ("MAX", window[0])
    return f"{other} is already sure of {show_number(call.children[0].side * bound)} from higher up"


def _window(call: NodeCall, window: Bounds) -> str:
    return "α = {} and β = {}".format(*show_window(as_seen(window, call.side)))


def _wrong_window(finding: Finding, line: str) -> str:
    call, parent = finding.call, finding.call.parent
    assert call.window is not None
    if update := finding.update:
        done = [c for c in call.children if c.entry in call.events[: call.events.index(update) + 1]]
        gave = f", and {_gave(call, done)}" if any(c.value is not None for c in done) else ""
        return (
            f"At {mention(call.node)}, the window was {_window(call, call.window)}{gave}. Then "
            f"{line} left it at {_window(call, finding.moved_to)}. It should be "
            f"{_window(call, finding.window)}."
        )
    windows = f"{_window(call, call.window)}. It should have {_window(call, finding.window)}."
    if not parent:
        return f"At {mention(call.node)}, {line} starts the search with {windows}"
    before = parent.children[: parent.children.index(call)]
    facts = [f"the window was {_window(parent, parent.window)}"] if parent.window else []
    facts += [_gave(parent, before)] if any(c.value is not None for c in before) else []
    searches = f"{line} searches {mention(call.node)} with {windows}"
    if not facts:
        return f"At {mention(parent.node)}, {searches}"
    return f"At {mention(parent.node)}, {', and '.join(facts)}. Then {searches}"


def _wrong_move(finding: Finding, line: str) -> str:
    root, move = finding.call, finding.call.answer.move

    def worth(child: NodeCall) -> str:
        return show_number(root.side * (child.value or 0))

    each = [f"{show(child.node.path[-1])} gave {worth(child)}" for child in root.children]
    chose = "no move" if move is None else f"the move {show(move)}"
    words = f"At {mention(root.node)}, {root.player}'s move {show_list(each)}."
    words += f" Then {line} returned {chose}."
    if finding.kind == Kind.BOUND_MOVE and (chosen := root.chosen):
        value = show_number(root.side * true_value(chosen))
        words += f" Its {worth(chosen)} is only a bound, and it is really worth {value}."
    return words


def _unused_move(call: NodeCall) -> object:
    tried = [child.node.path[-1] for child in call.children]
    return next(move for move in call.made if move not in tried)
