"""The text of the student's functions, from their files or notebook cells."""

import ast
import inspect
from collections.abc import Iterable
from contextlib import suppress
from textwrap import dedent
from types import CodeType


class Source:
    """One function's lines, by number. There are none if Python did not keep them."""

    def __init__(self, code: CodeType) -> None:
        self.name, self.file, self.first = code.co_name, code.co_filename, code.co_firstlineno
        self.lines: dict[int, str] = {}
        self.starts: dict[int, int] = {}  # for a line, the first line of its statement
        self.bodies: dict[int, range] = {}  # for an `if` or a `while`, what runs when it holds
        self.heading = self.first  # the line with `def`, below any decorators
        with suppress(Exception):  # `inspect` has many ways to fail, and so has parsing a part
            lines, start = inspect.getsourcelines(code)
            self.lines = {n: line.rstrip().expandtabs(4) for n, line in enumerate(lines, start)}
            self._parse(ast.increment_lineno(ast.parse(dedent("".join(lines))), start - 1))

    def _parse(self, tree: ast.Module) -> None:
        self.heading = tree.body[0].lineno
        for node in ast.walk(tree):  # outer statements first, so the innermost has the last word
            if isinstance(node, ast.stmt | ast.ExceptHandler):
                self.starts |= dict.fromkeys(_span(node, node), node.lineno)
            if isinstance(node, ast.If | ast.While) and node.body[0].lineno > node.lineno:
                self.bodies[node.lineno] = _span(node.body[0], node.body[-1])


def _span(first: ast.stmt | ast.ExceptHandler, last: ast.stmt | ast.ExceptHandler) -> range:
    return range(first.lineno, (last.end_lineno or last.lineno) + 1)


class Listing:
    """Several functions, one after another. One that is inside another is listed once."""

    def __init__(self, sources: Iterable[Source]) -> None:
        self.lines: list[tuple[int | None, str]] = []  # each with its number in its file
        self._places: dict[tuple[str, int] | Source, int] = {}
        sources = list(sources)
        files = [source.file for source in sources]
        for source in sorted(sources, key=lambda source: (files.index(source.file), source.first)):
            if source.lines and (source.file, source.first) in self._places:
                continue
            if self.lines:
                self.lines.append((None, ""))
            if not source.lines:
                self._places[source] = len(self.lines)
                self.lines.append((None, f"{source.name}(…)  # its source is not available"))
            texts = dedent("\n".join(source.lines.values())).split("\n")
            for number, text in zip(source.lines, texts, strict=False):
                self._places[source.file, number] = len(self.lines)
                self.lines.append((number, text))

    def place(self, source: Source | None, line: int) -> int:
        """Where a function's line is in the listing; -1 if nowhere."""
        if source is None:
            return -1
        return self._places.get((source.file, line) if source.lines else source, -1)
