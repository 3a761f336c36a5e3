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
    half = Layout(flex="1 1 26em", min_width="0", margin="0 4px")
    sides = [
        VBox([HTML(f"<b>{escape(title)}</b>"), trace.show(step)], layout=half)
        for title, trace, step in views
    ]
    row = Box(sides, layout=Layout(flex_flow="row wrap")).add_class("gt-pair")
    return VBox([HTML(STYLE + heading), row])
