"""A draft as text that reads back the same: in short for people, and as JSON for a file."""

import json
from collections.abc import Callable
from math import isinf
from typing import Any

from gametree.files import Format
from gametree.games.game import CHANCE
from gametree.trees.draft import Draft, player_called
from gametree.trees.from_data import FIELDS, may_be_weighted

FORMAT = Format("a saved tree", "gametree-tree", version=1)
WIDTH = 88


def as_text(draft: Draft, width: float = WIDTH) -> str:
    return _layout(_short(draft), width)


def as_json(draft: Draft) -> str:
    saved = FORMAT.header | {"tree": _full(draft)}
    return _layout(saved, WIDTH) + "\n"


def _full(draft: Draft) -> dict[str, Any]:
    record = _record(draft, _full)
    if draft.value is not None and isinf(draft.value):
        record["value"] = str(draft.value)  # JSON has no infinity
    return record


def _record(draft: Draft, write: Callable[[Draft], Any]) -> dict[str, Any]:
    fields = (
        draft.name,
        None if draft.player is None else draft.player.name.lower(),
        draft.move,
        draft.value,
        [child.probability for child in draft.children if child.probability] or None,
        [write(child) for child in draft.children] or None,
    )
    return {key: field for key, field in zip(FIELDS, fields, strict=True) if field is not None}


def _short(draft: Draft, keyed: bool = False) -> Any:
    """The plainest shape that has only one reading. A `keyed` node's move is written above it."""
    by_move = len(draft.children) > 1 and all(map(_can_be_keyed, draft.children))
    record = _record(draft, lambda child: _short(child, by_move))
    if by_move:
        record["children"] = dict(zip(draft.moves(), record["children"], strict=True))
    if keyed:
        del record["move"]
    match list(record):
        case ["value"]:
            return draft.value
        case ["children"]:
            return record["children"]
        case ["player", "children"] if len(draft.children) > 1 and not by_move:
            if draft.player != CHANCE or not may_be_weighted(draft.children):
                return [record["player"], *record["children"]]
        case ["name", "value"] if _is_plain_name(record["name"]):
            return [draft.name, draft.value]
        case ["name", "children"] if _is_plain_name(record["name"]) and not by_move:
            first, *others = record["children"]
            estimate = others and not isinstance(first, list | dict) and isinstance(others[0], list)
            if others and not estimate:  # a number before lists looks like the node's own value
                return [draft.name, first, *others]
    return record


def _can_be_keyed(child: Draft) -> bool:
    """Whether `{move: child}` is sure not to be taken for a table of names, or for one node."""
    if not isinstance(child.move, str) or child.name is not None:
        return False
    return _is_plain_name(child.move) and child.move not in (*FIELDS, "format")


def _is_plain_name(name: str) -> bool:
    """Whether a name at the head of a list is sure not to be taken for a player or a number."""
    numeric = name.lower() in ("inf", "infinity", "nan")
    return name.isascii() and name.isidentifier() and player_called(name) is None and not numeric


def _layout(data: Any, width: float, indent: str = "") -> str:
    """A list or a dict on one line if it fits, and otherwise with a line for each item."""
    if not isinstance(data, list | dict):
        return json.dumps(data, ensure_ascii=False) if isinstance(data, str) else repr(data)
    inner = indent + "  "
    if isinstance(data, dict):
        ends, items = "{}", [f'"{k}": {_layout(v, width, inner)}' for k, v in data.items()]
    else:
        ends, items = "[]", [_layout(item, width, inner) for item in data]
    if sum(len(item) + 2 for item in items) <= width and not any("\n" in item for item in items):
        return ends[0] + ", ".join(items) + ends[1]
    return f"{ends[0]}\n{inner}" + f",\n{inner}".join(items) + f"\n{indent}{ends[1]}"
