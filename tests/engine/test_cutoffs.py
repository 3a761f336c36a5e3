"""Stable discs and the cutoffs, against answers worked out in plain Python."""

import random
from contextlib import closing
from functools import cache, reduce
from itertools import product

import pytest

import gametree as gt
from gametree.games.othello import OthelloBoard, count_empty

pytest.importorskip("numba")

import numba

from gametree.engine import bitboards, stability
from gametree.engine.solver import Solver

SIZES = (4, 6, 8)
LINES = ((0, 1), (1, 0), (1, 1), (1, -1))

stable_discs = numba.njit(lambda own, other, empty: stability.stable_discs(own, other, empty))


def bits(squares):
    return sum(1 << 8 * row + column for row, column in squares)


def random_board(size, empties, dice):
    """A board with any share of black discs. No game need reach it."""
    squares = dice.sample(list(product(range(size), repeat=2)), size**2 - empties)
    blacks = dice.randint(0, len(squares))
    mover = dice.choice([gt.MAX, gt.MIN])
    return OthelloBoard(bits(squares[:blacks]), bits(squares[blacks:]), mover, size)


def engines_stable_discs(state):
    return int(stable_discs(*bitboards.position(state))) >> bitboards.offset(state.size)


def stable_square_by_square(state):
    """The mover's stable discs, by the rule that `stable_discs` states."""
    board = set(product(range(state.size), repeat=2))
    own, other = ({it for it in board if bits([it]) & side} for side in state.sides(state.mover))
    empty, stable = board - own - other, set()

    def is_safe(row, column, down, across):
        line = {(row + n * down, column + n * across) for n in range(-7, 8)}
        neighbours = (row + down, column + across), (row - down, column - across)
        return not line & empty or any(it in stable or it not in board for it in neighbours)

    while found := {it for it in own - stable if all(is_safe(*it, *line) for line in LINES)}:
        stable |= found
    return bits(stable)


@cache
def ever_flipped(game, state):
    """The squares whose disc is flipped in some way of playing on."""
    flipped = 0
    for move in game.actions(state):
        after = game.result(state, move)
        flipped |= state.black & after.white | state.white & after.black | ever_flipped(game, after)
    return flipped


def solver_for(state):
    return Solver(state, threads=1, megabytes=1, poll=lambda solver: None)


@pytest.mark.parametrize("size", SIZES)
def test_stable_discs_are_those_of_the_rule(size):
    dice = random.Random(size)
    for _ in range(200):
        state = random_board(size, dice.randint(0, dice.choice([size, size**2])), dice)
        assert engines_stable_discs(state) == stable_square_by_square(state)


@pytest.mark.parametrize("size", SIZES)
def test_no_way_of_playing_on_flips_a_stable_disc(size):
    game, dice, found = gt.Othello(size), random.Random(size), 0
    for _ in range(60):
        state = random_board(size, dice.randint(1, 6), dice)
        stable = engines_stable_discs(state)
        assert not stable & ever_flipped(game, state)
        found += stable.bit_count()
    assert found > 60


@pytest.mark.parametrize("size", SIZES)
def test_every_bound_is_true_whatever_the_window_and_the_table_hold(size):
    game, dice, ends_early = gt.Othello(size), random.Random(size), 0
    for empties in [*range(2, 7)] * 4 + [7, 7, 8, 9, 9]:
        state = random_board(size, empties, dice)
        value = gt.alphabeta(game, state, table=True).value * state.mover
        solver = solver_for(state)
        with closing(solver.threads):
            betas = [*range(value - 2, value + 4), *dice.sample(range(-(size**2), size**2 + 2), 6)]
            for beta in dice.sample(betas, len(betas)):
                bound = solver.compiled_search(state, empties, beta)
                assert beta <= bound <= value or value <= bound < beta
        end = reduce(game.result, gt.solve(game, state).line, state)
        assert game.utility(end) * state.mover == value
        ends_early += count_empty(end) > 0
    assert ends_early


@pytest.mark.parametrize("size", SIZES)
def test_a_childs_entry_in_the_table_ends_the_search_of_its_parent(size):
    game, dice = gt.Othello(size), random.Random(size)
    for _ in range(2):
        child = game.initial
        while count_empty(child) > 8:
            state, child = child, game.result(child, dice.choice(game.actions(child)))
        value = gt.alphabeta(game, child).value * state.mover
        solver = solver_for(state)
        with closing(solver.threads):
            assert solver.compiled_search(child, 8, 1 - value) == -value
            before = solver.threads.nodes
            assert solver.compiled_search(state, 9, value) == value
        assert solver.threads.nodes - before == 2  # the parent and the child


def test_stable_discs_refute_a_score_without_a_search():
    # White holds the top two rows for good, so Black can lead by 36 - 2 * 12 at most.
    state = gt.Othello(6).parse("OOOOOO OOOOOO -XOX-- --XO-- ------ ------ X")
    solver = solver_for(state)
    with closing(solver.threads):
        assert solver.compiled_search(state, count_empty(state), 13) == 12
    assert solver.threads.nodes == 1


def test_white_takes_every_square_in_fforum_problem_39():
    game = gt.Othello()
    state = game.parse("O-OOOO--XOXXOX--XOOOXXX-XOOOXX--XOOXOX--XOXXX---X-XX------------ O")
    solution = gt.solve(game, state, threads=1, megabytes=8)
    end = reduce(game.result, solution.line, state)
    assert game.is_terminal(end)
    assert solution.value == game.utility(end) == -64
