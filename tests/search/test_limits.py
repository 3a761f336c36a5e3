"""Searches that would never end."""

import time

import pytest

import gametree as gt
from gametree import timeouts
from gametree.search.deepening import passes


class Shuttle(gt.Game):
    """A piece goes to and fro, or with `wrap=None` on and on."""

    initial = 0

    def __init__(self, wrap):
        self.wrap = wrap

    def to_move(self, state):
        return gt.MIN if state % 2 else gt.MAX

    def actions(self, state):
        return ["on"]

    def result(self, state, move):
        return (state + 1) % self.wrap if self.wrap else state + 1

    def is_terminal(self, state):
        return False

    def utility(self, state):
        return 0


@pytest.mark.parametrize(
    "search", [gt.minimax, gt.alphabeta, gt.negascout, gt.mtdf, gt.iterative_deepening]
)
def test_a_cycle_is_named(search):
    with pytest.raises(ValueError, match=r"circle: 0 comes up at ply 0 and again at ply 4.*depth="):
        search(Shuttle(4))


def test_an_endless_game_is_explained_when_recorded_too():
    with pytest.raises(ValueError, match=r"still going after \d+ plies"):
        gt.record(gt.alphabeta, Shuttle(None))


def test_a_slow_search_speaks_once_and_an_interrupt_leaves_nothing_behind(monkeypatch, capsys):
    monkeypatch.setattr(timeouts, "WARN_AFTER", 0.01)
    monkeypatch.setattr(timeouts, "warner", timeouts.SlowSearchWarner())
    heard = []

    def evaluate(state):
        gt.alphabeta(gt.TicTacToe(), "XXO OX. O..")
        for _ in range(3000):
            if said := capsys.readouterr().err:
                heard.append(said)
                raise KeyboardInterrupt
            time.sleep(0.01)
        return 0

    with pytest.raises(KeyboardInterrupt):
        gt.record(gt.minimax, gt.TicTacToe(), depth=1, evaluate=evaluate)
    assert "Still searching" in heard[0]
    assert "depth below 1" in heard[0]
    assert len(gt.record(gt.alphabeta, gt.Tree([[1, 2], [0, 3]])).visited) == 6


def test_a_budget_keeps_the_last_whole_pass():
    game = gt.Othello()
    trace = gt.record(gt.iterative_deepening, game, nodes=500)
    roots = [visit for visit in trace.visited if not visit.path]
    assert len(trace.visited) - len(roots) <= 500
    assert trace.value == roots[-1].value == gt.minimax(game, depth=len(roots)).value
    assert gt.iterative_deepening(game, seconds=1e-9) == gt.alphabeta(game, depth=1)


def test_a_pass_can_be_repeated():
    game = gt.Mancala()
    whole = gt.record(gt.iterative_deepening, game, depth=4)
    *_, last = passes(game, depth=4)
    again = [visit.path for visit in gt.record(last.repeat, game).visited]
    assert again == [visit.path for visit in whole.visited[-len(again) :]]
    assert again[0] == ()


def test_deepening_explains_a_state_that_it_cannot_remember():
    with pytest.raises(TypeError, match="cannot be hashed"):
        gt.iterative_deepening(Shuttle(4), [0], depth=2)
