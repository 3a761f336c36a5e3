"""Our rules beside OpenSpiel's, and its games behind our interface."""

import copy
import pickle
import random
import sys

import numpy as np
import pytest

import gametree as gt

pyspiel = pytest.importorskip("pyspiel")


def othello_action(move, mover):
    return 64 if move == "pass" else 8 * (int(move[1]) - 1) + "abcdefgh".index(move[0])


def same_othello(ours, theirs):
    _, black, white = np.reshape(theirs.observation_tensor(0), (3, 64))
    return "".join(ours.rows()) == "".join("-XO"[int(n)] for n in black - white)


def same_mancala(ours, theirs):
    holes = theirs.observation_tensor(0)
    south, north = holes[1:8], [*holes[8:14], holes[0]]
    if theirs.is_terminal():  # OpenSpiel leaves the last seeds where they are
        south, north = ([0] * 6 + [sum(side)] for side in (south, north))
    return [south, north] == [[*ours.pits(p), ours.store(p)] for p in (gt.MAX, gt.MIN)]


def same_marks(ours, theirs):
    return "".join(str(theirs).upper().split()) in "".join(str(ours).split())


@pytest.mark.parametrize(
    ("name", "game", "action", "same"),
    [
        ("tic_tac_toe", gt.TicTacToe(), lambda move, _: move - 1, same_marks),
        ("connect_four", gt.ConnectFour(), lambda move, _: move - 1, same_marks),
        ("mancala", gt.Mancala(), lambda move, mover: move + 7 * (mover == gt.MIN), same_mancala),
        ("othello", gt.Othello(), othello_action, same_othello),
    ],
)
def test_random_games_agree_move_for_move(name, game, action, same):
    rng, spiel = random.Random(0), pyspiel.load_game(name)
    for _ in range(100):
        ours, theirs = game.initial, spiel.new_initial_state()
        while not theirs.is_terminal():
            mover, moves = game.to_move(ours), game.actions(ours)
            assert not game.is_terminal(ours)
            assert mover == (gt.MAX, gt.MIN)[theirs.current_player()]
            assert [action(move, mover) for move in moves] == theirs.legal_actions()
            move = rng.choice(moves)
            ours, theirs = game.result(ours, move), theirs.child(action(move, mover))
            assert same(ours, theirs)
        assert game.is_terminal(ours)
        assert np.sign(game.utility(ours)) == theirs.returns()[0]


def test_an_adapted_game_has_the_known_positions_and_search():
    game = gt.from_openspiel("tic_tac_toe")
    trace = gt.record(gt.alphabeta, game)
    assert (trace.value, len(trace.visited)) == (0, 18_297)
    assert str(game.after("x(1,1) o(0,0)")) == "o..\n.x.\n..."
    small = gt.check_game(gt.from_openspiel("hex(board_size=2)"))
    assert small and small.complete and not small.notes


def test_states_are_values():
    game = gt.from_openspiel("connect_four")
    one, other = game.after("x0 o1 x2"), game.after("x2 o1 x0")
    assert one == other == copy.copy(one) == pickle.loads(pickle.dumps(one)) != game.after("x0")
    assert hash(one) == hash(other)
    one.to_openspiel().apply_action(0)
    assert str(one) == str(other)
    with pytest.raises(AttributeError):
        one.mover = gt.MAX


def test_the_first_player_is_max_whatever_openspiel_numbers_them():
    chess = gt.from_openspiel("chess")
    assert chess.to_move(chess.initial) == gt.MAX
    assert chess.utility(chess.after("f3 e5 g4 Qh4#")) == -1
    mancala = gt.from_openspiel("mancala")
    assert mancala.to_move(mancala.after("3")) == gt.MAX


@pytest.mark.parametrize(
    ("name", "message"),
    [
        ("backgammon", "searched: it has chance"),
        ("phantom_ttt", "searched: it lacks perfect information"),
        ("matrix_pd", "do not take turns; it is not zero-sum"),
        ("chinese_checkers(players=3)", "not for two players, but for 3"),
        ("tictactoe", "Did you mean 'tic_tac_toe'"),
        ("hex(colour=3)", "could not load"),
    ],
)
def test_other_games_are_refused_with_the_reason(name, message):
    with pytest.raises(ValueError, match=message):
        gt.from_openspiel(name)


def test_without_openspiel_it_says_what_to_install(monkeypatch):
    monkeypatch.setitem(sys.modules, "pyspiel", None)
    with pytest.raises(ImportError, match="pip install open_spiel"):
        gt.from_openspiel("hex")
