"""ProbCut's probes and bets in a trace."""

import json
import re
from math import inf

import pytest

import gametree as gt
from gametree.view.scene import Scene

GAME = gt.Mancala(4, 3)
FIT = gt.ProbCutFit.learn(gt.Mancala(), pairs=[(0, 2), (1, 3), (2, 4)], positions=40)


def test_an_infinite_threshold_is_alphabeta():
    traces = (
        gt.record(gt.probcut, GAME, depth=6, fit=FIT, threshold=inf),
        gt.record(gt.alphabeta, GAME, depth=6),
    )
    selective, plain = ([(v.path, v.value, v.bounds) for v in t.visited] for t in traces)
    assert selective == plain


@pytest.mark.parametrize("table", [None, True])
def test_a_bet_never_tightens_bounds(table):
    trace = gt.record(gt.probcut, GAME, depth=5, fit=FIT, threshold=0.1, table=table)
    bets = [cutoff for cutoff in trace.cutoffs if "a bet, not a proof" in cutoff.reason]
    assert {cutoff.node.bounds for cutoff in bets} == {(-inf, inf)}
    for visit in trace.visited:
        low, high = visit.bounds
        assert low <= gt.minimax(GAME, visit.state, depth=visit.depth).value <= high
    scene = Scene(trace.timeline)
    told = json.dumps(scene.page(range(len(scene)))["steps"], allow_nan=False, ensure_ascii=False)
    assert "Probe " in told
    assert not any(slip in told for slip in ("None", "object", "at most +∞", "−∞ or more"))
    assert trace.line[0] == trace.move


def test_bets_do_not_leak_into_an_exact_search():
    misled = 0
    for move in GAME.actions(GAME.initial):
        table, state = gt.Table(), GAME.result(GAME.initial, move)
        bet = gt.probcut(GAME, state, depth=6, fit=FIT, threshold=0, table=table)
        exact = gt.minimax(GAME, state, depth=6).value
        assert gt.alphabeta(GAME, state, depth=6, table=table).value == exact
        misled += bet.value != exact
    assert misled


def test_a_bet_is_told_with_a_mark_that_its_probe_meets():
    trace = gt.record(gt.probcut, GAME, depth=6, fit=FIT, threshold=0.1)
    told = " ".join(step.sentence for step in trace.steps).replace("−", "-")
    bets = re.findall(r"gives (\S+) for M..\. A bet needs at (least|most) (\S+):", told)
    assert {way for _, way, _ in bets} == {"least", "most"}
    for value, way, mark in bets:
        assert float(value) >= float(mark) if way == "least" else float(value) <= float(mark)
