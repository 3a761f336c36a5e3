"""Drawing with Graphviz. All lengths are in points, of which there are 72 in an inch.

A `Canvas` puts shapes, text and lines at given places. The result is a `Figure`, which runs
Graphviz to make an SVG, a PNG or a PDF.
"""

from __future__ import annotations

import html
import os
import unicodedata
from collections.abc import Iterable, Sequence
from functools import cache
from itertools import count, pairwise
from pathlib import Path
from threading import Lock
from typing import Any

import graphviz

from gametree.files import write_atomically
from gametree.view.html import image, themed

SVG = "image/svg+xml"

_pygraphviz_lock = Lock()  # the library has global state, so only one thread may draw

# A point is x + yj, with y running down. Complex numbers are easy to add, scale and rotate.
Point = complex

LEADING = 1.2  # the height of a line of text, in font sizes
CELL = 14  # the side of a board's cell
FONT, BOLD, MONO = "Helvetica", "Helvetica-Bold", "Courier-Bold"
ITALIC = "Helvetica-Oblique"


class Canvas:
    """A drawing surface. It uses Graphviz's `nop2` layout, which moves no node or edge."""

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
        self._numbers = count()

    def shape(self, at: Point, size: Point, name: str = "", **style: object) -> str:
        """Add a node, and return its name."""
        name = name or f"mark{next(self._numbers)}"
        inches = {"width": f"{size.real / 72:.3f}", "height": f"{size.imag / 72:.3f}"}
        self.figure.node(name, pos=_pos(at), **inches, **_strings(style))
        return name

    def text(
        self, at: Point, text: str, size: float, colour: str, *, font: str = FONT, side: int = 0
    ) -> None:
        """Text that is centred on a point, or lies to its left (`side=-1`) or right (`side=1`)."""
        if text.strip():
            width = text_width(text, size, font)
            label = literal(text, "r" if side < 0 else "l" if side or font == MONO else "n")
            style = {"label": label, "fontsize": size, "fontcolor": colour, "fontname": font}
            self.shape(at + side * width / 2, width + 1j, "", **style)

    def edge(self, tail: str, head: str, *points: Point, **style: object) -> None:
        """An edge between two nodes, drawn as straight lines through the points."""
        controls = [point for a, b in pairwise(points) if a != b for point in (a, b, b)]
        self.figure.edge(tail, head, pos=_spline(points[0], *controls), **_strings(style))

    def line(self, start: Point, end: Point, **style: object) -> None:
        """A straight line. Graphviz can draw only edges, so it is a loop on an invisible node."""
        anchor = self.shape(start, 1 + 1j)
        self.edge(anchor, anchor, start, end, **style)

    def arrow(self, start: Point, via: Point, tip: Point, **style: object) -> None:
        """A curved arrow from `start` to `tip` that bends towards `via`."""
        end = tip + 8 * (via - tip) / abs(via - tip)
        anchor, pos = self.shape(start, 1 + 1j), f"e,{_pos(tip)} {_spline(start, via, via, end)}"
        self.figure.edge(anchor, anchor, pos=pos, dir="forward", arrowsize="0.8", **_strings(style))


def literal(text: str, justify: str = "n") -> str:
    """Escape a text, so that Graphviz shows it exactly and reads none of it as markup."""
    lines = [_printable(line).replace("&", "&amp;") or " " for line in text.split("\n")]
    # Every line gets an ending, so the label never ends in ">", which would mark it as HTML.
    return "".join(f"{line}\\{justify}" for line in lines)


def grid_label(rows: Sequence[Sequence[str]], ink: str, rule: str) -> str:
    """A board as a table, with lines between its cells."""

    def cell(mark: str, x: int, y: int) -> str:
        sides = "L" * (x > 0) + "T" * (y > 0)
        border = f'border="1" sides="{sides}" color="{rule}"' if sides else 'border="0"'
        text = html.escape(_printable(mark).strip())
        text = text and f'<font face="{BOLD}" point-size="10" color="{ink}">{text}</font>'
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
    """Double the backslashes, and replace control characters, which XML forbids, by spaces."""
    return "".join(char if char.isprintable() else " " for char in text).replace("\\", "\\\\")


def _pos(point: Point) -> str:
    return f"{point.real:.1f},{-point.imag:.1f}"


def _spline(*points: Point) -> str:
    return " ".join(map(_pos, points))


def _strings(style: dict[str, object]) -> dict[str, str]:
    return {key: str(value) for key, value in style.items()}


class NoGraphviz(RuntimeError):
    """Neither the `dot` program nor pygraphviz is installed."""

    def __init__(self) -> None:
        super().__init__(
            "Drawing a figure needs Graphviz. Run `pip install 'pygraphviz>=2'`, or install the "
            "dot program from https://graphviz.org/download/. The stepper, and saving as .html "
            "or .dot, work without it."
        )


class Figure(graphviz.Digraph):  # type: ignore[misc]
    """A `Digraph` that displays, pipes and renders whether or not `dot` is installed."""

    def _repr_mimebundle_(
        self, include: Iterable[str] | None = None, exclude: Iterable[str] | None = None, **_: Any
    ) -> dict[str, Any]:
        # The HTML follows the notebook's theme. The others are for viewers that show no HTML.
        kinds = set(include or ("text/html", SVG, "image/png")) - set(exclude or ())
        try:
            shown = dict(super()._repr_mimebundle_(kinds)) if kinds else {}
            if "text/html" in kinds:
                svg = shown[SVG].encode() if SVG in shown else self.pipe(format="svg")
                picture = image(svg, SVG, alt="A game tree")
                shown["text/html"] = str(themed(picture, has_pieces=self.has_pieces))
        except NoGraphviz as error:
            return {"text/plain": str(error)}
        return shown

    @property
    def has_pieces(self) -> bool:
        """Whether it shows black and white pieces. A graph attribute survives `copy`."""
        return bool(self.graph_attr.get("class") == "pieces")

    def __repr__(self) -> str:
        return "<Figure of a game tree>"

    # The base class runs `dot` in the next three methods. Ours fall back on pygraphviz.

    def _pipe_lines(
        self, engine: str, format: str, lines: Iterable[str], *, input_encoding: str, **options: Any
    ) -> bytes:
        source = "".join(lines)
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
