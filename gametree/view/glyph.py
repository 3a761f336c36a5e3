"""The unchanging part of a node's picture in the browser. `static/types.js` has the fields."""

import re
from typing import Any

from gametree.text import clip, show_chance, show_number
from gametree.trace.node import Node
from gametree.trees.tree import TreeNode

Json = dict[str, Any]

SVG_NAMESPACE = "http://www.w3.org/2000/svg"
MOST_LINES, MOST_COLUMNS = 9, 24


def node_id(node: Node) -> str:
    """`r` for the root, `r.2` for its third child, `r.2.0` for that one's first, and so on."""
    return ".".join(["r", *map(str, node._key)])


def node_key(identifier: str) -> tuple[int, ...]:
    return tuple(map(int, identifier.split(".")[1:]))


def glyph(node: Node, is_leaf: bool) -> Json:
    data: Json = {
        "name": node.name,
        "player": node.player.name.lower(),
        "width": 0 if is_leaf else len(node._moves),
    }
    last = node.path[-1] if node.path else None
    is_tree, chance = isinstance(node.state, TreeNode), node._chance
    words = [str(last)] if node.path and (isinstance(last, str) or not is_tree) else []
    if chance is not None:
        words.append(f"({show_chance(chance)})" if words else show_chance(chance))
    if words:
        data["move"] = " ".join(words)
    if is_tree:
        if is_leaf:
            data["value"] = "" if node.state.value is None else show_number(node.state.value)
        return data
    if svg := node._game._thumbnail(node.state, last):
        return data | as_image(svg)
    lines = str(node.state).splitlines() or [""]
    if len(lines) > MOST_LINES:
        lines[MOST_LINES - 1 :] = ["…"]
    return data | {"lines": [clip(line, MOST_COLUMNS) for line in lines]}


def as_image(svg: str) -> Json:
    """A board as an image. Shown as one, it can run no script and restyle nothing."""
    if "xmlns=" not in svg:
        svg = svg.replace("<svg", f'<svg xmlns="{SVG_NAMESPACE}"', 1)
    size = re.search(r"""viewBox=["']\S+ \S+ ([\d.]+) ([\d.]+)""", svg)
    aspect = float(size[1]) / float(size[2]) if size and float(size[2]) else 1
    return {"picture": svg, "aspect": aspect}
