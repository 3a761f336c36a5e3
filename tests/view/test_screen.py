"""The widgets on a laptop's screen, on a projector and on a phone."""

import pytest
from boxes import measure
from example_trees import DEEP
from playwright.sync_api import expect

import gametree as gt
from gametree.classroom.homework.handouts import sheet_page

NO_DEEP_CUTOFF = """
from math import inf

def alphabeta(game, state, alpha=-inf, beta=inf):
    if game.is_terminal(state):
        return game.utility(state)
    maximising = game.to_move(state) == gt.MAX
    v = -inf if maximising else inf
    for move in game.actions(state):
        if maximising:
            v = max(v, alphabeta(game, game.result(state, move), v, inf))
        else:
            v = min(v, alphabeta(game, game.result(state, move), -inf, v))
        if v >= beta if maximising else v <= alpha:
            return v
    return v

gt.check_search(alphabeta)"""


def is_on_screen(page, part):
    notebook, box = page.locator(".jp-WindowedPanel-outer").last.bounding_box(), part.bounding_box()
    return notebook["y"] - 1 <= box["y"] <= notebook["y"] + notebook["height"] - box["height"] + 1


def scroll_to_its_top_edge(page, cell, widget):
    """Leave only the widget's buttons on the screen, as after Shift+Enter."""
    cell.scroll_into_view_if_needed()
    widget.locator(".gt-toolbar").first.evaluate("bar => bar.scrollIntoView({ block: 'end' })")
    assert not is_on_screen(page, widget)


@pytest.mark.slow
def test_widgets_fit_a_laptop_and_a_stepper_can_take_the_whole_page(lab):
    lessons_text = "\n" * 20  # so that there is something to scroll
    cells = [
        f"import gametree as gt\ntree, game = gt.Tree({DEEP}), gt.TicTacToe(){lessons_text}",
        "gt.record(gt.alphabeta, tree)",
        "gt.record(gt.alphabeta, game)",
        NO_DEEP_CUTOFF,
        "gt.side_by_side(gt.record(gt.minimax, tree), gt.record(gt.alphabeta, tree))",
        "gt.side_by_side(*(gt.record(gt.alphabeta, game, table=it) for it in (False, True)))",
        "gt.Exercise(tree, values=True, windows=True)",
    ]
    page = lab.open(cells, width=1366, height=650, reduced_motion="reduce")
    lab.command("filebrowser:toggle-main")  # as JupyterLab opens
    cells = page.locator(".jp-CodeCell")

    for cell in (cells.nth(1), cells.nth(2), cells.nth(3)):
        cell.scroll_into_view_if_needed()
        stepper = cell.locator(".gt-stepper").first
        expect(stepper.locator("[data-node]").first).to_be_visible()
        scroll_to_its_top_edge(page, cell, stepper)
        for line in stepper.locator(".gt-source [aria-current]").all():
            shown, box = stepper.locator(".gt-source").bounding_box(), line.bounding_box()
            assert shown["y"] <= box["y"] < shown["y"] + shown["height"]
        step = int(stepper.get_attribute("data-step"))
        stepper.get_by_role("button", name="Forward").click()
        expect(stepper).to_have_attribute("data-step", str(step + 1))
        for key in ("n", "n", "End"):
            page.keyboard.press(key)
            assert all(is_on_screen(page, each) for each in cell.locator(".gt-stepper").all())
        page.wait_for_function(
            "it => Number(it.dataset.step) === it.dataset.steps - 1", arg=stepper.element_handle()
        )
        for stage in cell.locator(".gt-stage").all():
            assert measure(stage, "faults") == []
            assert measure(stage, "smallestText") >= 10
    assert is_on_screen(page, cells.nth(3).get_by_text("Your search", exact=True))
    expect(cells.nth(3).locator(".gt-source [aria-current]")).to_be_in_viewport(ratio=1)

    for cell in (cells.nth(4), cells.nth(5)):
        cell.scroll_into_view_if_needed()
        expect(cell.locator("[data-node]").first).to_be_visible()
        cell.locator(".gt-versus").evaluate("it => it.scrollIntoView()")
        assert is_on_screen(page, cell.locator(".gt-versus"))
        left, right = cell.locator(".gt-stage").all()
        assert left.bounding_box()["y"] == right.bounding_box()["y"]
        assert measure(left, "faults") == measure(right, "faults") == []

    # What a key brings up in an exercise is scrolled into view.
    cell = cells.nth(6)
    cell.scroll_into_view_if_needed()
    sheet = cell.locator(".gt-worksheet")
    scroll_to_its_top_edge(page, cell, sheet)
    sheet.locator(".gt-task b").click()
    page.keyboard.press("h")
    expect(sheet.get_by_role("status")).to_contain_text("Begin at")
    assert is_on_screen(page, sheet.get_by_role("status"))
    assert is_on_screen(page, sheet.locator(".gt-entry"))
    page.keyboard.press("s")
    expect(cell.locator(".gt-stepper")).to_be_focused()
    assert is_on_screen(page, cell.locator(".gt-stepper"))
    cell.get_by_role("button", name="Hide", exact=True).click()
    page.keyboard.press("g")
    expect(cell.locator(".gt-choices button").first).to_be_visible()
    assert is_on_screen(page, cell.locator(".gt-guide"))

    cells.nth(1).scroll_into_view_if_needed()
    stepper = cells.nth(1).locator(".gt-stepper")
    stepper.get_by_role("button", name="First").click()
    place = stepper.bounding_box()
    for key in ("p", "PageDown", "PageDown", "PageDown", "PageUp"):
        page.keyboard.press(key)
    expect(stepper).to_have_attribute("data-step", "2")
    assert stepper.bounding_box() == {"x": 0, "y": 0, "width": 1366, "height": 650}
    page.keyboard.press("Escape")
    assert stepper.bounding_box() == pytest.approx(place, abs=1)

    # Jupyter hides the whole page while it changes its theme.
    size = measure(stepper, "smallestText")
    page.emulate_media(color_scheme="dark")
    expect(page.locator("body")).to_have_attribute("data-jp-theme-light", "false")
    expect(page.locator("#jupyterlab-splash")).to_have_count(0)
    stepper.get_by_role("button", name="Forward").click()
    assert measure(stepper, "smallestText") == pytest.approx(size)

    page.keyboard.press("p")
    page.keyboard.press("Shift+Enter")  # the notebook has the keys again, so it must be seen
    expect(page.locator(".gt-presenting")).to_have_count(0)


def test_a_click_that_was_meant_for_forward_does_not_land_on_a_node(page, tmp_path):
    gt.record(gt.alphabeta, gt.Tree(DEEP)).save(tmp_path / "search.html")
    page.goto((tmp_path / "search.html").as_uri())
    stepper, forward = page.locator(".gt-stepper"), page.get_by_role("button", name="Forward")
    page.emulate_media(reduced_motion="reduce")
    button = forward.bounding_box()
    node = page.locator('[data-node="D"] .gt-body').bounding_box()
    # Push the stepper down, so far that the first step scrolls D to where the button is.
    below = stepper.bounding_box()
    push = 900 - 4 - below["y"] - below["height"] + node["y"] - button["y"]
    page.add_style_tag(content=f"h1 {{ padding-top: {push}px }} main {{ padding-bottom: 50vh }}")
    page.add_style_tag(content=f".gt-tree svg {{ translate: {button['x'] - node['x']}px }}")
    place = forward.bounding_box()
    x, y = place["x"] + place["width"] / 2, place["y"] + place["height"] / 2
    for _ in range(2):
        page.mouse.click(x, y)
    under = "([x, y]) => document.elementFromPoint(x, y).closest('[data-node]').dataset.node"
    assert page.evaluate(under, [x, y]) == "D"
    expect(stepper).to_have_attribute("data-step", "1")
    page.locator('[data-node="C"] .gt-name').click()
    expect(stepper.get_by_role("status")).to_contain_text("Go down to C")


def test_full_screen_starts_by_presenting_and_the_timeline_keeps_its_secrets(page, tmp_path):
    trace = gt.record(gt.alphabeta, gt.Tree(DEEP))
    trace.save(tmp_path / "search.html")
    page.goto((tmp_path / "search.html").as_uri())
    marks, panel = page.locator(".gt-timeline i:visible"), page.locator(".gt-panel")
    for cuts in range(len(trace.cutoffs)):
        expect(marks).to_have_count(cuts)
        page.keyboard.press("n")
    expect(page.get_by_role("button", name="Next cut")).to_have_attribute("aria-disabled", "false")

    page.keyboard.press("p")
    page.keyboard.press("f")
    expect(page.locator(".gt-presenting:fullscreen")).to_be_visible()
    expect(panel).to_be_hidden()
    page.keyboard.press("p")
    expect(page.locator(":fullscreen .gt-panel")).to_be_visible()
    page.keyboard.press("f")
    expect(page.locator(".gt-enlarged")).to_have_count(0)


@pytest.mark.slow
@pytest.mark.parametrize("windows", [False, True])
@pytest.mark.parametrize("tree", [DEEP, [[[[21, -3], [12, 8]]] * 2] * 3], ids=["16", "24"])
def test_a_sheet_on_a_phone_opens_with_its_leaves(browser, tmp_path, tree, windows):
    exercise = gt.Exercise(tree, values=windows, windows=windows)
    html = sheet_page(exercise, student="1", name="Ada", title="Homework")
    (tmp_path / "sheet.html").write_text(html, encoding="utf-8")
    phone = {"viewport": {"width": 390, "height": 844}, "has_touch": True, "is_mobile": True}
    with browser.new_context(**phone, reduced_motion="reduce") as context:
        page = context.new_page()
        page.goto((tmp_path / "sheet.html").as_uri())
        leaves, stage = page.locator(".gt-leaf"), page.locator(".gt-stage")
        expect(leaves).to_have_count(exercise.tree.initial.leaves)
        expect(page.locator('[data-folded="true"]')).to_have_count(0)
        boxes = [leaf.bounding_box() for leaf in leaves.all()]
        showing = [box for box in boxes if 0 <= box["x"] < 390 - box["width"] and box["y"] < 800]
        assert len(showing) >= 7
        assert page.get_by_text("Drag sideways").is_visible() == (showing != boxes)
        assert measure(stage, "faults") == []
        assert measure(stage, "smallestText") >= 11

        touch = context.new_cdp_session(page)
        for leaf, xs in ((leaves.last, (370, 300, 20)), (leaves.first, (20, 90, 370))):
            for kind, x in [*zip(("Start", "Move", "Move"), xs, strict=True), ("End", None)] * 3:
                points = [{"x": x, "y": boxes[0]["y"] + 5}] if x else []
                event = {"type": f"touch{kind}", "touchPoints": points}
                touch.send("Input.dispatchTouchEvent", event)
            expect(leaf).to_be_in_viewport(ratio=1)
        expect(page.locator('[data-status="pruned"]')).to_have_count(0)
