"""Solved games. Mancala's values with empty capture are from Irving, Donkers and Uiterwijk,
"Solving Kalah" (2000); the rest are from independent programs."""

from fractions import Fraction

import pytest
from example_trees import Fork, Forks, forks, true_value
from hypothesis import given

import gametree as gt


@pytest.mark.parametrize(
    ("pits", "seeds", "margins"),
    [(3, 3, (2, 2)), (4, 2, (6, 6)), (4, 3, (6, 8)), (5, 2, (2, 0)), (6, 1, (2, 2))],
)
def test_small_mancala_under_both_rules(pits, seeds, margins):
    games = [gt.Mancala(pits, seeds, empty_capture=rule) for rule in (False, True)]
    assert tuple(gt.solve(game).value for game in games) == margins


@pytest.mark.parametrize(
    "search", [gt.solve, gt.alphabeta, gt.negamax, gt.negascout, gt.mtdf, gt.negac_star]
)
def test_white_wins_the_smallest_othello_by_ten_and_an_extra_turn_is_used(search):
    assert search(gt.Othello(4)).value == -10
    assert search(gt.Mancala(), "0 0 1 0 1 1 0 / 1 0 0 0 0 0 0 S") == gt.Result(4, 6)


@given(root=forks())
def test_the_value_and_a_move_that_achieves_it(root):
    value, move = gt.solve(Forks(root))
    assert value == true_value(root) == true_value(root.children[move])


def expected(node):
    if not isinstance(node, Fork):
        return Fraction(node)
    values = [expected(child) for child in node.children]
    return {gt.MAX: max(values), gt.MIN: min(values)}.get(node.player, sum(values) / len(values))


@given(root=forks())
def test_chance_anywhere_in_a_tree(root):
    def with_dice(node, ply=0):
        if not isinstance(node, Fork):
            return max(-30, min(node, 30))
        player = gt.CHANCE if ply and (ply + len(node.children)) % 3 == 0 else node.player
        return Fork(player, tuple(with_dice(child, ply + 1) for child in node.children))

    root = with_dice(root)
    trace = gt.record(gt.solve, Forks(root))
    for value, move in (gt.expectiminimax(Forks(root)), (trace.value, trace.move)):
        assert value == pytest.approx(expected(root))
        assert value == pytest.approx(expected(root.children[move]))
    assert all(step.sentence for step in trace.steps)
