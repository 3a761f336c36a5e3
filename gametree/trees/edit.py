"""Making a new tree from an old one: the editor's changes, and the best or worst order of moves."""

from __future__ import annotations

from contextlib import suppress
from functools import cache
from math import inf

from gametree.games.game import CHANCE, MAX, Player
from gametree.trees.draft import Draft, next_mover, quote
from gametree.trees.tree import Tree, TreeNode

Key = tuple[int, ...]  # a node's place among its siblings, at each ply from the root
Changed = tuple[Tree, Key]


def set_value(tree: Tree, key: Key, text: str) -> Changed:
    root = tree._draft()
    _leaf(root, key).value = _number(text)
    return Tree(root), key


def nudge(tree: Tree, key: Key, by: int) -> Changed:
    root = tree._draft()
    leaf = _leaf(root, key)
    leaf.value = round((leaf.value or 0) + by, 12)  # or 0.1 + 1 - 1 would not be 0.1
    return Tree(root), key


def add_child(tree: Tree, key: Key) -> Changed:
    """A new last child. A leaf hands its value down to it, and so is worth what it was."""
    root = tree._draft()
    node = _find(root, key)
    if node.children:
        _insert(node, len(node.children))
    else:
        node.children, node.value = [Draft(node.value)], None
    return Tree(root), (*key, len(node.children) - 1)


def add_sibling(tree: Tree, key: Key) -> Changed:
    root = tree._draft()
    _insert(_parent(root, key), key[-1] + 1)
    return Tree(root), (*key[:-1], key[-1] + 1)


def remove(tree: Tree, key: Key) -> Changed:
    """Remove a node and all below it. A parent that is left with no children becomes a leaf."""
    root = tree._draft()
    parent = _parent(root, key)
    gone = parent.children.pop(key[-1])
    if parent.children:
        _rescale(parent)
        return Tree(root), (*key[:-1], min(key[-1], len(parent.children) - 1))
    if parent.value is None:
        parent.value = gone.value or 0
    return Tree(root), key[:-1]


def shift(tree: Tree, key: Key, by: int) -> Changed:
    """Swap a node with its left (-1) or right (1) sibling."""
    root = tree._draft()
    siblings, place = _parent(root, key).children, key[-1] + by
    if not 0 <= place < len(siblings):
        raise ValueError(f"That node is already the {'first' if by < 0 else 'last'} child.")
    siblings.insert(place, siblings.pop(key[-1]))
    return Tree(root), (*key[:-1], place)


def swap_players(tree: Tree, key: Key) -> Changed:
    """MIN moves wherever MAX did, and MAX wherever MIN did."""

    def swap(draft: Draft, node: TreeNode, due: Player) -> None:
        player = Player(-node.player)
        draft.player = None if player == due else player
        for child, below in zip(draft.children, node.children.values(), strict=True):
            if child.children:
                swap(child, below, next_mover(player, due))

    root = tree._draft()
    swap(root, tree.initial, MAX)
    return Tree(root), key


def _find(root: Draft, key: Key) -> Draft:
    return _find(root.children[key[0]], key[1:]) if key else root


def _parent(root: Draft, key: Key) -> Draft:
    if not key:
        raise ValueError("The root has no siblings, and cannot be removed. Select a node below it.")
    return _find(root, key[:-1])


def _leaf(root: Draft, key: Key) -> Draft:
    if (node := _find(root, key)).children:
        raise ValueError("That node takes its value from its children. Select a leaf.")
    return node


def _number(text: str) -> float:
    """A number in any spelling that a `Tree` reads."""
    with suppress(ValueError):
        if not (node := Tree(text).initial).moves and node.value is not None:
            return node.value
    raise ValueError(f"{quote(text)} is not a value. Type a number, such as 7, -2.5 or inf.")


def _insert(parent: Draft, place: int) -> None:
    """A leaf worth 0. Below a chance node, it takes an average share of the probability."""
    share = parent.children[0].probability and 1 / len(parent.children)
    parent.children.insert(place, Draft(0, probability=share))
    _rescale(parent)


def _rescale(parent: Draft) -> None:
    """Make the children's probabilities, if they have any, sum to 1 in the same proportions."""
    if total := sum(child.probability or 0 for child in parent.children):
        for child in parent.children:
            child.probability = min((child.probability or 0) / total, 1)


# The very worst order takes a search of its own, which is given up after this many steps.
MAX_STEPS = 300_000


class TooLong(Exception):
    pass


def reorder(tree: Tree, order: str) -> Tree:
    """A copy of `tree` in which alpha-beta reads the fewest leaves ("best") or most ("worst").

    Given names and move labels go with their nodes, and automatic ones are dealt afresh. In a
    tree of more than about a thousand leaves, "worst" may just put each player's worst move first.

    >>> tree = Tree([[3, 12, 8], [2, 4, 6], [14, 5, 2]])
    >>> reorder(tree, "best")
    Tree([[3, 8, 12], [2, 4, 6], [2, 5, 14]])
    >>> reorder(tree, "worst")
    Tree([[6, 4, 2], [14, 5, 2], [12, 8, 3]])
    """
    if not isinstance(tree, Tree):
        raise TypeError("reorder takes a Tree. For nested lists or text, use gt.Tree(...).")
    kind = str(order).strip().lower()
    if kind not in ("best", "worst"):
        raise ValueError(f"The order is {quote(order)}, and must be 'best' or 'worst'.")
    root = Valued(tree.initial, tree._draft())
    if kind == "best":
        _best(root, root.value)
    else:
        with suppress(TooLong):
            _worst(root)
    return Tree(root.draft)


class Valued:
    """A node with its minimax value, and with the mover's worst move first."""

    def __init__(self, node: TreeNode, draft: Draft) -> None:
        if node.player == CHANCE:
            raise ValueError(f"{node.name} is a chance node, which alpha-beta cannot search.")
        self.draft, self.sign = draft, node.player
        below = map(Valued, node.children.values(), draft.children)
        self.children: list[Valued] = sorted(below, key=self.gain)
        self.value: float = self.children[-1].value if self.children else node.value or 0
        self.arrange(self.children)

    def gain(self, child: Valued) -> float:
        """What a child is worth to the mover."""
        return self.sign * child.value

    def arrange(self, children: list[Valued]) -> None:
        self.draft.children = [child.draft for child in children]


def _best(node: Valued, value: float) -> dict[int, float]:
    """By player, the fewest leaves that prove that the player can get the root's `value`.

    A player's proof needs one of their own moves, and all of the opponent's. Any search has to
    read a proof for each player, and with the shortest first alpha-beta reads nothing else.
    """
    mover, other = node.sign, -node.sign
    if not node.children:
        return {side: 1 if side * node.value >= side * value else inf for side in (mover, other)}
    proofs = {child: _best(child, value) for child in node.children}
    node.arrange(sorted(node.children, key=lambda c: (proofs[c][mover], -node.gain(c))))
    return {
        mover: min(proof[mover] for proof in proofs.values()),
        other: sum(proof[other] for proof in proofs.values()),
    }


Window = tuple[float, float]
Plan = tuple[int, list[tuple[Valued, Window]]]  # leaves read, and the children as they are visited


def _worst(root: Valued) -> None:
    """Worst move first can still leave deep cutoffs, so try each way for a bound to rise."""
    steps = 0

    @cache
    def longest(node: Valued, window: Window) -> Plan:
        low, high = window if node.sign == MAX else (-window[1], -window[0])
        if not any(child.children for child in node.children):  # it has only leaves, or is one
            before_cut = sum(node.gain(child) < high for child in node.children)
            return min(before_cut + 1, len(node.children)) or 1, []

        def visit(children: list[Valued], bound: float) -> Plan:
            nonlocal steps
            if (steps := steps + 1 + len(children)) > MAX_STEPS:
                raise TooLong
            inner = (bound, high) if node.sign == MAX else (-high, -bound)
            return sum(longest(c, inner)[0] for c in children), [(c, inner) for c in children]

        # For each bound that the mover may hold, the longest way through the children above it.
        onward: dict[float, Plan] = {}
        bounds = {low} | {gain for gain in map(node.gain, node.children) if low < gain < high}
        for bound in sorted(bounds, reverse=True):
            better = [child for child in node.children if node.gain(child) > bound]
            plans = []
            for child in better:
                gain, parts = node.gain(child), [visit([child], bound)]
                if gain < high:  # or else it is a cut
                    passed = [c for c in better if c is not child and node.gain(c) <= gain]
                    parts += [visit(passed, gain), onward[gain]]
                plans.append(_joined(parts))
            onward[bound] = max(plans, key=lambda plan: plan[0], default=(0, []))
        return _joined([visit([c for c in node.children if node.gain(c) <= low], low), onward[low]])

    def follow(node: Valued, window: Window) -> None:
        visited = dict(longest(node, window)[1])
        node.arrange([*visited, *(child for child in node.children if child not in visited)])
        for child, inner in visited.items():
            follow(child, inner)

    follow(root, (-inf, inf))


def _joined(plans: list[Plan]) -> Plan:
    return sum(leaves for leaves, _ in plans), [visit for _, visits in plans for visit in visits]
