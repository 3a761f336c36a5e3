"""The stepper for a search that grows its tree, used with real clicks and keys."""

import pytest
from playwright.sync_api import expect

import gametree as gt


def go_to_iteration(page, number):
    page.get_by_label("iteration").click()
    page.keyboard.type(number)
    page.keyboard.press("Enter")


@pytest.mark.slow
def test_the_tree_grows_phase_by_phase_in_an_exported_page(page, tmp_path):
    gt.record(gt.mcts, gt.TicTacToe(), "XO. .X. O..", iterations=600).save(tmp_path / "page.html")
    page.goto((tmp_path / "page.html").as_uri())
    stepper, nodes = page.locator(".gt-stepper"), page.locator("[data-node]")
    for phase, count in [("select", 1), ("expand", 2), ("play-out", 2), ("back-up", 2)]:
        page.get_by_role("button", name="Next phase").click()
        expect(stepper).to_have_attribute("data-kind", phase)
        expect(nodes).to_have_count(count)
        expect(page.locator(".gt-detail img")).to_have_count(int(phase != "select"))

    go_to_iteration(page, "6")
    expect(nodes).to_have_count(6)
    expect(page.locator(".gt-window", has_text="UCB")).to_have_count(5)
    expect(page.locator(".gt-detail tr")).to_have_count(6)

    go_to_iteration(page, "599")  # which the page leaves out
    expect(page.get_by_label("iteration")).to_have_value("600")
    expect(page.locator(".gt-note")).to_contain_text("of the 600 iterations")
    assert not {"cut", "pruned"} & set(stepper.inner_text().lower().split())


@pytest.mark.slow
def test_any_of_ten_thousand_iterations_comes_from_the_kernel(lab):
    code = "trace = gt.record(gt.mcts, gt.TicTacToe(), iterations=10_000)\ntrace"
    page = lab.open(["import gametree as gt", code], width=1366, height=650)
    go_to_iteration(page, "9,001")
    expect(page.locator("[data-node=root] .gt-bounds")).to_contain_text("/9000")
    page.keyboard.press("ArrowUp")
    expect(page.get_by_label("iteration")).to_have_value("9,002")

    # A branch that no step has needed is fetched as it was then, and keeps up with the search.
    page.locator("[data-node='2'] image").click()
    for iterations in (9001, 499):
        search = gt.record(gt.mcts, gt.TicTacToe(), iterations=iterations)
        (visits,) = (node.visits for node in search.visited if node.path == (2, 1))
        expect(page.locator("[data-node='2 1'] .gt-bounds")).to_contain_text(f"/{visits}")
        go_to_iteration(page, "500")
