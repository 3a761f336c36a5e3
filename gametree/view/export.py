"""Saving a trace as a figure or as a web page."""

from __future__ import annotations

from os import PathLike
from pathlib import Path
from typing import TYPE_CHECKING

from gametree.files import destination, write_atomically
from gametree.view.figure import trace_figure

if TYPE_CHECKING:
    from gametree.trace.trace import Trace

SUFFIXES = (".svg", ".png", ".pdf", ".dot", ".html")
PRINT_DPI = 192


def save(
    trace: Trace,
    path: str | PathLike[str],
    *,
    step: int | None = None,
    depth: int | None = None,
    max_nodes: int | None = None,
) -> None:
    """Write the format that the suffix names. The path is checked before any work is done."""
    suffix = Path(path).suffix.lower()
    if suffix not in SUFFIXES:
        raise ValueError(
            f"Cannot tell what to write to {path}. "
            f"End the name with {', '.join(SUFFIXES[:-1])} or {SUFFIXES[-1]}."
        )
    destination(path)
    data: bytes | str
    if suffix == ".html":
        from gametree.view.page import stepper_page

        data = stepper_page(trace, step=step or 0, depth=depth, max_nodes=max_nodes)
    else:
        figure = trace_figure(trace, step, depth=depth, max_nodes=max_nodes)
        if suffix == ".png":
            figure.graph_attr["dpi"] = str(PRINT_DPI)
        data = figure.source if suffix == ".dot" else figure.pipe(format=suffix[1:])
    write_atomically(path, data)
