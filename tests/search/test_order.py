"""`order="right-to-left"` is the usual search of the tree's mirror image."""

import pytest
from example_trees import Fork, Forks, forks
from hypothesis import given, strategies

import gametree as gt

EXAM = gt.Tree([[10, 8, 3], [2, 15, 7], [6, 5, 4]])
PRUNING = [gt.alphabeta, gt.negamax, gt.negascout, gt.mtdf, gt.negac_star, gt.iterative_deepening]


def mirrored(node):
    if not isinstance(node, Fork):
        return node
    return Fork(node.player, tuple(map(mirrored, reversed(node.children))))


@pytest.mark.parametrize("order", ["right-to-left", "Right to left", "right_to_left", "RTL"])
def test_the_exam_question(order):
    trace = gt.record(gt.alphabeta, EXAM, order=order)
    assert (trace.value, trace.move) == (4, 2)
    assert [node.name for node in trace.pruned] == ["B2", "B1"]
    assert trace.cutoffs[0].reason == (
        "α-cut at B, a MIN node whose value is α or less. MIN can already hold B to 3 or less. "
        "MAX is sure of 4 at A by moving to D, so B cannot change the result, "
        "whatever B2 and B1 are worth."
    )


def test_left_to_right_is_the_default():
    trace = gt.record(gt.alphabeta, EXAM, order="left-to-right")
    assert [node.name for node in trace.pruned] == ["C2", "C3"]


def test_a_cut_at_a_max_node_is_a_beta_cut():
    tree = gt.Tree([[3], [4, 2]], root="min")
    [cut] = gt.record(gt.alphabeta, tree, convention="cs188").cutoffs
    assert cut.reason.startswith("β-cut at C, a MAX node whose value is above β.")


@given(strategies.sampled_from(PRUNING), forks())
def test_it_is_the_search_of_the_mirror_image(search, root):
    # No table, because a mirrored subtree may equal another one.
    back = gt.record(search, Forks(root), order="right-to-left", table=False)
    mirror = gt.record(search, Forks(mirrored(root)), table=False)
    assert back.value == mirror.value
    assert [(mirrored(v.state), v.value) for v in back.visited] == [
        (v.state, v.value) for v in mirror.visited
    ]
    assert [mirrored(node.state) for node in back.pruned] == [node.state for node in mirror.pruned]
