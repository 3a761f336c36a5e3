"""Where each part of a figure goes on the page. Graphviz and LaTeX both draw from this layout.

Each ply is a horizontal band that is tall enough for all its text. Edges run only between the
bands, so an edge never crosses any text. From the top down, a node has a heading, a board, a
symbol and a footnote. Its result and its named labels stand in one column to the right of the
symbol, which takes less width than putting text on both sides.
"""

from __future__ import annotations

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from itertools import pairwise, zip_longest
from typing import Literal, TypeVar

from gametree.games.game import CHANCE, Player
from gametree.text import clip
from gametree.view.figure.canvas import BOLD, CELL, LEADING, MONO, Point, text_width, wrap
from gametree.view.figure.spec import BLANK, FigureNode, FigureSpec

T = TypeVar("T")
Span = tuple[float, float]  # a left and a right edge

INK, GREY, FAINT = "#1f2933", "#59636f", "#a3acb7"
BLUE, ORANGE, RED = "#1552b8", "#c2610c", "#b42318"
STYLES = {  # for each status, the colours of a node's outline, fill and text
    "plain": (INK, "#ffffff", INK),
    "unseen": (FAINT, "#ffffff", GREY),
    "open": (BLUE, "#dbe9fe", INK),
    "done": (INK, "#eef1f4", INK),
    "pruned": (GREY, "#ffffff", GREY),
}
LARGE, MEDIUM = 15, 12.5  # font sizes
LINE = 15  # the distance between the lines of a heading or a footnote
LABEL_WIDTH, LABEL_LENGTH = 130, 120  # a name is wrapped to this width, and clipped to this length


@dataclass
class Label:
    """One line of text around a node.

    A "move" or a "name" is centred on the point `at`. The other kinds are in the column beside the
    symbol, and start at that point.
    """

    kind: Literal["move", "name", "result", "named", "stressed"]
    at: Point
    colour: str
    text: str
    prefix: str = ""  # the name of a named label, and a space

    @property
    def is_centred(self) -> bool:
        return self.kind in ("move", "name")


@dataclass
class Place:
    """One node's lines of text, the sizes of its parts, and its position."""

    inside: str  # the text in the symbol
    move: list[str]  # the first lines of the heading: the move and its probability
    title: list[str]  # the rest of the heading: a long name, and the node's own value
    footnote: list[str]
    symbol: Point  # the width and height of its triangle, circle or box
    board: Point  # the width and height of its board
    column: float  # the width of the result and the named labels

    # Points on the vertical line through the node, from the top down.
    inlet: Point = 0j  # where the edge from the parent meets the band
    top: Point = 0j  # where the node itself starts
    centre: Point = 0j  # of the symbol
    outlet: Point = 0j  # where the edges to the children leave the band

    @property
    def heading(self) -> list[str]:
        return self.move + self.title

    @property
    def foot(self) -> Point:
        return self.centre + 0.5j * self.symbol.imag

    @property
    def board_centre(self) -> Point:
        return self.centre - 0.5j * (self.symbol + self.board + 4j).imag

    @property
    def above(self) -> float:
        """The height of the heading and the board."""
        return len(self.heading) * LINE + 3 * bool(self.heading) + self.board.imag


class Layout:
    """The position of every node, label and mark of a figure.

    `spell` turns a text into the characters that will be printed, so that they can be measured.
    """

    def __init__(self, spec: FigureSpec, spell: Callable[[str], str] = str) -> None:
        self.spec, self.spell = spec, spell
        nodes = spec.nodes
        # The distance between named labels. Blanks are further apart, to leave room to write.
        self.leading = 19 if any(text == BLANK for node in nodes for _, text in node.labels) else 13
        # The most named labels that any node has, at any step.
        self.label_count = max(len(dict([*node.labels, *node.all_labels])) for node in nodes)
        places = {node: self._measure(node) for node in nodes}
        spans = {node: self._spans(place) for node, place in places.items()}
        xs = tidy_positions(spec.root, lambda node: node.children, spans.__getitem__, gap=5)
        self.places = {node: places[node] for node in xs}  # breadth first
        sides = [x + side for node, x in xs.items() for span in spans[node] for side in span]

        # The y and the player's name, for each ply in which only one player moves.
        self.rows: list[tuple[float, str]] = []
        self.bottom, ply = 0.0, [spec.root]
        while ply:
            self.bottom = self._place_ply(ply, xs, self.bottom)
            ply = [child for node in ply for child in node.children]
        self.left, self.right = min(sides) - 2, max(sides) + 4
        # Make room for each player's name, to the left of the nodes in its ply and those above.
        for y, word in self.rows:
            band = (node for node, place in places.items() if place.inlet.imag <= y)
            start = min(xs[node] + left for node in band for left, _ in spans[node])
            self.left = min(self.left, start - text_width(word, MEDIUM - 2) - 10)

    def labels(self, node: FigureNode) -> list[Label]:
        """All the text around a node: its heading, its footnote, and the column beside it."""
        place, labels = self.places[node], list[Label]()
        for row, line in enumerate(place.heading):
            at, colour = place.top + 1j * (9 + row * LINE), STYLES[node.status][2]
            labels.append(Label("move" if row < len(place.move) else "name", at, colour, line))
        for row, line in enumerate(place.footnote):
            labels.append(Label("name", place.foot + 1j * (10 + row * LINE), GREY, line))

        start = place.centre + place.symbol.real / 2 + 3
        if self.label_count:  # the result moves up, to leave room for the named labels
            start += 1j * (7 - place.symbol.imag / 2)
        if node.result:
            labels.append(Label("result", start, INK, node.result))
        for row, (name, text) in enumerate(node.labels, 1):
            at = start + 1j * (1 + row * self.leading)
            if name == node.stressed:
                labels.append(Label("stressed", at, RED, text, f"{name} "))
            else:
                colour = BLUE if node.status == "open" else INK
                labels.append(Label("named", at, colour, text, f"{name} "))
        return labels

    def cut_mark(self, parent: FigureNode, child: FigureNode) -> list[tuple[Point, Point]]:
        """Two bars across an edge. They go near the child, where the edges are furthest apart."""
        start, end = self.places[parent].outlet, self.places[child].inlet
        along = (end - start) / abs(end - start)
        return bars(end - along * min(abs(end - start) * 0.4, 26), along)

    def arrows(self) -> list[tuple[Point, Point, Point]]:
        """Each segment of the arrow: its start, a point that it bends towards, and its tip."""
        segments = []
        for source, target in pairwise(self.spec.arrow):
            start, end = self.places[source].outlet, self.places[target].inlet
            along = (end - start) / abs(end - start)
            sideways = along * (1j if along.real > 0 else -1j)  # to below the edge
            clearance = 4 + 32 * along.real**8  # larger if the edge is nearly horizontal
            tail = start + 0.2 * (end - start) + 4 * sideways
            tip = end - clearance * along + 6 * sideways
            segments.append((tail, (tail + tip) / 2 + min(abs(tip - tail) / 7, 9) * sideways, tip))
        return segments

    def _measure(self, node: FigureNode) -> Place:
        """Wrap a node's text and work out its sizes. It is given a position later."""

        def width(text: str, size: float, *font: str) -> float:
            return text_width(self.spell(text), size, *font)

        def lines(*texts: str) -> list[str]:
            clipped = (clip(text, LABEL_LENGTH) for text in texts)
            return [line for text in clipped for line in wrap(text, MEDIUM, LABEL_WIDTH)]

        board = 0j
        if node.board and isinstance(node.board, str):
            height = (node.board.count("\n") + 1) * (MEDIUM - 2) * LEADING
            board = complex(width(node.board, MEDIUM - 2, MONO) + 12, height + 14)
        elif node.board:
            board = complex(len(node.board[0]) * CELL + 6, len(node.board) * CELL + 10)
        edge = (
            f"{node.move} ({node.chance})"
            if node.move and node.chance
            else node.move or node.chance
        )

        if node.player is None:
            room = max(width(text, LARGE) for text in {node.value, *node.all_results})
            symbol = complex(max(28, room + 8), 22 if board else 28)
            return Place(node.value, lines(edge), [], lines(node.name), symbol, board, 0)

        height = 12 + 2 * self.leading
        symbol = 24 + 22j if board else complex(height if node.player == CHANCE else 40, height)
        if board and node.player == CHANCE:
            symbol = 22 + 22j
        fits = width(node.name, MEDIUM) <= (28 if node.player == CHANCE else 23)
        own = node.value and f"own value {node.value}"
        column = max(
            *(width(text, LARGE, BOLD) for text in {"", node.result, *node.all_results}),
            *(width(" ".join(pair), MEDIUM) for pair in {*node.labels, *node.all_labels}),
            0,
        )
        inside, title = (node.name, lines(own)) if fits else ("", lines(node.name, own))
        return Place(inside, lines(edge), title, lines(node.more), symbol, board, column)

    def _spans(self, place: Place) -> list[Span]:
        """The room that a node needs around its x in three rows: heading, symbol and footnote."""

        def half_width(lines: list[str]) -> float:
            return max((text_width(self.spell(line), MEDIUM) for line in lines), default=0) / 2

        above = max(place.board.real / 2, half_width(place.heading))
        below = half_width(place.footnote)
        side = place.symbol.real / 2
        right = side + (place.column and place.column + 4)
        # A leaf's footnote can be level with a taller neighbour's symbol, so it needs room there.
        if place.footnote and not place.column:
            side = right = max(side, below)
        return [(-above, above), (-side, right), (-below, below)]

    def _place_ply(self, ply: list[FigureNode], xs: dict[FigureNode, float], top: float) -> float:
        """Place one ply, and return the top of the next."""
        places = [self.places[node] for node in ply]
        y = top + max(place.above for place in places)
        height = max(place.symbol.imag for place in places)
        if self.label_count and any(node.player is not None for node in ply):
            height = max(height, 12 + self.label_count * self.leading)
        for node, place in zip(ply, places, strict=True):
            x = xs[node]
            place.inlet, place.top = complex(x, top), complex(x, y - place.above)
            place.centre = complex(x, y + place.symbol.imag / 2)
            place.outlet = complex(x, y + height)
        players = {node.player for node in ply if node.player is not None}
        if len(players) == 1:
            self.rows.append((y + height / 2, Player(players.pop()).name))
        footnotes_end = max(place.foot.imag + len(place.footnote) * LINE + 6 for place in places)
        # The further the children spread sideways, the more height their edges are given.
        spreads = [xs[node.children[-1]] - xs[node] for node in ply if node.children]
        edges = min(max(40, max(spreads) / 4), 120) if spreads else 6
        return max(footnotes_end, y + height + edges)


def tidy_positions(
    root: T,
    children: Callable[[T], Sequence[T]],
    spans: Callable[[T], Sequence[Span]],
    gap: float,
) -> dict[T, float]:
    """Each node's x in a tidy drawing, with the root at 0 (after Reingold and Tilford, 1981).

    Each ply is divided into rows, and `spans` gives the room that a node needs in each row, around
    its own x. A subtree's contour is its left and right edge in every row. Neighbouring subtrees
    are pushed together until their contours are only `gap` apart in some row. The edges to a node's
    children count as part of its last row.
    """
    shifts: dict[T, float] = {root: 0}  # each node's x, relative to its parent's

    def contour(node: T) -> list[Span]:
        own, below = list(spans(node)), list[Span]()
        places = []
        for child in children(node):
            shape = contour(child)
            x = max((a[1] - b[0] + gap for a, b in zip(below, shape, strict=False)), default=0)
            moved = [(left + x, right + x) for left, right in shape]
            below = [((a or b)[0], (b or a)[1]) for a, b in zip_longest(below, moved)]
            places.append(x)
        middle = places[-1] / 2 if places else 0
        shifts.update(zip(children(node), (x - middle for x in places), strict=True))
        own[-1] = min(own[-1][0], -middle), max(own[-1][1], middle)
        return own + [(left - middle, right - middle) for left, right in below]

    contour(root)
    xs, queue = {root: 0.0}, [root]
    for node in queue:
        xs.update({child: xs[node] + shifts[child] for child in children(node)})
        queue += children(node)
    return xs


def bars(at: Point, along: Point) -> list[tuple[Point, Point]]:
    """The two short lines that mark a cut, at right angles to the direction `along`."""
    return [(at + (shift - 7j) * along, at + (shift + 7j) * along) for shift in (-2.5, 2.5)]
