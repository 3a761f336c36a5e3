"""A running function's variables as short texts, and its window if it has one."""

import re
from collections.abc import Mapping
from functools import lru_cache
from itertools import islice
from math import inf
from sys import float_info
from types import ModuleType
from typing import Any

from gametree.games.game import Player
from gametree.search.base import Result
from gametree.text import clip, show_number
from gametree.trace.bounds import Bounds
from gametree.usercode.answer import is_number
from gametree.usercode.signature import role_of

ADDRESS = re.compile(r"( object)? at 0x[0-9a-fA-F]+")
WIDEST, MOST_ITEMS = 60, 9
BRACKETS: dict[type, str] = {list: "[]", tuple: "()", set: "{}", dict: "{}"}


def variables_of(local: Mapping[str, Any], game: object) -> dict[str, Any]:
    """The locals that are data. `self` gives way to the numbers that it holds."""
    found: dict[str, Any] = {}
    for name, value in local.items():
        if name == "self":
            held = getattr(value, "__dict__", {}).items()
            found |= {f"self.{key}": item for key, item in held if is_number(item)}
        elif not (value is game or callable(value) or type(value) is ModuleType):
            found[name] = value
    return found


def as_float(number: Any) -> float:
    if abs(number) > float_info.max:
        return inf if number > 0 else -inf
    return float(number)


def show(value: Any, nesting: int = 2) -> str:
    """Like `repr`, but on one short line, quick for a big collection, and never failing."""
    kind = type(value)
    try:
        if kind is float or kind is int:
            text = show_number(value) if kind is float else str(value).replace("-", "−")
        elif kind is Result:
            text = f"Result({show(value.value)}, {show(value.move)})"
        elif kind in BRACKETS and value:
            items = [
                show(item, nesting - 1) + (f": {show(value[item], 0)}" if kind is dict else "")
                for item in islice(value, MOST_ITEMS if nesting else 0)
            ]
            text = ", ".join(items + ["…"] * (len(value) > len(items))).join(BRACKETS[kind])
        else:
            text = ADDRESS.sub("", " ".join(repr(value).split()))
    except Exception:
        text = f"<{kind.__name__}>"
    return clip(text, WIDEST)


def is_constant(value: Any) -> bool:
    """Whether a value's text will stay as it is."""
    return value is None or type(value) in (int, float, bool, str, Player)


def window_of(variables: Mapping[str, Any]) -> Bounds | None:
    """α and β, if two variables are named like them and hold numbers."""
    edges = [variables[name] for name in _window_names(tuple(variables))]
    if edges and all(is_number(edge) and edge == edge for edge in edges):
        return as_float(edges[0]), as_float(edges[1])
    return None


@lru_cache(maxsize=1024)
def _window_names(names: tuple[str, ...]) -> tuple[str, ...]:
    # The last one wins: a local over an attribute, and `alpha` over an action called `a`.
    ranked = sorted(names, key=lambda name: (name not in "ab", "." not in name, len(name)))
    roles = {role_of(name.removeprefix("self.")): name for name in ranked}
    return (roles["alpha"], roles["beta"]) if {"alpha", "beta"} <= roles.keys() else ()
