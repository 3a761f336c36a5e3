"""The learner, against minimax and Nim's theory, and its file."""

import json
import pickle
import sys
from functools import cache, reduce
from io import StringIO
from operator import xor
from pathlib import Path

import pytest

import gametree as gt
from gametree.agents import Learner, Search, learn, stores_and_seeds, win_or_lose

SAMPLES = Path(__file__).parent / "samples"
NIM, SMALL, MANCALA, NOUGHTS = gt.Nim((1, 2, 3)), gt.Mancala(2, 3), gt.Mancala(), gt.TicTacToe()


def positions(game):
    found, waiting = set(), [game.initial]
    while waiting:
        if (state := waiting.pop()) not in found:
            found.add(state)
            if not game.is_terminal(state):
                waiting += [game.result(state, move) for move in game.actions(state)]
    return found


def values(learner):
    return {state: learner.value(state) for state in positions(learner.game)}


@cache
def noughts():
    return learn(NOUGHTS)


@pytest.mark.slow
def test_tic_tac_toe_values_are_those_of_minimax():
    learned = values(noughts())
    assert len(learned) == 5478
    assert learned == {state: gt.alphabeta(NOUGHTS, state).value for state in learned}


@pytest.mark.parametrize("side", [gt.MAX, gt.MIN])
def test_no_line_of_play_beats_the_tic_tac_toe_learner(side):
    def worst(state):
        if NOUGHTS.is_terminal(state):
            return side * NOUGHTS.utility(state)
        own = NOUGHTS.to_move(state) == side
        moves = [noughts()(NOUGHTS, state)] if own else NOUGHTS.actions(state)
        return min(worst(NOUGHTS.result(state, move)) for move in moves)

    assert worst(NOUGHTS.initial) == 0


def assert_knows_nim(learner):
    for state, value in values(learner).items():
        assert value == (state.mover if reduce(xor, state.heaps) else -state.mover)


@pytest.mark.parametrize("reward", [None, win_or_lose])
def test_it_learns_that_nim_is_lost_when_the_xor_is_zero(reward):
    assert_knows_nim(learn(NIM, reward=reward, games=400))


def test_rewards_along_the_way_add_up_to_the_last_one():
    def with_noise(state):
        return NIM.utility(state) if NIM.is_terminal(state) else 3 * sum(state.heaps) + 1

    assert_knows_nim(learn(NIM, reward=with_noise, games=400))


def test_chance_is_averaged():
    tree = gt.Tree([[[2, 4], [7, 4]], [[6, 0], [5, -2]]], root="max chance min")
    learner = learn(tree, games=200)
    assert (learner.value(tree.initial), learner(tree)) == ((2 + 4) / 2, 0)


def test_a_game_that_never_ends_does_not_hang_it(monkeypatch):
    monkeypatch.setattr("gametree.agents.learning.LONGEST_GAME", 20)

    class Circle(gt.Game):
        initial = gt.MAX

        def to_move(self, state):
            return state

        def actions(self, state):
            return ["wait"]

        def result(self, state, move):
            return -state

        def is_terminal(self, state):
            return False

        def utility(self, state):
            raise AssertionError("The game is never over.")

    assert learn(Circle(), games=1).curve == [(0, 0.5), (1, 0.5)]


@pytest.mark.slow
def test_mancala_training_beats_greed_on_openings_that_it_was_not_tested_on():
    agents = {"trained": learn(MANCALA, games=500), "untrained": learn(MANCALA, games=0)}
    results = gt.tournament(MANCALA, agents, games=200, seed=1, workers=1)
    assert results.score("trained").low > 0.6
    assert [games for games, _ in agents["trained"].curve] == [0, 125, 250, 500]


def test_untrained_it_is_greedy_for_the_reward():
    learner = learn(SMALL, reward=stores_and_seeds, games=0)
    for state, value in values(learner).items():
        assert value == stores_and_seeds(state)
        if not SMALL.is_terminal(state):
            assert learner(SMALL, state) == Search(depth=1, reward=stores_and_seeds)(SMALL, state)


def test_the_seed_decides_what_is_learned():
    first, again, other = (values(learn(SMALL, games=30, seed=seed)) for seed in (1, 1, 2))
    assert first == again != other


@pytest.mark.parametrize("game", [NIM, SMALL, gt.Tree([[3, 12], [2, 14]])])
def test_it_plays_in_a_tournament_and_is_a_search_s_evaluation(game):
    learner = learn(game, games=50)
    agents = {"learner": learner, "deeper": Search(depth=2, evaluate=learner.value)}
    assert gt.tournament(game, agents, games=4, workers=1).forfeits == []
    twin = pickle.loads(pickle.dumps(learner))
    assert twin(game) == learner(game)


def test_an_interrupt_keeps_what_was_learned(capsys):
    calls = iter(range(30_000))

    def impatient(state):
        if next(calls, "after") == 29_999:
            raise KeyboardInterrupt
        return win_or_lose(state)

    learner = learn(NIM, reward=impatient, games=1_000_000)
    assert 400 < learner.games < 1_000_000
    assert f"Interrupted after {learner.games:,} of 1,000,000 games." in capsys.readouterr().err
    assert_knows_nim(learner)


@pytest.mark.parametrize(
    ("terminal", "progress", "shown"),
    [(True, True, True), (True, False, False), (False, True, False)],
)
def test_the_bar_is_only_for_somebody_watching(monkeypatch, terminal, progress, shown):
    class Screen(StringIO):
        def isatty(self):
            return terminal

    monkeypatch.setattr(sys, "stderr", screen := Screen())
    monkeypatch.setattr("gametree.agents.learning.BAR_DELAY", 0)
    learn(NIM, games=5, progress=progress)
    assert ("0/5" in screen.getvalue()) == shown
    assert shown or screen.getvalue() == ""


def test_the_plot_shows_the_curve():
    learner = learn(NIM, games=130)
    figure = learner.plot()
    assert figure.axes[0].lines[-1].get_xydata().tolist() == [list(it) for it in learner.curve]
    assert figure._repr_png_()[0].startswith(b"\x89PNG")
    with pytest.raises(ValueError, match="no learning curve"):
        learn(NIM, games=0).plot()


def test_what_learn_refuses():
    with pytest.raises(ValueError, match=r"ConnectFour has more than 100,000 positions.*Search"):
        learn(gt.ConnectFour())
    with pytest.raises(TypeError, match="is a class"):
        learn(gt.Mancala)
    with pytest.raises(TypeError, match="must be a function"):
        learn(MANCALA, reward="win")
    with pytest.raises(ValueError, match="finite number"):
        learn(MANCALA, reward=lambda state: None)
    for games in (-1, 2.5, "many", 10**9):
        with pytest.raises(ValueError, match="games must be a whole number"):
            learn(MANCALA, games=games)


@pytest.mark.parametrize(("trained", "played"), [(SMALL, MANCALA), (SMALL, NIM), (NIM, NOUGHTS)])
def test_a_learner_refuses_another_game(trained, played):
    with pytest.raises((TypeError, ValueError), match="Train another"):
        learn(trained, games=0)(played)


@pytest.mark.parametrize(("game", "reward"), [(SMALL, None), (SMALL, win_or_lose), (NIM, None)])
def test_saving_and_loading_change_nothing(tmp_path, game, reward):
    learner = learn(game, reward=reward, games=20)
    learner.save(tmp_path / "learner.json")
    loaded = Learner.load(tmp_path / "learner.json", game)
    assert (values(loaded), loaded.curve) == (values(learner), learner.curve)
    assert repr(loaded) == repr(learner)


def test_a_reward_of_one_s_own_must_be_given_again_even_under_one_of_our_names(tmp_path):
    def store_difference(state):
        return 2 * state.lead

    learner, path = learn(SMALL, reward=store_difference, games=20), tmp_path / "own.json"
    learner.save(path)
    for wrong in (None, gt.agents.store_difference):
        with pytest.raises(ValueError, match=r"called store_difference.*Give that same function"):
            Learner.load(path, SMALL, reward=wrong)
    assert values(Learner.load(path, SMALL, reward=store_difference)) == values(learner)


def test_version_1_files_still_mean_the_same():
    assert_knows_nim(Learner.load(SAMPLES / "nim-v1.json", NIM))
    learner = Learner.load(SAMPLES / "mancala-v1.json", SMALL)
    assert (learner.reward, learner.games) == (stores_and_seeds, 200)
    # The layout in docs/agents.md: 16 weights for each pit and the capture, then 41 for the lead.
    weights = json.loads((SAMPLES / "mancala-v1.json").read_text("utf-8"))["weights"]
    facts = [4, 16 + 3, 32 + 0, 48 + 4, 64 + 0, 80 + 20 - 1]
    expected = 1 + (4 - 7) / 4 + sum(weights[121 + fact] for fact in facts)
    assert learner.value("0 4 1 / 4 3 0 N") == pytest.approx(expected)


@pytest.mark.parametrize(
    ("change", "message"),
    [
        ({"version": 2}, "has version 2, and this gametree reads version 1. Upgrade"),
        ({"version": "one"}, '"version" is missing or damaged'),
        ({"format": "tree"}, "not a saved learner"),
        ({"game": "Nim(heaps=(3, 4, 5))"}, r"for Nim\(heaps=\(3, 4, 5\)\), not Nim"),
        ({"games": -1}, '"games"'),
        ({"reward": 3}, '"reward"'),
        ({"reward": "os.system"}, "Give that same function"),
        ({"curve": [[1]]}, '"curve"'),
        ({"weights": [float("nan")]}, '"weights"'),
        ({"weights": [10**400]}, '"weights"'),
        ({"weights": [0, 1]}, "has 2 weights"),
    ],
)
def test_a_damaged_file_is_named_with_its_fault(tmp_path, change, message):
    data = json.loads((SAMPLES / "nim-v1.json").read_text("utf-8")) | change
    (path := tmp_path / "bad.json").write_text(json.dumps(data), "utf-8")
    with pytest.raises(ValueError, match=f"bad.json.*{message}"):
        Learner.load(path, NIM)


@pytest.mark.parametrize(
    "data", [b"", b'{"format": "gam', b"[" * 100_000, pickle.dumps([1])], ids=len
)
def test_what_is_not_json_is_refused(tmp_path, data):
    (path := tmp_path / "bad.json").write_bytes(data)
    with pytest.raises(ValueError, match=r"bad\.json is not"):
        Learner.load(path, NIM)


def test_a_file_refuses_another_reward():
    with pytest.raises(ValueError, match="trained with stores_and_seeds"):
        Learner.load(SAMPLES / "mancala-v1.json", SMALL, reward=win_or_lose)
