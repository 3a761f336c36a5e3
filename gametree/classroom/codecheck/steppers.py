"""The widget of a report: two steppers side by side, or one above the other in a narrow cell."""

from collections.abc import Sequence
from html import escape
from typing import Any

from ipywidgets import HTML, Box, Layout, VBox

from gametree.trace.trace import Trace

# Hide our pseudocode, because it would show the student the solution.
STYLE = "<style>.gt-pair .gt .gt-code:not(.gt-source) { display: none }</style>"


def steppers(heading: str, views: Sequence[tuple[str, Trace, int]]) -> Any:
    """A widget: the `heading`, which is HTML, over each titled trace at its step."""
    sides = [
        VBox([HTML(f"<b>{escape(title)}</b>"), trace.show(step)], layout=_share(trace))
        for title, trace, step in views
    ]
    row = Box(sides, layout=Layout(flex_flow="row wrap")).add_class("gt-pair")
    return VBox([HTML(STYLE + heading), row])


def _share(trace: Trace) -> Layout:
    """A stepper's share of the row. One with the student's code needs room for that too."""
    flex = "5 1 41em" if trace.timeline.source else "3 1 24em"
    return Layout(flex=flex, min_width="0", margin="0 4px")
