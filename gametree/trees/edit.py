"""The changes that the editor can make. Each gives a new tree, and the node to select in it."""

from contextlib import suppress

from gametree.games.game import MAX, Player
from gametree.trees.build import TreeNode
from gametree.trees.draft import Draft, next_mover, quote
from gametree.trees.tree import Tree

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
