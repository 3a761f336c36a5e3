"""Drawing a figure. All lengths are in points, of which there are 72 in an inch.

A `Canvas` puts shapes, text and lines at given places. The result is a `Figure`, which holds its
own SVG, and runs Graphviz to make a PNG or a PDF.
"""

from __future__ import annotations

import html
import os
import unicodedata
from collections.abc import Iterable, Mapping, Sequence
from contextlib import suppress
from functools import cache
from itertools import count, pairwise
from pathlib import Path
from threading import Lock
from typing import Any, Self

import graphviz

from gametree.environment import IN_BROWSER
from gametree.files import write_atomically
from gametree.view.figure.style import FAINT, MEDIUM
from gametree.view.figure.svg import Svg
from gametree.view.html import image, themed

SVG, PNG = "image/svg+xml", "image/png"

_pygraphviz_lock = Lock()  # the library has global state, so only one thread may draw

# A point is x + yj, with y running down. Complex numbers are easy to add, scale and rotate.
Point = complex
Grid = Sequence[Sequence[str]]  # a board, as rows of cells

LEADING = 1.2  # the height of a line of text, in font sizes
CELL = 14  # the side of a board's cell
CELL_TEXT, BOARD_TEXT = 10, MEDIUM - 2  # font sizes, for a board of cells and for one of text
FONT, BOLD, MONO = "Helvetica", "Helvetica-Bold", "Courier-Bold"
ITALIC = "Helvetica-Oblique"


class Canvas:
    """Draws each thing both as SVG and for Graphviz, whose `nop2` layout moves no node or edge."""

    def __init__(self) -> None:
        self.figure = Figure(
            "gametree",
            graph_attr={
                "layout": "nop2",
                "ordering": "out",
                "outputorder": "nodesfirst",
                "bgcolor": "white",  # if it were transparent, a dark page would hide the lines
                "margin": "0",
                "pad": "0.15",
                "size": "60,60",  # inches; a bigger figure is scaled down, so a bitmap can hold it
            },
            node_attr={"shape": "plaintext", "fontname": FONT, "margin": "0", "label": ""},
            edge_attr={"dir": "none", "fontname": FONT},
        )
        self._svg = Svg()
        self._numbers = count()

    def finish(self) -> Figure:
        """The figure, with the SVG of all that has been drawn."""
        self.figure.svg_of_source = {self.figure.source: self._svg.document()}
        return self.figure

    def shape(self, at: Point, size: Point, name: str = "", **style: object) -> None:
        """A box, a circle or a triangle, as `shape=` says. Without that, it is invisible."""
        self._svg.shape(at, size, style)
        # Graphviz centres a triangle on its centroid, so the triangle fills only three quarters of
        # its box's height. Make the box taller and shift it, to get the size that was planned.
        shift = {"triangle": 1j, "invtriangle": -1j}.get(str(style.get("shape")), 0) * size.imag / 6
        self._node(at + shift, size + 2j * abs(shift), name, **style)

    def text(
        self, at: Point, text: str, size: float, colour: str, *, font: str = FONT, side: int = 0
    ) -> None:
        """Text that is centred on a point, or lies to its left (`side=-1`) or right (`side=1`)."""
        if text.strip():
            self._svg_text(at, text, size, colour, font, side)
            width = text_width(text, size, font)
            label = literal(text, "r" if side < 0 else "l" if side else "n")
            style = {"label": label, "fontsize": size, "fontcolor": colour, "fontname": font}
            self._node(at + side * width / 2, width + 1j, "", **style)

    def underlined(self, at: Point, parts: tuple[str, str, str], size: float, colour: str) -> None:
        """Bold text in three parts, of which the middle one is underlined."""
        self._svg.text(at, parts, text_width("".join(parts), size, BOLD) + 1j * size, colour, BOLD)
        label = "<{}<u>{}</u>{}>".format(*map(html.escape, parts))
        self._node(at + 1j, 1 + 1j, "", label=label, fontname=BOLD, fontsize=size, fontcolor=colour)

    def text_board(
        self, at: Point, size: Point, name: str, text: str, ink: str, **style: object
    ) -> None:
        """A box around text in a font of fixed width. Several lines are aligned on the left."""
        side = int("\n" in text)
        self._svg.shape(at, size, style)
        start = at - side * text_width(text, BOARD_TEXT, MONO) / 2
        self._svg_text(start, text, BOARD_TEXT, ink, MONO, side)
        font = {"fontname": MONO, "fontsize": BOARD_TEXT, "fontcolor": ink, "nojustify": "true"}
        self._node(at, size, name, **style, label=literal(text, "l" if side else "n"), **font)

    def grid_board(
        self, at: Point, size: Point, name: str, rows: Grid, ink: str, **style: object
    ) -> None:
        """A box around rows of cells, with lines between them."""
        self._svg.shape(at, size, style)
        across, down = CELL * len(rows[0]), CELL * len(rows) * 1j
        corner = at - (across + down) / 2
        for x in range(CELL, across, CELL):
            self._svg.line([corner + x, corner + x + down], {"color": FAINT})
        for y, row in enumerate(rows):
            left = corner + CELL * y * 1j
            if y:
                self._svg.line([left, left + across], {"color": FAINT})
            for x, mark in enumerate(row):
                middle = left + CELL * (x + 0.5 + 0.5j)
                self._svg_text(middle, _printable(mark).strip(), CELL_TEXT, ink, BOLD, 0)
        self._node(at, size, name, **style, label=_grid_label(rows, ink), fontsize=1)

    def edge(self, tail: str, head: str, *points: Point, **style: object) -> None:
        """An edge between two nodes, drawn as straight lines through the points."""
        self._svg.line(points, style)
        controls = [point for a, b in pairwise(points) if a != b for point in (a, b, b)]
        self.figure.edge(tail, head, pos=_spline(points[0], *controls), **_strings(style))

    def line(self, start: Point, end: Point, **style: object) -> None:
        """A straight line. Graphviz can draw only edges, so it is a loop on an invisible node."""
        anchor = self._node(start, 1 + 1j, "")
        self.edge(anchor, anchor, start, end, **style)

    def arrow(self, start: Point, via: Point, tip: Point, **style: object) -> None:
        """A curved arrow from `start` to `tip` that bends towards `via`."""
        end = tip + 8 * (via - tip) / abs(via - tip)
        self._svg.arrow(start, via, end, tip, style)
        anchor = self._node(start, 1 + 1j, "")
        pos = f"e,{_pos(tip)} {_spline(start, via, via, end)}"
        self.figure.edge(anchor, anchor, pos=pos, dir="forward", arrowsize="0.8", **_strings(style))

    def _node(self, at: Point, size: Point, name: str, **style: object) -> str:
        """Add a node for Graphviz, and return its name."""
        name = name or f"mark{next(self._numbers)}"
        inches = {"width": f"{size.real / 72:.3f}", "height": f"{size.imag / 72:.3f}"}
        self.figure.node(name, pos=_pos(at), **inches, **_strings(style))
        return name

    def _svg_text(
        self, at: Point, text: str, size: float, colour: str, font: str, side: int
    ) -> None:
        lines = [_printable(line) for line in text.split("\n")]
        for row, line in enumerate(lines):
            if line.strip():
                middle = at + 1j * LEADING * size * (row - (len(lines) - 1) / 2)
                width = text_width(line, size, font)
                self._svg.text(middle, [line], width + 1j * size, colour, font, side)


def literal(text: str, justify: str = "n") -> str:
    """Escape a text, so that Graphviz shows it exactly and reads none of it as markup."""
    lines = [_for_dot(line).replace("&", "&amp;") or " " for line in text.split("\n")]
    # Every line gets an ending, so the label never ends in ">", which would mark it as HTML.
    return "".join(f"{line}\\{justify}" for line in lines)


def _grid_label(rows: Grid, ink: str) -> str:
    """A board as a table, with lines between its cells."""

    def cell(mark: str, x: int, y: int) -> str:
        sides = "L" * (x > 0) + "T" * (y > 0)
        border = f'border="1" sides="{sides}" color="{FAINT}"' if sides else 'border="0"'
        text = html.escape(_for_dot(mark).strip())
        text = text and f'<font face="{BOLD}" point-size="{CELL_TEXT}" color="{ink}">{text}</font>'
        return f'<td width="{CELL}" height="{CELL}" {border}>{text}</td>'

    cells = ["".join(cell(mark, x, y) for x, mark in enumerate(row)) for y, row in enumerate(rows)]
    body = "".join(f"<tr>{row}</tr>" for row in cells)
    return f'<<table border="0" cellspacing="0" cellpadding="0">{body}</table>>'


def text_width(text: str, size: float, font: str = FONT) -> float:
    """Estimate a text's width, on the high side: the real font depends on the viewer's machine."""

    def ems(char: str) -> float:
        if unicodedata.east_asian_width(char) in "WF":
            return 1.1
        if font == MONO:
            return 0.61
        if char in "MWmw@%…":
            return 1
        if char == "_":
            return 0.56
        if char in " .,:;'[]fijlrt":
            return 0.36
        return 0.84 if char.isupper() or char in "≤≥<>=+−∞&#" else 0.64

    size *= 1.08 if font == BOLD else 1
    return size * max(sum(map(ems, line)) for line in text.split("\n"))


def wrap(text: str, size: float, width: float) -> list[str]:
    """The lines of a paragraph. A word that is too long for a line is broken."""
    lines: list[str] = []
    for word in text.split():
        if lines and text_width(f"{lines[-1]} {word}", size) <= width:
            lines[-1] += f" {word}"
        else:
            lines.append("")
            for char in word:
                if text_width(lines[-1] + char, size) > width:
                    lines.append("")
                lines[-1] += char
    return lines


def _printable(text: str) -> str:
    """Replace control characters, which XML forbids, by spaces."""
    return "".join(char if char.isprintable() else " " for char in text)


def _for_dot(text: str) -> str:
    return _printable(text).replace("\\", "\\\\")


def _pos(point: Point) -> str:
    return f"{point.real:.1f},{-point.imag:.1f}"


def _spline(*points: Point) -> str:
    return " ".join(map(_pos, points))


def _strings(style: dict[str, object]) -> dict[str, str]:
    return {key: str(value) for key, value in style.items()}


class NoGraphviz(RuntimeError):
    """Neither the `dot` program nor pygraphviz is installed."""

    def __init__(self) -> None:
        needs = "A PNG, a PDF, or a figure that you have changed needs Graphviz"
        super().__init__(
            f"{needs}, which cannot run in a browser: save the figure as .svg or .tex instead."
            if IN_BROWSER
            else f"{needs}. Run `pip install 'pygraphviz>=2'`, or install the dot program from "
            "https://graphviz.org/download/. Saving as .svg, .tex or .html works without it."
        )


class Figure(graphviz.Digraph):  # type: ignore[misc]
    """A `Digraph` that displays, pipes and renders whether or not `dot` is installed."""

    # The SVG that `Canvas` wrote is used only while the source is as `Canvas` left it.
    svg_of_source: Mapping[str, str] = {}

    def copy(self) -> Self:
        copied: Self = super().copy()
        copied.svg_of_source = self.svg_of_source
        return copied

    def _repr_mimebundle_(
        self, include: Iterable[str] | None = None, exclude: Iterable[str] | None = None, **_: Any
    ) -> dict[str, Any]:
        # The HTML follows the notebook's theme. The others are for viewers that show no HTML.
        kinds = set(include or ("text/html", SVG, PNG)) - set(exclude or ())
        try:
            svg = self.pipe(format="svg")
        except NoGraphviz as error:
            return {"text/plain": str(error)}
        shown = {SVG: svg.decode()} if SVG in kinds else {}
        if "text/html" in kinds:
            shown["text/html"] = self._html(svg)
        if bitmaps := kinds - set(shown):
            with suppress(NoGraphviz):
                shown |= super()._repr_mimebundle_(bitmaps)
        return shown

    def to_html(self) -> str:
        """The picture as HTML that follows the notebook's theme, such as for `ipywidgets.HTML`."""
        return self._html(self.pipe(format="svg"))

    def _html(self, svg: bytes) -> str:
        return str(themed(image(svg, SVG, alt="A game tree"), has_pieces=self.has_pieces))

    @property
    def has_pieces(self) -> bool:
        """Whether it shows black and white pieces. A graph attribute survives `copy`."""
        return bool(self.graph_attr.get("class") == "pieces")

    def __repr__(self) -> str:
        return "<Figure of a game tree>"

    # The base class runs `dot` in the next three methods. Ours do so only where it is
    # needed, and fall back on pygraphviz.

    def _pipe_lines(
        self, engine: str, format: str, lines: Iterable[str], *, input_encoding: str, **options: Any
    ) -> bytes:
        source = "".join(lines)
        if format == "svg" and source in self.svg_of_source and not options.get("renderer"):
            return self.svg_of_source[source].encode()
        if IN_BROWSER:  # a browser can start no program
            raise NoGraphviz
        try:
            return bytes(graphviz.pipe(engine, format, source.encode(input_encoding), **options))
        except graphviz.ExecutableNotFound:
            return draw_bundled(source, engine, format)
        except graphviz.CalledProcessError as error:
            try:  # some systems package `dot` without its other layouts, or without PDF
                return draw_bundled(source, engine, format)
            except NoGraphviz:
                raise error from None

    def _pipe_lines_string(self, *job: Any, encoding: str, **options: Any) -> str:
        return self._pipe_lines(*job, input_encoding=encoding, **options).decode(encoding)

    def _render(
        self,
        engine: str,
        format: str,
        source: str,
        *,
        outfile: str | None = None,
        raise_if_result_exists: bool = False,
        overwrite_filepath: bool = False,
        **options: Any,
    ) -> str:
        target = Path(outfile or f"{source}.{format}")
        if target.resolve() == Path(source).resolve() and not overwrite_filepath:
            raise ValueError(f"{target} is the source too. Pass overwrite_source=True to allow it.")
        if raise_if_result_exists and target.exists():
            raise graphviz.FileExistsError(f"{target} exists already.")
        data = self._pipe_lines(engine, format, self, input_encoding=self.encoding, **options)
        write_atomically(target, data)
        return str(target)


def draw_bundled(source: str, engine: str, format: str) -> bytes:
    """Draw with the copy of Graphviz that comes with pygraphviz, which needs no `dot` program."""
    with _pygraphviz_lock:
        try:
            import pygraphviz
        except ImportError:
            raise NoGraphviz from None
        _load_fonts(pygraphviz)
        graph = pygraphviz.AGraph(string=source)
        # If a big graph names its own layout engine, naming one here too causes a warning.
        graph.has_layout = bool(graph.graph_attr.get("layout"))
        return bytes(graph.draw(format=format, prog=None if graph.has_layout else engine))


@cache
def _load_fonts(pygraphviz: Any) -> None:
    """Draw once with stderr hidden. The first drawing can print harmless Fontconfig warnings."""
    graph = pygraphviz.AGraph(string="graph { a }")
    try:
        stderr = os.dup(2)
    except OSError:  # a windowed program has no stderr
        return
    try:
        with Path(os.devnull).open("wb") as null_device:
            os.dup2(null_device.fileno(), 2)
            graph.draw(format="svg", prog="dot")
    finally:
        os.dup2(stderr, 2)
        os.close(stderr)
