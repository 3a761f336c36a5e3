"""A tree as a table of children by name: `{"A": ["B", "C"], "B": [3, 5], "C": 2}`."""

from collections.abc import Mapping
from graphlib import CycleError, TopologicalSorter
from typing import Any

from gametree.trees.draft import (
    MAX_DEPTH,
    MAX_NODES,
    TOO_BIG,
    TOO_DEEP,
    Draft,
    as_label,
    as_value,
    check_node,
    player_called,
    quote,
)
from gametree.trees.from_data import Misread, Path, at, is_list, is_record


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
