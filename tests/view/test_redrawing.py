"""The stage draws only what a step changes, and its picture is still the right one."""

from pathlib import Path
from random import Random

import pytest
from browser import UNFOLD_ALL
from playwright.sync_api import expect

import gametree as gt
from gametree.view.html import bundle

SCRIPT = Path(__file__).with_name("redrawing.js").read_text(encoding="utf-8")
LARGE = gt.Tree.random(7, 3, seed=1)  # 400 nodes
SEARCHES = {
    "whole": lambda: gt.record(gt.alphabeta, gt.Tree.random(3, 3, seed=1)),
    "folded": lambda: gt.record(gt.mtdf, gt.Tree.random(2, 7, seed=1)),
    "unfolded": lambda: gt.record(gt.alphabeta, LARGE),
    "table": lambda: gt.record(gt.alphabeta, gt.Nim((1, 2, 3)), table=True),
    "growing": lambda: gt.record(gt.mcts, gt.TicTacToe(), "XO. .X. O..", iterations=60),
}
# Zooming leaves an arrow's caption where it was until the next step, so a step follows a zoom.
ACTIONS = ["forward", "forward", "back", "jump", "arrow", "fold", "resize", "zoom"]

# For each press of a key, the number of changes to the tree's elements. Showing or hiding a node
# is counted apart from the rest, because it depends on how far the camera moves.
COUNT_CHANGES = """(root, keys) => {
    const observer = new MutationObserver(() => {});
    const all = { subtree: true, childList: true, attributes: true, characterData: true };
    observer.observe(root.querySelector(".gt-tree"), all);
    return keys.map((key) => {
        root.dispatchEvent(new KeyboardEvent("keydown", { key }));
        const changes = observer.takeRecords();
        const shown = changes.filter(({ attributeName }) => attributeName === "display").length;
        return [changes.length - shown, shown];
    });
}"""


def open_page(page, folder, trace):
    trace.save(folder / "search.html")
    page.emulate_media(reduced_motion="reduce")
    page.goto((folder / "search.html").as_uri())
    expect(page.locator("[data-node]").first).to_be_visible()
    return page.locator(".gt-stepper")


def random_actions(rng):
    names = rng.choices(ACTIONS, k=4)
    return [(name, rng.random()) for name in names + ["forward"] * ("zoom" in names)]


@pytest.mark.slow
@pytest.mark.parametrize("name", SEARCHES)
def test_a_used_stage_shows_what_a_fresh_one_does(page, tmp_path, name):
    open_page(page, tmp_path, SEARCHES[name]())
    page.add_script_tag(content=bundle("stepper.js") + SCRIPT, type="module")
    page.wait_for_function("window.differencesAfter !== undefined")
    rng, is_large = Random(name), name == "unfolded"
    groups = [random_actions(rng) for _ in range(8 if is_large else 25)]
    results = page.evaluate("(args) => differencesAfter(...args)", [groups, is_large])
    for group, result in zip(groups, results, strict=True):
        assert (result["stale"], result["missing"]) == ([], []), group
    assert max(result["nodes"] for result in results) > (250 if is_large else 10)


@pytest.mark.slow
def test_a_step_on_a_large_tree_changes_few_elements(page, tmp_path):
    stepper = open_page(page, tmp_path, gt.record(gt.minimax, LARGE))
    stepper.evaluate(UNFOLD_ALL)
    expect(stepper.locator("[data-node]")).to_have_count(400)
    stepper.press("ArrowRight")
    stepper.press("ArrowRight")
    counts = stepper.evaluate(COUNT_CHANGES, ["ArrowRight"] * 40 + ["ArrowLeft"] * 40)
    expect(stepper).to_have_attribute("data-step", "2")
    # A step concerns a node, its parent, the marked edges and the camera.
    assert all(0 < drawn <= 20 for drawn, _ in counts)
    # The camera keeps a node's seven children in view, so it moves by a few such families at most.
    assert all(shown <= 100 for _, shown in counts)
    assert stepper.locator("[data-node]:visible").count() < 100


def test_a_large_tree_zooms_out_for_its_best_line_only_at_the_root(page, tmp_path):
    stepper = open_page(page, tmp_path, gt.record(gt.minimax, LARGE))
    stepper.evaluate(UNFOLD_ALL)
    current, tree = stepper.locator(".gt-current > .gt-body"), stepper.locator(".gt-tree")
    for step in (300, 500, 700):
        stepper.get_by_role("slider").fill(str(step))
        expect(stepper).to_have_attribute("data-step", str(step))
        assert current.bounding_box()["height"] >= 20
    stepper.get_by_role("button", name="Last").click()
    frame, edges = tree.bounding_box(), stepper.locator(".gt-best line").all()
    assert len(edges) == 3
    for box in (edge.bounding_box() for edge in edges):
        assert frame["x"] <= box["x"] <= frame["x"] + frame["width"] - box["width"]
