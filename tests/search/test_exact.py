"""Every exact search, with and without its options, against minimax worked out by the test."""

import random
from functools import partial
from itertools import product
from math import inf

import pytest
from example_trees import CONVENTIONS, PLAAT, Fork, Forks, forks, true_value
from hypothesis import given, settings

import gametree as gt

PRUNING = [gt.alphabeta, gt.negamax, gt.negascout, gt.mtdf, gt.negac_star, gt.iterative_deepening]
ORDERS = [None, "evaluation", "killer", "history", lambda state, moves: moves[::-1]]
by_search = pytest.mark.parametrize("search", PRUNING, ids=lambda search: search.__name__)


def value_to(game, state, depth, evaluate):
    if game.is_terminal(state):
        return game.utility(state)
    if depth == 0:
        return evaluate(state)
    values = [
        value_to(game, game.result(state, m), depth - 1, evaluate) for m in game.actions(state)
    ]
    return max(values) if game.to_move(state) == gt.MAX else min(values)


@by_search
@given(root=forks())
def test_the_value_and_a_move_that_achieves_it(search, root):
    for order, table in product(ORDERS, [None, True, gt.Table(size=3)]):
        value, move = search(Forks(root), order=order, table=table)
        assert value == true_value(root) == true_value(root.children[move])


@pytest.mark.parametrize("search", PRUNING[:-1], ids=lambda search: search.__name__)
@given(root=forks())
def test_the_first_of_equal_moves_wins(search, root):
    values = [true_value(child) for child in root.children]
    assert search(Forks(root)).move == values.index(true_value(root))


@given(root=forks())
def test_negamax_is_alphabeta_and_a_table_suits_every_convention(root):
    for rule in CONVENTIONS:
        rows = [
            [
                (v.path, v.alpha, v.beta, v.value)
                for v in gt.record(s, Forks(root), convention=rule).visited
            ]
            for s in (gt.alphabeta, gt.negamax)
        ]
        assert rows[0] == rows[1]
        value, move = gt.alphabeta(Forks(root), convention=rule, table=True)
        assert value == true_value(root) == true_value(root.children[move])


GAMES = [gt.TicTacToe(), gt.Mancala(4, 3), gt.Othello(4), gt.Othello(), gt.ConnectFour(), gt.Nim()]


@by_search
@pytest.mark.parametrize("game", GAMES, ids=repr)
def test_positions_of_every_game_with_one_table_across_depths(search, game):
    rng, table = random.Random(1), gt.Table()

    def evaluate(state):
        return (
            random.Random(str(state)).uniform(-1, 1)
            if isinstance(game, gt.Nim)
            else game.evaluate(state)
        )

    state = game.initial
    for _ in range(7):
        if game.is_terminal(state):
            break
        for depth, order in [(3, None), (1, "history"), (2, "killer"), (3, "evaluation")]:
            value, move = search(
                game, state, depth=depth, evaluate=evaluate, order=order, table=table
            )
            assert value == value_to(game, state, depth, evaluate)
            assert value == value_to(game, game.result(state, move), depth - 1, evaluate)
        state = game.result(state, rng.choice(game.actions(state)))


@pytest.mark.parametrize("search", [gt.alphabeta, gt.negascout, gt.mtdf, gt.negac_star])
def test_all_of_tic_tac_toe_with_a_shared_table(search):
    game, values = gt.TicTacToe(), {}

    def solve(state):
        if state not in values:
            children = [solve(game.result(state, move)) for move in game.actions(state)]
            pick = max if game.to_move(state) == gt.MAX else min
            values[state] = pick(children) if children else game.utility(state)
        return values[state]

    solve(game.initial)
    assert len(values) == 5478
    table = gt.Table()
    for state in reversed(values):
        value, move = search(game, state, table=table)
        assert value == values[state if move is None else game.result(state, move)] == values[state]


def test_a_deeper_entry_is_used_only_when_asked_for():
    game, values = gt.TicTacToe(), []
    for table in (gt.Table(), gt.Table(deeper=True)):
        gt.alphabeta(game, table=table)
        values.append(gt.alphabeta(game, depth=1, table=table).value)
    assert values == [gt.minimax(game, depth=1).value, 0]
    assert values[0] != 0


def test_plaats_passes():
    """Plaat and others: from +∞, MTD reads 8 leaves in passes that return 41, 36, 35 and 35."""
    trace = gt.record(gt.mtdf, gt.Tree(PLAAT), guess=inf)
    assert [visit.value for visit in trace.visited if not visit.path] == [41, 36, 35, 35]
    assert (trace.value, len(trace.leaves)) == (35, 8)


@settings(max_examples=25)
@given(root=forks())
def test_deepening_drives_any_search(root):
    for search in [gt.minimax, gt.negascout, gt.mtdf, partial(gt.alphabeta, convention="cs188")]:
        value, move = gt.iterative_deepening(Forks(root), search=search)
        assert value == true_value(root) == true_value(root.children[move])


@pytest.mark.parametrize("search", [gt.minimax, *PRUNING])
def test_a_search_that_cannot_handle_chance_says_so(search):
    with pytest.raises(ValueError, match=r"cannot handle chance.*expectiminimax"):
        search(Forks(Fork(gt.MAX, (1, Fork(gt.CHANCE, (2, 3))))))


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"order": "best"}, "'evaluation', 'killer', 'history'"),
        ({"order": lambda state, moves: moves[1:]}, "each legal move once"),
        ({"table": {}}, "True or a gt.Table"),
        ({"window": (3, 3)}, "alpha below beta"),
    ],
)
def test_bad_options(options, message):
    with pytest.raises(ValueError, match=message):
        gt.alphabeta(gt.TicTacToe(), **options)


def test_an_order_with_the_wrong_parameters():
    with pytest.raises(TypeError, match=r"take \(state, moves\)"):
        gt.alphabeta(gt.TicTacToe(), order=lambda move: -move)
