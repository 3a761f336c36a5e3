"""ProbCut's fit: its samples, its lines and its file."""

import json
import pickle
from itertools import islice
from pathlib import Path
from statistics import linear_regression

import pytest

import gametree as gt
from gametree.search.probcut_fit import random_positions

KEPT = Path(__file__).with_name("fit-v1.json")


def test_a_line_is_the_regression_of_the_movers_minimax_values():
    game = gt.Othello(6)
    fit = gt.ProbCutFit.learn(game, pairs=[(1, 2)], positions=80)
    states = [s for s in islice(random_positions(game, 0), 60) if game.phase(s) == 1]
    x, y = ([s.mover * gt.minimax(game, s, depth=d).value for s in states] for d in (1, 2))
    shallow, deep = fit._points((1, 2))[1]
    assert (list(shallow[: len(x)]), list(deep[: len(y)])) == (x, y)
    [line] = fit._lines(fit.pairs)[1, 2]
    assert (line.slope, line.offset) == pytest.approx(linear_regression(shallow, deep))
    assert len(fit.plot().axes) == 4


def test_the_shipped_fit_is_of_todays_evaluation():
    shipped = gt.ProbCutFit.shipped(gt.Othello())
    fresh = gt.ProbCutFit.learn(gt.Othello(), pairs=[(0, 3)], positions=60)
    assert [(p, v[:4]) for p, v in shipped._samples[:4]] == fresh._samples[:4]


def test_the_shipped_fit_saves_nodes_in_a_player_too():
    game = gt.Othello()
    state = game.after("f5d6c3d3c4f4f6f3e6e7")
    selective, plain = (gt.record(s, game, state, depth=5) for s in (gt.probcut, gt.alphabeta))
    assert len(selective.visited) < len(plain.visited)
    assert gt.agents.Search(search=gt.probcut, depth=4)(game, state) in game.actions(state)


def test_a_saved_fit_opens(tmp_path):
    kept = gt.ProbCutFit.load(KEPT)
    pickle.loads(pickle.dumps(kept)).save(tmp_path / "again.json")
    assert json.loads((tmp_path / "again.json").read_bytes()) == json.loads(KEPT.read_bytes())
    assert gt.probcut(gt.Mancala(), depth=4, fit=kept).move in range(1, 7)


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("[1, 2", "fit.json is not a ProbCut fit, or is damaged"),
        ('{"format": "gametree-probcut-fit", "version": 2}', "version 2"),
    ],
)
def test_a_bad_file_is_named(tmp_path, text, message):
    (tmp_path / "fit.json").write_text(text, encoding="utf-8")
    with pytest.raises(ValueError, match=message):
        gt.ProbCutFit.load(tmp_path / "fit.json")


@pytest.mark.parametrize(
    ("game", "options", "message"),
    [
        (gt.Mancala(), {}, r"ProbCutFit.learn\(game\)"),
        (gt.Othello(), {"evaluate": lambda state: 0}, "its own fit"),
        (gt.Othello(), {"pairs": [(4, 2)]}, "shallow, deep"),
        (gt.Othello(), {"pairs": [(4, 8)]}, "only to depth 6"),
        (gt.Othello(), {"threshold": -1}, "standard deviations"),
    ],
)
def test_bad_options(game, options, message):
    with pytest.raises(ValueError, match=message):
        gt.probcut(game, depth=2, **options)
