"""One HTML file that runs with no kernel and no network."""

import json
from html import escape
from math import inf

from gametree.trace.excerpt import excerpt
from gametree.trace.trace import Trace
from gametree.view.glyph import Json
from gametree.view.html import bundle, document
from gametree.view.scene import Scene

PAGE_NODES = 3000

BODY = """<body class="gt-page">
<main><h1>{title}</h1><noscript>This page needs JavaScript.</noscript></main>
<script id="data" type="application/json">{data}</script>
<script type="module">{script}</script>
</body>"""


def html_page(title: str, script: str, style: str, data: Json) -> str:
    """A page made of a script and a style sheet from `static/`, and the data that they show."""
    body = BODY.format(
        title=escape(title),
        script=bundle(script),
        data=json.dumps(data, ensure_ascii=False, separators=(",", ":")).replace("<", "\\u003c"),
    )
    return document(title, style, body)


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
