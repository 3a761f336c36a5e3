"""Running Graphviz: the system's `dot` if there is one, else the copy inside pygraphviz."""

import os
import re
from collections.abc import Iterable
from functools import cache
from pathlib import Path
from threading import Lock
from typing import Any

import graphviz

from gametree.files import write_atomically

NARROW_CELL = 480  # points

_one_at_a_time = Lock()  # the Graphviz library keeps global state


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
        # An untrusted notebook ignores SVG, so a PNG goes with it.
        kinds = include or ("image/svg+xml", "image/png")
        try:
            return dict(super()._repr_mimebundle_(kinds, exclude))
        except NoGraphviz as error:
            return {"text/plain": str(error)}

    def _repr_image_svg_xml(self) -> str:
        """JupyterLab crops a wide SVG, but fits one that states no size to the cell."""
        svg: str = super()._repr_image_svg_xml()
        size = re.search(r'<svg width="([\d.]+)pt" height="[\d.]+pt"', svg)
        return svg.replace(size[0], "<svg", 1) if size and float(size[1]) > NARROW_CELL else svg

    def __repr__(self) -> str:
        return "<Figure of a game tree>"

    # These three are where the base class would run `dot`.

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
    with _one_at_a_time:
        try:
            import pygraphviz
        except ImportError:
            raise NoGraphviz from None
        _load_fonts(pygraphviz)
        graph = pygraphviz.AGraph(string=source)
        # Naming an engine for a graph that has its own draws a warning once the graph is big.
        graph.has_layout = bool(graph.graph_attr.get("layout"))
        return bytes(graph.draw(format=format, prog=None if graph.has_layout else engine))


@cache
def _load_fonts(pygraphviz: Any) -> None:
    """Draw once with stderr shut: the bundled Fontconfig complains of newer systems' settings."""
    graph = pygraphviz.AGraph(string="graph { a }")
    try:
        stderr = os.dup(2)
    except OSError:  # a windowed program has no stderr
        return
    try:
        with Path(os.devnull).open("wb") as nowhere:
            os.dup2(nowhere.fileno(), 2)
            graph.draw(format="svg", prog="dot")
    finally:
        os.dup2(stderr, 2)
        os.close(stderr)
