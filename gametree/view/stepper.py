"""The stepper as an ipywidgets widget. It steps in the browser, which asks for what it lacks."""

from typing import Any

from traitlets import Dict, Int, validate

from gametree.trace.timeline import Timeline
from gametree.view.excerpt import excerpt
from gametree.view.html import bundle
from gametree.view.nodes import Json
from gametree.view.scene import Scene
from gametree.view.widget import Widget

WHOLE_STEPS = 1500  # a timeline this short is sent whole, and then needs no kernel
WHOLE_NODES = 1000  # the nodes that are sent at first, for a short timeline
TOP_NODES = 100  # and for a long one
STEPS_BEHIND, STEPS_AHEAD = 16, 48  # a long one is sent in pages around the current step


class Stepper(Widget):
    """Steps through a search. `step` is the current step, from 0."""

    _esm = bundle("stepper-widget.js")
    _css = bundle("stepper.css")

    # ipywidgets keeps these two the same here and in the browser.
    step = Int(0).tag(sync=True)
    _opening = Dict().tag(sync=True)

    def __init__(self, timeline: Timeline, step: int = 0, summary: str = "") -> None:
        self._scene = scene = Scene(timeline)
        self._summary = summary or timeline.title  # shown where there is only text
        step = timeline.step_number(step)
        whole = len(scene) <= WHOLE_STEPS
        top = excerpt(timeline, max_nodes=WHOLE_NODES if whole else TOP_NODES)
        opening = scene.opening(top, range(len(scene)) if whole else self._near(step))
        super().__init__(step=step, _opening=opening)

    @validate("step")
    def _check_step(self, proposal: Any) -> int:
        return self._scene.timeline.step_number(proposal["value"])

    def _near(self, step: int) -> range:
        return range(max(step - STEPS_BEHIND, 0), min(step + STEPS_AHEAD, len(self._scene)))

    def _answer(self, request: Json) -> Json:
        """The browser has come to a step, or has unfolded a node, that it was not sent yet."""
        steps = self._near(request["step"]) if "step" in request else ()
        return {"page": self._scene.page(steps, request.get("unfold", ()))}

    def _still(self) -> Json:
        from gametree.view.figure.build import still_picture

        return still_picture(self._scene.timeline, self.step) | {"text/plain": self._summary}

    def __repr__(self) -> str:
        return f"<Stepper at step {self.step} of {self._summary}>"
