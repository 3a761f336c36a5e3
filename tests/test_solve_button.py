"""Lesson 12's button, which solves 6×6 Othello, in real JupyterLab."""

from pathlib import Path

import nbformat
import pytest
from playwright.sync_api import expect

pytestmark = pytest.mark.slow

LESSON = Path(__file__).parents[1] / "notebooks" / "12-solving-othello.ipynb"
# Stands for the lesson's earlier cells, and counts the solves that start.
SETUP = """
import time
import gametree as gt

small, has_numba = gt.Othello({size}), True
real_solve, solves = gt.solve, []

def counted_solve(*arguments, **options):
    solves.append(arguments)
    return real_solve(*arguments, **options)

gt.solve = counted_solve
"""
GREEN = ".jupyter-button.mod-success"


def open_button(lab, size):
    cells = nbformat.read(LESSON, as_version=4).cells
    (source,) = (cell.source for cell in cells if "widgets.Button(" in cell.source)
    page = lab.open([SETUP.format(size=size), source])
    return page, page.get_by_role("button", name="Solve 6×6")


def output(page):
    return page.locator(".jp-OutputArea:visible", has=page.locator(".jupyter-button"))


def double_click(lab, button):
    """Both clicks are sent before the kernel can disable the button, as on a slow connection."""
    lab.page.evaluate(
        """() => {
            const { kernel } = jupyterapp.shell.currentWidget.sessionContext.session;
            kernel.requestExecute({ code: "time.sleep(1)", store_history: false });
        }"""
    )
    button.dblclick()


def interrupt(page):
    page.get_by_role("menuitem", name="Kernel").click()
    page.locator(".lm-Menu-itemLabel", has_text="Interrupt Kernel").click()


def test_a_double_click_starts_one_solve(lab):
    page, button = open_button(lab, size=4)
    double_click(lab, button)
    expect(output(page)).to_contain_text("Solved. The value is -10.")  # White wins by 11 to 3
    assert lab.run("print(len(solves))") == "1"
    expect(page.locator(".gt-replay")).to_have_count(1)
    expect(page.locator(GREEN)).to_be_disabled()


def test_an_interrupted_solve_says_so_and_does_not_start_again(lab):
    page, button = open_button(lab, size=8)  # this solve can only end by an interrupt
    double_click(lab, button)
    expect(output(page)).to_contain_text("Searching.")
    page.wait_for_timeout(2000)  # so that the interrupt arrives inside the search
    interrupt(page)
    expect(output(page)).to_contain_text("the game is not solved. To try again")
    assert lab.run("print(len(solves))") == "1"
    expect(output(page)).not_to_contain_text("Solved.")
    expect(page.locator(f".gt-replay, {GREEN}")).to_have_count(0)
    expect(button).to_be_disabled()

    lab.run("small = gt.Othello(4)")
    lab.run_cell(1)
    button.click()
    expect(output(page)).to_contain_text("Solved. The value is -10.")
