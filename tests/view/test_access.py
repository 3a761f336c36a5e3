"""The widgets for people with a screen reader or low vision, and in Notebook 7."""

import pytest
from browser import Lab, jupyter
from playwright.sync_api import expect

STEPPER = """import gametree as gt
trace = gt.record(gt.alphabeta, gt.Tree([[3, 12, 8], [2, 4, 6], [14, 5, 2]]))
stepper = trace.show()
stepper"""
EXERCISE = "gt.Exercise([[3, 12, 8], [2, 4, 6]], values=True)"
BOARDS = [f"gt.play(gt.{game}())" for game in ("TicTacToe", "Mancala", "Othello", "ConnectFour")]


@pytest.mark.slow
@pytest.mark.parametrize("theme", ["light", "dark"])
def test_axe_finds_nothing_serious(lab, theme):
    axe = pytest.importorskip("axe_playwright_python.sync_playwright").Axe()
    cells = [STEPPER, EXERCISE, f"{EXERCISE}.show(guided=True)", *BOARDS]
    page = lab.open(cells, theme=theme, height=4500, reduced_motion="reduce")
    expect(page.locator(".gt-game")).to_have_count(len(BOARDS))
    page.locator(".gt-stepper").press("n")
    sheet = page.locator(".gt-worksheet").first
    sheet.get_by_label("Value of A", exact=True).fill("2")
    sheet.get_by_role("combobox", name="Best move").select_option(label="B")
    sheet.locator("[data-node=C3]").click()
    sheet.get_by_role("button", name="Check").click()
    expect(sheet.get_by_role("status")).to_contain_text("%")
    for number, board in enumerate(page.locator(".gt-game").all()[:2]):
        board.get_by_role("combobox").last.select_option("easy")
        board.get_by_role("button", name="Play 1").click()
        expect(board.get_by_role("log").locator("div").nth(1)).to_be_visible()
        expect(board.get_by_role("button", name="Play 6")).to_be_visible()
        if number:
            board.get_by_role("button", name="Why?").click()
            board.get_by_title("Show what follows 1").first.click()
            expect(board.get_by_role("button", name="Start")).to_be_visible()

    report = axe.run(page, context=".gt").response
    assert "color-contrast" in [rule["id"] for rule in report["passes"]]
    findings = [
        f"{rule['id']}: {node['html']}\n{node['failureSummary']}"
        for rule in report["violations"]
        for node in rule["nodes"]
        if node["impact"] in ("serious", "critical")
    ]
    assert not findings, "\n".join(findings)


@pytest.mark.slow
def test_the_stepper_works_in_notebook_7(browser, tmp_path):
    pytest.importorskip("notebook")
    with jupyter(tmp_path, "notebook") as server, Lab(browser, server) as notebook:
        page = notebook.open([STEPPER])
        stepper = page.locator(".gt-stepper")
        stepper.get_by_role("button", name="Forward").click()
        for key in "abn":  # the first two would add cells if Jupyter got them
            page.keyboard.press(key)
        expect(stepper.get_by_role("status")).to_contain_text("α-cut at C")
        expect(stepper.locator('[data-node="C2"]')).to_have_attribute("data-status", "pruned")
        expect(page.locator(".jp-Notebook .jp-CodeCell")).to_have_count(1)
        notebook.run("stepper.step = 3")
        expect(stepper).to_have_attribute("data-step", "3")
        assert notebook.errors == []
