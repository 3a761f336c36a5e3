import io
import os
import subprocess
import sys

import pytest

from gametree.cli import main


@pytest.fixture
def play(monkeypatch, capsys):
    def run(arguments, typed=""):
        monkeypatch.setattr("sys.stdin", io.StringIO(typed))
        status = main(["play", *arguments])
        out, err = capsys.readouterr()
        return status, out + err

    return run


def test_a_whole_game_with_mistakes_a_hint_an_undo_and_why(play):
    typed = "undo\nten\n\n9\nundo\n1\n1\nhint\n2\nWHY\n4\n5\nquit\n"
    status, out = play(["Tic-Tac-Toe"], typed)
    assert status == 0
    for said in [
        "no move of yours",
        "'ten' is not a legal move",
        "X can play 2, 3, 4, 6, 7, 8 or 9",
        "Values are from X's side",
        "Why O played 3 at move 4",
        "O wins.",
        "the game is over",
    ]:
        assert said in out
        out = out[out.index(said) :]


@pytest.mark.parametrize(
    ("game", "move"), [("mancala", "1"), ("othello", " F5\r"), ("connect4", "4"), ("nim", "1 2")]
)
def test_each_game_is_answered_and_ends_with_the_input(play, game, move):
    status, out = play([game, "--level", "easy"], f"{move}\n")
    assert (status, " played " in out, "legal" in out) == (0, True, False)


def test_the_computer_can_start_from_a_position(play):
    _, out = play(["tictactoe", "--side", "o", "--position", "XX. OO. ..."])
    assert "X played 3." in out
    assert "X wins." in out


def test_two_programs_play_to_the_end_and_a_seed_repeats_it(play):
    arguments = ["mancala", "--player", "random", "--opponent", "easy", "--seed", "1"]
    status, out = play(arguments)
    assert (status, out) == play(arguments)
    assert "wins by" in out.splitlines()[-1]


def test_ctrl_c_ends_cleanly(play, monkeypatch):
    def interrupt(prompt):
        raise KeyboardInterrupt

    monkeypatch.setattr("builtins.input", interrupt)
    assert play(["nim"])[0] == 130


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["chess"], "Choose tictactoe, mancala"),
        (["nim", "--level", "9"], "'easy'"),
        (["tictactoe", "--position", "XO"], "2 cells"),
    ],
)
def test_bad_arguments(play, arguments, message):
    status, out = play(arguments)
    assert status == 1
    assert message in out


def test_the_real_command_on_an_ascii_console():
    done = subprocess.run(
        [sys.executable, "-m", "gametree", "play", "tictactoe", "--position", "OOX .X. OX."],
        input=b"hint\n",
        capture_output=True,
        env=os.environ | {"PYTHONIOENCODING": "ascii"},
        check=True,
    )
    assert done.stderr == b""
    assert b"6     -1" in done.stdout
