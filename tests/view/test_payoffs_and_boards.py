"""Every picture says who moves in a tree with payoffs, and shows the boards of a game's tree."""

import pytest
from boxes import measure
from playwright.sync_api import expect

import gametree as gt
from gametree.view.figure.latex import trace_tex
from gametree.view.figure.text import trace_text

PAYOFFS = gt.Tree([[(1, 7, 3), (4, -2, 1)], [[(5, 0, 8), (6, 1, 2)]]], players=3)
BOARDS = gt.Tree.from_game(gt.TicTacToe(), depth=2, symmetry=True)


def sources(trace, **options):
    timeline = trace.timeline
    dot = trace.to_graphviz(**options).source
    return dot, trace_tex(timeline, "picture", **options), trace_text(timeline, **options)


@pytest.mark.parametrize("question", [False, True])
def test_figures_name_the_players_and_have_no_triangles(question):
    for source in sources(gt.record(gt.maxn, PAYOFFS), question=question):
        assert "(player 1, player 2, player 3)" in source
        assert source.count("player 2") >= 3  # B, C and the caption
        assert not any(sign in source for sign in ("shape=triangle", "gt max=", "MAX"))
        assert source.count("(6, 1, 2)") >= 1
        assert source.count("(5, 0, ") == 1 or not question


def test_a_solution_underlines_the_movers_own_payoff():
    dot, tex, _ = sources(gt.record(gt.maxn, PAYOFFS))
    for value in ("(<5>, 0, 8)", "(1, <7>, 3)", "(5, <0>, 8)", "(5, 0, <8>)"):
        before, own, after = value.replace(">", "<").split("<")
        assert f"{before}<u>{own}</u>{after}" in dot
        assert rf"{before}\underline{{{own}}}{after}" in tex


@pytest.mark.parametrize("question", [False, True])
def test_figures_have_each_board_with_its_name_and_move(question):
    dot, tex, text = sources(gt.record(gt.alphabeta, BOARDS), question=question)
    assert dot.count("<table") == tex.count(r"\gtgrid{3}{3}") == text.count("board ") == 16
    assert all(f'"{name}\\n"' in dot and f"{{{name}}}" in tex for name in ("A", "D", "D2"))
    assert any("1 to D1: 0.1" in line and "O . . / . X ." in line for line in text.splitlines())


def test_a_board_is_text_and_never_markup(tmp_path):
    tree = gt.Tree([{"board": [["<b>", "&"]], "value": 1}, {"board": "50% \\x", "value": 2}])
    trace = gt.record(gt.minimax, tree)
    dot, tex, _ = sources(trace)
    assert "&lt;b&gt;" in dot
    assert r"50\%" in tex
    trace.save(tmp_path / "tree.html")
    assert "<b>" not in (tmp_path / "tree.html").read_text("utf-8")


@pytest.mark.slow
@pytest.mark.parametrize(("search", "tree"), [(gt.maxn, PAYOFFS), (gt.alphabeta, BOARDS)])
def test_the_stepper_draws_them_with_nothing_covered(page, tmp_path, search, tree):
    gt.record(search, tree).save(tmp_path / "tree.html", step=-1)
    page.goto((tmp_path / "tree.html").as_uri())
    node = page.locator('[data-node="B"]')
    if tree.players:
        expect(node.locator(".gt-mover")).to_have_text("player 2")
        expect(node.locator(".gt-own")).to_have_text("7")
    else:
        expect(node.locator(".gt-name")).to_have_text("B")
        expect(page.locator(".gt-node > image")).to_have_count(16)
        expect(page.locator('[data-node="C3"] .gt-bounds')).to_have_text("−0.2")  # it is pruned
    assert measure(page.locator(".gt-stage"), "faults") == []
