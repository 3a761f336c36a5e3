"""A sheet's tree as a `forest` picture, in the styles of `static/forest.tex`.

Every node is given its place. Forest's own packing ignores labels, would move nodes from one
frame to the next, and takes most of the time to compile.
"""

from __future__ import annotations

from collections.abc import Iterable, Iterator

from gametree.view.figure.canvas import CELL, Point
from gametree.view.figure.layout import LINE, Layout
from gametree.view.figure.spec import BLANK, FigureNode, FigureSpec
from gametree.view.figure.tex_text import escape, spell

LARGEST = 15_000  # points; TeX cannot measure more than 16,383


class Forest:
    def __init__(self, sheet: FigureSpec) -> None:
        self.sheet = sheet
        self.layout = Layout(sheet, spell)
        self.width = self.layout.right - self.layout.left
        if max(self.width, self.layout.bottom) > LARGEST:
            raise ValueError(
                f"A figure of these {len(sheet.items):,} nodes is larger than TeX can measure. "
                "Pass a smaller depth= or max_nodes=, or save it as .svg or .pdf."
            )

    def draw(self, height: str) -> str:
        """The picture, shrunk if it is wider than the line or taller than `height`."""
        layout = self.layout
        corners = _at(complex(layout.left, -4)), _at(complex(layout.right, layout.bottom))
        lines = [
            rf"\gtfit{{{height}}}{{\begin{{forest}} gt tree",
            *self._node(self.sheet.root, None, ""),
            *(rf"\node[gt row] at {_at(complex(layout.left, y))} {{{w}}};" for y, w in layout.rows),
            *(
                rf"\draw[gt arrow] {_at(start)} .. controls {_at(via)} .. {_at(tip)};"
                for start, via, tip in layout.arrows()
            ),
            rf"\pgfresetboundingbox\useasboundingbox {corners[0]} rectangle {corners[1]};",
            r"\end{forest}}",
        ]
        return "\n".join(lines)

    def _node(self, item: FigureNode, parent: FigureNode | None, indent: str) -> Iterator[str]:
        place = self.layout.places[item]
        size, shape = place.symbol, "leaf" if item.player is None else item.player.name.lower()
        options = [
            _braces([escape(place.inside)]),
            f"gt {shape}={_look(item)}",
            *["gt struck"] * (item.status == "pruned" and bool(item.player is None or item.board)),
            f"gt at={_numbers(place.centre.real, -place.centre.imag, size.real, size.imag)}",
            *(self._edge(parent, item) if parent else ()),
            *self._labels(item),
        ]
        yield f"{indent}[{', '.join(options)}{'' if item.children else ']'}"
        for child in item.children:
            yield from self._node(child, item, indent + "  ")
        if item.children:
            yield f"{indent}]"

    def _edge(self, parent: FigureNode, item: FigureNode) -> Iterator[str]:
        above, below = self.layout.places[parent], self.layout.places[item]
        points = dict.fromkeys([above.foot, above.outlet, below.inlet, below.top])
        look = "best" if item.best else _look(item)
        yield f"gt edge={_braces([look, '--'.join(map(_at, points))])}"
        if item.cut:
            bars = self.layout.cut_mark(parent, item)
            yield f"gt cut={{{' '.join(f'{_at(a)}--{_at(b)}' for a, b in bars)}}}"

    def _labels(self, item: FigureNode) -> Iterator[str]:
        place = self.layout.places[item]

        def label(style: str, at: Point, text: str) -> str:
            return f"gt label={_braces([style, _at(at), text])}"

        def entry(text: str) -> str:
            return r"\gtblank" if text == BLANK else escape(text)

        pale = ",gtgrey" * (item.status in ("unseen", "pruned"))
        for row, line in enumerate(place.heading):
            style = "gt move" if row < len(place.move) else "gt name"
            yield label(style + pale, place.top + 1j * (9 + row * LINE), escape(line))
        for row, line in enumerate(place.footnote):
            yield label("gt name,gtgrey", place.foot + 1j * (10 + row * LINE), escape(line))
        if item.board:
            at = place.centre - 0.5j * (place.symbol + place.board + 4j).imag
            yield label(f"gt board,gt {_look(item)}", at, _board(item))
        first, *rest = self.layout.column(item)
        if item.bounds:
            yield label("gt bounds", first, entry(item.bounds))
        for row, (at, letter, edge) in enumerate(zip(rest, "αβ", item.window, strict=False)):
            colour = ",gt cause" if row == item.cause else ",gtblue" * (item.status == "open")
            yield label(f"gt window{colour}", at, f"{escape(letter)} {entry(edge)}")


def _look(item: FigureNode) -> str:
    return "current" if item.current else item.status


def _board(item: FigureNode) -> str:
    if isinstance(item.board, str):
        lines = (escape(line).replace(" ", "~") for line in item.board.split("\n"))
        return r"\gtlines" + _braces([r"\cr ".join(rf"\strut {line}" for line in lines)])
    marks = (
        rf"\gtcell{{{x}}}{{{y}}}{{{escape(mark)}}}"
        for y, row in enumerate(item.board)
        for x, mark in enumerate(row)
        if mark.strip()
    )
    sizes = len(item.board[0]), len(item.board), CELL
    return r"\gtgrid" + _braces([*map(str, sizes), "".join(marks)])


def _at(point: Point) -> str:
    return f"({round(point.real, 1):g},{round(0 - point.imag, 1):g})"


def _numbers(*numbers: float) -> str:
    return _braces(f"{round(number, 1):g}" for number in numbers)


def _braces(texts: Iterable[str]) -> str:
    return "".join(f"{{{text}}}" for text in texts)
