"""Each search beyond alpha-beta, stepped through in the exported page."""

import pytest
from example_trees import DEEP, PLAAT
from playwright.sync_api import expect

import gametree as gt

# Press → to the end, and keep what each step shows.
WALK = """(root) => Array.from({ length: Number(root.dataset.steps) }, () => {
    const text = (selector) => root.querySelector(selector)?.textContent ?? "";
    const shown = ["[role=status]", ".gt-code", ".gt-cause .gt-window"].map(text);
    shown.push(root.dataset.kind);
    root.dispatchEvent(new KeyboardEvent("keydown", { key: "ArrowRight" }));
    return shown;
})"""
CASES = {
    "negamax": (gt.negamax, gt.Tree(DEEP), {}, "cut"),
    "negascout": (gt.negascout, gt.Tree(PLAAT), {}, "retry"),
    "mtdf": (gt.mtdf, gt.Tree(DEEP), {}, "begin"),
    "negac_star": (gt.negac_star, gt.Tree([[3, 12], [2, 4]]), {}, "end"),
    "deepening": (gt.iterative_deepening, gt.Mancala(2, 2), {"depth": 3}, "begin"),
    "table": (gt.alphabeta, gt.Nim((1, 1, 2)), {"table": True, "order": "killer"}, "hit"),
    "chance": (gt.expectiminimax, gt.Pig(3, 1), {"table": True}, "hit"),
    "star1": (gt.expectiminimax, gt.Pig(3, 1), {"bounds": (-1, 1), "order": "rtl"}, "cut"),
}


@pytest.mark.slow
@pytest.mark.parametrize("name", CASES)
def test_every_step_is_shown(page, tmp_path, name):
    search, game, options, kind = CASES[name]
    trace = gt.record(search, game, **options)
    trace.save(tmp_path / "search.html")
    page.emulate_media(reduced_motion="reduce")
    page.goto((tmp_path / "search.html").as_uri())
    expect(page.locator("[data-node]").first).to_be_visible()
    sentences, codes, causes, kinds = zip(*page.locator(".gt-stepper").evaluate(WALK), strict=True)
    assert list(sentences) == [step.sentence for step in trace.steps]
    assert all(codes) and kind in kinds
    if kind == "hit":
        assert causes[kinds.index("hit")] == "first searched" + "here"  # on two lines
    if name == "chance":
        expect(page.locator('[data-node="roll"]')).to_have_attribute("data-player", "chance")
        expect(page.locator('[data-node="roll 1"] .gt-move')).to_have_text("1 (1/6)")
