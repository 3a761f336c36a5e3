"""Trees made to order, judged by the real searches."""

import pytest

import gametree as gt
from gametree.classroom.mistakes import BY_HAND, simulate


def unread(tree, **options):
    return tree.initial.leaves - len(gt.record(gt.alphabeta, tree, **options).leaves)


def best_moves(tree):
    values = [gt.minimax(tree, child).value for child in tree.initial.children.values()]
    return values.count(gt.minimax(tree).value)


def row(node):
    return [v for child in node.children.values() for v in row(child)] or [node.value]


def test_default_trees_differ_and_are_equally_hard():
    exercises = [gt.Exercise.random(seed) for seed in range(60)]
    assert len({exercise.tree for exercise in exercises}) == 60
    assert {exercise.key["move"] for exercise in exercises} == {"B", "C"}
    assert len({str(exercise.key["pruned"]) for exercise in exercises}) >= 8
    for exercise in exercises:
        tree, trace = exercise.tree, gt.record(gt.alphabeta, exercise.tree)
        assert (tree.initial.leaves, unread(tree), unread(tree, convention="cs188")) == (16, 4, 4)
        assert best_moves(tree) == 1
        assert any(len(cut.node.path) - len(cut.cause.path) >= 3 for cut in trace.cutoffs)
        right = trace.value, trace.move, [leaf.name for leaf in trace.leaves]
        for name in BY_HAND.keys() - {"tie-rule"}:
            for form in BY_HAND[name].forms:
                run = simulate(tree, form, exercise.convention)
                assert (run.value, run.move, run.leaves) != right, name


def test_a_seed_keeps_its_tree():
    """Not a check that the tree is right, but that homework already handed out stays valid."""
    assert gt.Exercise.random(1).tree == gt.Tree(
        "20 3 19 7 26 30 28 2 1 23 9 24 4 8 27 18", branching=2
    )
    assert gt.Exercise.random("Zoë").tree == gt.Tree(
        "5 23 30 16 25 8 7 22 4 17 10 27 13 20 3 19", branching=2
    )


@pytest.mark.parametrize(
    "order",
    [
        *({"pruned": count} for count in range(10)),
        {"branching": 3, "depth": 3, "pruned": 1, "low": -20, "high": 20},
        {"branching": 3, "depth": 3, "pruned": 16, "root": "min", "high": 50},
        {"depth": 3, "pruned": 2},
        {"low": 0, "high": 9, "pruned": 5},
        {"ties": True, "pruned": 4, "convention": "cs188+update-first"},
    ],
    ids=str,
)
def test_an_order_is_met(order):
    for seed in range(3):
        exercise = gt.Exercise.random(seed, **order)
        tree, values = exercise.tree, row(exercise.tree.initial)
        assert len(values) == order.get("branching", 2) ** order.get("depth", 4)
        assert order.get("low", 1) <= min(values) <= max(values) <= order.get("high", 30)
        assert tree.initial.player.name == order.get("root", "max").upper()
        assert unread(tree, convention=exercise.convention) == order["pruned"]
        assert (unread(tree) != unread(tree, convention="cs188")) == order.get("ties", False)
        assert best_moves(tree) == 1


def test_a_minimax_exercise_prunes_nothing():
    exercise = gt.Exercise.random(0, algorithm="minimax", depth=3)
    assert exercise.key["pruned"] == []
    assert exercise.key["value"] == gt.minimax(exercise.tree).value


@pytest.mark.parametrize(
    ("order", "message"),
    [
        ({"pruned": 10}, "at most 9 can be pruned"),
        ({"pruned": 1, "algorithm": "minimax"}, "minimax reads all"),
        ({"low": 5, "high": 5}, "no move can be best"),
        ({"branching": 10}, "10,000 leaves"),
        ({"depth": 10**9}, "depth must be"),
        ({"depth": 1, "ties": True}, "nothing is cut"),
        ({"root": "chance"}, "root must be"),
        ({"depth": 2, "low": 0, "high": 1, "pruned": 0, "ties": True}, "No tree was found"),
        ({"seed": None}, "whole number or a string"),
    ],
)
def test_an_impossible_order_is_refused_with_the_reason(order, message):
    with pytest.raises(ValueError, match=message):
        gt.Exercise.random(**{"seed": 0} | order)
