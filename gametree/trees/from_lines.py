"""Reads a tree that has a line for each node, with its children after it: `A: B C`.

It also recognises DOT and Mermaid, which are refused. They describe a drawing, in which a number
may be a name, a value or a bound, and only a shape or a colour says who moves.
"""

import re
from collections.abc import Iterator
from itertools import islice
from typing import Any

from gametree.games.game import Player
from gametree.trees.draft import Draft, Flaw, is_number, player_called, quote
from gametree.trees.from_data import FlawAtPath, is_list, read_children_table
from gametree.trees.from_text import BLANK, CELL_ERROR, each_line, parse, typed_number
from gametree.trees.size import check_count
from gametree.trees.text_size import check_lines_size

LINE = re.compile(
    rf"""[{BLANK}]*+ (?P<quote>["']?) (?P<name>\w++'*?) (?P=quote) [{BLANK}]*+
    (?: \( (?P<player>max|min|chance) \) [{BLANK}]*+ )?
    (?P<sign>:|=|->|→) (?P<rest>.*+)""",
    re.VERBOSE | re.IGNORECASE,
)
EXAMPLE = 'Write a line for each node, such as "A: B C", "B: 3 5" and "C = 2".'
DRAWINGS = {
    "Graphviz's DOT": r"""^[ \t]*+(?:strict\s++)?(?:di)?graph\b\s*+(?:"[^"\n]*+"|\w++)?\s*+\{""",
    "Mermaid": r"^[ \t]*+(?:```mermaid|(?:flowchart|graph)[ \t]++(?:T[DB]|BT|LR|RL)\b|\w.*-->)",
}


def refuse_drawing(text: str) -> None:
    """If a text that could not be read is DOT or Mermaid, say so."""
    for name, pattern in DRAWINGS.items():
        if re.search(pattern, text[:20_000], re.MULTILINE | re.IGNORECASE):
            raise ValueError(
                f"This looks like {name}, which describes a drawing and is not read as a game "
                f"tree. {EXAMPLE} Or write nested lists, such as [[3, 5], 2]."
            ) from None


def has_node_lines(text: str) -> bool:
    """Whether the text starts with such lines. One line with `=` is code: `tree = [3, 5]`."""
    top = [LINE.fullmatch(line) for _, line in islice(_lines(text), 2)]
    if not top or not top[0] or not top[0]["rest"].strip():
        return False
    sign, rest = top[0]["sign"], top[0]["rest"]
    if sign == "=":
        is_closed = len(re.findall(r"[\[({]", rest)) == len(re.findall(r"[\])}]", rest))
        return is_closed and len(top) == 2 and top[1] is not None
    return not re.match(r"[\w.:|,\[\] \t\xa0]*+(?:=|<-)", rest)  # as in `tree: list[int] = ...`


def has_only_node_lines(text: str) -> bool:
    """Whether the text can be in no other form. After `A =`, it could still be a tree in code."""
    first = LINE.match(next(_lines(text[:20_000]), (0, ""))[1])
    return first is not None and first["sign"] != "=" and has_node_lines(text)


def read_node_lines(text: str, players: int | None) -> Draft:
    """Read the lines into a table of children by name, which `read_children_table` checks."""
    check_lines_size(text, players)
    table: dict[str, Any] = {}
    line_of: dict[str, int] = {}
    movers: dict[str | None, Player | None] = {}
    for number, line in _lines(text):
        try:
            parts = _parts(line)
            name, entry = parts["name"], _entry(parts, number)
            if name not in table:
                table[name], line_of[name] = entry, number
            elif parts["sign"] in ("->", "→") and is_list(table[name]):
                table[name] += entry  # a line for each edge
            else:
                raise Flaw(f"is about {quote(name)}, as line {line_of[name]} is. Keep only one.")
        except Flaw as flaw:
            raise ValueError(f"Line {number} {flaw}") from None
        check_count(len(table))
        if parts["player"]:
            movers[name] = player_called(parts["player"])
    try:
        root = read_children_table(table)
    except FlawAtPath as error:
        place = line_of[error.path[0]]
        raise ValueError(f"{error.subject} at line {place} {error.problem}") from None
    if len(root.children) == 1 and root.children[0].children:
        raise ValueError(
            f"Line {line_of[str(root.name)]} may be a root with one move, or may only say which "
            "node is the root. Leave it out, or write the tree in brackets."
        )
    nodes = [root]
    for node in nodes:  # the list grows as we go
        node.player = movers.get(node.name)
        nodes += node.children
    return root


def _lines(text: str) -> Iterator[tuple[int, str]]:
    """Each line that is not blank, with its number, and without a comment or a last , or ;."""
    for number, whole in enumerate(each_line(text), 1):
        line = whole.partition("//")[0]
        if "#" in line:
            line = re.split(rf"(?!{CELL_ERROR})#", line, maxsplit=1)[0]
        line = line.rstrip().rstrip(",;")
        if re.search(rf"[^{BLANK}]", line) and not whole.lstrip().startswith("```"):
            yield number, line


def _parts(line: str) -> re.Match[str]:
    parts = LINE.fullmatch(line)
    if parts is None or re.search("[:;=→]|->", parts["rest"]):
        raise Flaw(f"is {quote(line.strip())}, which is not one node and its children. {EXAMPLE}")
    if parts["name"].isdecimal() or typed_number(parts["name"]) is not None:
        raise Flaw(
            f"calls a node {parts['name']}, so a number after it may be a leaf or a node. "
            "Start each name with a letter."
        )
    if player_called(parts["name"]) is not None:
        raise Flaw(f'starts with a player. Give the node a name, as in "A ({parts["name"]}): B C".')
    return parts


def _entry(parts: re.Match[str], number: int) -> Any:
    """What follows a node's name: its value, or a list of its children."""
    if re.fullmatch(r"\s*\S?\d+,\d+", parts["rest"]):
        raise Flaw("may have a decimal comma. Write 1.5 for one number, or 1, 5 for two.")
    try:
        items = parse(parts["rest"])
    except ValueError:  # read it again in its own line and column, so that the error gives those
        items = parse("\n" * (number - 1) + " " * parts.start("rest") + parts["rest"])
    if len(items) == 1 and is_number(items[0]) and parts["sign"] in ":=":
        return items[0]
    children = items[0] if len(items) == 1 and is_list(items[0]) else items
    if not children:
        raise Flaw(f"gives {quote(parts['name'])} neither children nor a value.")
    return list(children)
