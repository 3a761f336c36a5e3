"""From a key press to the next frame, in real JupyterLab.

    python benchmarks/stepper.py

The stepper is timed beside an ipywidgets slider that re-runs Graphviz, and on larger trees beside
a small one. A press must wait for a frame however little it does, which can hide a difference. So
each case also has the CPU time of the page's main thread, with the animation after the press.
"""

import sys
import tempfile
from pathlib import Path
from statistics import mean, median
from typing import NamedTuple

from playwright.sync_api import Page

sys.path.insert(0, str(Path(__file__).parents[1] / "tests"))
from browser import UNFOLD_ALL, Lab, chromium, jupyter

ROUNDS = 3  # the cases take turns, so that a busy moment does not fall on one of them
PRESSES = 20  # in each round

SETUP = """import random, time
import ipywidgets
import gametree as gt

def grow(branching, depth, rng):
    if depth == 0:
        return rng.randint(-20, 20)
    return [grow(branching, depth - 1, rng) for _ in range(branching)]

small, medium = (gt.record(gt.alphabeta, gt.Tree(grow(b, 3, random.Random(1)))) for b in (3, 7))
"""
SLIDER = """slider, picture = ipywidgets.IntSlider(max=len(medium.steps) - 1), ipywidgets.HTML()

def redraw(_=None):
    figure = medium.to_graphviz(slider.value, max_nodes=400)
    svg = figure.pipe(format="svg", renderer="svg", encoding="utf-8")  # Graphviz's SVG, not ours
    picture.value = f'<div class="timed" data-step="{slider.value}">{svg}</div>'

slider.observe(redraw, "value")
redraw()
ipywidgets.VBox([slider, picture])"""
HUGE = """started = time.time()
huge = gt.record(gt.minimax, gt.TicTacToe())
recorded = time.time()
huge"""

# Resolves once a key has been pressed, the page shows another step, and that frame is painted.
ARM = """(selector) => {
  const step = () => document.querySelector(selector)?.dataset.step;
  const before = step();
  window.timing = new Promise((resolve) => {
    window.addEventListener("keydown", ({ timeStamp }) => {
      const frame = () => step() === before
        ? requestAnimationFrame(frame)
        : setTimeout(() => resolve(performance.now() - timeStamp));
      requestAnimationFrame(frame);
    }, { once: true, capture: true });
  });
}"""
FIRST_PICTURE = """new MutationObserver(() => {
  if (!window.drawn && document.querySelector("[data-node]")) {
    window.drawn = true;
    requestAnimationFrame(() => setTimeout(() => { window.painted = Date.now() / 1000; }));
  }
}).observe(document.body, { childList: true, subtree: true })"""


class Case(NamedTuple):
    trace: str
    starts: tuple[int, ...] = tuple(range(0, ROUNDS * PRESSES, PRESSES))  # a step for each round
    unfold: bool = False
    keys: str = ""  # pressed before the timing starts


class Press(NamedTuple):
    """Milliseconds from → to the frame that shows the next step, and of CPU time in all."""

    wait: float
    cpu: float


SMALL = "40 nodes"
CASES = {
    SMALL: Case("small"),
    "400 nodes, as it opens": Case("medium"),
    "400 nodes, unfolded": Case("medium", unfold=True),
    # Later, the cause of a cut is further away, and the camera zooms out to show it.
    "400 nodes, unfolded, later steps": Case("medium", (150, 300, 450), unfold=True),
    "400 nodes, unfolded, all in view": Case("medium", unfold=True, keys="0-"),
    "549,946 nodes": Case("gt.record(gt.minimax, gt.TicTacToe())", (700_000, 700_020, 700_040)),
}


def time_presses(page: Page, focus: str, selector: str) -> list[Press]:
    session = page.context.new_cdp_session(page)
    session.send("Performance.enable", {"timeDomain": "threadTicks"})

    def cpu_time() -> float:
        metrics = session.send("Performance.getMetrics")["metrics"]
        return next(1000 * item["value"] for item in metrics if item["name"] == "TaskDuration")

    page.locator(focus).focus()
    presses = []
    for _ in range(PRESSES):
        page.evaluate(ARM, selector)
        before = cpu_time()
        page.keyboard.press("ArrowRight")
        wait = page.evaluate("window.timing")
        page.wait_for_timeout(250)  # a brisk reader
        presses.append(Press(wait, cpu_time() - before))
    session.detach()
    return presses


def time_stepper(lab: Lab, case: Case, start: int) -> list[Press]:
    page = lab.open([SETUP, f"{case.trace}.show({start})"])
    page.locator(f'.gt-stepper[data-step="{start}"] .gt-current').wait_for()
    if case.unfold:
        page.locator(".gt-stepper").evaluate(UNFOLD_ALL)
        assert page.locator("[data-node]").count() == 400
    for key in case.keys:
        page.locator(".gt-stepper").press(key)
        page.wait_for_timeout(500)
    presses = time_presses(page, ".gt-stepper", ".gt-stepper")
    lab.clear()
    return presses


def summary(presses: list[Press]) -> Press:
    """The median wait, and the mean CPU time, in which a few slow steps do count."""
    return Press(median(press.wait for press in presses), mean(press.cpu for press in presses))


def first_picture(lab):
    """Seconds to record the huge trace, and from then until it is on the screen."""
    page = lab.open([SETUP, "small.show().close()", "ipywidgets.Label()"])
    page.evaluate(FIRST_PICTURE)
    page.evaluate(
        """(source) => {
          jupyterapp.shell.currentWidget.content.widgets[2].model.sharedModel.setSource(source);
          jupyterapp.shell.currentWidget.content.activeCellIndex = 2;
          jupyterapp.commands.execute("notebook:run-cell");
        }""",
        HUGE,
    )
    painted = page.wait_for_function("window.painted").json_value()
    started, recorded = map(float, lab.run("print(started, recorded)").split())
    lab.clear()
    return recorded - started, painted - recorded


def main():
    with (
        tempfile.TemporaryDirectory() as folder,
        chromium() as browser,
        jupyter(folder) as server,
        Lab(browser, server) as lab,
    ):
        slider: list[Press] = []
        presses: dict[str, list[Press]] = {name: [] for name in CASES}
        for turn in range(ROUNDS):
            slider += time_presses(lab.open([SETUP, SLIDER]), ".noUi-handle", ".timed")
            for name, case in CASES.items():
                presses[name] += time_stepper(lab, case, case.starts[turn])
        graphviz, small = summary(slider), summary(presses[SMALL])
        print(f"400 nodes, slider over Graphviz: {graphviz.wait:.0f} ms")
        for name, case in CASES.items():
            wait, cpu = summary(presses[name])
            faster = f"; {graphviz.wait / wait:.1f}× as fast as the slider"
            print(
                f"{name}: {wait:.0f} ms, {wait / small.wait:.2f}× as long as {SMALL}; "
                f"CPU {cpu:.0f} ms, {cpu / small.cpu:.2f}×{faster * (case.trace == 'medium')}"
            )
        recording, showing = first_picture(lab)
        print(
            f"549,946 nodes: recording {recording:.2f} s; first picture {showing:.2f} s, "
            f"{showing / recording:.2f}× as long"
        )


if __name__ == "__main__":
    main()
