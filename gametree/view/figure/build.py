"""What still pictures show: a search at one step, a question about it, or a `Tree` before any."""

from __future__ import annotations

from contextlib import suppress
from subprocess import CalledProcessError
from typing import TYPE_CHECKING, Any

import numpy as np

from gametree.options import check_flags
from gametree.text import clip, show_bounds, show_chance, show_count, show_number, show_window
from gametree.trace.depth_first import History, Look
from gametree.trace.node import Node
from gametree.trace.steps import Step
from gametree.trees.tree import Tree, TreeNode
from gametree.view.excerpt import excerpt
from gametree.view.figure.canvas import Figure, NoGraphviz
from gametree.view.figure.diagram import Diagram
from gametree.view.figure.spec import BLANK, FigureNode, FigureSpec

if TYPE_CHECKING:
    from gametree.trace.trace import Trace

# How many nodes are drawn by default. A board takes more room than a number.
TREE_NODES, GAME_NODES = 150, 60
NODES_AT_A_GIVEN_DEPTH = 2_000
FALLBACK_NODES = 40

FigureNodes = dict[tuple[int, ...], FigureNode]  # by each node's key


def trace_spec(
    trace: Trace,
    step: int | None = None,
    *,
    question: bool = False,
    depth: int | None = None,
    max_nodes: int | None = None,
    caption: str | None = None,
) -> FigureSpec:
    """The search at a step, with that step's sentence; or, with no step, the finished search.

    A question has blanks for all that comes after the step; or, with no step, for everything.
    """
    check_flags(question=question)
    moment = trace.steps[trace.steps._resolve(step)]
    if max_nodes is None:
        by_default = TREE_NODES if trace._is_tree else GAME_NODES
        max_nodes = by_default if depth is None else NODES_AT_A_GIVEN_DEPTH
    part = excerpt(trace._history, depth=depth, max_nodes=max_nodes, unvisited=question)
    nodes, note = part.nodes, part.note
    if question and note:  # a count of visits would tell of the solution
        note = f"Shown to depth {len(nodes[-1].node.path)}: the leaves below that are left out."

    drawn: FigureNodes = {}
    for history in nodes:
        key = history.node._key
        drawn[key] = figure_node = _figure_node(history.node, history.is_leaf)
        if key:
            drawn[key[:-1]].children.append(figure_node)
        if not question:
            figure_node.all_results = {figure_node.value} if history.is_leaf else set()
            figure_node.all_results |= {show_bounds(look.bounds) for look in history.looks}
            figure_node.all_labels = {pair for look in history.looks for pair in _labels(look)}
            _tell(figure_node, history.at(moment._index))
        else:
            _ask(figure_node, history, None if step is None else history.at(moment._index))
    for history in nodes:
        figure_node = drawn[history.node._key]
        if not history.is_leaf and not figure_node.children:
            # Before a game's node is done, the count would give away what the search does next.
            is_known = trace._is_tree or figure_node.status == "done"
            figure_node.more = _more(history.below if is_known else None)

    spec = FigureSpec(drawn[()], [_task(trace) if question else "", note])
    if (line := moment._line) and (step is not None or not question):
        top, end = (visit._node._key for visit in line)
        for figure_node in _between(drawn, top, end)[1:]:
            figure_node.best = True
    if step is None and not question and len(trace._passes) > 1:
        spec.caption.insert(0, f"This is the last of {len(trace._passes)} passes.")
    if step is not None:
        spec.caption.insert(0, moment.sentence)
        _point(spec, drawn, moment)
    if caption is not None:  # the note stays, or a part of the tree would pass for the whole
        spec.caption = [*str(caption).splitlines(), note]
    spec.caption = [text for text in spec.caption if text]
    return spec


def steps_on(spec: FigureSpec, trace: Trace, last: int | None) -> list[int]:
    """The steps up to `last` that happen no deeper than the figure goes."""
    depths = trace.steps._plies()[: trace.steps._resolve(last) + 1]
    return [int(step) for step in np.flatnonzero(depths <= spec.plies)]


def heading(trace: Trace) -> str:
    """The algorithm, and its convention if it has one."""
    title, subtitle = trace._narrator.heading
    return f"{title} ({subtitle})" if subtitle else title


def trace_figure(trace: Trace, step: int | None = None, **options: Any) -> Figure:
    """`trace_spec`, drawn by Graphviz."""
    return Diagram(trace_spec(trace, step, **options)).draw()


def tree_figure(tree: Tree) -> Figure:
    """As many whole plies of a tree as fit."""
    top = Node(tree, tree.initial)
    root = _figure_node(top, not top._moves)
    level, shown, ply = [(top, root)], 1, 0
    while (more := sum(len(node._moves) for node, _ in level)) and shown + more <= TREE_NODES:
        below: list[tuple[Node, FigureNode]] = []
        for node, figure_node in level:
            children = node._children()
            figure_node.children = [_figure_node(child, not child._moves) for child in children]
            below += zip(children, figure_node.children, strict=True)
        level, shown, ply = below, shown + more, ply + 1
    for node, figure_node in level:
        if node._moves:
            figure_node.more = _more(node.state.size - 1)
    hidden = tree.initial.size - shown
    note = f"Shown to depth {ply}: {show_count(hidden, 'deeper node')} left out."
    return Diagram(FigureSpec(root, [note] if hidden else [])).draw()


def fallback(trace: Trace, step: int | None) -> dict[str, Any]:
    """What a trace shows where widgets cannot run.

    Step 0, where a stepper opens, has nothing to see yet, so it stands for the finished search.
    """
    try:
        figure = trace_figure(trace, step or None, max_nodes=FALLBACK_NODES)
        return {"image/png": figure.pipe(format="png", quiet=True), "text/plain": repr(trace)}
    except (NoGraphviz, CalledProcessError, OSError):  # the stepper itself needs no Graphviz
        return {"text/plain": repr(trace)}


def _figure_node(node: Node, is_leaf: bool) -> FigureNode:
    """All that can be said of a node before any search."""
    figure_node = FigureNode(None if is_leaf else node.player)
    if isinstance(node.state, TreeNode):
        figure_node.name = node.name
        figure_node.value = "" if node.state.value is None else show_number(node.state.value)
        figure_node.move = node.path[-1] if node.path and isinstance(node.path[-1], str) else ""
    else:
        figure_node.move = clip(" ".join(str(node.path[-1]).split()), 24) if node.path else ""
        figure_node.board = node._game._grid(node.state) or _state_text(node.state)
        if not node._moves:
            figure_node.value = show_number(node._game.utility(node.state))
    if (chance := node._chance) is not None:
        figure_node.chance = show_chance(chance)
    return figure_node


def _tell(figure_node: FigureNode, look: Look) -> None:
    figure_node.status, figure_node.cut = look.status, look.cut
    if figure_node.player is None:
        figure_node.value = show_bounds(look.bounds) or figure_node.value
    else:
        figure_node.result, figure_node.labels = show_bounds(look.bounds), _labels(look)


def _ask(figure_node: FigureNode, history: History, look: Look | None) -> None:
    """Give a leaf its value, and an inner node blanks for what is still to be found."""
    if look and look.status != "unseen":
        _tell(figure_node, look)
    if figure_node.player is None:
        figure_node.value = _estimate(history) if history.node._moves else figure_node.value
    elif figure_node.status in ("plain", "open"):
        figure_node.result = BLANK
        if figure_node.status == "plain" and history.trace._narrator.rule is not None:
            figure_node.labels = ("α", BLANK), ("β", BLANK)


def _estimate(history: History) -> str:
    """What a node at the depth limit is worth, whether or not the search asked."""
    trace, node = history.trace, history.node
    read = [visit.value for visit in history.visits if trace._rows.is_leaf[visit._row]]
    with suppress(ValueError):  # the game has no estimate of its own
        value = (trace._evaluate or node._game.evaluate)(node.state)
        if all(value == other for other in read):
            return show_number(value)
    raise ValueError(
        f"A question needs an estimate for every leaf, and the trace cannot work out {node.name}'s "
        "as the search did. Pass the function to record as evaluate=."
    )


def _task(trace: Trace) -> str:
    blanks = "Fill in each node's value, and mark the best line."
    if trace._narrator.rule is not None:
        blanks = (
            "Fill in each node's value or bound, and its α and β when it returns. "
            "Cross out what is pruned, and mark the best line."
        )
    return f"{heading(trace)}. {blanks}"


def _labels(look: Look) -> list[tuple[str, str]]:
    return list(zip("αβ", show_window(look.window), strict=True)) if look.window else []


def _point(spec: FigureSpec, drawn: FigureNodes, step: Step) -> None:
    """Mark the step's node, and the arrow to it from the visit that explains the step."""
    here = step.node._node._key
    if here in drawn:
        drawn[here].current = True
    if (pointer := step.node._trace._narrator.pointer(step)) is None:
        return
    source, words = pointer[0]._node._key, str(pointer[1])
    if here[: len(source)] == source:  # from an ancestor, it follows the edges down
        way = _between(drawn, source, here)
        for figure_node in way:
            figure_node.stressed = words[:1]
    else:
        way = [drawn[key] for key in (source, here) if key in drawn]
    if len(way) > 1:
        spec.arrow, spec.arrow_text = way, words


def _between(drawn: FigureNodes, top: tuple[int, ...], end: tuple[int, ...]) -> list[FigureNode]:
    """The figure's nodes from a node down to one of its descendants, as far as they are drawn."""
    return [drawn[end[:ply]] for ply in range(len(top), len(end) + 1) if end[:ply] in drawn]


def _more(count: int | None) -> str:
    return f"{count:,} more" if count else "…"


def _state_text(state: object) -> str:
    lines = [clip(line, 48) for line in str(state).expandtabs(4).splitlines()]
    return "\n".join(lines if len(lines) <= 12 else [*lines[:11], "…"]) or " "
