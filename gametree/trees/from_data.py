"""Makes a draft from Python data.

`DataReader` reads nested lists and dicts. `read_children_table` reads a dict that lists each node's
children by name, such as `{"A": ["B", "C"], "B": [3, 5], "C": [2, 9]}`. `from_leaves` and
`random_draft` make full trees, in which every inner node has the same number of children.
"""

from collections.abc import Callable, Collection, Mapping
from graphlib import CycleError, TopologicalSorter
from math import fsum
from numbers import Integral
from random import Random
from typing import Any, TypeVar

from gametree.games.game import CHANCE, Player
from gametree.options import whole_number
from gametree.trees.draft import (
    MAX_DEPTH,
    TOO_DEEP,
    Draft,
    Flaw,
    as_board,
    as_label,
    as_player_number,
    as_value,
    check_node,
    is_number,
    player_called,
    quote,
)
from gametree.trees.from_text import Word, typed_number
from gametree.trees.size import FEW_NODES, check_count, check_leaf_count, check_size

Path = tuple[Any, ...]  # the indexes and keys that lead to a piece of the data
T = TypeVar("T")
# The keys of a record.
FIELDS = ("players", "name", "player", "move", "board", "value", "probabilities", "children")
LISTS, DICTS = (list, tuple, range), (dict, Mapping)
LISTS_AND_DICTS = (*LISTS, dict)


class FlawAtPath(ValueError):
    """A problem, and the path to it. `read.py` turns the path into a place in the data or text."""

    def __init__(self, subject: str, path: Path, problem: str) -> None:
        super().__init__(subject, path, problem)
        self.subject, self.path, self.problem = subject, path, problem


def check_at(path: Path, subject: str, check: Callable[[Any], T], given: object) -> T:
    """Return `check(given)`. If that raises a `Flaw`, raise it again with its subject and path."""
    try:
        return check(given)
    except Flaw as flaw:
        raise FlawAtPath(subject, path, str(flaw)) from None


class DataReader:
    """Reads one tree from nested lists and dicts. Each shape of node has a method.

    Some shapes have two meanings. In `["A", 3, ["B", 5]]`, the 3 could be A's estimate or its first
    leaf. The rest of the tree may show which is meant. If it does not, the tree is refused.
    """

    def __init__(self) -> None:
        self.nodes = 1
        self.ancestors: list[int] = []  # the ids of the containers that are being read
        self.words_are_names = False  # whether an unquoted word is a name, and not a typing mistake
        # The first number that could be either a node's estimate or its first leaf.
        self.ambiguous_number: Path | None = None
        self.has_plain_leaves = False  # whether some named node has plain numbers as its leaves

    def read(self, data: object, path: Path = ()) -> Draft:
        self.words_are_names = starts_with_name(data) or isinstance(data, Mapping)
        check_size(data, children_in)
        root = self.node(data, path)
        if self.ambiguous_number and not self.has_plain_leaves:
            problem = (
                "may be a leaf or its node's own value. "
                'Write ["X", 3] for a leaf, or {"value": 3, "children": [...]}.'
            )
            raise FlawAtPath("The number", self.ambiguous_number, problem)
        root.move = None
        return root

    def node(
        self, data: Any, path: Path, has_estimates: bool = False, in_moves: bool = False
    ) -> Draft:
        """Read a node of any shape.

        `has_estimates` says that an ancestor had a place for an estimate after its name. `in_moves`
        says that the parent was a dict from moves to children.
        """
        if len(self.ancestors) > MAX_DEPTH:
            raise FlawAtPath("The node", path, TOO_DEEP)
        if id(data) in self.ancestors:
            raise FlawAtPath("The node", path, "contains itself, so the tree would never end.")
        identity, data = id(data), without_numpy(data)
        if not is_list(data) and not isinstance(data, dict | Mapping):
            return Draft(check_at(path, "The leaf", as_value, data))
        if not data:
            raise FlawAtPath("The node", path, "is empty. Give it children, or make it a number.")
        self.ancestors.append(identity)
        if not isinstance(data, Mapping):
            if isinstance(data[0], str) or player_called(data[0]) is not None:
                draft = self.with_heading(data, path, has_estimates)
            else:
                draft = self.inner(data, path, has_estimates)
        elif is_record(data):
            draft = self.record(data, path)
        else:
            draft = self.moves(data, path, in_moves)
        self.ancestors.pop()
        check_at(path, "The node", check_node, draft)
        return draft

    def count(self, more: int) -> None:
        self.nodes += more
        check_count(self.nodes)

    def inner(self, data: Any, path: Path, has_estimates: bool = False, first: int = 0) -> Draft:
        """Read `[child, child, ...]`, starting at the index `first`."""
        self.count(len(data) - first)
        places = range(first, len(data))
        return Draft(children=[self.node(data[i], (*path, i), has_estimates) for i in places])

    def with_heading(self, data: Any, path: Path, has_estimates: bool) -> Draft:
        """Read a list that starts with a name or a player. A value, children or both follow."""
        head, player = data[0], player_called(data[0])
        if player is None:
            is_typo = isinstance(head, Word) and not (self.words_are_names and head[0].isalpha())
            if is_typo or check_at((*path, 0), "The leaf", typed_number, head) is not None:
                raise FlawAtPath("The leaf", (*path, 0), f"is {quote(head)}, and must be a number.")
        value, first = None, 1
        if len(data) > 1 and data[1] is None:
            has_estimates, first = True, 2
        elif len(data) > 1 and is_number(data[1]) and player is None:
            others = data[2] if _has_list_of_children(data, 2) else data[2:]
            if not others or (has_estimates and all(map(starts_with_name, others))):
                value, first = check_at((*path, 1), "The value", as_value, data[1]), 2
            elif all(map(starts_with_name, others)):
                self.ambiguous_number = self.ambiguous_number or (*path, 1)
            else:
                self.has_plain_leaves = True
        if _has_list_of_children(data, first):
            draft = self.inner(data[first], (*path, first), has_estimates)
        else:
            draft = self.inner(data, path, has_estimates, first)
        draft.value, draft.player = value, player
        if player is None:
            draft.name = str(check_at(path, "The node", as_label, head))
        return _refuse_weighted_pairs(draft, path)

    def moves(self, data: Mapping[Any, Any], path: Path, in_moves: bool) -> Draft:
        """Read `{move: child, ...}` or `{"min": [child, ...]}`."""
        if len(data) == 1:
            ((key, below),) = data.items()
            if (player := player_called(key)) is not None and is_list(below):
                draft = self.inner(below, (*path, key))
                draft.player = player
                return _refuse_weighted_pairs(draft, path)
            if not in_moves:
                problem = (
                    f"has one key, {quote(key)}, which may be its name or its only move. "
                    'Write {"name": ..., "children": [...]}, or give the child a "move".'
                )
                raise FlawAtPath("The node", path, problem)
        self.count(len(data))
        draft = Draft()
        for key, below in data.items():
            move = check_at(path, "The node", as_label, key)
            draft.children.append(self.node(below, (*path, key), in_moves=True))
            draft.children[-1].move = move
        return draft

    def record(self, data: Mapping[Any, Any], path: Path) -> Draft:
        """Read `{"name": ..., "player": ..., "children": [...]}`, which can describe any node."""
        for key in data:
            if key not in FIELDS:
                problem = f"has the unknown key {quote(key)}. Use {', '.join(FIELDS)}."
                raise FlawAtPath("The node", path, problem)
        given = {key: without_numpy(data[key]) for key in data if data[key] is not None}
        children = given.get("children", [])
        if isinstance(children, Mapping):
            draft = self.moves(children, (*path, "children"), in_moves=True)
        elif is_list(children):
            draft = self.inner(children, (*path, "children"))
        else:
            raise FlawAtPath("The children", (*path, "children"), "must be a list.")
        if "name" in given:
            draft.name = str(check_at((*path, "name"), "The node", as_label, given["name"]))
        if "move" in given:
            draft.move = check_at((*path, "move"), "The node", as_label, given["move"])
        if "board" in given:
            draft.board = check_at((*path, "board"), "The board", as_board, given["board"])
        if "players" in given:
            place, players = (*path, "players"), given["players"]
            draft.players = check_at(place, "The number of players", as_player_number, players)
        if is_list(given.get("value")):
            draft.payoffs = tuple(
                check_at((*path, "value", i), "The payoff", as_value_or_text, payoff)
                for i, payoff in enumerate(given["value"])
            )
        elif "value" in given:
            draft.value = check_at((*path, "value"), "The value", as_value_or_text, given["value"])
        if "probabilities" in given:
            _set_probabilities(draft, given["probabilities"], (*path, "probabilities"))
        if type(given.get("player")) is int:
            draft.turn = (
                check_at((*path, "player"), "The player", as_player_number, given["player"]) - 1
            )
        elif "player" in given:
            draft.player = player_called(given["player"])
            if draft.player is None:
                raise FlawAtPath("The player", (*path, "player"), "must be max, min or chance.")
        return draft


def is_list(data: object) -> bool:
    return isinstance(data, LISTS)


def is_record(data: Mapping[Any, Any]) -> bool:
    """Whether a dict is a record: the fields of one node, and not a dict from moves to children."""
    return "children" in data or "value" in data


def starts_with_name(data: Any) -> bool:
    return is_list(data) and len(data) > 0 and isinstance(data[0], str)


def _has_list_of_children(data: Any, first: int) -> bool:
    """Whether the children are in a list of their own, as in `("B", [3, 5])`."""
    return len(data) == first + 1 and is_list(data[first]) and not starts_with_name(data[first])


def without_numpy(data: Any) -> Any:
    """Turn a numpy array into nested lists. Anything else is returned as it is."""
    if not hasattr(data, "tolist"):
        return data
    check_count(getattr(data, "size", 0))
    return data.tolist()


def as_value_or_text(given: object) -> float:
    """Check a value that may be given as text, which is how JSON has to write inf or 1/3."""
    typed = typed_number(given) if isinstance(given, str) else None
    return as_value(given if typed is None else typed)


def _set_probabilities(draft: Draft, probabilities: Any, path: Path) -> None:
    if not is_list(probabilities) or len(probabilities) != len(draft.children):
        raise FlawAtPath(
            "The probabilities", path, "must be a list with one number for each child."
        )
    draft.player = CHANCE
    for i, child in enumerate(draft.children):
        child.probability = check_at(
            (*path, i), "The probability", as_value_or_text, probabilities[i]
        )


def looks_like_weighted_pairs(children: list[Draft]) -> bool:
    """Whether the children of a chance node could be meant as `(probability, outcome)` pairs."""
    firsts = [child.children[0].value or 0 for child in children if len(child.children) == 2]
    fractions = len(firsts) == len(children) and all(0 < first < 1 for first in firsts)
    return fractions and abs(fsum(firsts) - 1) < 0.05


def _refuse_weighted_pairs(draft: Draft, path: Path) -> Draft:
    if draft.player == CHANCE and looks_like_weighted_pairs(draft.children):
        problem = (
            "may hold probabilities, or nodes with two children. "
            'Write {"probabilities": [...], "children": [...]}.'
        )
        raise FlawAtPath("The chance node", path, problem)
    return draft


def children_in(data: Any) -> Collection[Any]:
    """The children that `DataReader` will find in a node, without any that may be its value."""
    if not isinstance(data, LISTS_AND_DICTS):
        data = without_numpy(data)
    if isinstance(data, LISTS):
        return _after_heading(data) if data and isinstance(data[0], str | Player) else data
    if not isinstance(data, DICTS):
        return ()
    if is_record(data):
        if (data := data.get("children")) is None:
            return ()
        if not isinstance(data := without_numpy(data), DICTS):
            return data if is_list(data) else ()
    if len(data) == 1:
        ((key, below),) = data.items()
        if is_list(below) and player_called(key) is not None:
            children: Collection[Any] = below
            return children
    return data.values()


def _after_heading(data: Any) -> Collection[Any]:
    """The children in a list that starts with a name or a player."""
    if len(data) == 2 and not isinstance(data[1], LISTS):
        return ()  # nearly always a named leaf
    first = 1
    if len(data) > 2 and (data[1] is None or is_number(data[1])):
        others = data[2] if _has_list_of_children(data, 2) else data[2:]
        if data[1] is None or all(map(starts_with_name, others)):
            first = 2
    children: Collection[Any] = data[first] if _has_list_of_children(data, first) else data[first:]
    return children


def check_entry_count(data: Mapping[Any, Any]) -> None:
    """Refuse a table of children, or a dict of moves, that is too big from its lengths alone.

    Each entry is a node, and its items are children, except for as many as a record has fields.
    """
    check_count(len(data))
    check_count(sum(len(e) - len(FIELDS) for e in data.values() if isinstance(e, LISTS_AND_DICTS)))


def is_children_table(data: Mapping[Any, Any]) -> bool:
    """Whether a dict's entries refer to nodes by name. In a dict of moves, they do not."""
    for key, entry in data.items():
        if isinstance(entry, Mapping) and is_record(entry):
            continue
        for _, child in _edges(entry):
            if isinstance(child, str) and (child in data or player_called(child) is None):
                return True
            if is_list(entry) and type(child) is int and child in data and child != key:
                problem = "may be a leaf or the number of a node. Put names and moves in quotes."
                raise FlawAtPath(f"The {child} in the list", (key,), problem)
    return False


def read_children_table(table: Mapping[Any, Any]) -> Draft:
    """Read a dict from each node's name to its children or its value.

    The root is the only node that is not a child of another. A node with two parents is copied.
    """
    _check_table_size(table)
    below = {name: _named_children(table, name) for name in table}
    try:
        TopologicalSorter(below).prepare()
    except CycleError as error:
        cycle = error.args[1][::-1]
        route = " -> ".join(map(quote, cycle[:6])) + (" ..." if cycle[6:] else "")
        raise FlawAtPath("The node", (cycle[0],), f"is in a cycle: {route}.") from None
    children = {child for names in below.values() for child in names}
    root, *others = [name for name in table if name not in children]
    if others:
        problem = f"cannot be reached from {quote(root)}, and a tree has one root."
        raise FlawAtPath(f"The node {quote(others[0])}", (others[0],), problem)
    return _table_node(table, root, (root,), 0)


def _check_table_size(table: Mapping[Any, Any]) -> None:
    """Count exactly the nodes below the root. A node with two parents counts twice."""

    def children_of(name: Any) -> Collection[Any]:
        return _entry_items(table.get(name)) if isinstance(name, str) or name is root else ()

    named = {c for entry in table.values() for c in _entry_items(entry) if isinstance(c, str)}
    root = next((name for name in table if name not in named), None)
    check_size(root, children_of, is_large=len(table) > FEW_NODES)


def _entry_items(entry: Any) -> Collection[Any]:
    if isinstance(entry, LISTS):
        return entry
    return entry.values() if isinstance(entry, DICTS) else ()


def _edges(entry: Any) -> list[tuple[Any, Any]]:
    """The children in a table's entry, each with its move or its index."""
    if isinstance(entry, Mapping):
        return list(entry.items())
    return list(enumerate(entry)) if is_list(entry) else []


def _named_children(table: Mapping[Any, Any], name: Any) -> list[str]:
    edges = [(key, child) for key, child in _edges(table[name]) if isinstance(child, str)]
    for key, child in edges:
        if child not in table:
            problem = "has neither children nor a value. Give it an entry of its own."
            raise FlawAtPath(f"The node {quote(child)}", (name, key), problem)
    return [child for _, child in edges]


def _table_node(table: Mapping[Any, Any], given: Any, path: Path, ply: int) -> Draft:
    if ply > MAX_DEPTH:
        raise FlawAtPath("The node", path, TOO_DEEP)
    if is_list(given) and ply and given and all(map(is_number, given)):
        return Draft(payoffs=tuple(check_at(path, "The payoff", as_value, x) for x in given))
    if not isinstance(given, str) and ply:
        return Draft(check_at(path, "The leaf", as_value, given))
    entry, path = table[given], (given,)
    draft = Draft(name=str(check_at(path, "The node", as_label, given)))
    if not is_list(entry) and not isinstance(entry, Mapping):
        draft.value = check_at(path, "The leaf", as_value, entry)
    for key, child in _edges(entry):
        draft.children.append(_table_node(table, child, (given, key), ply + 1))
        if isinstance(entry, Mapping):
            draft.children[-1].move = check_at(path, "The node", as_label, key)
    check_at(path, f"The node {quote(given)}", check_node, draft)
    return draft


def from_leaves(leaves: list[Draft], branching: object) -> Draft:
    """The full tree that has these leaves, from left to right."""
    width, full = whole_number("branching", branching, 2), 1
    while full < len(leaves):
        full *= width
    if full != len(leaves):
        raise ValueError(
            f"{len(leaves):,} leaves do not fill a tree of branching {width}. "
            f"It takes {full // width:,} or {full:,}."
        )
    check_leaf_count(full, width)
    while len(leaves) > 1:
        leaves = _group(leaves, width)
    return leaves[0]


def random_draft(branching: object, depth: object, seed: object) -> Draft:
    """A full tree whose leaves are different whole numbers, in a random order."""
    width, plies = whole_number("branching", branching, 1), whole_number("depth", depth, 0)
    if plies > MAX_DEPTH:
        raise ValueError(f"The tree {TOO_DEEP}")
    check_count(sum(width**ply for ply in range(plies + 1)))
    if seed is not None and not isinstance(seed, Integral | str):
        raise ValueError("seed= must be a whole number or a string.")
    # Only random() is sure to give the same numbers in every version of Python. shuffle() is not.
    next_random = Random(None if seed is None else str(seed)).random
    largest = max(20, width**plies // 2)
    shuffled = sorted(range(-largest, largest + 1), key=lambda _: next_random())
    level = [Draft(value) for value in shuffled[: width**plies]]
    for _ in range(plies):
        level = _group(level, width)
    return level[0]


def _group(level: list[Draft], width: int) -> list[Draft]:
    """Make the level above this one, with a parent for every `width` nodes."""
    return [Draft(children=level[i : i + width]) for i in range(0, len(level), width)]
