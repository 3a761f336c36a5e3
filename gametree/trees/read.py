"""Works out which form a tree was given in, and calls the reader for that form.

When a reader finds a problem, this module adds its place to the message: a line and a column for
text, or a subscript such as `tree[1][0]` for data.
"""

import re
from collections.abc import Mapping
from os import PathLike
from typing import Any

from gametree.files import decode
from gametree.games.game import CHANCE, MAX, MIN, Player
from gametree.trees.cs188 import TreeTest, is_test
from gametree.trees.draft import (
    MAX_TEXT,
    Draft,
    checked_copy,
    is_number,
    player_called,
    quote,
    set_layers,
)
from gametree.trees.from_data import (
    DataReader,
    FlawAtPath,
    as_value_or_text,
    check_at,
    check_entry_count,
    children_in,
    from_leaves,
    is_children_table,
    is_list,
    is_record,
    read_children_table,
)
from gametree.trees.from_lines import (
    EXAMPLE,
    has_node_lines,
    has_only_node_lines,
    read_node_lines,
    refuse_drawing,
)
from gametree.trees.from_text import is_outline, locate, parse, position, read_outline
from gametree.trees.payoffs import set_first_player, set_players, warn_of_tuples
from gametree.trees.size import check_leaf_count
from gametree.trees.text_size import check_brackets_size, check_outline_size
from gametree.trees.write import FORMAT, FORMAT_2

FILE_NAME = re.compile(r"[^\[({\n]{1,300}\.(?:txt|json|test|tree|csv|py|dot|gv|mmd)", re.IGNORECASE)


def read(source: object, branching: int | None, players: int | None = None) -> Draft:
    """Make a checked draft from text, from Python data or from another draft."""
    if isinstance(source, PathLike) or (isinstance(source, str) and _is_file_name(source)):
        raise ValueError(
            f"{quote(str(source))} looks like a file's name. Use Tree.load for a file."
        )
    if isinstance(source, bytes):
        source = decode(source, "The text", limit=MAX_TEXT)
    if isinstance(source, Draft):
        draft = checked_copy(source)
    elif isinstance(source, str):
        draft = _read_text(source, branching, players)
    else:
        if branching is not None and not isinstance(source, Mapping):
            check_leaf_count(len(children_in(source)), branching)
        draft = _read_data(source, players)
    set_players(draft, players)
    if branching is None:
        return draft
    if any(child.children or child.move or child.probability for child in draft.children):
        raise ValueError(
            "branching is for a flat row of leaves, and this tree has a shape already."
        )
    root = from_leaves(draft.children or [draft], branching)
    root.name, root.player = draft.name or root.name, draft.player
    root.players, root.turn = draft.players, draft.turn
    return root


def set_root(draft: Draft, root: object) -> None:
    """Apply the `root=` option, which names the first mover or the player of each ply."""
    if root is None:
        return
    if draft.players:
        return set_first_player(draft, root)
    words: list[Any] = re.findall(r"[^\s,]+", root) if isinstance(root, str) else [root]
    players = [Player(w) if is_number(w) and w in (MAX, MIN) else player_called(w) for w in words]
    layers = [player for player in players if player is not None]
    if not layers or layers != players:
        raise ValueError(
            f"root={quote(root)} is not a player. Use 'max' or 'min', "
            "or one for each ply, such as 'max chance min chance'."
        )
    if layers[0] != CHANCE and any(child.probability for child in draft.children):
        raise ValueError(f"The root has probabilities, so {layers[0]} cannot move there.")
    draft.player = None if layers[0] == MAX else layers[0]
    if len(layers) > 1:
        set_layers(draft, layers)


def _is_file_name(text: str) -> bool:
    return "#" not in text and bool(FILE_NAME.fullmatch(text))


def _read_data(data: object, players: int | None) -> Draft:
    try:
        return _draft_of(data, players)
    except FlawAtPath as error:
        place = "".join(f"[{quote(key)}]" for key in error.path[:12])
        more = "..." if error.path[12:] else ""
        raise ValueError(f"{error.subject} at tree{place}{more} {error.problem}") from None


def _read_text(text: str, branching: int | None, players: int | None) -> Draft:
    """Read a CS188 test, an indented outline, a line for each node, or a tree in brackets."""
    if len(text) > MAX_TEXT:
        raise ValueError(f"The text has more than {MAX_TEXT:,} characters, which is the limit.")
    text = text.lstrip("\ufeff").replace("\r\n", "\n").replace("\r", "\n")
    if is_test(text):
        return TreeTest(text).draft()
    is_indented = is_outline(text, has_payoffs=players is not None)
    if not is_indented and has_only_node_lines(text):
        refuse_drawing(text)
        return read_node_lines(text, players)
    try:
        if is_indented:
            check_outline_size(text)
            return read_outline(text)
        check_brackets_size(text, branching, players)
        return _read_brackets(text, branching, players)
    except ValueError:
        refuse_drawing(text)
        if not has_node_lines(text):
            raise
    return read_node_lines(text, players)


def _read_brackets(text: str, branching: int | None, players: int | None) -> Draft:
    """Read a tree in brackets, or a row of leaves."""
    items = parse(text)
    if not items:
        raise ValueError("The text is empty. A tree looks like [[3, 12], [2, 4]].")
    try:
        if len(items) == 1:
            return _draft_of(items[0], players)
        if players and branching and all(map(is_list, items)):
            return _draft_of(items, players)
        if any(is_list(item) or isinstance(item, dict) for item in items):
            if isinstance(items[0], str):
                problem = "is not part of a tree. Start a comment with #."
                raise FlawAtPath(f"The word {quote(items[0])}", (0,), problem)
            problem = "is outside the first. Put one pair of brackets round the whole tree."
            raise FlawAtPath("The item", (1,), problem)
        if arrows := [i for i, item in enumerate(items) if item in ("->", "→")]:
            problem = f"is out of place. {EXAMPLE}"
            raise FlawAtPath("The arrow", (arrows[0],), problem)
        row = Draft(
            children=[
                Draft(check_at((i,), "The leaf", as_value_or_text, x)) for i, x in enumerate(items)
            ]
        )
        if branching is None:
            raise FlawAtPath("The row of leaves", (0,), "needs a branching factor, or brackets.")
        return row
    except FlawAtPath as error:
        place = position(text, locate(items, (0, *error.path) if len(items) == 1 else error.path))
        raise ValueError(f"{error.subject} at {place} {error.problem}") from None


def _draft_of(data: Any, players: int | None) -> Draft:
    """Read a saved tree, a table of children, or nested lists and dicts."""
    if isinstance(data, Mapping) and isinstance(data.get("format"), str):
        if FORMAT.problem(data) and (problem := FORMAT_2.problem(data)):
            raise FlawAtPath("The data", (), problem)
        if "tree" not in data:
            raise FlawAtPath("The saved tree", (), 'has no "tree" field.')
        return DataReader().read(data["tree"], ("tree",))
    if isinstance(data, Mapping) and not is_record(data):
        check_entry_count(data)
        if is_children_table(data):
            return read_children_table(data)
    draft = DataReader().read(data)
    if players is None and draft.players is None:
        warn_of_tuples(data)
    return draft
