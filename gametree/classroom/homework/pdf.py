"""Many figures as one PDF, a page each. Graphviz draws the pages, and pypdf binds them."""

import unicodedata
from collections.abc import Iterable
from dataclasses import dataclass
from io import BytesIO
from typing import Any

from pypdf import PageObject, PdfReader, PdfWriter

from gametree.view.figure.canvas import (
    BOLD,
    FONT,
    Canvas,
    Figure,
    NoGraphviz,
    draw_bundled,
    text_width,
    wrap,
)
from gametree.view.figure.diagram import Diagram
from gametree.view.figure.layout import FAINT, GREY, INK
from gametree.view.figure.spec import FigureSpec

PAPERS = {"a4": 842 + 595j, "letter": 792 + 612j}  # on their sides, in points
MARGIN, LINE, LARGEST = 40, 17, 1.25  # the last is how far a small tree is blown up


@dataclass
class Page:
    title: str
    name: str
    student: str
    task: str
    tree: FigureSpec
    foot: list[tuple[str, str]]  # labels, each with what is written on its line


def booklet(pages: Iterable[Page], *, title: str, paper: str) -> bytes:
    writer = PdfWriter()
    for number, page in enumerate(pages, 1):
        drawn = PdfReader(BytesIO(draw(_lay_out(page, number, PAPERS[paper]), "pdf"))).pages[0]
        writer.add_page(drawn)
        writer.add_outline_item(title=f"{page.student} {page.name}".strip(), page_number=number - 1)
    writer.add_metadata({"/Title": title})
    out = BytesIO()
    writer.write(out)
    return out.getvalue()


def draw(figure: Figure, format: str) -> bytes:
    """By the Graphviz in this process if there is one: starting `dot` takes longer than a page."""
    try:
        return draw_bundled(figure.source, figure.engine, format)
    except NoGraphviz:
        return bytes(figure.pipe(format=format, quiet=True))


def lacking(texts: Iterable[str]) -> set[str]:
    """The letters that no installed font has. Those come out as boxes."""
    letters = sorted({char for text in texts for char in text if _needs_font(char)})
    missing: set[str] = set()
    for start in range(0, len(letters), 200):
        canvas, some = Canvas(), letters[start : start + 200]
        for row, letter in enumerate(some):
            canvas.text(20j * row, letter, 10, INK, font=BOLD)
        found = legible(PdfReader(BytesIO(draw(canvas.figure, "pdf"))).pages[0])
        missing |= set(some) - set(found) - set(unicodedata.normalize("NFKC", found))
    return missing


def legible(page: PageObject) -> str:
    """The text that is drawn as letters. Newer Pango puts its boxes in a Type 3 font."""
    pieces: list[str] = []

    def keep(text: str, _matrix: Any, _text_matrix: Any, font: Any, _size: float) -> None:
        if not font or font.get("/Subtype") != "/Type3":
            pieces.append(text)

    page.extract_text(visitor_text=keep)
    return "".join(pieces)


def _needs_font(char: str) -> bool:
    return not char.isascii() and unicodedata.category(char)[0] in "LNS"


def _lay_out(page: Page, number: int, paper: complex) -> Figure:
    """The tree keeps its own units, so the page is measured out around it and then scaled."""
    diagram = Diagram(page.tree)
    figure, canvas, tree = diagram.draw(), diagram.canvas, diagram.layout
    width = paper.real - 2 * MARGIN
    task = wrap(page.task, 11, width * 1.08)  # `wrap` allows for a very wide font
    top = MARGIN + 46 + LINE * len(task)
    room = paper.imag - top - MARGIN - 50
    height = tree.bottom + 30  # with the key to its marks
    unit = max((tree.right - tree.left) / width, height / room, 1 / LARGEST)
    corner = complex(tree.left + tree.right, height) / 2 - unit * complex(
        paper.real / 2, top + room / 2
    )

    def write(x: float, y: float, text: str, size: float, room: float, **style: str) -> None:
        font = style.get("font", FONT)
        size = min(size, size * room / max(text_width(text, size, font), 1))
        at, side = corner + unit * complex(x, y), -1 if x == MARGIN + width else 1
        canvas.text(at, text, size * unit, style.get("colour", INK), font=font, side=side)

    def rule(x: float, y: float, length: float) -> None:
        start = corner + unit * complex(x, y)
        canvas.line(start, start + unit * length, color=FAINT, penwidth=0.8 * unit)

    write(MARGIN, MARGIN + 4, page.title, 17, 0.46 * width, font=BOLD)
    write(MARGIN + width, MARGIN - 2, page.name or page.student, 15, width / 2, font=BOLD)
    write(MARGIN + width, MARGIN + 15, page.student if page.name else "", 11, width / 2)
    rule(MARGIN, MARGIN + 26, width)
    for row, line in enumerate(task):
        write(MARGIN, MARGIN + 44 + LINE * row, line, 11, 2 * width)
    x, y = float(MARGIN), paper.imag - MARGIN - 14
    for place, (label, written) in enumerate(page.foot, 1):
        start = x + text_width(label, 12, BOLD) + 4
        length = MARGIN + width - start if place == len(page.foot) == 3 else 70
        write(x, y, label, 12, width, font=BOLD)
        write(start + 6, y, written, 12, length - 6)
        rule(start, y + 8, length)
        x = start + length + 22
    write(MARGIN + width, paper.imag - MARGIN + 10, str(number), 9, width, colour=GREY)

    # What is seen is the paper and no more, however far an estimate of a width is out.
    centre = corner + unit * paper / 2
    view = f"{paper.real:g},{paper.imag:g},{1 / unit:.5f},{centre.real:.1f},{-centre.imag:.1f}"
    figure.graph_attr.update(viewport=view, notranslate="true", pad="0", dpi="72")
    return figure
