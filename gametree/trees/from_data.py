"""From lists and dicts to a draft: what each shape of data means."""

from collections.abc import Callable, Mapping
from math import fsum
from typing import Any, TypeVar

from gametree.games.game import CHANCE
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
from gametree.trees.from_text import Word
from gametree.trees.tokens import typed_number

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
