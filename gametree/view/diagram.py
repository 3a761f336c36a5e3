"""How a game tree looks on paper. What it says is decided in `figure`."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass, field

from gametree.games.game import MAX, MIN, Player
from gametree.view.canvas import (
    BOLD,
    CELL,
    FONT,
    LEADING,
    MONO,
    Canvas,
    Point,
    grid_label,
    literal,
    text_width,
    wrap,
)
from gametree.view.render import Figure
from gametree.view.tidy import Span, tidy

INK, GREY, FAINT = "#1f2933", "#66717e", "#a3acb7"
BLUE, ORANGE, RED = "#1a62d6", "#c2610c", "#b42318"
SHAPES = {MAX: "triangle", MIN: "invtriangle"}
STYLES = {  # outline, fill, text
    "unseen": (FAINT, "white", GREY),
    "open": (BLUE, "#dbe9fe", INK),
    "done": (INK, "#eef1f4", INK),
    "pruned": (GREY, "white", GREY),
}
BEST = {"color": ORANGE, "penwidth": 4}
CAUSE = {"color": RED, "penwidth": 1.4, "style": "dashed"}
LARGE, MEDIUM, SMALL = 14, 12, 10.5  # font sizes
MIN_WIDTH, CAPTION_WIDTH = 400, 760


@dataclass(eq=False)
class Item:
    """A node as it is drawn: from the top, its move, its board, its symbol and a footnote."""

    player: Player | None  # none at a leaf
    text: str = ""  # inside the symbol
    footnote: str = ""
    move: str = ""
    board: str | Sequence[Sequence[str]] = ""  # text, or rows of cells
    children: list[Item] = field(default_factory=list)

    status: str = "done"
    bounds: str = ""
    window: Sequence[str] = ()  # α, then β
    current: bool = False
    best: bool = False  # the move to here is on the best line
    cut: bool = False  # the move to here was cut
    cause: int | None = None  # the place in `window` of a bound that is causing a cut

    # The most room that each label needs at any step, so that no node moves between steps.
    text_room: float = 0
    bounds_room: float = 0
    window_room: float = 0

    def reserve(self, text: str = "", bounds: str = "", window: Sequence[str] = ()) -> None:
        self.text_room = max(self.text_room, text_width(text, LARGE))
        self.bounds_room = max(self.bounds_room, text_width(bounds, LARGE, BOLD))
        self.window_room = max(self.window_room, text_width("\n".join(window), SMALL, BOLD))

    @property
    def symbol_size(self) -> Point:
        if self.player is None:
            return complex(max(28, self.text_room + 10), 22 if self.board else 28)
        return 24 + 22j if self.board else complex(max(40, 2 * self.text_room + 6), 34)

    @property
    def board_size(self) -> Point:
        if not self.board:
            return 0j
        if isinstance(self.board, str):
            height = (self.board.count("\n") + 1) * SMALL * LEADING
            return complex(text_width(self.board, SMALL, MONO) + 12, height + 10)
        return complex(len(self.board[0]) * CELL + 6, len(self.board) * CELL + 6)

    def spans(self) -> list[Span]:
        """The room for the board, the bounds, the window and the footnote.

        Bounds and windows have a lane each, as nothing to the right of an open node has bounds.
        """
        above = max(self.board_size.real, text_width(self.move, MEDIUM)) / 2
        half, below = self.symbol_size.real / 2, text_width(self.footnote, SMALL) / 2
        window = self.window_room and self.window_room + 3
        return [
            (-above, above),
            (-half - self.bounds_room - 4, half),
            (-half, half + window),
            (-below, below),
        ]


class Diagram:
    """Plies are bands that hold every label, and edges run between the bands: none crosses one."""

    def __init__(self, root: Item) -> None:
        self.canvas = Canvas()
        self.plies = [[root]]
        while below := [child for item in self.plies[-1] for child in item.children]:
            self.plies.append(below)
        self.xs = tidy(root, lambda item: item.children, Item.spans, gap=6)
        self.names = {item: f"node{i}" for i, item in enumerate(self.xs)}
        edges = [x + side for item, x in self.xs.items() for span in item.spans() for side in span]
        self.left, self.right = min(edges) - 46, max(edges) + 4
        self.tops: dict[Item, Point] = {}
        self.bottoms: dict[Item, Point] = {}

    def draw(self, caption: Sequence[str] = (), cause: str = "") -> Figure:
        y = 0.0
        for ply in self.plies:
            y = self._ply(ply, y)
        for parent in self.xs:
            for child in parent.children:
                self._edge(parent, child)
        spare = max(0, MIN_WIDTH - (self.right - self.left)) / 2 if caption else 0
        left, right = self.left - spare, self.right + spare
        for x in (left, right):  # a frame that is as wide at every step
            self.canvas.shape(complex(x, -6), 1 + 1j)
        y = self._key(complex(left, y + 14), cause).imag
        for paragraph in caption:
            for line in wrap(paragraph, MEDIUM + 1, min(right - left, CAPTION_WIDTH)):
                self.canvas.text(complex(left, y), line, MEDIUM + 1, INK, side=1)
                y += 17
        return self.canvas.figure

    def _ply(self, ply: list[Item], top: float) -> float:
        """Draw one band, and return the top of the next."""
        moves = 18 if any(item.move for item in ply) else 0
        boards = max(item.board_size.imag for item in ply)
        symbols = max(item.symbol_size.imag for item in ply)
        y = top + moves + (boards and boards + 4)
        for item in ply:
            x = self.xs[item]
            self.tops[item] = complex(x, top)
            self.bottoms[item] = complex(x, y + item.symbol_size.imag)
            self.canvas.text(complex(x, top + 9), item.move, MEDIUM, STYLES[item.status][2])
            if item.board:
                self._board(item, complex(x, top + moves + boards / 2))
            self._symbol(item, complex(x, y + item.symbol_size.imag / 2))
        players = {item.player for item in ply if item.player is not None}
        if len(players) == 1:
            at = complex(self.left, y + symbols / 2)
            self.canvas.text(at, players.pop().name, SMALL, GREY, side=1)
        fan = max((self.xs[i.children[-1]] - self.xs[i] for i in ply if i.children), default=None)
        return y + symbols + (22 if fan is None else min(max(44, fan / 4), 120))

    def _outline(self, item: Item, *styles: str) -> dict[str, object]:
        outline, fill, _ = STYLES["open" if item.current else item.status]
        return {
            "style": ",".join(["filled", *styles, *["dashed"] * (item.status == "pruned")]),
            "color": outline,
            "fillcolor": fill,
            "penwidth": 2.8 if item.current else 1.2 if item.status in ("open", "done") else 0.9,
            "fixedsize": "shape",
        }

    def _board(self, item: Item, at: Point) -> None:
        ink = STYLES[item.status][2]
        style = self._outline(item)
        if isinstance(item.board, str):
            label = literal(item.board, "l" if "\n" in item.board else "n")
            style |= {"label": label, "fontname": MONO, "fontsize": SMALL, "fontcolor": ink}
            style |= {"nojustify": "true"}
        else:
            style |= {"label": grid_label(item.board, ink, FAINT), "fontsize": 1}
        self.canvas.shape(at, item.board_size, "", shape="box", **style)

    def _symbol(self, item: Item, at: Point) -> None:
        canvas, size = self.canvas, item.symbol_size
        if item.player is None:
            style = self._outline(item, "rounded") | {"shape": "box"}
        else:
            style = self._outline(item) | {"shape": SHAPES[item.player]}
        # Graphviz puts a triangle's centroid in the middle of a box that is a third too tall.
        base = 1j * (item.player or 0) * size.imag / 6
        style["class"] = item.status
        canvas.shape(at + base, size + 2j * abs(base), self.names[item], **style)
        ink = STYLES[item.status][2]
        canvas.text(at + base, item.text, LARGE if item.player is None else MEDIUM, ink)
        if item.status == "pruned" and (item.player is None or item.board):
            half = complex(size.real / 2 - 4, -7)  # slanted, so as not to hide a minus sign
            canvas.line(at - half, at + half, color=GREY, penwidth=0.7)
        canvas.text(self.bottoms[item] + 10j, item.footnote, SMALL, GREY)
        beside = at - size.real / 2 + (-2 if item.board else -base / 2)
        canvas.text(beside, item.bounds, LARGE, INK, font=BOLD, side=-1)
        for place, text in enumerate(item.window):
            beside = at + complex(size.real / 2 + 4, 12 * place - 7)
            colour, font = (RED, BOLD) if place == item.cause else (BLUE, FONT)
            canvas.text(beside, text, SMALL, colour, font=font, side=1)

    def _edge(self, parent: Item, child: Item) -> None:
        start, end = self.bottoms[parent], self.tops[child]
        style: dict[str, object] = {"color": STYLES[child.status][0], "penwidth": 1}
        if child.best:
            style |= BEST
        elif child.status == "open" or child.current:
            style |= {"color": BLUE, "penwidth": 2.2}
        elif child.status == "pruned":
            style |= {"style": "dashed", "penwidth": 0.9}
        self.canvas.edge(self.names[parent], self.names[child], start, end, **style)
        along = (end - start) / abs(end - start)
        if child.cut:  # near the child, where the edges of a wide fan have drawn apart
            self._cut_mark(end - along * min(abs(end - start) * 0.4, 26), along)
        if parent.cause is not None and child.cause is not None:
            out = along * (-1j if along.real > 0 else 1j)
            via = (start + end) / 2 + 16 * out
            self.canvas.arrow(start + 16 * along + 3 * out, via, end - 5 * along + 5 * out, **CAUSE)

    def _cut_mark(self, at: Point, along: Point) -> None:
        for middle in (at - 2.5 * along, at + 2.5 * along):
            self.canvas.line(middle - 7j * along, middle + 7j * along, color=RED, penwidth=2)

    def _key(self, at: Point, cause: str) -> Point:
        """Explain the marks that are in use, and return where the caption starts."""
        canvas, start = self.canvas, at

        def explain(text: str, colour: str = GREY) -> Point:
            canvas.text(at + 26, text, SMALL, colour, side=1)
            return at + 40 + text_width(text, SMALL)

        if any(item.best for item in self.xs):
            canvas.line(at, at + 20, **BEST)
            at = explain("best line")
        if any(item.cut for item in self.xs):
            canvas.line(at, at + 20, color=GREY, style="dashed")
            self._cut_mark(at + 10, 1)
            at = explain("cut")
        if cause:
            canvas.arrow(at, at + 6, at + 22, **CAUSE)
            at = explain(cause, RED)
        return start if at == start else start + 24j
