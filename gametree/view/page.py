"""One HTML file that runs with no kernel and no network."""

from math import inf

from gametree.trace.trace import Trace
from gametree.view.excerpt import excerpt
from gametree.view.html import html_page
from gametree.view.scene import Scene

PAGE_NODES = 3000


def stepper_page(trace: Trace, *, step: int, depth: int | None, max_nodes: int | None) -> str:
    """The stepper for as many whole plies as the limits allow."""
    step = trace.steps._resolve(step)
    limit = PAGE_NODES if max_nodes is None else max_nodes
    top = excerpt(trace._history, depth=depth, max_nodes=limit)
    scene = Scene(trace, len(top.nodes[-1].node.path) if top.note else inf)
    data = {"opening": scene.opening(top, range(len(scene)), top.note), "step": scene.number(step)}
    return html_page(
        f"{trace._narrator.heading[0]}, step by step", "stepper-page.js", "stepper.css", data
    )
