"""Training, and the files of weights."""

from pathlib import Path

import numpy as np
import pytest

import gametree as gt

pytest.importorskip("numba")

from gametree.engine import bitboards, patterns, train

SAMPLE = Path(__file__).with_name("4x4-version-1.npz")


def error(weights):
    """The mean distance from the exact score, over the 4×4 positions after five plies."""
    game = gt.Othello(4)
    states = {game.after("b1")}
    for _ in range(4):
        states = {game.result(state, move) for state in states for move in game.actions(state)}
    guesses = [patterns.evaluate(*bitboards.position(s), weights) * s.mover for s in states]
    return np.mean(np.abs(np.subtract(guesses, [gt.solve(game, s).value for s in states])))


@pytest.mark.slow
def test_self_play_learns_and_a_seed_repeats_it(tmp_path):
    first, second = tmp_path / "first.npz", tmp_path / "second.npz"
    for path in (first, second):
        train.main(["4", "--games", "20000", "--output", str(path)])
    assert np.array_equal(patterns.load(first, 4).weights, patterns.load(second, 4).weights)
    assert error(patterns.load(first, 4)) < error(patterns.untrained(4)) / 2


def test_a_file_of_version_1_still_loads():
    assert error(patterns.load(SAMPLE, 4)) < error(patterns.untrained(4)) / 2


def test_weights_of_another_size_or_version_are_refused(tmp_path):
    with pytest.raises(ValueError, match="weights for 6×6"):
        patterns.load(SAMPLE, 6)
    np.savez(tmp_path / "later.npz", version=2)
    with pytest.raises(ValueError, match="version 1"):
        patterns.load(tmp_path / "later.npz", 4)


def test_a_place_that_cannot_be_written_is_refused_before_training(tmp_path, capsys):
    with pytest.raises(SystemExit):
        train.main(["8", "--output", str(tmp_path / "missing" / "weights.npz")])
    assert "cannot be written" in capsys.readouterr().err
