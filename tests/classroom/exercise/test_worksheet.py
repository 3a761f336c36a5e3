"""The widget and the offline sheet: what they hold, and working them in a real browser."""

import ast
import json
from datetime import UTC, datetime, timedelta
from pathlib import Path

import pytest
from example_trees import AIMA, CONVENTIONS, DEEP, ROSEN
from playwright.sync_api import expect

import gametree as gt
from gametree.classroom.exercise.guide import prompts
from gametree.classroom.homework.handouts import sheet_page

SAVED = Path(__file__).parent / "samples" / "sheet-answer-v1.json"


def ask(widget, action, **request):
    """Send what the browser would, and return the reply."""
    replies = []
    widget.send = replies.append
    widget._receive(widget, {"id": "", "action": action, "answer": {}, **request}, None)
    return replies[0]


def node(root, name):
    return root.locator(f'[data-node="{name}"]')


def click_edge(page, root, parent, child):
    top = node(root, parent).locator(".gt-value-box").bounding_box()
    end = node(root, child).locator(".gt-body").bounding_box()
    x = (top["x"] + top["width"] / 2 + end["x"] + end["width"] / 2) / 2
    page.mouse.click(x, (top["y"] + top["height"] + end["y"]) / 2)


def press(page, keys):
    for key in keys.split():
        page.keyboard.press(key)


def test_showing_an_exercise_or_making_its_sheet_runs_no_search():
    exercise = gt.Exercise(DEEP, values=True, windows=True)
    shown, _ = exercise._repr_mimebundle_()
    sheet_page(exercise, student="1", name="Ada", title="Homework")
    assert "trace" not in vars(exercise.question)
    assert "Search by alpha-beta" in shown["text/plain"]


def test_homework_gives_no_help():
    exercise = gt.Exercise(AIMA, homework=True)
    for action in ("check", "show", "guide"):
        assert "homework" in ask(exercise.show(), action, hint=False, index=0)["error"]
    with pytest.raises(ValueError, match="homework"):
        exercise.show(guided=True)


@pytest.mark.parametrize("convention", CONVENTIONS, ids=str)
def test_the_guide_cuts_where_the_search_does(convention):
    trace = gt.record(gt.alphabeta, gt.Tree(ROSEN), convention=convention)
    asked = list(prompts(trace.timeline))
    assert all(len(p.choices) > 1 and p.choices.count(p.right) == 1 for p in asked)
    skipped = [p.right.split()[2] for p in asked if p.right.startswith("Cut")]
    assert skipped == [cutoff.pruned[0].name for cutoff in trace.cutoffs]


def test_the_guide_for_minimax_asks_for_values_and_the_move():
    asked = prompts(gt.record(gt.minimax, gt.Tree([[3, 12], [4, 2]])).timeline)
    assert [prompt.right for prompt in asked] == ["3", "2", "3", "B"]


@pytest.mark.slow
@pytest.mark.parametrize(("typed", "kept"), [(">7", ">=7"), (">=7", ">=7"), ("<=2", "<=2")])
def test_a_bound_is_typed_with_or_without_its_equals_sign(page, tmp_path, typed, kept):
    sheet = tmp_path / "sheet.html"
    sheet.write_text(sheet_page(gt.Exercise(AIMA), student="1", name="", title="T"), "utf-8")
    page.goto(sheet.as_uri())
    node(page, "C").click()
    page.keyboard.type(f"{typed}\n")
    expect(page.get_by_label("Node's value")).to_have_value(kept)


@pytest.mark.slow
def test_working_exercises_in_jupyterlab(lab):
    page = lab.open(
        [
            f"import gametree as gt\nexercise = gt.Exercise({DEEP})\n(by_mouse := exercise.show())",
            f"gt.Exercise({AIMA}, values=True)",
            "gt.Exercise([[3, 5], [2, 9]]).show(guided=True)",
            f"gt.Exercise({AIMA}, homework=True)",
        ],
        height=2600,
        reduced_motion="reduce",
    )
    sheets = page.locator(".gt-worksheet")
    sheet, said = sheets.first, sheets.first.get_by_role("status")
    expect(node(sheet, "O2")).to_be_visible()
    expect(page.locator('[data-status="pruned"], .gt-cut, .gt-best, .gt-stepper')).to_have_count(0)

    # By mouse, first without the deep cutoff.
    node(sheet, "I2").click()
    node(sheet, "M2").click()
    click_edge(page, sheet, "E", "K")
    click_edge(page, sheet, "C", "G")
    sheet.get_by_label("Value of A", exact=True).fill("6")
    sheet.get_by_role("combobox", name="Best move").select_option(label="B")
    sheet.get_by_role("button", name="Hint").click()
    expect(said).to_contain_text("Look at L.")
    expect(said).not_to_contain_text("L2")
    sheet.get_by_role("button", name="Check").click()
    expect(said).to_contain_text("Deep cutoffs are missed")
    sheet.get_by_role("button", name="Show me").click()
    expect(page.locator(".gt-stepper .gt-sentence")).to_contain_text("α-cut at L,")
    page.get_by_role("button", name="Hide", exact=True).click()
    node(sheet, "L2").click()
    sheet.get_by_role("button", name="Check").click()
    expect(said).to_have_text("100%. All correct.")
    assert lab.run("print(exercise.grade(by_mouse.answer).score)") == "1.0"

    # By keyboard.
    sheet = sheets.nth(1)
    sheet.focus()
    press(page, "3 Enter ArrowDown m 3 Enter ArrowRight < 2 Enter ArrowDown ArrowRight x")
    press(page, "ArrowRight Space ArrowRight ArrowUp 2 q Enter")
    expect(sheet.get_by_role("status")).to_contain_text("“2q” is not a value")
    press(page, "Backspace Enter a 3 Enter c")
    expect(sheet.get_by_role("status")).to_have_text("100%. All correct.")
    name, _, literal = sheet.locator("textarea").input_value().partition(" = ")
    assert name == "answer"
    assert gt.Exercise(AIMA, values=True).grade(ast.literal_eval(literal)).score == 1
    expect(page.locator(".jp-Cell")).to_have_count(4)  # "a" and "x" did not reach Jupyter

    # Guided, with one wrong choice.
    guide = page.locator(".gt-guide").nth(2)
    guide.get_by_role("button", name="Cut: skip B2").click()
    expect(guide.get_by_role("status")).to_contain_text("Not quite.")
    for index, key in enumerate("2123321"):
        expect(guide).to_have_attribute("data-question", str(index))
        page.keyboard.press(key)
    expect(guide.get_by_role("status")).to_contain_text("6 of 7 right at the first try.")

    expect(sheets.nth(3).get_by_role("button", name="Check")).to_have_count(0)


def test_an_offline_sheet_saves_a_file_that_gets_full_marks(page, tmp_path):
    exercise, file = gt.Exercise(AIMA), tmp_path / "sheet.html"
    name = "</script><b>Zoë"
    file.write_text(sheet_page(exercise, student="007", name=name, title="Week 3"), "utf-8")
    page.goto(file.as_uri())
    expect(page.get_by_text(f"{name} (007)")).to_be_visible()
    node(page, "C2").click()
    node(page, "C3").click()
    page.get_by_role("combobox", name="Best move").select_option(label="B")
    page.reload()
    page.get_by_label("Value of A", exact=True).fill("3")
    with page.expect_download() as download:
        page.get_by_role("button", name="Save answer").click()
    saved = json.loads(download.value.path().read_text("utf-8"))
    assert abs(datetime.now(UTC) - datetime.fromisoformat(saved.pop("saved"))) < timedelta(hours=1)
    assert saved == json.loads(SAVED.read_text("utf-8"))
    assert exercise.grade(saved).score == 1

    page.evaluate("localStorage.clear()")
    page.reload()
    node(page, "D1").click()
    other = tmp_path / "other.json"
    for change, message in (
        ({"student": "8"}, "belongs to 8"),
        ({"pruned": ["Z"]}, "no node called"),
    ):
        other.write_text(json.dumps(saved | change), "utf-8")
        page.locator("[type=file]").set_input_files(other)
        expect(page.get_by_role("status")).to_contain_text(message)
        expect(node(page, "D1")).to_have_attribute("data-status", "pruned")
    page.locator("[type=file]").set_input_files(SAVED)
    expect(page.get_by_label("Value of A", exact=True)).to_have_value("3")
    expect(page.locator('[data-status="pruned"]')).to_have_count(2)
