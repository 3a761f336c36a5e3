"""An offline sheet loses nothing that was entered, and enters nothing by accident."""

import json
from pathlib import Path

import pytest
from example_trees import AIMA
from playwright.sync_api import expect

import gametree as gt
from gametree.classroom.homework.handouts import sheet_page

SAMPLES = Path(__file__).parent / "samples"
PHONE = {"viewport": {"width": 390, "height": 844}, "has_touch": True, "is_mobile": True}


def open_sheet(page, folder, exercise):
    file = folder / "sheet.html"
    file.write_text(sheet_page(exercise, student="007", name="", title="Week 3"), "utf-8")
    page.emulate_media(reduced_motion="reduce")
    page.goto(file.as_uri())


def body(page, name):
    """A node's shape. Its text lies over it, so Playwright clicks it only with `force`."""
    return page.locator(f'[data-node="{name}"] > .gt-body')


def middle(element):
    box = element.bounding_box()
    return box["x"] + box["width"] / 2, box["y"] + box["height"] / 2


def on_edge(page, name):
    """The middle of the edge above a node, which is the one that ends nearest to it."""
    edges = page.locator(".gt-edge line").evaluate_all(
        """(lines) => lines.map((line) => [0.5, 1].map((share) => {
            const point = line.getPointAtLength(share * line.getTotalLength());
            const { x, y } = point.matrixTransform(line.getScreenCTM());
            return [x, y];
        }))"""
    )
    x, y = middle(body(page, name))
    return min(edges, key=lambda edge: abs(edge[1][0] - x) + abs(edge[1][1] - y))[0]


def press(page, keys):
    for key in keys.split():
        page.keyboard.press(key)


def saved(page):
    with page.expect_download() as download:
        page.get_by_role("button", name="Save answer").click()
    answer = json.loads(download.value.path().read_text("utf-8"))
    return {part: answer[part] for part in answer.keys() - {"version", "student", "tree", "saved"}}


@pytest.mark.slow
def test_only_a_clean_click_prunes_and_every_change_can_be_undone(page, tmp_path):
    open_sheet(page, tmp_path, gt.Exercise(AIMA, windows=True))
    sheet, mouse = page.locator(".gt-worksheet"), page.mouse
    body(page, "B").click(force=True)
    press(page, "6 ArrowRight 7 Enter a 3 Enter b 9 ArrowRight")
    expect(sheet).to_have_attribute("data-selected", "D")
    page.get_by_label("Node's value").click()
    press(page, "1 3 ArrowLeft 2 Enter")
    work = {"values": {"B": 6, "C": 7, "D": 123}, "windows": {"C": [3, 9]}, "pruned": []}

    for label in ("7", "α"):
        body(page, "A").click(force=True)
        mouse.click(*middle(page.locator('[data-node="C"] text', has_text=label).first))
        expect(sheet).to_have_attribute("data-selected", "C")
    shape = body(page, "C").bounding_box()
    mouse.click(shape["x"] + shape["width"] / 2 + 8, shape["y"] - 4)  # nearer to C than to its edge
    for find_start in (lambda: on_edge(page, "D"), lambda: middle(body(page, "D2"))):
        x, y = find_start()
        mouse.move(x, y)
        mouse.down()
        mouse.move(x + 30, y + 10, steps=3)
        mouse.move(x, y, steps=3)
        mouse.up()
    assert saved(page) == work

    body(page, "B3").dblclick(force=True)
    mouse.dblclick(*on_edge(page, "D"))
    assert saved(page)["pruned"] == ["D", "B3"]
    press(page, "z Control+z")
    assert saved(page) == work
    page.get_by_role("button", name="Undo").dblclick()
    assert saved(page)["windows"] == {"C": [3, "inf"]}
    press(page, "y Control+Shift+z")
    assert saved(page) == work


@pytest.mark.slow
def test_typed_text_outlasts_a_reload_a_refused_save_and_a_second_tab(page, tmp_path):
    open_sheet(page, tmp_path, gt.Exercise(AIMA))
    second = page.context.new_page()
    second.goto(page.url)
    page.bring_to_front()
    result, said = page.get_by_label("Value of A", exact=True), page.get_by_role("status")
    body(page, "C").click(force=True)
    press(page, "1 2")
    page.reload()
    press(page, "3 Enter")
    expect(said).to_contain_text("C: MIN node, with children C1, C2, C3; parent A; your value 123")

    result.fill("25")
    press(page, "Enter")
    result.fill("25,5")
    downloads = []
    page.on("download", lambda download: downloads.append(download))
    for attempt in (page.get_by_role("button", name="Save answer"), body(page, "D1")):
        attempt.click(force=True)
        expect(said).to_contain_text("“25,5” is not a value")
        expect(result).to_be_focused()
    page.reload()
    expect(result).to_have_value("25,5")
    result.fill("25.5")
    with page.expect_download():
        press(page, "Control+s")
    assert len(downloads) == 1

    second.bring_to_front()
    expect(second.get_by_label("Value of A", exact=True)).to_have_value("25.5")
    body(second, "C2").click(force=True)
    second.close()
    page.reload()
    assert saved(page) == {"value": 25.5, "pruned": ["C2"], "values": {"C": 123}}


@pytest.mark.slow
@pytest.mark.parametrize(
    ("sample", "value"), [("sheet-storage-released.json", 3), ("sheet-storage-drafts-v1.json", 35)]
)
def test_work_that_an_earlier_sheet_left_in_the_browser_comes_back(page, tmp_path, sample, value):
    open_sheet(page, tmp_path, gt.Exercise(AIMA))
    stored = json.loads((SAMPLES / sample).read_text("utf-8"))
    page.evaluate("(stored) => void Object.assign(localStorage, stored)", stored)
    page.reload()
    assert saved(page) == {"value": value, "pruned": ["C2"]}


@pytest.mark.slow
def test_a_sheet_on_a_phone(browser, tmp_path):
    with browser.new_context(offline=True, **PHONE) as context:
        page = context.new_page()
        open_sheet(page, tmp_path, gt.Exercise.random(seed=1, values=True))
        device = context.new_cdp_session(page)
        value = page.get_by_role("textbox", name="Node's value")
        undo = page.get_by_role("button", name="Undo")

        def touch(*strokes):
            """Each stroke is a finger's x and y, and how far it moves each way."""
            for step in range(7):
                points = [
                    {"id": finger, "x": x + dx * step / 6, "y": y + dy * step / 6}
                    for finger, (x, y, dx, dy) in enumerate(strokes)
                ]
                kind = "touchMove" if step else "touchStart"
                device.send("Input.dispatchTouchEvent", {"type": kind, "touchPoints": points})
            device.send("Input.dispatchTouchEvent", {"type": "touchEnd", "touchPoints": []})

        task = page.locator(".gt-task").inner_text()
        assert "Tap an edge" in task
        assert "Keys" not in task
        for control in page.locator(".gt-worksheet :is(button, select, input):visible").all():
            box = control.bounding_box()
            assert min(box["width"], box["height"]) >= 44
            assert 0 <= box["x"] <= 390 - box["width"]
            assert control.evaluate("(it) => parseFloat(getComputedStyle(it).fontSize)") >= 16

        # A number pad would lack the minus sign or the signs of a bound.
        body(page, "B").tap(force=True)
        expect(value).to_be_focused()
        assert value.evaluate("(it) => [it.type, it.inputMode]") == ["text", ""]
        page.keyboard.insert_text("≤ −2")
        press(page, "Enter")
        expect(page.get_by_role("status")).to_contain_text("your value ≤ −2")
        undo.tap()
        expect(undo).to_have_attribute("aria-disabled", "true")

        # A double tap counts once, and a finger may slip a little in a tap.
        x, y = on_edge(page, "E")
        for _ in range(2):
            page.touchscreen.tap(x, y)
        expect(page.locator('[data-node="E"]')).to_have_attribute("data-status", "pruned")
        undo.tap()
        touch((*middle(body(page, "I2")), 5, 0))
        expect(page.locator('[data-node="I2"]')).to_have_attribute("data-status", "pruned")
        undo.tap()

        # A drag from a leaf or an edge, a scroll and a pinch change nothing.
        touch((*middle(body(page, "I2")), 40, 0))
        touch((*on_edge(page, "E"), -40, 0))
        touch((*on_edge(page, "E"), 0, -60))
        touch((*on_edge(page, "E"), 0, 0), (*middle(body(page, "I2")), 30, 60))
        expect(undo).to_have_attribute("aria-disabled", "true")
        expect(page.locator('[data-status="pruned"]')).to_have_count(0)
