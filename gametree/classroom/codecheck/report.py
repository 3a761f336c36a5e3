"""The report that `check_search` returns, as text and as a widget."""

from __future__ import annotations

import re
from collections.abc import Sequence
from dataclasses import dataclass
from textwrap import fill
from typing import TYPE_CHECKING, Any, NamedTuple

from gametree.classroom.mistakes import MISTAKES
from gametree.text import for_console
from gametree.trace.trace import Trace
from gametree.trees.tree import Tree
from gametree.view import html

if TYPE_CHECKING:
    from gametree.classroom.codecheck.steppers import ReportWidget

WIDTH = 80  # characters in a printed line
EDGES = {"success": "green", "error": "firebrick", "info": "gray"}  # the colours outside Jupyter


class View(NamedTuple):
    """A search that a report shows, stopped at a step. The student's own comes first."""

    title: str
    trace: Trace
    step: int


@dataclass(repr=False, eq=False)
class Diagnosis:
    """The report on a function. It is true if the function `passed`, and prints as its `message`.

    `score` runs from 0 to 1. `mistakes` are names in the catalogue, `mistake` is the first of them,
    and `tree` is a small tree on which the function fails. There are none of these if the function
    passed, or is not written yet.
    """

    passed: bool
    score: float
    mistake: str | None
    tree: Tree | None
    message: str
    _views: Sequence[View] = ()
    _printed: bool = False
    mistakes: tuple[str, ...] = ()

    def __post_init__(self) -> None:
        if self.mistake and not self.mistakes:
            self.mistakes = (self.mistake,)

    def __bool__(self) -> bool:
        # Print the report once, because `assert report` does not say why it failed.
        if not self.passed and not self._printed:
            self._printed = True
            print(for_console(repr(self).replace("−", "-")))
        return self.passed

    def __repr__(self) -> str:
        lines = self.message.split("\n")
        return "\n".join(line if line.startswith(" ") else fill(line, WIDTH) for line in lines)

    def _repr_mimebundle_(self, **options: Any) -> Any:
        widget = self._widget()
        return self._still() if widget is None else widget._repr_mimebundle_(**options)

    def _widget(self) -> ReportWidget | None:
        """The report above its steppers, or `None` if it has no searches to show."""
        if not self._views:
            return None
        from gametree.classroom.codecheck.steppers import ReportWidget

        return ReportWidget(self._html(tables=False), self._views, self._still())

    def _still(self) -> dict[str, str]:
        return {"text/plain": repr(self), "text/html": self._html(tables=True)}

    def _html(self, *, tables: bool) -> str:
        """The message as HTML. `tables` keeps its tables, for when no stepper shows the tree."""
        headline, _, rest = self.message.partition("\n")
        parts = []
        for paragraph in filter(None, rest.strip("\n").split("\n\n")):
            if not paragraph.startswith(" "):
                parts.append(paragraph)
            elif tables or not self.tree or is_quoted_code(paragraph):
                parts.append(html.tag("pre", paragraph))
        kind = "success" if self.passed else "error" if self.mistake else "info"
        edge, style = f"var(--jp-{kind}-color1, {EDGES[kind]})", "line-height:1.5;max-width:60em"
        return html.panel(*parts, title=headline, edge=edge, style=style)


class Named(NamedTuple):
    """A mistake's name, or "unknown", with words that fit better than the catalogue's, if any."""

    name: str
    explanation: str | None = None


def is_quoted_code(paragraph: str) -> bool:
    """Whether an indented paragraph has numbered lines of code, and not a tree or a board."""
    return bool(re.match(r" +\d+ \| ", paragraph))


def account_of(named: Named) -> str:
    entry = MISTAKES[named.name]
    return f"{entry.title}. {named.explanation or entry.explanation}"


def hint_for(named: Named) -> str:
    return f"Hint: {MISTAKES[named.name].hint}"


def tell(failure: str, found: Sequence[Named], evidence: list[str]) -> tuple[tuple[str, ...], str]:
    """The names of the mistakes that were found, and the whole message about them."""
    named = [it for it in found if it.name != "unknown"] or [found[0]]
    names = tuple(it.name for it in named)
    accounts = list(map(account_of, named))
    if rest := [it for it in found if it not in named]:
        more = "Something else is wrong too, and is none of the usual mistakes."
        accounts.append(f"{more} {rest[0].explanation or ''}".strip())
    headline = failure if names == ("unknown",) else f"{failure}: {' and '.join(names)}"
    opening = f"{headline}.\n{accounts[0]}"
    return names, "\n\n".join([opening, *accounts[1:], *evidence, *map(hint_for, named)])


def picture(trace: Trace) -> str:
    """A search as SVG."""
    return str(trace.to_graphviz().pipe(format="svg", encoding="utf-8"))
