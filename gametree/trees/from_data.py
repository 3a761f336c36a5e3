"""Reading a tree from Python data: lists and dicts, a table of children, or a row of leaves."""

from collections.abc import Callable, Mapping
from graphlib import CycleError, TopologicalSorter
from math import fsum
from numbers import Integral
from random import Random
from typing import Any, TypeVar

from gametree.games.game import CHANCE
from gametree.options import whole_number
from gametree.trees.draft import (
    MAX_DEPTH,
    MAX_NODES,
    TOO_BIG,
    TOO_DEEP,
    Draft,
    Flaw,
    as_label,
    as_value,
    check_node,
    is_number,
    player_called,
    quote,
)
from gametree.trees.from_text import Word, typed_number

Path = tuple[Any, ...]  # the indexes and keys that lead to a piece of the data
T = TypeVar("T")
FIELDS = ("name", "player", "move", "value", "probabilities", "children")


class Misread(ValueError):
    """A flaw at a path, which the caller words as `tree[1][0]` or as a line and a column."""

    def __init__(self, subject: str, path: Path, rest: str) -> None:
        super().__init__(subject, path, rest)
        self.subject, self.path, self.rest = subject, path, rest


def at(path: Path, subject: str, check: Callable[[Any], T], given: object) -> T:
    """Run a check, and give a flaw that it finds its place."""
    try:
        return check(given)
    except Flaw as flaw:
        raise Misread(subject, path, str(flaw)) from None


def is_list(data: object) -> bool:
    return isinstance(data, list | tuple | range)


def is_record(data: Mapping[Any, Any]) -> bool:
    """Whether a dict describes one node, and is not a table of moves."""
    return "children" in data or "value" in data


def is_named(data: Any) -> bool:
    return is_list(data) and len(data) > 0 and isinstance(data[0], str)


def may_be_weighted(children: list[Draft]) -> bool:
    """Whether the children of a chance node could also be `(probability, outcome)` pairs."""
    firsts = [child.children[0].value or 0 for child in children if len(child.children) == 2]
    fractions = len(firsts) == len(children) and all(0 < first < 1 for first in firsts)
    return fractions and abs(fsum(firsts) - 1) < 0.05


def unpacked(data: Any) -> Any:
    """A numpy array as lists."""
    if not hasattr(data, "tolist"):
        return data
    if getattr(data, "size", 0) > MAX_NODES:
        raise ValueError(f"The tree {TOO_BIG}")
    return data.tolist()


def check_size(data: object) -> None:
    """Refuse at once data that holds the same lists so often that it is far past the limit."""
    level, numbers = [(data, 1)], 0  # containers, each with the number of ways to reach it
    for _ in range(2 * MAX_DEPTH):
        below: dict[int, tuple[object, int]] = {}
        for items, ways in level:
            parts = list(items.values()) if isinstance(items, dict) else items
            for item in parts if isinstance(parts, list | tuple) else ():
                if isinstance(item, list | tuple | dict):
                    below[id(item)] = item, ways + below.get(id(item), (item, 0))[1]
                elif not isinstance(item, str):
                    numbers += ways
            if numbers > len(FIELDS) * MAX_NODES:
                raise ValueError(f"The tree {TOO_BIG}")
        level = list(below.values())


class Reader:
    """Reads one tree. A shape that a node's parent has already used can settle what it means."""

    def __init__(self) -> None:
        self.nodes = 1
        self.above: list[int] = []  # the ids of the containers that are being read
        self.words_are_names = False
        self.doubt: Path | None = None  # a number that may be a node's estimate or its first leaf
        self.bare_leaves = False  # whether a named node has plain numbers as its leaves

    def read(self, data: object, path: Path = ()) -> Draft:
        self.words_are_names = is_named(data) or isinstance(data, Mapping)
        root = self.node(data, path)
        if self.doubt and not self.bare_leaves:
            rest = (
                "may be a leaf or its node's own value. "
                'Write ["X", 3] for a leaf, or {"value": 3, "children": [...]}.'
            )
            raise Misread("The number", self.doubt, rest)
        root.move = None
        return root

    def node(self, data: Any, path: Path, valued: bool = False, in_moves: bool = False) -> Draft:
        if len(self.above) > MAX_DEPTH:
            raise Misread("The node", path, TOO_DEEP)
        if id(data) in self.above:
            raise Misread("The node", path, "contains itself, so the tree would never end.")
        identity, data = id(data), unpacked(data)
        if not is_list(data) and not isinstance(data, dict | Mapping):
            return Draft(at(path, "The leaf", as_value, data))
        if not data:
            raise Misread("The node", path, "is empty. Give it children, or make it a number.")
        self.above.append(identity)
        if not isinstance(data, Mapping):
            headed = isinstance(data[0], str) or player_called(data[0]) is not None
            draft = self.headed(data, path, valued) if headed else self.inner(data, path, valued)
        elif is_record(data):
            draft = self.record(data, path)
        else:
            draft = self.moves(data, path, in_moves)
        self.above.pop()
        at(path, "The node", check_node, draft)
        return draft

    def count(self, more: int) -> None:
        self.nodes += more
        if self.nodes > MAX_NODES:
            raise ValueError(f"The tree {TOO_BIG}")

    def inner(self, data: Any, path: Path, valued: bool = False, first: int = 0) -> Draft:
        """`[child, child, ...]`"""
        self.count(len(data) - first)
        places = range(first, len(data))
        return Draft(children=[self.node(data[i], (*path, i), valued) for i in places])

    def headed(self, data: Any, path: Path, valued: bool) -> Draft:
        """A name or a player, and then a value, children, or both."""
        head, player = data[0], player_called(data[0])
        if player is None:
            slip = isinstance(head, Word) and not (self.words_are_names and head[0].isalpha())
            if slip or at((*path, 0), "The leaf", typed_number, head) is not None:
                raise Misread("The leaf", (*path, 0), f"is {quote(head)}, and must be a number.")
        value, first = None, 1
        if len(data) > 1 and data[1] is None:
            valued, first = True, 2
        elif len(data) > 1 and is_number(data[1]) and player is None:
            rest = data[2] if _holds_children(data, 2) else data[2:]
            if not rest or (valued and all(map(is_named, rest))):
                value, first = at((*path, 1), "The value", as_value, data[1]), 2
            elif all(map(is_named, rest)):
                self.doubt = self.doubt or (*path, 1)
            else:
                self.bare_leaves = True
        if _holds_children(data, first):
            draft = self.inner(data[first], (*path, first), valued)
        else:
            draft = self.inner(data, path, valued, first)
        draft.value, draft.player = value, player
        if player is None:
            draft.name = str(at(path, "The node", as_label, head))
        return _unweighted(draft, path)

    def moves(self, data: Mapping[Any, Any], path: Path, in_moves: bool) -> Draft:
        """`{move: child, ...}`, or `{"min": [child, ...]}`"""
        if len(data) == 1:
            ((key, below),) = data.items()
            if (player := player_called(key)) is not None and is_list(below):
                draft = self.inner(below, (*path, key))
                draft.player = player
                return _unweighted(draft, path)
            if not in_moves:
                rest = (
                    f"has one key, {quote(key)}, which may be its name or its only move. "
                    'Write {"name": ..., "children": [...]}, or give the child a "move".'
                )
                raise Misread("The node", path, rest)
        self.count(len(data))
        draft = Draft()
        for key, below in data.items():
            move = at(path, "The node", as_label, key)
            draft.children.append(self.node(below, (*path, key), in_moves=True))
            draft.children[-1].move = move
        return draft

    def record(self, data: Mapping[Any, Any], path: Path) -> Draft:
        """`{"name": ..., "player": ..., "children": [...]}`, which can say everything."""
        for key in data:
            if key not in FIELDS:
                rest = f"has the unknown key {quote(key)}. Use {', '.join(FIELDS)}."
                raise Misread("The node", path, rest)
        given = {key: unpacked(data[key]) for key in data if data[key] is not None}
        children = given.get("children", [])
        if isinstance(children, Mapping):
            draft = self.moves(children, (*path, "children"), in_moves=True)
        elif is_list(children):
            draft = self.inner(children, (*path, "children"))
        else:
            raise Misread("The children", (*path, "children"), "must be a list.")
        if "name" in given:
            draft.name = str(at((*path, "name"), "The node", as_label, given["name"]))
        if "move" in given:
            draft.move = at((*path, "move"), "The node", as_label, given["move"])
        if "value" in given:
            draft.value = at((*path, "value"), "The value", quoted_value, given["value"])
        if "probabilities" in given:
            _weigh(draft, given["probabilities"], (*path, "probabilities"))
        if "player" in given:
            draft.player = player_called(given["player"])
            if draft.player is None:
                raise Misread("The player", (*path, "player"), "must be max, min or chance.")
        return draft


def _holds_children(data: Any, first: int) -> bool:
    """Whether the children are in a list of their own, as in `("B", [3, 5])`."""
    return len(data) == first + 1 and is_list(data[first]) and not is_named(data[first])


def quoted_value(given: object) -> float:
    """A number, perhaps in quotes: JSON has no other way to write inf or 1/3."""
    typed = typed_number(given) if isinstance(given, str) else None
    return as_value(given if typed is None else typed)


def _weigh(draft: Draft, probabilities: Any, path: Path) -> None:
    if not is_list(probabilities) or len(probabilities) != len(draft.children):
        raise Misread("The probabilities", path, "must be a list with one number for each child.")
    draft.player = CHANCE
    for i, child in enumerate(draft.children):
        child.probability = at((*path, i), "The probability", quoted_value, probabilities[i])


def _unweighted(draft: Draft, path: Path) -> Draft:
    if draft.player == CHANCE and may_be_weighted(draft.children):
        rest = (
            "may hold probabilities, or nodes with two children. "
            'Write {"probabilities": [...], "children": [...]}.'
        )
        raise Misread("The chance node", path, rest)
    return draft


def is_table(data: Mapping[Any, Any]) -> bool:
    """Whether a dict's entries point to nodes by name, as those of a dict of moves do not."""
    for key, entry in data.items():
        if isinstance(entry, Mapping) and is_record(entry):
            continue
        for _, child in _edges(entry):
            if isinstance(child, str) and (child in data or player_called(child) is None):
                return True
            if is_list(entry) and type(child) is int and child in data and child != key:
                rest = "may be a leaf or the number of a node. Put names and moves in quotes."
                raise Misread(f"The {child} in the list", (key,), rest)
    return False


def read_table(table: Mapping[Any, Any]) -> Draft:
    """The root is the one node that is nobody's child. A node with two parents is copied."""
    below = {name: _named_children(table, name) for name in table}
    try:
        upwards = list(TopologicalSorter(below).static_order())
    except CycleError as error:
        cycle = error.args[1][::-1]
        route = " -> ".join(map(quote, cycle[:6])) + (" ..." if cycle[6:] else "")
        raise Misread("The node", (cycle[0],), f"is in a cycle: {route}.") from None
    children = {child for names in below.values() for child in names}
    root, *others = [name for name in table if name not in children]
    if others:
        rest = f"cannot be reached from {quote(root)}, and a tree has one root."
        raise Misread(f"The node {quote(others[0])}", (others[0],), rest)
    sizes: dict[str, int] = {}
    for name in upwards:
        unnamed = len(_edges(table[name])) - len(below[name])
        sizes[name] = 1 + unnamed + sum(sizes[child] for child in below[name])
        if sizes[name] > MAX_NODES:
            raise ValueError(f"The tree {TOO_BIG}")
    return _node(table, root, (root,), 0)


def _edges(entry: Any) -> list[tuple[Any, Any]]:
    """An entry's children, each with its move or its place."""
    if isinstance(entry, Mapping):
        return list(entry.items())
    return list(enumerate(entry)) if is_list(entry) else []


def _named_children(table: Mapping[Any, Any], name: Any) -> list[str]:
    edges = [(key, child) for key, child in _edges(table[name]) if isinstance(child, str)]
    for key, child in edges:
        if child not in table:
            rest = "has neither children nor a value. Give it an entry of its own."
            raise Misread(f"The node {quote(child)}", (name, key), rest)
    return [child for _, child in edges]


def _node(table: Mapping[Any, Any], given: Any, path: Path, ply: int) -> Draft:
    if ply > MAX_DEPTH:
        raise Misread("The node", path, TOO_DEEP)
    if not isinstance(given, str) and ply:
        return Draft(at(path, "The leaf", as_value, given))
    entry, path = table[given], (given,)
    draft = Draft(name=str(at(path, "The node", as_label, given)))
    if not is_list(entry) and not isinstance(entry, Mapping):
        draft.value = at(path, "The leaf", as_value, entry)
    for key, child in _edges(entry):
        draft.children.append(_node(table, child, (given, key), ply + 1))
        if isinstance(entry, Mapping):
            draft.children[-1].move = at(path, "The node", as_label, key)
    at(path, f"The node {quote(given)}", check_node, draft)
    return draft


def from_leaves(leaves: list[Draft], branching: object) -> Draft:
    width, full = whole_number("branching", branching, 2), 1
    while full < len(leaves):
        full *= width
    if full != len(leaves):
        raise ValueError(
            f"{len(leaves):,} leaves do not fill a tree of branching {width}. "
            f"It takes {full // width:,} or {full:,}."
        )
    if (full * width - 1) // (width - 1) > MAX_NODES:
        raise ValueError(f"The tree {TOO_BIG}")
    while len(leaves) > 1:
        leaves = _parents(leaves, width)
    return leaves[0]


def at_random(branching: object, depth: object, seed: object) -> Draft:
    width, plies = whole_number("branching", branching, 1), whole_number("depth", depth, 0)
    if plies > MAX_DEPTH:
        raise ValueError(f"The tree {TOO_DEEP}")
    if sum(width**ply for ply in range(plies + 1)) > MAX_NODES:
        raise ValueError(f"The tree {TOO_BIG}")
    if seed is not None and not isinstance(seed, Integral | str):
        raise ValueError("seed= must be a whole number or a string.")
    # Of all its methods, Python promises only that random() stays the same for a seed.
    draw = Random(None if seed is None else str(seed)).random
    reach = max(20, width**plies // 2)
    shuffled = sorted(range(-reach, reach + 1), key=lambda _: draw())
    level = [Draft(value) for value in shuffled[: width**plies]]
    for _ in range(plies):
        level = _parents(level, width)
    return level[0]


def _parents(level: list[Draft], width: int) -> list[Draft]:
    return [Draft(children=level[i : i + width]) for i in range(0, len(level), width)]
