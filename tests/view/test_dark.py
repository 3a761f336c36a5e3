"""Still pictures in JupyterLab's two themes, judged by the pixels on the screen."""

from io import BytesIO

import nbformat
import numpy as np
import pytest
from matplotlib.image import imread

CELLS = [
    "import gametree as gt\ntree = gt.Tree.random(3, 3, seed=1)\ntree",
    "trace = gt.record(gt.alphabeta, tree)\ntrace.to_graphviz(20)",
    "from IPython.display import HTML\nHTML(trace._repr_mimebundle_()[0]['text/html'])",
    "rows = gt.compare([gt.minimax, gt.alphabeta], tree)\nrows",
    "rows.plot()",
    "gt.record(gt.alphabeta, gt.Othello(4), depth=1).to_graphviz().copy()",
]


def backgrounds(page):
    """How light each picture is, from 0 to 255. Each must have ink, and must fit its cell."""
    found = []
    for number in range(len(CELLS)):
        cell = page.locator(".jp-CodeCell").nth(number)
        cell.scroll_into_view_if_needed()
        picture = cell.locator(".jp-OutputArea img")
        pixels = 255 * imread(BytesIO(picture.screenshot()))[..., :3].mean(axis=2)
        assert np.ptp(pixels) > 120
        assert picture.bounding_box()["width"] < cell.bounding_box()["width"]
        found.append(np.median(pixels))
    return found


def follow_the_system(lab, wanted):
    """Switch Jupyter's setting that takes the theme from the operating system."""
    lab.command("apputils:adaptive-theme")
    is_set = "(wanted) => jupyterapp.commands.isToggled('apputils:adaptive-theme') === wanted"
    lab.page.wait_for_function(is_set, arg=wanted)


def choose_theme(page, name):
    """Change the theme as the Settings menu does. The operating system's scheme stays light."""
    run = "([name, options]) => jupyterapp.commands.execute(name, options).then(() => {})"
    page.evaluate(run, ["apputils:change-theme", {"theme": name}])
    page.wait_for_function("(name) => document.body.dataset.jpThemeName === name", arg=name)
    page.locator("#jupyterlab-splash").wait_for(state="detached")


@pytest.mark.slow
def test_pictures_follow_the_theme_and_stay_readable_when_not_trusted(lab):
    page = lab.open(CELLS, height=3000)
    assert min(backgrounds(page)) == 255
    follow_the_system(lab, False)  # as it is for a new user
    try:
        choose_theme(page, "JupyterLab Dark")
        *inverted, othello = backgrounds(page)
        assert max(inverted) < 30
        assert 150 < othello < 220  # the black discs are still black

        notebook = lab.save()
        notebook.cells[0].source += "  # changed outside Jupyter, so it is no longer trusted"
        nbformat.write(notebook, lab.path)
        lab.reload()
        assert min(backgrounds(page)) == 255
        assert "filter" not in page.locator(".jp-Notebook").inner_text()
    finally:
        choose_theme(page, "JupyterLab Light")
        follow_the_system(lab, True)
