"""Where a widget is on a laptop's screen, once Shift+Enter has made it."""

import nbformat
import pytest
from browser import NOTEBOOK
from playwright.sync_api import expect

pytestmark = pytest.mark.slow
TEXT = "A line of the lesson.\n\n" * 8


@pytest.fixture
def shift_enter(lab, tmp_path):
    """Presses Shift+Enter in a cell that has text above and below it."""

    def press(code):
        new = nbformat.v4
        start = new.new_code_cell("import time, gametree as gt\ntree = [[3, 12], [2, 4]]")
        cells = [start, new.new_markdown_cell(TEXT), new.new_code_cell()]
        notebook = new.new_notebook(cells=[*cells, *(new.new_markdown_cell(TEXT) for _ in "abcd")])
        notebook.metadata.kernelspec = {"name": "python3", "display_name": "Python 3"}
        nbformat.write(notebook, tmp_path / "lesson.ipynb")
        page = lab.open(tmp_path / "lesson.ipynb", width=1366, height=650)
        page.evaluate(f"({NOTEBOOK}).content.activeCellIndex = 2")
        page.locator(".jp-CodeCell .cm-content").nth(1).click()
        page.keyboard.insert_text(code)
        page.keyboard.press("Shift+Enter")
        return page

    return press


@pytest.mark.parametrize(
    "code",
    [
        "gt.record(gt.alphabeta, gt.Tree(tree))",
        "gt.edit(tree)",
        "gt.play(gt.TicTacToe())",
        "gt.predict(3)",
    ],
)
def test_a_new_widget_is_whole_on_the_screen(shift_enter, code):
    widget = shift_enter(code).locator(".gt-host")
    expect(widget).to_be_in_viewport(ratio=1)


def test_a_reader_who_has_scrolled_on_is_not_pulled_back(shift_enter):
    page = shift_enter("time.sleep(2)\ngt.edit(tree)")
    page.mouse.move(700, 400)
    page.mouse.wheel(0, 2000)
    page.locator(".gt-editor").wait_for(state="attached")
    page.wait_for_timeout(1000)
    expect(page.locator(".gt-editor")).not_to_be_in_viewport()


def test_the_first_arrow_key_steps_a_new_stepper(shift_enter):
    page = shift_enter("gt.record(gt.alphabeta, gt.Tree(tree))")
    stepper = page.locator(".gt-stepper")
    expect(stepper).to_contain_text("0 / ")
    for step in (1, 2):
        page.keyboard.press("ArrowRight")
        expect(stepper).to_contain_text(f"{step} / ")


def test_a_number_that_is_typed_at_once_answers_a_new_question(shift_enter):
    page = shift_enter("gt.predict(21)")
    page.get_by_label("Your answer").wait_for()
    page.keyboard.type("21\n")
    expect(page.locator(".gt-prediction")).to_have_attribute("data-verdict", "right")
    assert page.evaluate(f"{NOTEBOOK}.context.model.toJSON().cells[3].source") == TEXT


def test_any_other_first_key_stays_with_jupyter(shift_enter):
    page = shift_enter("gt.record(gt.alphabeta, gt.Tree(tree))")
    stepper = page.locator(".gt-stepper")
    expect(stepper).to_contain_text("0 / ")
    page.keyboard.press("ArrowDown")
    page.wait_for_function(f"({NOTEBOOK}).content.activeCellIndex === 4")
    page.keyboard.press("ArrowUp")
    page.keyboard.press("ArrowRight")
    expect(stepper).not_to_be_focused()
    expect(stepper).to_contain_text("0 / ")
