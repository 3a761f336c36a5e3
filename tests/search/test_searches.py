from math import inf, nan

import pytest
from example_trees import AIMA, CONVENTIONS, Fork, Forks, forks, true_value
from hypothesis import given

import gametree as gt

both = pytest.mark.parametrize("search", [gt.minimax, gt.alphabeta])


@given(forks())
def test_every_search_finds_the_true_value_and_the_first_best_move(root):
    value = true_value(root)
    expected = gt.Result(value, [true_value(child) for child in root.children].index(value))
    assert gt.minimax(Forks(root)) == expected
    for rule in CONVENTIONS:
        assert gt.alphabeta(Forks(root), convention=rule) == expected


@both
def test_there_is_a_move_even_when_every_move_loses(search):
    assert search(gt.Tree([-inf, -inf])) == gt.Result(-inf, 0)
    assert search(gt.Tree([inf, inf], root="min")) == gt.Result(inf, 0)


@both
def test_a_finished_game_has_a_value_and_no_move(search):
    assert tuple(search(gt.TicTacToe(), "XXX OO. ...")) == (1, None)


@both
def test_a_state_of_zero_is_not_taken_for_the_start(search):
    assert search(Forks(Fork(gt.MAX, (5, 0))), 0) == gt.Result(0, None)


@both
def test_depth_counts_plies_and_a_finished_game_is_never_estimated(search):
    tree, guess = gt.Tree([[1], [2], 4]), {"A": 9, "B": 3, "C": 5}
    results = [search(tree, depth=d, evaluate=lambda node: guess[node.name]) for d in range(3)]
    assert results == [gt.Result(9, None), gt.Result(5, 1), gt.Result(4, 2)]


@both
def test_the_games_own_estimate_is_the_default(search):
    assert search(gt.TicTacToe(), depth=1) == gt.Result(0.4, 5)  # the centre closes four lines


@both
@pytest.mark.parametrize(
    ("game", "options", "message"),
    [
        (gt.Tree(AIMA), {"depth": -1}, "depth=-1"),
        (gt.Tree(AIMA), {"depth": 1.5}, "depth=1.5"),
        (gt.Tree(AIMA), {"depth": 1}, "B has no value.*evaluate="),
        (gt.Tree(AIMA), {"depth": 1, "evaluate": lambda state: nan}, "nan.* B"),
        (gt.Tree(AIMA), {"depth": 1, "evaluate": lambda state: None}, "None.* B"),
        (Forks(Fork(gt.MAX, (1,))), {"depth": 0}, "Forks has no estimate"),
        (Forks(Fork(gt.MAX, ())), {}, "has no moves"),
        (Forks(Fork(gt.CHANCE, (1,))), {}, "CHANCE"),
        (Forks(Fork("X", (1,))), {}, "to_move gave 'X'"),
    ],
)
def test_bad_input_names_its_cause(search, game, options, message):
    with pytest.raises(ValueError, match=message):
        search(game, **options)
    with pytest.raises(ValueError, match=message):
        gt.record(search, game, **options)


@both
@pytest.mark.parametrize(("game", "hint"), [(AIMA, "gt.Tree"), (gt.TicTacToe, r"TicTacToe\(\)")])
def test_what_is_not_a_game_gets_a_hint(search, game, hint):
    with pytest.raises(TypeError, match=hint):
        search(game)


def test_an_unknown_preset_lists_the_known_ones():
    with pytest.raises(ValueError, match=r"'cs50'.*'aima', 'cs188', 'cs61b', 'fail-hard'"):
        gt.alphabeta(gt.Tree(AIMA), convention="cs50")


def test_impossible_conventions_are_refused_with_the_reason():
    with pytest.raises(ValueError, match="different leaves"):
        gt.Convention(fail_hard=True, prune_ties=False)
    with pytest.raises(ValueError, match="prune_ties='no'"):
        gt.Convention(prune_ties="no")
