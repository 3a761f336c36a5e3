"""The stepper as an ipywidgets widget. It steps in the browser, which asks for what it lacks."""

from typing import Any

from traitlets import Dict, Int, validate

from gametree.trace.trace import Trace
from gametree.view.excerpt import excerpt
from gametree.view.glyph import Json
from gametree.view.html import bundle
from gametree.view.scene import Scene
from gametree.view.widget import Widget

WHOLE_STEPS = 1500  # a trace this short is sent whole, and then needs no kernel
WHOLE_NODES, TOP_NODES = 1000, 100
STEPS_BEHIND, STEPS_AHEAD = 16, 48  # a longer one is sent in pages of this reach


class Stepper(Widget):
    """Steps through a trace. `step` is the current step, from 0."""

    _esm = bundle("stepper-widget.js")
    _css = bundle("stepper.css")

    step = Int(0).tag(sync=True)
    _opening = Dict().tag(sync=True)

    def __init__(self, trace: Trace, step: int = 0, **options: Any) -> None:
        self._scene = scene = Scene(trace)
        step = trace.steps._resolve(step)
        whole = len(scene) <= WHOLE_STEPS
        top = excerpt(trace._history, depth=None, max_nodes=WHOLE_NODES if whole else TOP_NODES)
        opening = scene.opening(top, range(len(scene)) if whole else self._near(step))
        super().__init__(step=step, _opening=opening, **options)

    @validate("step")
    def _check_step(self, proposal: Any) -> int:
        return self._scene.trace.steps._resolve(proposal["value"])

    def _near(self, step: int) -> range:
        return range(max(step - STEPS_BEHIND, 0), min(step + STEPS_AHEAD, len(self._scene)))

    def _answer(self, request: Json) -> Json:
        steps = self._near(request["step"]) if "step" in request else ()
        return {"page": self._scene.page(steps, request.get("unfold", ()))}

    def _still(self) -> Json:
        from gametree.view.figure.build import fallback

        return fallback(self._scene.trace, self.step)

    def __repr__(self) -> str:
        return f"<Stepper at step {self.step} of {self._scene.trace!r}>"
