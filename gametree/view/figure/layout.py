"""Where each part of a sheet goes on paper, for Graphviz and LaTeX alike.

Plies are bands that hold every label, and edges run between the bands, so none crosses a label.
From the top, a node has its heading, its board, its symbol and its footnote. Its bounds, α and β
stand in one column to the right of the symbol, which takes less width than a label on each side.
"""

from __future__ import annotations

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from itertools import pairwise, zip_longest
from typing import TypeVar

from gametree.games.game import CHANCE, Player
from gametree.text import clip
from gametree.view.figure.canvas import BOLD, CELL, LEADING, MONO, Point, text_width, wrap
from gametree.view.figure.spec import BLANK, FigureNode, FigureSpec

T = TypeVar("T")
Span = tuple[float, float]  # a left and a right edge


def tidy(
    root: T,
    children: Callable[[T], Sequence[T]],
    spans: Callable[[T], Sequence[Span]],
    gap: float,
) -> dict[T, float]:
    """Each node's x, with the root at 0 (after Reingold and Tilford, 1981).

    A ply is made of lanes, and `spans` gives the room that a node needs in each, around its own
    x. Subtrees are pushed together until they are `gap` apart in some lane. A node's edges use
    its last lane.
    """
    shifts: dict[T, float] = {root: 0}  # from the parent

    def outline(node: T) -> list[Span]:
        own, below = list(spans(node)), list[Span]()
        places = []
        for child in children(node):
            shape = outline(child)
            x = max((a[1] - b[0] + gap for a, b in zip(below, shape, strict=False)), default=0)
            moved = [(left + x, right + x) for left, right in shape]
            below = [((a or b)[0], (b or a)[1]) for a, b in zip_longest(below, moved)]
            places.append(x)
        middle = places[-1] / 2 if places else 0
        shifts.update(zip(children(node), (x - middle for x in places), strict=True))
        own[-1] = min(own[-1][0], -middle), max(own[-1][1], middle)
        return own + [(left - middle, right - middle) for left, right in below]

    outline(root)
    xs, queue = {root: 0.0}, [root]
    for node in queue:
        xs.update({child: xs[node] + shifts[child] for child in children(node)})
        queue += children(node)
    return xs


INK, GREY, FAINT = "#1f2933", "#59636f", "#a3acb7"
BLUE, ORANGE, RED = "#1552b8", "#c2610c", "#b42318"
STYLES = {  # outline, fill, text
    "plain": (INK, "#ffffff", INK),
    "unseen": (FAINT, "#ffffff", GREY),
    "open": (BLUE, "#dbe9fe", INK),
    "done": (INK, "#eef1f4", INK),
    "pruned": (GREY, "#ffffff", GREY),
}
LARGE, MEDIUM = 15, 12.5  # font sizes
LINE = 15  # from one line of a heading or a footnote to the next
LABEL_WIDTH, LABEL_LENGTH = 130, 120  # a name is wrapped to this width, and clipped to this length


@dataclass
class Place:
    """One item's labels and measures."""

    inside: str  # the text in the symbol
    move: list[str]  # the lines above the node that belong to its edge
    title: list[str]  # those below them, which are its own
    footnote: list[str]
    symbol: Point  # a size
    board: Point  # a size
    column: float  # the width of the bounds and the window

    # Points on the node's axis, from the top down.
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
    def above(self) -> float:
        """The height of the heading and the board."""
        return len(self.heading) * LINE + 3 * bool(self.heading) + self.board.imag


class Layout:
    """`spell` gives a text as it will be printed, if that is longer than the text."""

    def __init__(self, sheet: FigureSpec, spell: Callable[[str], str] = str) -> None:
        self.sheet, self.spell = sheet, spell
        items = sheet.items
        # Handwriting needs more room than type.
        self.leading = 19 if any(BLANK in item.window for item in items) else 13
        self.has_windows = any(item.window or item.ever_window for item in items)
        places = {item: self._measure(item) for item in items}
        spans = {item: self._spans(place) for item, place in places.items()}
        xs = tidy(sheet.root, lambda item: item.children, spans.__getitem__, gap=5)
        self.places = {item: places[item] for item in xs}  # breadth first
        sides = [x + side for item, x in xs.items() for span in spans[item] for side in span]

        self.rows: list[tuple[float, str]] = []  # the height of each ply that has one player
        self.bottom, ply = 0.0, [sheet.root]
        while ply:
            self.bottom = self._band(ply, xs, self.bottom)
            ply = [child for item in ply for child in item.children]
        self.left, self.right = min(sides) - 2, max(sides) + 4
        # A row's word needs a margin only where its own band reaches that far.
        for y, word in self.rows:
            band = (item for item, place in places.items() if place.inlet.imag <= y)
            start = min(xs[item] + left for item in band for left, _ in spans[item])
            self.left = min(self.left, start - text_width(word, MEDIUM - 2) - 10)

    def column(self, item: FigureNode) -> list[Point]:
        """Where the bounds, α and β start."""
        place = self.places[item]
        start = place.centre + place.symbol.real / 2 + 3
        if not self.has_windows:
            return [start]
        start += 1j * (7 - place.symbol.imag / 2)
        return [start, *(start + 1j * (1 + line * self.leading) for line in (1, 2))]

    def cut_mark(self, parent: FigureNode, child: FigureNode) -> list[tuple[Point, Point]]:
        """Two bars across an edge, near the child, where the edges of a fan have drawn apart."""
        start, end = self.places[parent].outlet, self.places[child].inlet
        along = (end - start) / abs(end - start)
        return bars(end - along * min(abs(end - start) * 0.4, 26), along)

    def arrows(self) -> list[tuple[Point, Point, Point]]:
        """Each leg of the sheet's arrow: its start, a point that it bends towards, and its tip."""
        legs = []
        for source, target in pairwise(self.sheet.arrow):
            start, end = self.places[source].outlet, self.places[target].inlet
            along = (end - start) / abs(end - start)
            out = along * (1j if along.real > 0 else -1j)  # below the edge, away from the labels
            short = 4 + 32 * along.real**8  # a flat edge runs along the top of its node
            tail, tip = start + 0.2 * (end - start) + 4 * out, end - short * along + 6 * out
            legs.append((tail, (tail + tip) / 2 + min(abs(tip - tail) / 7, 9) * out, tip))
        return legs

    def _measure(self, item: FigureNode) -> Place:
        def width(text: str, size: float, *font: str) -> float:
            return text_width(self.spell(text), size, *font)

        def lines(*texts: str) -> list[str]:
            clipped = (clip(text, LABEL_LENGTH) for text in texts)
            return [line for text in clipped for line in wrap(text, MEDIUM, LABEL_WIDTH)]

        board = 0j
        if item.board and isinstance(item.board, str):
            height = (item.board.count("\n") + 1) * (MEDIUM - 2) * LEADING
            board = complex(width(item.board, MEDIUM - 2, MONO) + 12, height + 14)
        elif item.board:
            board = complex(len(item.board[0]) * CELL + 6, len(item.board) * CELL + 10)
        edge = (
            f"{item.move} ({item.chance})"
            if item.move and item.chance
            else item.move or item.chance
        )

        if item.player is None:
            room = max(width(text, LARGE) for text in {item.value, *item.ever_bounds})
            symbol = complex(max(28, room + 8), 22 if board else 28)
            return Place(item.value, lines(edge), [], lines(item.name), symbol, board, 0)

        height = 12 + 2 * self.leading
        symbol = 24 + 22j if board else complex(height if item.player == CHANCE else 40, height)
        if board and item.player == CHANCE:
            symbol = 22 + 22j
        fits = width(item.name, MEDIUM) <= (28 if item.player == CHANCE else 23)
        own = item.value and f"own value {item.value}"
        column = max(
            *(width(text, LARGE, BOLD) for text in {"", item.bounds, *item.ever_bounds}),
            *(width(f"α {text}", MEDIUM) for text in {*item.window, *item.ever_window}),
            0,
        )
        inside, title = (item.name, lines(own)) if fits else ("", lines(item.name, own))
        return Place(inside, lines(edge), title, lines(item.more), symbol, board, column)

    def _spans(self, place: Place) -> list[Span]:
        def half(lines: list[str]) -> float:
            return max((text_width(self.spell(line), MEDIUM) for line in lines), default=0) / 2

        above, below = max(place.board.real / 2, half(place.heading)), half(place.footnote)
        side = place.symbol.real / 2
        right = side + (place.column and place.column + 4)
        if place.footnote and not place.column:  # beside a taller neighbour, it is in this lane
            side = right = max(side, below)
        return [(-above, above), (-side, right), (-below, below)]

    def _band(self, ply: list[FigureNode], xs: dict[FigureNode, float], top: float) -> float:
        """Place one ply, and return the top of the next."""
        places = [self.places[item] for item in ply]
        y = top + max(place.above for place in places)
        height = max(place.symbol.imag for place in places)
        if self.has_windows and any(item.player is not None for item in ply):
            height = max(height, 12 + 2 * self.leading)
        for item, place in zip(ply, places, strict=True):
            x = xs[item]
            place.inlet, place.top = complex(x, top), complex(x, y - place.above)
            place.centre = complex(x, y + place.symbol.imag / 2)
            place.outlet = complex(x, y + height)
        players = {item.player for item in ply if item.player is not None}
        if len(players) == 1:
            self.rows.append((y + height / 2, Player(players.pop()).name))
        notes = max(place.foot.imag + len(place.footnote) * LINE + 6 for place in places)
        fan = max((xs[item.children[-1]] - xs[item] for item in ply if item.children), default=None)
        return max(notes, y + height + (6 if fan is None else min(max(40, fan / 4), 120)))


def bars(at: Point, along: Point) -> list[tuple[Point, Point]]:
    """The mark of a cut, across the direction `along`."""
    return [(at + (shift - 7j) * along, at + (shift + 7j) * along) for shift in (-2.5, 2.5)]
