"""The stepper in real JupyterLab."""

import pytest
from playwright.sync_api import expect

import gametree as gt

SKETCH = """import gametree as gt, ipywidgets
tree = gt.Tree([[[[6, 8], [4, 9]], [[7, 10], [2, 11]]], [[[5, 12], [3, 1]], [[13, 0], [14, 2]]]])
trace = gt.record(gt.alphabeta, tree)
stepper = trace.show()
stepper"""


def at_step(stepper, step):
    expect(stepper).to_have_attribute("data-step", str(step))


def status(stepper, name):
    return stepper.locator(f'[data-node="{name}"]').get_attribute("data-status")


def test_stepping_to_a_deep_cut_and_back(lab):
    page = lab.open([SKETCH, "trace"])
    stepper, other = page.locator(".gt-stepper").nth(0), page.locator(".gt-stepper").nth(1)
    expect(stepper).to_have_attribute("data-steps", lab.run("print(len(trace.steps))"))
    expect(stepper.locator("[data-node]")).to_have_count(31)
    stepper.get_by_role("button", name="Forward").click()
    page.keyboard.press("ArrowRight")
    at_step(stepper, 2)

    for _ in range(3):
        page.keyboard.press("n")
    sentence = stepper.get_by_role("status")
    expect(sentence).to_have_text(lab.run("print(trace.cutoffs[2].reason)"))
    expect(sentence).to_contain_text("MAX is sure of 6 at A")
    expect(stepper.locator(".gt-reason")).to_have_text("α = 6 came from A")
    expect(stepper.locator("[aria-current]")).to_have_text("if v ≤ α: return v  # α-cut")
    expect(stepper.locator('[data-node="L"] .gt-bounds')).to_have_text("≤ 5")
    statuses = [status(stepper, name) for name in ("A", "B", "K1", "L2", "M")]
    assert statuses == ["open", "done", "pruned", "pruned", "unseen"]
    page.keyboard.press("ArrowLeft")
    assert (status(stepper, "L"), status(stepper, "L2")) == ("open", "unseen")

    page.keyboard.press("End")
    expect(stepper.locator(".gt-counts")).to_contain_text("7 leaves read of 16")
    expect(stepper.locator(".gt-best")).to_have_count(4)
    at_step(other, 0)


@pytest.mark.slow
def test_the_step_is_shared_with_python_and_jupyter_keeps_its_keys(lab):
    link = "ipywidgets.link((stepper, 'step'), (slider := ipywidgets.IntSlider(), 'value'))"
    page = lab.open([SKETCH, link, "slider"])
    stepper = page.locator(".gt-stepper")
    lab.run("slider.value = 12")
    at_step(stepper, 12)
    stepper.locator('[data-node="E"]').click()
    expect(stepper.get_by_role("status")).to_contain_text("Go down to E")
    expect(page.locator(".widget-readout")).to_have_text(stepper.get_attribute("data-step"))
    assert lab.run("print(slider.value)") == stepper.get_attribute("data-step")

    for key in ["a", "b", "d", "d", "m", "ArrowDown", "Home"]:
        page.keyboard.press(key)
    at_step(stepper, 0)
    expect(page.locator(".jp-Notebook .jp-CodeCell")).to_have_count(3)
    prompt = page.locator(".jp-InputPrompt").first
    expect(prompt).to_have_text("[1]:")
    page.keyboard.press("Shift+Enter")
    expect(page.locator(".jp-Notebook .jp-CodeCell").nth(1)).to_contain_class("jp-mod-active")
    expect(prompt).to_have_text("[1]:")


@pytest.mark.slow
def test_a_huge_trace_fetches_what_it_needs(lab):
    cell = (
        "import gametree as gt\ntrace = gt.record(gt.minimax, gt.TicTacToe())\nw = trace.show()\nw"
    )
    page = lab.open([cell])
    stepper = page.locator(".gt-stepper")
    expect(stepper.locator("[data-node]")).to_have_count(10)
    centre = stepper.locator('[data-node="5"] .gt-fold')
    expect(centre.locator("text")).to_have_text("56K more")
    expect(centre.locator("title")).to_contain_text("55,504")  # 55,505 nodes begin in the centre
    centre.click()
    stepper.locator('[data-node="5 1"] .gt-fold').click()
    expect(stepper.locator('[data-node="5 1 9"]')).to_have_attribute("data-status", "unseen")

    middle = int(stepper.get_attribute("data-steps")) // 2
    stepper.get_by_role("slider").fill(str(middle))
    at_step(stepper, middle)
    said = lab.run(f"print(trace.steps[{middle}].sentence)")
    expect(stepper.get_by_role("status")).to_have_text(said)
    expect(stepper.locator(".gt-current")).to_be_in_viewport()
    assert stepper.locator("[data-node]").count() < 100
    for _ in range(70):  # past the end of a page of steps
        page.keyboard.press("ArrowRight")
    at_step(stepper, middle + 70)


@pytest.mark.parametrize("step", [50, -51, 1.5])
def test_a_step_that_does_not_exist_is_refused(step):
    trace = gt.record(gt.alphabeta, gt.Tree([[3, 12, 8], [2, 4, 6], [14, 5, 2]]))
    with pytest.raises(ValueError, match=f"0 to {len(trace.steps) - 1}"):
        trace.show(step)
