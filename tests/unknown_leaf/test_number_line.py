"""Dragging x in a real notebook."""

import pytest
from playwright.sync_api import expect

SOURCE = 'import gametree as gt\nline = gt.what_if("[[3,12,8],[x,4,6],[14,5,2]]").show()\nline'
# Jupyter holds back a new x while Python is busy with an earlier one. The last must still arrive.
SLOW_OBSERVER = """
import time, ipywidgets
seen = ipywidgets.Label()
def note(change):
    time.sleep(0.3)
    seen.value = str(change.new)
line.observe(note, "x")
seen
"""


@pytest.mark.slow
def test_the_tree_follows_x_even_after_a_restart(lab):
    page = lab.open([SOURCE, SLOW_OBSERVER], width=1366, height=650)
    line = page.locator(".gt-what-if")
    c2, root = (line.locator(f'[data-node="{name}"]') for name in ("C2", "A"))
    expect(c2).to_have_attribute("data-status", "pruned")
    slider = line.get_by_role("slider")
    slider.scroll_into_view_if_needed()
    box = slider.bounding_box()
    y = box["y"] + box["height"] / 2
    page.mouse.move(box["x"] + box["width"] * 0.2, y)
    page.mouse.down()
    page.mouse.move(box["x"] + box["width"] / 2, y, steps=5)
    page.mouse.up()
    expect(c2).to_have_attribute("data-status", "done")
    expect(root.locator(".gt-bounds")).to_have_text("3.5")
    expect(page.locator(".jp-OutputArea .widget-label")).to_have_text("3.5")
    assert lab.run("print(line.x)") == "3.5"
    lab.restart_kernel()
    line.get_by_label("x", exact=True).fill("3")
    page.keyboard.press("Enter")
    expect(c2).to_have_attribute("data-status", "pruned")
    page.keyboard.press("ArrowRight")
    expect(line.get_by_role("status")).to_contain_text("For 3 < x ≤ 4, the value is x")
    assert lab.errors == []
