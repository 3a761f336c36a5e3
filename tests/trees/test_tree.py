from math import inf, nan

import numpy as np
import pytest
from example_trees import AIMA, MIT

import gametree as gt


def test_inner_nodes_are_lettered_breadth_first_and_leaves_named_by_their_parent():
    names = [visit.name for visit in gt.record(gt.minimax, gt.Tree([[[1], 2], 3, [4]])).visited]
    assert names == ["A", "B", "D", "D1", "B2", "A2", "C", "C1"]


def test_letters_go_on_after_z():
    tree = gt.Tree([[n] for n in range(27)])
    assert [tree.after([move]).name for move in (24, 25, 26)] == ["Z", "AA", "AB"]


@pytest.mark.parametrize(("root", "first"), [("max", gt.MAX), ("MIN", gt.MIN), (gt.MIN, gt.MIN)])
def test_turns_alternate_from_the_root_to_the_leaves(root, first):
    tree = gt.Tree(AIMA, root=root)
    assert [tree.to_move(tree.after(path)) for path in ([], [0], [0, 0])] == [first, -first, first]


def test_a_tree_is_a_value_apart_from_the_lists_it_came_from():
    data = [[1, 2], 3]
    tree = gt.Tree(data)
    data[0][0] = 9
    assert tree.utility(tree.after("0 0")) == 1
    assert len({tree.initial, gt.Tree([[1, 2], 3]).initial, gt.Tree(data).initial}) == 2


def test_tuples_numpy_numbers_infinities_and_a_list_used_twice_are_fine():
    twice = [np.int64(2), np.float32(0.5)]
    assert gt.minimax(gt.Tree((twice, twice, [-inf, inf]))) == gt.Result(0.5, 0)


def test_repr_is_the_code_that_makes_the_tree():
    assert repr(gt.Tree(MIT, root="min")) == "Tree([10, [20, [1, [4, 2]]]], root='min')"


@pytest.mark.parametrize(
    ("data", "message"),
    [
        ([], r"at tree is empty"),
        ([[1], [2, []]], r"tree\[1\]\[1\] is empty"),
        ([[1, nan]], r"tree\[0\]\[1\] is NaN"),
        ([1, None], r"tree\[1\] is None.*number"),
        ([1, True], r"tree\[1\] is True.*number"),
        ([2**53 + 1], r"tree\[0\] is beyond"),
    ],
)
def test_a_bad_node_is_reported_with_its_place(data, message):
    with pytest.raises(ValueError, match=message):
        gt.Tree(data)


def test_a_list_that_contains_itself_is_refused():
    data = [1, [2]]
    data[1].append(data)
    with pytest.raises(ValueError, match=r"tree\[1\]\[1\] contains itself"):
        gt.Tree(data)


def test_the_deepest_tree_allowed_can_be_recorded_and_a_deeper_one_is_refused():
    data = 7
    for _ in range(100):
        data = [data]
    trace = gt.record(gt.alphabeta, gt.Tree(data))
    assert trace.line == (0,) * 100
    assert "worth 7" in trace.steps[-1].sentence
    with pytest.raises(ValueError, match="100 plies"):
        gt.Tree([data])


def test_an_unknown_root_is_refused():
    with pytest.raises(ValueError, match=r"'mx'.*'max' or 'min'"):
        gt.Tree(AIMA, root="mx")


def test_an_illegal_move_lists_the_legal_ones():
    tree = gt.Tree(AIMA)
    with pytest.raises(ValueError, match="0, 1 or 2"):
        tree.result(tree.initial, 3)
