"""A game that is written out in full, as in a textbook figure."""

from __future__ import annotations

from collections import deque
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field
from itertools import count, product
from math import isnan
from numbers import Integral, Real
from string import ascii_uppercase
from typing import Any

from gametree.games.game import MAX, MIN, Game, NoEstimate, Player

MAX_DEPTH = 100
MAX_NODES = 1_000_000
MAX_INTEGER = 2**53  # a trace stores values as floats, which are exact up to here


@dataclass(frozen=True, slots=True)
class TreeNode:
    """A state of a `Tree`: one node, with everything below it."""

    name: str
    player: Player
    value: float | None
    moves: tuple[Any, ...] = field(hash=False)
    children: Mapping[Any, TreeNode] = field(hash=False)
    size: int  # nodes in this subtree, itself included
    leaves: int

    def __repr__(self) -> str:
        return self.name


@dataclass(slots=True)
class Draft:
    """A node as the user gave it, before the gaps are filled in."""

    value: float | None = None
    children: list[Draft] = field(default_factory=list)
    name: str | None = None


class Tree(Game[TreeNode, Any]):
    """A game tree from nested lists: a number is a leaf, and a list holds a node's children.

    `root` says who moves first, `"max"` or `"min"`. Moves count from 0. Inner nodes are named
    A, B, C, ... breadth first, and a leaf by its parent and its place from 1.

    >>> tree = Tree([[3, 12, 8], [2, 4, 6], [14, 5, 2]])
    >>> leaf = tree.after([1, 2])
    >>> leaf, tree.utility(leaf)
    (C3, 6)
    """

    def __init__(self, data: Any, root: str | Player = "max") -> None:
        draft = _read(data, "tree", [], count(1))
        _name(draft)
        self.initial = _finish(draft, _player(root))

    def to_move(self, state: TreeNode) -> Player:
        return state.player

    def actions(self, state: TreeNode) -> tuple[Any, ...]:
        return state.moves

    def result(self, state: TreeNode, move: Any) -> TreeNode:
        try:
            return state.children[move]
        except (KeyError, TypeError):
            raise self._illegal(state, move) from None

    def is_terminal(self, state: TreeNode) -> bool:
        return not state.moves

    def utility(self, state: TreeNode) -> float:
        return self.evaluate(state)

    def evaluate(self, state: TreeNode) -> float:
        if state.value is None:
            raise NoEstimate(
                f"Node {state.name} has no value of its own. "
                "Search deeper, or pass evaluate= to give it an estimate."
            )
        return state.value

    def _repr_mimebundle_(self, **options: Any) -> dict[str, Any]:
        from gametree.view.figure import tree_figure

        bundle = tree_figure(self)._repr_mimebundle_(**options)
        if advice := bundle.get("text/plain"):  # there is no Graphviz
            bundle["text/plain"] = f"{self!r}\n{advice}"
        return bundle

    def __repr__(self) -> str:
        if self.initial.size > 200:
            return f"<Tree of {self.initial.size:,} nodes>"
        root = "" if self.initial.player == MAX else ", root='min'"
        return f"Tree({_nested(self.initial)}{root})"


def _player(given: object) -> Player:
    for player in (MAX, MIN):
        if given == player or str(given).strip().upper() == player.name:
            return player
    raise ValueError(f"root={given!r} is not a player. Use 'max' or 'min'.")


def _read(data: object, place: str, above: list[object], counter: Iterator[int]) -> Draft:
    """Check nested lists. `place` is how Python would index this node, for error messages."""
    if next(counter) > MAX_NODES:
        raise ValueError(f"The tree has more than {MAX_NODES:,} nodes, which is the limit.")
    if not isinstance(data, list | tuple):
        return Draft(_leaf(data, place))
    if any(data is ancestor for ancestor in above):
        raise ValueError(f"The list at {place} contains itself, so the tree would never end.")
    if not data:
        raise ValueError(f"The node at {place} is empty. Give it children, or make it a number.")
    if len(above) == MAX_DEPTH:
        raise ValueError(f"The tree is more than {MAX_DEPTH} plies deep, which is the limit.")
    above = [*above, data]
    return Draft(None, [_read(c, f"{place}[{i}]", above, counter) for i, c in enumerate(data)])


def _leaf(data: object, place: str) -> float:
    if isinstance(data, bool) or not isinstance(data, Real):
        raise ValueError(f"The leaf at {place} is {data!r:.40}. A leaf must be a number.")
    if isinstance(data, Integral):
        if abs(int(data)) > MAX_INTEGER:
            raise ValueError(f"The leaf at {place} is beyond 2**53. For a sure win, use inf.")
        return int(data)
    if isnan(data):
        raise ValueError(f"The leaf at {place} is NaN, which cannot be compared with a number.")
    return float(data)


def _name(root: Draft) -> None:
    letters = ("".join(word) for n in count(1) for word in product(ascii_uppercase, repeat=n))
    root.name = next(letters)
    queue = deque([root])
    while queue:
        parent = queue.popleft()
        for place, child in enumerate(parent.children, 1):
            child.name = next(letters) if child.children else f"{parent.name}{place}"
            queue.append(child)


def _finish(draft: Draft, player: Player) -> TreeNode:
    children = [_finish(child, Player(-player)) for child in draft.children]
    return TreeNode(
        name=str(draft.name),
        player=player,
        value=draft.value,
        moves=tuple(range(len(children))),
        children=dict(enumerate(children)),
        size=1 + sum(child.size for child in children),
        leaves=sum(child.leaves for child in children) or 1,
    )


def _nested(node: TreeNode) -> object:
    return [_nested(child) for child in node.children.values()] or node.value
