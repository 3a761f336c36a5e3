"""A search as plain text, for a terminal or a screen reader: words, and no line drawing."""

from __future__ import annotations

from collections.abc import Iterator
from typing import TYPE_CHECKING, Any

from gametree.text import printable, show_bounds, show_count, show_number, show_window, table
from gametree.view.figure.build import NODES_AT_A_GIVEN_DEPTH, heading, steps_on, trace_spec
from gametree.view.figure.spec import FigureNode

if TYPE_CHECKING:
    from gametree.trace.trace import Trace

WIDEST_COLUMN = 24
LISTED = 30  # pruned nodes that the summary names


def trace_text(
    trace: Trace,
    step: int | None = None,
    *,
    question: bool = False,
    max_nodes: int | None = None,
    **options: Any,
) -> str:
    """An indented tree, a table of the steps so far, and the outcome. See `trace_spec`."""
    if max_nodes is None and trace._is_tree:
        max_nodes = NODES_AT_A_GIVEN_DEPTH
    spec = trace_spec(trace, step, question=question, max_nodes=max_nodes, **options)
    board = spec.root.board
    parts = [
        [heading(trace)],
        board.split("\n") if isinstance(board, str) else str(trace._root.state).split("\n"),
        [f"{'  ' * ply}{_describe(node)}" for node, ply in spec.root.walk()],
    ]
    if step is not None or not question:
        parts.append(table(list(_steps(trace, steps_on(spec, trace, step))), widest=WIDEST_COLUMN))
    parts.append([text.removeprefix(f"{heading(trace)}. ") for text in spec.caption])
    if step is None and not question:
        parts.append(_outcome(trace))
    paragraphs = ("\n".join(printable(line).rstrip() for line in part) for part in parts)
    return "\n\n".join(filter(None, paragraphs)) + "\n"


def _describe(node: FigureNode) -> str:
    """`C: MIN, value ≤ 2, α 3, β +∞`."""
    label = f"{node.move} to {node.name}" if node.move and node.name else node.move or node.name
    facts = [node.value] if node.player is None else [node.player.name]
    facts.append(node.chance and f"probability {node.chance}")
    if node.player is not None:
        facts.append(node.value and f"own value {node.value}")
        facts.append(node.result and f"value {node.result}")
        facts += [f"{name} {text}" for name, text in node.labels]
    facts.append({"unseen": "not reached", "open": "open", "pruned": "pruned"}.get(node.status, ""))
    facts.append("best line" * node.best)
    facts.append("current" * node.current)
    facts.append(node.more and f"{'more' if node.more == '…' else node.more} below")
    return f"{label or 'root'}: {', '.join(filter(None, facts))}"


def _steps(trace: Trace, numbers: list[int]) -> Iterator[list[str]]:
    has_window = trace._narrator.rule is not None
    yield ["step", "node", *["α", "β"] * has_window, "value", "what happens"]
    for number in numbers:
        step = trace.steps[number]
        window = trace._narrator.window(step)
        edges = show_window(window) if window else ()
        yield [
            str(number),
            step.node.name,
            *edges,
            show_bounds(step._bounds) or "?",
            step.sentence,
        ]


def _outcome(trace: Trace) -> list[str]:
    line, node = [], trace._root
    for move in trace.line:
        node = node._child(move)
        line.append(node.name if trace._is_tree and not isinstance(move, str) else str(move))
    lines = [
        f"Value: {show_number(trace.value)}",
        f"Best line: {', '.join(line) or 'none'}",
        f"Leaves read: {len(trace.leaves):,}",
    ]
    if trace._narrator.rule is None and not trace.cutoffs:
        return lines
    if not trace._is_tree:  # to name them would replay every cut of a search that may be huge
        return [*lines, f"Cuts: {len(trace.cutoffs):,}"]
    names = [node.name for node in trace.pruned]
    if len(names) > LISTED:
        names[LISTED:] = [f"and {show_count(len(names) - LISTED, 'other')}"]
    return [*lines, f"Pruned: {', '.join(names) or 'nothing'}"]
