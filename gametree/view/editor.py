"""`gt.edit`, the tree editor. The browser asks for a change, and is sent the searched result."""

from collections import deque
from collections.abc import Callable
from dataclasses import dataclass, replace
from typing import Any

from traitlets import Dict, Instance

from gametree.search.alphabeta import alphabeta
from gametree.search.convention import PRESETS, Convention, as_convention
from gametree.search.expectiminimax import expectiminimax
from gametree.text import show_count, show_number
from gametree.trace.record import record_search
from gametree.trace.timeline import NodeHistory
from gametree.trace.trace import Trace
from gametree.trees import edit as changes
from gametree.trees.tree import Tree, has_chance
from gametree.view.excerpt import excerpt
from gametree.view.html import bundle
from gametree.view.nodes import Json, key_id, node_id, node_key
from gametree.view.scene import Scene
from gametree.view.widget import Widget, running_request

MOST_NODES = 1000  # every change searches the whole tree, and sends all of it
MOST_UNDOS = 500

CHANGES: dict[str, Callable[..., changes.Changed]] = {
    "value": changes.set_value,
    "nudge": changes.nudge,
    "child": changes.add_child,
    "sibling": changes.add_sibling,
    "remove": changes.remove,
    "shift": changes.shift,
    "swap": changes.swap_players,
    "text": lambda _tree, _key, text: (Tree(text), ()),
}


def edit(tree: Any, *, convention: Convention | str = "aima") -> "Editor":
    """A widget in which to change a tree and watch the pruning follow.

    `tree` is a `Tree`, which is left as it is, or anything that `Tree` reads. The widget's `tree`
    is the edited one, and its `trace` is the search of that under its `convention`.

    >>> editor = edit([[3, 12, 8], [2, 4, 6], [14, 5, 2]])
    >>> print(editor.tree)
    [[3, 12, 8], [2, 4, 6], [14, 5, 2]]
    >>> [node.name for node in editor.trace.pruned]
    ['C2', 'C3']
    """
    return Editor(tree if isinstance(tree, Tree) else Tree(tree), as_convention(convention))


@dataclass(frozen=True)
class Version:
    """What undo and redo go back to."""

    tree: Tree
    convention: Convention
    selected: changes.Key = ()


# The last edit of each tree in each cell. If that cell is run again, Redo brings it back.
_last_edits: dict[tuple[str, str], Tree] = {}


class Editor(Widget):
    """Edits a tree. `tree`, `convention` and `trace` can be read and observed, but not set."""

    _esm = bundle("editor-widget.js")
    _css = bundle("editor.css")

    tree = Instance(Tree, read_only=True)
    convention = Instance(Convention, read_only=True)
    trace = Instance(Trace, read_only=True)
    _view = Dict().tag(sync=True)

    def __init__(self, tree: Tree, convention: Convention) -> None:
        trace = _search(version := Version(tree, convention))
        super().__init__()
        self._conventions = PRESETS | (
            {} if convention in PRESETS.values() else {"own": convention}
        )
        self._past: deque[Version] = deque(maxlen=MOST_UNDOS)
        self._future: deque[Version] = deque()
        cell = running_request()["metadata"].get("cellId")
        self._origin = (cell, str(tree)) if cell else None
        if self._origin and (edited := _last_edits.get(self._origin, tree)) != tree:
            self._future.append(Version(edited, convention))
        self._show(version, trace)

    def _answer(self, request: Json) -> Json:
        if request["revision"] != self._view["revision"]:
            raise ValueError("The tree was changed elsewhere just now. Look, and try again.")
        self._do(request["action"], node_key(request["node"]), *request["given"])
        if self._origin:
            _last_edits[self._origin] = self.tree
        return {"view": self._view}

    def _do(self, action: str, key: changes.Key, *given: Any) -> None:
        """Make a change at a node. One that fails leaves everything as it was."""
        now = Version(self.tree, self.convention, key)
        if action in ("undo", "redo"):
            source, sink = (self._past, self._future)[:: 1 if action == "undo" else -1]
            if not source:
                raise ValueError(f"There is nothing to {action}.")
            version = source.pop()
            sink.append(now)
            return self._show(version, _search(version))
        if action == "convention":
            version = replace(now, convention=self._conventions[given[0]])
        else:
            tree, selected = CHANGES[action](self.tree, key, *given)
            version = Version(tree, self.convention, selected)
        trace = _search(version)
        if (version.tree, version.convention) != (now.tree, now.convention):
            self._past.append(now)
            self._future.clear()
        self._show(version, trace)

    def _show(self, version: Version, trace: Trace) -> None:
        self._view = _picture(trace) | {
            "revision": self._view.get("revision", 0) + 1,
            "selected": key_id(version.selected),
            "text": str(version.tree),
            "conventions": {name: f"{name}: {rule}" for name, rule in self._conventions.items()},
            "convention": next(n for n, c in self._conventions.items() if c == version.convention),
            "canUndo": bool(self._past),
            "canRedo": bool(self._future),
        }
        with self.hold_trait_notifications():  # an observer of one sees all three changed
            self.set_trait("tree", version.tree)
            self.set_trait("convention", version.convention)
            self.set_trait("trace", trace)

    def _still(self) -> Json:
        from gametree.view.figure.build import still_picture

        return still_picture(self.trace.timeline, None) | {"text/plain": repr(self.trace)}

    def __repr__(self) -> str:
        return f"<Editor of {self.tree!r}>"


def _search(version: Version) -> Trace:
    tree = version.tree
    if tree.initial.size > MOST_NODES:
        raise ValueError(
            f"That makes {tree.initial.size:,} nodes, and the editor takes up to {MOST_NODES:,}. "
            "To watch a larger tree, use gt.record(gt.alphabeta, tree)."
        )
    if has_chance(tree.initial):
        return record_search(expectiminimax, tree, tree.initial)
    return record_search(alphabeta, tree, tree.initial, convention=version.convention)


def _picture(trace: Trace) -> Json:
    """The finished search. `static/editor.js` describes each field."""
    timeline = trace.timeline
    scene, whole = Scene(timeline), excerpt(timeline, max_nodes=MOST_NODES)
    leaves = show_count(timeline.root.node.state.leaves, "leaf", "leaves")
    summary = [f"Value {show_number(trace.value)}", f"{len(trace.leaves):,} of {leaves} read"]
    summary.append(show_count(len(trace.cutoffs), "cut") if timeline.prunes else timeline.title)
    return {
        "nodes": {node_id(history.node): _node(scene, history) for history in whole.nodes},
        "plies": whole.depth,
        "line": scene.step(len(scene) - 1)["line"],
        "summary": " · ".join(summary),
        "prunes": timeline.prunes,
    }


def _node(scene: Scene, history: NodeHistory) -> Json:
    """A node as the search left it, with the sentence of the step that last changed it."""
    node = scene.node(history)
    return node | {
        "looks": node["looks"][-1:],
        "story": str(scene.timeline.sentence(history.states[-1].step)),
        "typed": str(history.node.state.value) if history.is_leaf else "",
    }
