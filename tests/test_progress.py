"""Progress bars and the note about a slow search, in real JupyterLab."""

import pytest
from playwright.sync_api import expect

START = """import os, time, gametree as gt
from gametree import timeouts
timeouts.WARN_AFTER = 0.01
def wait_for(file):
    while not os.path.exists(file):
        time.sleep(0.05)
    return 0"""
SEARCH = "result = gt.minimax(gt.TicTacToe(), depth=1, evaluate=lambda state: wait_for({!r}))"
TOURNAMENT = """calls = []
def agent(game, state):
    calls.append(state)
    time.sleep(1.1) if len(calls) == 1 else wait_for({!r}) if len(calls) == 2 else None
    return game.actions(state)[0]
results = gt.tournament(gt.Nim((1,)), dict(a=agent, b=agent), games=4, workers=1)"""


@pytest.mark.slow
def test_they_are_not_red_and_leave_nothing(lab, tmp_path):
    page = lab.open([START, "", ""])
    for cell, (code, words) in enumerate([(SEARCH, "Still searching"), (TOURNAMENT, "1/4")], 1):
        go_on = tmp_path / str(cell)
        editor = page.locator(".jp-Notebook .jp-CodeCell .cm-content").nth(cell)
        editor.fill(code.format(str(go_on)))
        editor.press("Control+Enter")
        shown = page.locator(".jp-Notebook .jp-OutputArea").nth(cell)
        expect(shown.locator('[data-mime-type="text/plain"]')).to_contain_text(words)
        go_on.touch()
        lab.run("")
        expect(shown).to_have_text("")
    outputs = [output for cell in lab.save().cells for output in cell.outputs]
    assert [output.data for output in outputs] == [{}, {}]
