"""Stepping through a function that was defined in a cell, in real JupyterLab."""

import pytest
from playwright.sync_api import expect

HELPER = """import gametree as gt
def better(player, one, other):
    return max(one, other) if player == gt.MAX else min(one, other)"""
SEARCH = f"""def search(game, state, alpha, beta):
    if game.is_terminal(state):
        return 10 // game.utility(state) * 0 + game.utility(state)
    player, best = game.to_move(state), None
{chr(10).join(["    # <b>a long comment</b>"] * 30)}
    for move in game.actions(state):
        value = search(game, game.result(state, move), alpha, beta)
        best = value if best is None else better(player, best, value)
        if player == gt.MAX:
            alpha = max(alpha, best)
        else:
            beta = min(beta, best)
        if alpha >= beta:
            return best
    return best"""
RECORD = "trace = gt.record(search, gt.Tree([[3, 12, 8], [2, 4, 6], [14, 0, 2]]))\ntrace"


@pytest.mark.slow
def test_stepping_through_a_function_from_a_cell(lab):
    page = lab.open([HELPER, SEARCH, RECORD])
    stepper = page.locator(".gt-stepper")
    lit, sentence = stepper.locator("[aria-current]"), stepper.get_by_role("status")
    expect(lit).to_have_text("def search(game, state, alpha, beta):")
    expect(stepper.locator(".gt-source")).to_contain_text("def better(player, one, other):")
    expect(stepper.locator(".gt-source")).to_contain_text("# <b>a long comment</b>")
    stepper.get_by_role("button", name="Forward").click()
    expect(lit).to_have_text("if game.is_terminal(state):")
    page.keyboard.press("ArrowRight")
    expect(stepper.locator(".gt-changed")).to_have_text(["player = MAX", "best = None"])

    page.keyboard.press("n")
    expect(lit).to_have_attribute("data-line", "43")
    expect(sentence).to_contain_text("C2 and C3 are never looked at")
    expect(stepper.locator(".gt-variables")).to_contain_text("alpha = 3")
    expect(stepper.locator('[data-node="C2"]')).to_have_attribute("data-status", "pruned")
    line, listing = lit.bounding_box(), stepper.locator(".gt-source").bounding_box()
    assert listing["y"] <= line["y"] <= listing["y"] + listing["height"] - line["height"]

    page.keyboard.press("End")
    expect(sentence).to_contain_text("At D2, on line 3, search raised ZeroDivisionError")
    expect(lit).to_have_attribute("data-line", "3")
    expect(stepper.locator('[data-node="D3"]')).to_have_attribute("data-status", "unseen")
