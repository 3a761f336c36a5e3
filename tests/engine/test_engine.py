"""The compiled engine against the Python rules and searches, on seeded positions."""

import random
import weakref
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pytest

import gametree as gt
from gametree.games.othello import count_empty

pytest.importorskip("numba")

import numba

from gametree.engine import bitboards, patterns, table
from gametree.engine.solver import Solver
from gametree.games.othello import BIT, SQUARES

SIZES = (4, 6, 8)

legal_moves = numba.njit(lambda own, other, empty: bitboards.legal_moves(own, other, empty))
play = numba.njit(lambda own, other, empty, square: bitboards.play(own, other, empty, square))
final_score = numba.njit(lambda own, other, empty: bitboards.final_score(own, other, empty))


def random_game(game, seed):
    """Every state of a game of random moves."""
    dice, states = random.Random(seed), [game.initial]
    while not game.is_terminal(states[-1]):
        states.append(game.result(states[-1], dice.choice(game.actions(states[-1]))))
    return states


def with_empties(game, left, seed):
    states = random_game(game, seed)
    return next((state for state in states if count_empty(state) == left), states[-2])


def assert_solved(game, state, solution, value):
    assert solution.value == value
    assert solution.line[0] == solution.move
    for move in solution.line:
        state = game.result(state, move)
    assert game.is_terminal(state)
    assert game.utility(state) == value


@pytest.mark.parametrize("size", SIZES)
def test_moves_flips_and_scores_are_those_of_the_python_rules(size):
    game, shift, passes = gt.Othello(size), bitboards.offset(size), 0
    for seed in range(40):
        *states, end = random_game(game, seed)
        assert final_score(*bitboards.position(end)) == game.utility(end) * end.mover
        for state in states:
            position, moves = bitboards.position(state), state.moves(state.mover)
            assert legal_moves(*position) == sum(BIT[move] for move in moves) << shift
            passes += not moves
            for move in moves:
                after = play(*position, SQUARES.index(move) + shift)
                assert after == bitboards.position(game.result(state, move))
    assert passes


@pytest.mark.parametrize("size", SIZES)
def test_every_move_of_the_line_keeps_alphabetas_value(size):
    game, passes = gt.Othello(size), 0
    for seed in range(18):
        state = with_empties(game, 1 + seed % 9, seed)
        solution = gt.solve(game, state, threads=1 + seed % 2)
        assert_solved(game, state, solution, gt.alphabeta(game, state).value)
        passes += "pass" in solution.line
        for move in solution.line:
            state = game.result(state, move)
            assert gt.alphabeta(game, state).value == solution.value
    assert passes


@pytest.mark.parametrize("size", SIZES)
def test_a_position_that_starts_with_a_pass(size):
    game = gt.Othello(size)
    states = (state for seed in range(60) for state in random_game(game, seed))
    stuck = [
        state for state in states if count_empty(state) < 9 and game.actions(state) == ["pass"]
    ]
    assert len(stuck) >= 5
    for state in stuck[:5]:
        assert gt.solve(game, state) == gt.alphabeta(game, state)
        assert gt.agents.Engine(depth=2)(game, state) == "pass"


def test_boards_that_no_game_reaches():
    game, dice = gt.Othello(4), random.Random(0)
    texts = ["".join(dice.choices("XO-", k=16)) + dice.choice([" X", " O"]) for _ in range(40)]
    for text in [*texts, "XO-- ---- ---- ---- X", "-" * 16 + " X", "X" * 16 + " O"]:
        assert gt.solve(game, text).value == gt.alphabeta(game, text).value


def test_white_wins_the_smallest_board_by_ten():
    game = gt.Othello(4)
    solution = gt.solve(game)
    assert_solved(game, game.initial, solution, -10)
    assert solution.nodes > 0
    assert solution.replay().step == 0


def test_a_position_on_feinsteins_perfect_line_is_worth_minus_four():
    game = gt.Othello(6)
    state = game.after("c2 b4 c5 d2 e4 e3 d1 c1 b1 d5 d6 f4")
    assert_solved(game, state, gt.solve(game, state), -4)


@pytest.mark.parametrize("size", [6, 8])
def test_many_threads_fighting_over_a_tiny_table_stay_exact(size):
    game = gt.Othello(size)
    for seed in range(3):
        state = with_empties(game, 14, seed)
        solver = Solver(state, threads=4, megabytes=1, poll=lambda solver: None)
        solver.shared = solver.shared._replace(table=table.new_table(64 * 5))
        *_, outcome = solver.deepen()
        solver.threads.close()
        assert outcome.score * state.mover == gt.solve(game, state, threads=1).value


def test_a_closed_solver_frees_its_table_at_once():
    solver = Solver(gt.Othello(4).initial, threads=1, megabytes=1, poll=lambda solver: None)
    buckets = weakref.ref(solver.shared.table)
    solver.threads.close()
    del solver
    assert buckets() is None


def test_no_thread_reads_half_an_entry():
    @numba.njit(nogil=True)
    def hammer(buckets, own, score):
        torn = 0
        for _ in range(1_000_000):
            table.store(buckets[0], own, own, 1, score, score, score)
            low, high, move = table.look_up(buckets[0], own, own, 1)
            torn += move != table.NO_MOVE and not low == high == move == score
        return torn

    buckets = table.new_table(64)
    buckets["depth"] = [0, 9, 9]  # so that every thread writes to the first entry
    with ThreadPoolExecutor(4) as pool:
        assert not any(pool.map(lambda n: hammer(buckets, np.uint64(n), n), range(1, 5)))


@pytest.mark.parametrize("size", [1, 1000, 10**6])
def test_a_table_keeps_to_its_size_and_to_cache_lines(size):
    made = table.new_table(size)
    assert size - 128 < made.nbytes <= max(size, 64)
    assert made.ctypes.data % 64 == 0


@pytest.mark.parametrize("size", [6, 8])
def test_a_depth_limit_gives_alphabetas_value_with_the_same_estimate(size):
    game, weights = gt.Othello(size), patterns.shipped(size)

    def estimate(state):
        return round(patterns.evaluate(*bitboards.position(state), weights)) * state.mover

    for seed in range(4):
        state = random_game(game, seed)[8]
        report = gt.agents.Engine(depth=4, seconds=None)._search(game, state)
        after = game.result(state, report.move)
        assert (report.depth, report.exact) == (4, False)
        assert report.value == gt.alphabeta(game, state, depth=4, evaluate=estimate).value
        each = {
            move: gt.alphabeta(game, game.result(state, move), depth=3, evaluate=estimate).value
            for move in game.actions(state)
        }
        assert report.move_values(600) == (4, False, each)
        assert report.value == gt.alphabeta(game, after, depth=3, evaluate=estimate).value


@pytest.mark.parametrize("size", [6, 8])
def test_the_shipped_weights_predict_exact_scores(size):
    game, weights = gt.Othello(size), patterns.shipped(size)
    states = [with_empties(game, 10, seed) for seed in range(30)]
    guesses = [patterns.evaluate(*bitboards.position(s), weights) * s.mover for s in states]
    assert np.corrcoef(guesses, [gt.solve(game, s).value for s in states])[0, 1] > 0.85


@pytest.mark.parametrize("weight", [-120, 120])
def test_absurd_weights_change_no_exact_score(weight):
    game, absurd = gt.Othello(6), patterns.load(patterns.shipped_path(6), 6)
    absurd.weights[:] = weight
    state = with_empties(game, 17, 0)
    assert abs(patterns.evaluate(*bitboards.position(state), absurd)) == 64
    solver = Solver(state, threads=1, megabytes=8, poll=lambda solver: None)
    solver.shared = solver.shared._replace(patterns=absurd)
    *_, outcome = solver.deepen()
    solver.threads.close()
    assert outcome.score * state.mover == gt.solve(game, state).value
