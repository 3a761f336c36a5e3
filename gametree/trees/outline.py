"""Trees as slides have them, with a node on each line and no brackets."""

import re
from collections.abc import Iterator
from io import StringIO
from itertools import islice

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
    player_called,
    quote,
)
from gametree.trees.tokens import typed_number

# The private-use characters are the bullets of symbol fonts, as Word and PowerPoint paste them.
MARGIN = re.compile(r"(?:[\s•◦▪▫‣●○■□·\uf000-\uf0ff│├└─]|[|`+]--|[-–*|](?=\s))*+")
NODE = re.compile(
    r"""(?:(?P<name>(?!inf(?:inity)?$)[^\W\d]\w*+'*+)\s*+
           (?:\((?P<player>max|min|chance)\)\s*+)?[:=]?\s*+)?
        (?P<value>[^\s\[\](){},;:=]++)?""",
    re.VERBOSE | re.IGNORECASE,
)


def is_outline(text: str) -> bool:
    """Whether a lone word stands first, with a node indented below it."""
    top = [(margin, NODE.fullmatch(rest)) for _, margin, rest in islice(_lines(text), 2)]
    match top:
        case [(outer, root), (inner, child)] if root and child:
            return not root["value"] and "=" not in root[0] and len(inner) > len(outer)
    return False


def read_outline(text: str) -> Draft:
    """The tree in which each line is a child of the nearest one above that is indented less."""
    if sum(1 for _ in islice(_lines(text), MAX_NODES + 1)) > MAX_NODES:
        raise ValueError(f"The tree {TOO_BIG}")
    nodes: list[tuple[int, Draft]] = []
    above: list[tuple[int, Draft]] = []  # the latest node and its ancestors, with their indents
    dashed: dict[bool, int] = {}  # the first line below the root with a dash, and without
    line = 0
    try:
        for line, margin, rest in _lines(text):
            node, indent = _node(rest), len(margin)
            if above:
                _climb(above, indent)
                above[-1][1].children.append(node)
                dashed.setdefault(bool(re.search(r"(?<!-)[-–]\s*$", margin)), line)
            above.append((indent, node))
            nodes.append((line, node))
        if len(dashed) == 2:
            line = dashed[True]
            raise Flaw("follows a dash, which may be a minus sign. Use it on every line, or none.")
        for line, node in nodes:  # noqa: B007  (a flaw's message needs the line)
            if not node.children and node.value is None:
                raise Flaw("has no value, and nothing is indented below it.")
            check_node(node)
    except Flaw as flaw:
        raise ValueError(f"The node at line {line} {flaw}") from None
    return nodes[0][1]


def _lines(text: str) -> Iterator[tuple[int, str, str]]:
    """The number, the margin and the rest of each line that holds more than a comment."""
    for number, whole in enumerate(StringIO(text), 1):
        line = whole.partition("#")[0].rstrip()
        margin = found[0] if (found := MARGIN.match(line)) else ""
        if (rest := line[len(margin) :]) and not rest.startswith("```"):
            yield number, margin.expandtabs(), rest


def _node(text: str) -> Draft:
    parts = NODE.fullmatch(text)
    value = typed_number(parts["value"]) if parts and parts["value"] else None
    if parts is None or (parts["value"] and value is None):
        raise Flaw(f"is {quote(text)}. Give a line one node, such as B, B (MIN), 3 or D = 3.")
    node = Draft(None if value is None else as_value(value))
    node.player = player_called(parts["player"] or parts["name"])
    if parts["name"] and (parts["player"] or node.player is None):
        node.name = str(as_label(parts["name"]))
    return node


def _climb(above: list[tuple[int, Draft]], indent: int) -> None:
    """Leave in `above` the ancestors of a line with this indent."""
    sibling = indent
    while above and above[-1][0] >= indent:
        sibling = above.pop()[0]
    if not above:
        raise Flaw("is not indented below the root. A tree has one root.")
    if sibling != indent:
        raise Flaw("lines up with no node above it. Indent it as far as its siblings.")
    if len(above) > MAX_DEPTH:
        raise Flaw(TOO_DEEP)
