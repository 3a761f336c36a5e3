"""The report that `check_search` returns."""

import sys
from dataclasses import dataclass
from html import escape
from textwrap import fill
from typing import Any

from gametree.classroom.codecheck.example import Example
from gametree.trees.tree import Tree

WIDTH = 80


@dataclass(repr=False, eq=False)
class Diagnosis:
    """It is true if the function `passed`, and prints as its `message`.

    `score` runs from 0 to 1. `mistake` is a name in the catalogue, and `tree` a small tree that
    shows it; both are `None` if the function passed, or is not written yet.
    """

    passed: bool
    score: float
    mistake: str | None
    tree: Tree | None
    message: str
    _example: Example | None = None
    _printed: bool = False

    def __bool__(self) -> bool:
        # A bare `assert` says nothing of why it failed, and pytest cuts a `repr` short.
        if not self.passed and not self._printed:
            self._printed = True
            encoding = getattr(sys.stdout, "encoding", None) or "utf-8"
            text = repr(self)
            if not "α".encode(encoding, "ignore"):
                text = text.replace("α", "alpha").replace("β", "beta").replace("∞", "inf")
            print(text.replace("−", "-").encode(encoding, "replace").decode(encoding))
        return self.passed

    def __repr__(self) -> str:
        lines = self.message.split("\n")
        return "\n".join(line if line.startswith(" ") else fill(line, WIDTH) for line in lines)

    def _repr_mimebundle_(self, **options: Any) -> dict[str, Any]:
        bundle: dict[str, Any] = {"text/plain": repr(self)}
        if self._example and (views := self._example.views):
            from gametree.classroom.codecheck.steppers import steppers

            widget = steppers(self._html(tables=False), views)
            bundle = widget._repr_mimebundle_(**options) | bundle
        return bundle | {"text/html": self._html(tables=True)}

    def _html(self, *, tables: bool) -> str:
        """The message. Its tables are for where there is no stepper to show the tree."""
        headline, _, rest = self.message.partition("\n")
        parts = [f"<p><b>{escape(headline)}</b></p>"]
        for paragraph in filter(None, rest.strip("\n").split("\n\n")):
            if not paragraph.startswith(" "):
                parts.append(f"<p>{escape(paragraph)}</p>")
            elif tables:
                parts.append(f"<pre>{escape(paragraph)}</pre>")
        colour = "success" if self.passed else "error" if self.mistake else "info"
        edge = f"border-left: 4px solid var(--jp-{colour}-color1, gray); padding-left: 1em"
        return f'<div style="{edge}; line-height: 1.5; max-width: 60em">{"".join(parts)}</div>'
