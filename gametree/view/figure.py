"""Still pictures: of a search at one step, and of a `Tree` before any search."""

from __future__ import annotations

from subprocess import CalledProcessError
from typing import TYPE_CHECKING, Any

from gametree.games.game import MAX
from gametree.games.tree import Tree, TreeNode
from gametree.trace.cutoff import Cutoff
from gametree.trace.excerpt import excerpt
from gametree.trace.history import History, Look
from gametree.trace.numbers import show_bounds, show_count, show_number
from gametree.trace.sentence import mention
from gametree.trace.steps import Kind, Step
from gametree.view.diagram import Diagram, Item
from gametree.view.render import Figure, NoGraphviz

if TYPE_CHECKING:
    from gametree.trace.trace import Trace

# How many nodes are drawn by default. A board takes more room than a number.
TREE_NODES, GAME_NODES = 150, 60
NODES_AT_A_GIVEN_DEPTH = 2_000
FALLBACK_NODES = 40

Items = dict[tuple[int, ...], Item]  # by each node's key


def trace_figure(
    trace: Trace, step: int | None = None, *, depth: int | None = None, max_nodes: int | None = None
) -> Figure:
    """The search at a step, with that step's sentence; or, with no step, the finished search."""
    moment = trace.steps[trace.steps._resolve(step)]
    if max_nodes is None:
        by_default = TREE_NODES if trace._is_tree else GAME_NODES
        max_nodes = by_default if depth is None else NODES_AT_A_GIVEN_DEPTH
    part = excerpt(trace._history, depth=depth, max_nodes=max_nodes)
    items: Items = {}
    for history in part.nodes:
        key = history.node._key
        items[key] = item = _item(history, history.at(moment._index))
        item.current = step is not None and history.node == moment.node._node
        if item.status != "open" and not item.current:
            item.window = ()
        if not history.is_leaf and history not in part.opened:
            item.footnote = _more(history.below)
        if key:
            items[key[:-1]].children.append(item)

    if line := moment._line:
        top, end = (visit._node._key for visit in line)
        for item in _between(items, top, end)[1:]:
            item.best = True
    caption, cause = [part.note], ""
    if step is not None:
        caption.insert(0, _clip(moment.sentence, 600))
        cause = _mark_cause(items, moment)
    return Diagram(items[()]).draw([text for text in caption if text], cause)


def tree_figure(tree: Tree) -> Figure:
    """As many whole plies of a tree as fit."""
    root = _tree_item(tree.initial)
    level, shown, ply = [(tree.initial, root)], 1, 0
    while (more := sum(len(node.moves) for node, _ in level)) and shown + more <= TREE_NODES:
        below: list[tuple[TreeNode, Item]] = []
        for node, item in level:
            item.children = [_tree_item(child) for child in node.children.values()]
            below += zip(node.children.values(), item.children, strict=True)
        level, shown, ply = below, shown + more, ply + 1
    for node, item in level:
        if node.moves:
            item.footnote = _more(node.size - 1)
    hidden = tree.initial.size - shown
    note = f"Shown to depth {ply}: {show_count(hidden, 'deeper node')} left out."
    return Diagram(root).draw([note] if hidden else [])


def fallback(trace: Trace, step: int | None) -> dict[str, Any]:
    """What a trace shows where widgets cannot run.

    Step 0, where a stepper opens, has nothing to see yet, so it stands for the finished search.
    """
    try:
        figure = trace_figure(trace, step or None, max_nodes=FALLBACK_NODES)
        return {"image/png": figure.pipe(format="png", quiet=True), "text/plain": repr(trace)}
    except (NoGraphviz, CalledProcessError, OSError):  # the stepper itself needs no Graphviz
        return {"text/plain": repr(trace)}


def _tree_item(node: TreeNode) -> Item:
    if node.moves or node.value is None:
        item = Item(node.player, node.name)
    else:
        item = Item(None, show_number(node.value), node.name)
    item.reserve(item.text)
    return item


def _item(history: History, look: Look) -> Item:
    node = history.node
    item = Item(None if history.is_leaf else node.player, status=look.status, cut=look.cut)
    if not isinstance(node.state, TreeNode):
        item.move = _clip(" ".join(str(node.path[-1]).split()), 24) if node.path else ""
        item.board = node._game._grid(node.state) or _state_text(node.state)
        if not node._moves:
            item.text = show_number(node._game.utility(node.state))
    elif not history.is_leaf:
        item.text = node.name
    else:
        item.footnote = node.name
        item.text = "" if node.state.value is None else show_number(node.state.value)
    item.reserve(item.text)

    if history.is_leaf:
        item.text = show_bounds(look.bounds) or item.text
        for other in history.looks:
            item.reserve(text=show_bounds(other.bounds))
    else:
        item.bounds, item.window = show_bounds(look.bounds), _window(look)
        for other in history.looks:
            item.reserve(bounds=show_bounds(other.bounds), window=_window(other))
    return item


def _window(look: Look) -> tuple[str, ...]:
    if look.window is None:
        return ()
    alpha, beta = map(show_number, look.window)
    return f"α {alpha}", f"β {beta}"


def _mark_cause(items: Items, step: Step) -> str:
    """At a cut, mark the bound on its way down from the ancestor that set it, and describe that."""
    if step._kind != Kind.CUT or (cause := Cutoff(step.node).cause) is None:
        return ""
    node, place = step.node, int(step.node.player == MAX)
    path = _between(items, cause._node._key, node._node._key)
    for item in path:
        item.cause = place
    if len(path) < 2:
        return ""
    bound = show_number((node.alpha, node.beta)[place])
    return f"{'αβ'[place]} = {bound} came from {_clip(mention(cause._node), 12)}"


def _between(items: Items, top: tuple[int, ...], end: tuple[int, ...]) -> list[Item]:
    """The items from a node down to one of its descendants, as far as they are drawn."""
    return [items[end[:ply]] for ply in range(len(top), len(end) + 1) if end[:ply] in items]


def _more(count: int | None) -> str:
    """The footnote of a node whose children are not drawn."""
    return f"{count:,} more" if count else "…"


def _state_text(state: object) -> str:
    lines = [_clip(line, 48) for line in str(state).expandtabs(4).splitlines()]
    return "\n".join(lines if len(lines) <= 12 else [*lines[:11], "…"]) or " "


def _clip(text: str, length: int) -> str:
    return text if len(text) <= length else text[: length - 1] + "…"
