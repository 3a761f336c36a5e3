"""Draws a `FigureSpec` with Graphviz."""

from __future__ import annotations

from gametree.games.game import CHANCE, MAX, MIN
from gametree.text import clip
from gametree.view.figure.canvas import (
    BOLD,
    FONT,
    ITALIC,
    MONO,
    Canvas,
    Figure,
    Point,
    grid_label,
    literal,
    text_width,
    wrap,
)
from gametree.view.figure.layout import (
    BLUE,
    FAINT,
    GREY,
    INK,
    LARGE,
    MEDIUM,
    ORANGE,
    RED,
    STYLES,
    Label,
    Layout,
    Place,
    bars,
)
from gametree.view.figure.spec import BLANK, FigureNode, FigureSpec

SHAPES = {MAX: "triangle", MIN: "invtriangle", CHANCE: "circle"}
FONTS = {"move": ITALIC, "name": FONT, "result": BOLD, "named": FONT, "stressed": BOLD}
BEST = {"color": ORANGE, "penwidth": 4}
ARROW = {"color": RED, "penwidth": 1.4, "style": "dashed"}
MIN_WIDTH, CAPTION_WIDTH = 400, 760


class Diagram:
    """`Diagram(spec).draw()` gives the figure."""

    def __init__(self, spec: FigureSpec) -> None:
        self.spec = spec
        self.canvas = Canvas()
        self.layout = Layout(spec)
        self.names = {node: f"node{i}" for i, node in enumerate(self.layout.places)}

    def draw(self) -> Figure:
        canvas, layout, caption = self.canvas, self.layout, self.spec.caption
        for node, place in layout.places.items():
            self._symbol(node, place)
            for label in layout.labels(node):
                self._label(label)
        for parent in layout.places:
            for child in parent.children:
                self._edge(parent, child)
        for start, via, tip in layout.arrows():
            canvas.arrow(start, via, tip, **ARROW)
        for y, word in layout.rows:
            canvas.text(complex(layout.left, y), word, MEDIUM - 2, GREY, side=1)
        padding = max(0, MIN_WIDTH - (layout.right - layout.left)) / 2 if caption else 0
        left, right = layout.left - padding, layout.right + padding
        for x in (left, right):  # invisible marks that keep the width the same at every step
            canvas.shape(complex(x, -6), 1 + 1j)
        y = self._legend(complex(left, layout.bottom + 14), right).imag
        for paragraph in caption:
            for line in wrap(clip(paragraph, 600), MEDIUM + 1, min(right - left, CAPTION_WIDTH)):
                canvas.text(complex(left, y), line, MEDIUM + 1, INK, side=1)
                y += 17
        return canvas.figure

    def _shape_style(self, node: FigureNode, *styles: str) -> dict[str, object]:
        outline, fill, _ = STYLES["open" if node.current else node.status]
        faint = node.status in ("unseen", "pruned")
        return {
            "style": ",".join(["filled", *styles, *["dashed"] * (node.status == "pruned")]),
            "color": outline,
            "fillcolor": fill,
            "penwidth": 2.8 if node.current else 0.9 if faint else 1.2,
            "fixedsize": "shape",
        }

    def _board(self, node: FigureNode, at: Point, size: Point) -> None:
        ink = STYLES[node.status][2]
        style = self._shape_style(node)
        if isinstance(node.board, str):
            label = literal(node.board, "l" if "\n" in node.board else "n")
            style |= {"label": label, "fontname": MONO, "fontsize": MEDIUM - 2, "fontcolor": ink}
            style |= {"nojustify": "true"}
        else:
            style |= {"label": grid_label(node.board, ink, FAINT), "fontsize": 1}
        self.canvas.shape(at, size, "", shape="box", **style)

    def _symbol(self, node: FigureNode, place: Place) -> None:
        """Draw a node's board, its triangle, circle or box, and the text inside that."""
        canvas, at, size = self.canvas, place.centre, place.symbol
        if node.board:
            self._board(node, place.board_centre, place.board - 4j)
        if node.player is None:
            style = self._shape_style(node, "rounded") | {"shape": "box"}
        else:
            style = self._shape_style(node) | {"shape": SHAPES[node.player]}
        # Graphviz centres a triangle on its centroid, so the triangle fills only three quarters of
        # its box's height. Make the box taller and shift it, to get the size that was planned.
        shift = 1j * (node.player or 0) * size.imag / 6
        style["class"] = node.status
        canvas.shape(at + shift, size + 2j * abs(shift), self.names[node], **style)
        ink = STYLES[node.status][2]
        canvas.text(at + 1.3 * shift, place.inside, LARGE if node.player is None else MEDIUM, ink)
        if node.status == "pruned" and (node.player is None or node.board):
            half = complex(size.real / 2 - 4, -7)  # slanted, so it does not hide a minus sign
            canvas.line(at - half, at + half, color=GREY, penwidth=0.7)

    def _label(self, label: Label) -> None:
        size = LARGE if label.kind == "result" else MEDIUM
        font = FONT if (label.kind, label.text) == ("result", BLANK) else FONTS[label.kind]
        text, side = label.prefix + label.text, 0 if label.is_centred else 1
        self.canvas.text(label.at, text, size, label.colour, font=font, side=side)

    def _edge(self, parent: FigureNode, child: FigureNode) -> None:
        above, below = self.layout.places[parent], self.layout.places[child]
        style: dict[str, object] = {"color": STYLES[child.status][0], "penwidth": 1}
        if child.best:
            style |= BEST
        elif child.status == "open" or child.current:
            style |= {"color": BLUE, "penwidth": 2.2}
        elif child.status == "pruned":
            style |= {"style": "dashed", "penwidth": 0.9}
        points = above.foot, above.outlet, below.inlet, below.top
        self.canvas.edge(self.names[parent], self.names[child], *points, **style)
        if child.cut:
            self._cut_mark(self.layout.cut_mark(parent, child))

    def _cut_mark(self, strokes: list[tuple[Point, Point]]) -> None:
        for start, end in strokes:
            self.canvas.line(start, end, color=RED, penwidth=2)

    def _legend(self, at: Point, right: float) -> Point:
        """Draw a legend for the marks that this figure uses. Return where the caption starts."""
        canvas, start = self.canvas, at

        def explain(text: str, colour: str = GREY) -> Point:
            canvas.text(at + 26, text, MEDIUM, colour, side=1)
            return at + 40 + text_width(text, MEDIUM)

        if any(node.best for node in self.names):
            canvas.line(at, at + 20, **BEST)
            at = explain("best line")
        if any(node.cut for node in self.names):
            canvas.line(at, at + 20, color=GREY, style="dashed")
            self._cut_mark(bars(at + 10, 1))
            at = explain("cut")
        if self.spec.arrow:
            canvas.arrow(at, at + 6, at + 22, **ARROW)
            room = int((right - at.real - 26) / (0.6 * MEDIUM))
            at = explain(clip(self.spec.arrow_text, room), RED)
        return start if at == start else start + 24j
