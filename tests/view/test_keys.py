"""Keys and clicks in real Jupyter: they reach the widget, act once, and lose no work."""

import nbformat
import pytest
from browser import Lab, jupyter
from example_trees import AIMA
from playwright.sync_api import expect

# The kernel is slow to make each change, so that the keys after it have to wait their turn.
EDITOR = f"""import gametree as gt, time
editor = gt.edit({AIMA})
editor.observe(lambda _: time.sleep(0.2), "tree")
editor"""
EXERCISE = f"(widget := gt.Exercise({AIMA}, values=True).show())"
STEPPER = f"gt.record(gt.alphabeta, gt.Tree({AIMA})).show()"


@pytest.fixture(params=["lab", "notebook"])
def either_jupyter(request, browser, tmp_path):
    """JupyterLab hears a key after the widget does, and Notebook 7 hears it before."""
    if request.param == "lab":
        yield request.getfixturevalue("lab")
        return
    pytest.importorskip("notebook")
    with jupyter(tmp_path, "notebook") as server, Lab(browser, server) as notebook:
        yield notebook
        assert notebook.errors == []


def body(root, name):
    """A node's shape. Its text lies over it, so Playwright clicks it only with `force`."""
    return root.locator(f'[data-node="{name}"] > .gt-body')


def press(page, keys):
    for key in keys.split():
        page.keyboard.press(key)


def choose_next(page, menu):
    """Open a menu with the mouse, and take the entry below the current one."""
    before = menu.input_value()
    menu.click()
    expect(menu.and_(page.locator(":open"))).to_have_count(1)
    press(page, "ArrowDown Enter")
    expect(menu).not_to_have_value(before)


@pytest.mark.slow
def test_shift_enter_commits_and_goes_on_and_menus_keep_the_keys(either_jupyter):
    sources = [EDITOR, "print(editor.tree)", EXERCISE, "print(widget.answer)", STEPPER]
    page = either_jupyter.open(sources, width=1366, height=650, reduced_motion="reduce")
    cells, editor = page.locator(".jp-Notebook .jp-Cell"), page.locator(".gt-editor")
    sheet, stepper = page.locator(".gt-worksheet"), page.locator(".gt-stepper")
    text = editor.get_by_label("The tree as text")
    prompts = page.locator(".jp-Notebook .jp-InputPrompt")

    body(editor, "D1").click(force=True)
    press(page, "6 ArrowRight 7 Enter ] ] ArrowRight 9 Shift+Enter Shift+Enter")
    expect(cells.nth(1)).to_contain_text("[[3, 12, 8], [2, 4, 6], [6, 9, 9]]")

    # Text that is no value stays to be corrected. Ctrl+Enter commits, and stays.
    body(editor, "B1").click(force=True)
    press(page, "2 , 5 Shift+Enter")
    expect(editor.get_by_label("Value", exact=True)).to_be_focused()
    expect(editor.get_by_label("Value", exact=True)).to_have_value("2,5")
    press(page, "ArrowLeft Backspace . Control+Enter")
    expect(text).to_have_value("[[2.5, 12, 8], [2, 4, 6], [6, 9, 9]]")
    text.fill("[[1, 2], [3, 4]")
    press(page, "Shift+Enter")
    expect(editor.get_by_role("status")).to_contain_text("line 1")
    press(page, "] Shift+Enter Shift+Enter")
    expect(cells.nth(1)).to_contain_text("[[1, 2], [3, 4]]")

    cells.nth(3).locator(".jp-InputCollapser").click()  # the lessons have such folded cells
    expect(cells.nth(3).locator(".jp-InputPlaceholder")).to_be_visible()
    body(sheet, "B").click(force=True)
    press(page, "3 ArrowRight < = 2")
    expect(sheet.get_by_label("Node's value")).to_have_value("<=2")
    press(page, "ArrowRight 2 Shift+Enter Shift+Enter")
    expect(cells.nth(3)).to_contain_text("'values': {'B': 3, 'C': '<=2', 'D': 2}")

    # The last cell is followed by a new one, ready to be typed in.
    stepper.get_by_role("button", name="Forward").click()
    press(page, "Shift+Enter")
    expect(cells.nth(5).locator(".cm-content")).to_be_focused()
    body(sheet, "A").click(force=True)
    press(page, "4 Alt+Enter")
    expect(cells.nth(3).locator(".cm-content")).to_be_focused()
    expect(cells).to_have_count(7)
    expect(sheet.get_by_label("Value of A", exact=True)).to_have_value("4")

    # Check does not judge the old value while the box holds something else.
    result = sheet.get_by_label("Value of A", exact=True)
    result.fill("25,5")
    sheet.get_by_role("button", name="Check").click()
    either_jupyter.run("")
    expect(sheet.get_by_role("status")).to_contain_text("“25,5” is not a value")
    expect(result).to_be_focused()
    press(page, "Escape")
    expect(result).to_have_value("4")

    # Now Jupyter's Z would remove a cell.
    choose_next(page, editor.get_by_label("Root"))
    expect(editor.locator(".gt-summary")).to_contain_text("Value 2")
    press(page, "z")
    expect(editor.locator(".gt-summary")).to_contain_text("Value 3")
    choose_next(page, sheet.get_by_role("combobox", name="Best move"))
    press(page, "z")
    expect(sheet.get_by_role("combobox", name="Best move")).to_have_value("")
    speed = stepper.get_by_label("Speed")
    choose_next(page, speed)
    press(page, "z ArrowRight")
    expect(stepper).to_have_attribute("data-step", "2")

    # By keyboard alone, a menu keeps ↑ and ↓, and a focused button gives Jupyter nothing.
    stepper.get_by_role("button", name="Last").focus()
    press(page, "z d d Tab ArrowDown z ArrowRight")
    expect(speed).to_be_focused()
    expect(speed).to_have_value("4")
    expect(stepper).to_have_attribute("data-step", "3")
    expect(cells).to_have_count(7)
    assert [prompts.nth(index).inner_text() for index in (0, 2, 5)] == ["[1]:", "[3]:", "[5]:"]

    # Ctrl+S commits a number before it saves.
    body(editor, "B1").click(force=True)
    name = f"contents/{either_jupyter.name}"
    with page.expect_response(lambda reply: reply.request.method == "PUT" and name in reply.url):
        press(page, "8 Control+s")
    assert len(nbformat.read(either_jupyter.path, as_version=4).cells) == 7
    expect(text).to_have_value("[[8, 2], [3, 4]]")

    # The cell's code gives its own tree again, and the edits are one Redo away.
    cells.first.locator(".cm-content").click()
    press(page, "Control+Enter")
    expect(editor.get_by_role("status")).to_contain_text("Redo brings back your earlier edits")
    expect(text).to_have_value(str(AIMA))
    editor.get_by_role("button", name="Redo").click()
    expect(text).to_have_value("[[8, 2], [3, 4]]")


@pytest.mark.slow
def test_a_double_click_acts_once_and_unapplied_text_stays(lab):
    guided = "gt.Exercise([[3, 5], [2, 9]]).show(guided=True)"
    game = "gt.play(gt.ConnectFour(), opponent='person')"
    page = lab.open([EDITOR, guided, game], height=2400, reduced_motion="reduce")
    editor, guide, board = (page.locator(f".gt-{name}") for name in ("editor", "guide", "game"))
    text = editor.get_by_label("The tree as text")

    def double_click(target, first_has_acted):
        target.hover()
        for count in (1, 2):
            page.mouse.down(click_count=count)
            page.mouse.up(click_count=count)
            first_has_acted()
        lab.run("")

    body(editor, "B1").click(force=True)
    editor.get_by_role("button", name="Remove").dblclick()
    editor.get_by_role("button", name="+1").dblclick()
    expect(text).to_have_value("[[14, 8], [2, 4, 6], [14, 5, 2]]")

    text.fill("[[1, 2], [3]]")
    editor.get_by_role("button", name="+1").click()
    expect(editor).to_contain_text("the picture has changed since")
    press(page, "Shift+Enter")
    expect(editor.get_by_role("status")).to_contain_text("Press Apply or Discard first")
    expect(text).to_have_value("[[1, 2], [3]]")
    editor.get_by_role("button", name="Discard").press("Enter")  # which disables the button
    expect(text).to_have_value("[[15, 8], [2, 4, 6], [14, 5, 2]]")
    press(page, "z")
    expect(text).to_have_value("[[14, 8], [2, 4, 6], [14, 5, 2]]")

    # The right choices are the second, the first, the second, and then the third twice.
    def asks(index):
        expect(guide).to_have_attribute("data-question", str(index))

    double_click(guide.locator(".gt-choices button").nth(1), lambda: asks(1))
    expect(guide.get_by_role("status")).to_contain_text("Right.")
    for index, key in enumerate("12", start=2):
        press(page, key)
        asks(index)
    for _ in range(3):
        page.keyboard.down("3")  # it is held
        asks(4)
        lab.run("")
    page.keyboard.up("3")
    asks(4)

    def has_moves(count):
        expect(board).to_have_attribute("data-moves", str(count))

    double_click(board.locator("[data-move]").first, lambda: has_moves(1))
    has_moves(1)
    choose_next(page, board.get_by_role("combobox").last)
    has_moves(2)
    press(page, "u")
    has_moves(0)
