"""Saving a trace as a figure, as LaTeX, as text or as a web page."""

from math import inf
from os import PathLike
from pathlib import Path
from typing import Any

from gametree.files import destination, write_atomically
from gametree.text import show_list
from gametree.trace.timeline import Timeline
from gametree.view.excerpt import excerpt
from gametree.view.figure.blanks import BlanksOption
from gametree.view.figure.build import trace_figure
from gametree.view.figure.canvas import Figure
from gametree.view.figure.diagram import Diagram
from gametree.view.figure.latex import figure_tex, trace_tex
from gametree.view.figure.spec import FigureSpec
from gametree.view.figure.text import trace_text
from gametree.view.html import Html, html_page
from gametree.view.scene import Scene

SUFFIXES = (".svg", ".png", ".pdf", ".dot", ".tex", ".txt", ".html")
PRINT_DPI = 192
PAGE_NODES = 3000  # in an exported stepper, by default


def save(
    timeline: Timeline,
    path: str | PathLike[str],
    *,
    step: int | None = None,
    question: bool = False,
    blanks: BlanksOption = None,
    depth: int | None = None,
    max_nodes: int | None = None,
    caption: str | None = None,
    tex: str | None = None,
) -> None:
    """Write the format that the suffix names. The path is checked before any work is done."""
    suffix, question = Path(path).suffix.lower(), question or blanks is not None
    if suffix not in SUFFIXES:
        raise ValueError(
            f"Cannot tell what to write to {path}. End the name with {show_list(SUFFIXES, 'or')}."
        )
    if tex is not None and suffix != ".tex":
        raise ValueError(f"tex={tex!r} is for LaTeX. End the name with .tex, not {suffix}.")
    if question and suffix == ".html":
        raise ValueError("The stepper shows the solution. Save a question as .pdf, .tex or .txt.")
    if caption is not None and suffix == ".html":
        raise ValueError("The stepper has a sentence for each step. Leave out the caption.")
    destination(path)
    options: dict[str, Any] = {
        "question": question,
        "blanks": blanks,
        "depth": depth,
        "max_nodes": max_nodes,
        "caption": caption,
    }
    data: bytes | str
    if suffix == ".html":
        data = stepper_page(timeline, step=step or 0, depth=depth, max_nodes=max_nodes)
    elif suffix == ".tex":
        data = trace_tex(timeline, "picture" if tex is None else tex, step, **options)
    elif suffix == ".txt":
        data = trace_text(timeline, step, **options)
    else:
        data = _rendered(trace_figure(timeline, step, **options), suffix)
    write_atomically(path, data)


def save_figure(spec: FigureSpec, path: str | PathLike[str], tex: str | None) -> None:
    """Write one figure that need not show a search, and so has no steps."""
    if (suffix := Path(path).suffix.lower()) not in SUFFIXES[:5]:
        raise ValueError(
            f"Cannot write a figure to {path}. End the name with {', '.join(SUFFIXES[:4])} or .tex."
        )
    if tex not in (None, *("picture", "document") * (suffix == ".tex")):
        raise ValueError(
            f"tex={tex!r} must be 'picture' or 'document', with a name that ends in .tex."
        )
    is_tex = suffix == ".tex"
    write_atomically(
        path,
        figure_tex(spec, tex or "picture") if is_tex else _rendered(Diagram(spec).draw(), suffix),
    )


def _rendered(figure: Figure, suffix: str) -> bytes | str:
    if suffix == ".png":
        figure.graph_attr["dpi"] = str(PRINT_DPI)
    data: bytes | str = figure.source if suffix == ".dot" else figure.pipe(format=suffix[1:])
    return data


def stepper_page(
    timeline: Timeline,
    *,
    step: int,
    depth: int | None = None,
    max_nodes: int | None = None,
    title: str = "",
    text: Html | None = None,
) -> str:
    """The stepper as one HTML file that needs no kernel, with as many whole plies as fit."""
    step = timeline.step_number(step)
    top = excerpt(timeline, depth=depth, max_nodes=PAGE_NODES if max_nodes is None else max_nodes)
    scene = Scene(timeline, top.depth if top.note else inf)
    data = {"opening": scene.opening(top, range(len(scene)), top.note), "step": scene.number(step)}
    title = title or f"{timeline.title}, step by step"
    return html_page(title, "stepper-page.js", "stepper.css", data, text)
