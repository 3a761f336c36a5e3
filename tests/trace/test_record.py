from concurrent.futures import ThreadPoolExecutor
from math import inf, nan

import pytest
from example_trees import AIMA, DEEP, Fork, Forks

import gametree as gt

GAME = gt.TicTacToe()


def names(nodes):
    return " ".join(node.name for node in nodes)


def test_the_textbook_trace():
    trace = gt.record(gt.alphabeta, gt.Tree(AIMA))
    visits = {visit.name: visit for visit in trace.visited}
    assert (trace.value, trace.move, trace.line) == (3, 0, (0, 0))
    assert names(trace.visited) == "A B B1 B2 B3 C C1 D D1 D2 D3"
    assert [(node.name, node.state.value) for node in trace.pruned] == [("C2", 4), ("C3", 6)]
    assert (visits["C"].bounds, visits["D"].bounds) == ((-inf, 2), (2, 2))
    # The test succeeds at D too, but after its last child.
    assert names(cut.node for cut in trace.cutoffs) == "C"


def test_a_deep_cutoff_names_the_ancestor_that_set_the_bound():
    (cut,) = [c for c in gt.record(gt.alphabeta, gt.Tree(DEEP)).cutoffs if c.node.name == "L"]
    assert (cut.cause.name, names(cut.pruned)) == ("A", "L2")
    assert cut.reason == (
        "α-cut at L, a MIN node whose value is α or less. "
        "MIN can already hold L to 5 or less. MAX is sure of 6 at A by moving to B, "
        "so L cannot change the result, whatever L2 is worth."
    )


def test_of_two_ancestors_that_hold_a_bound_the_higher_is_the_cause():
    trace = gt.record(gt.alphabeta, gt.Tree([5, [[5, [4, 9]]]]))
    assert [(cut.node.name, cut.cause.name) for cut in trace.cutoffs] == [("D", "A")]


def test_fail_hard_returns_the_edge_of_the_window_but_proves_as_much():
    (cut,) = gt.record(gt.alphabeta, gt.Tree(AIMA), convention="fail-hard").cutoffs
    assert (cut.node.value, cut.node.bounds) == (3, (-inf, 2))


def test_nodes_of_a_board_game_are_named_by_their_moves():
    trace = gt.record(gt.alphabeta, GAME, "OOX .X. OX.")
    assert [node.name for node in trace.pruned] == ["6 9", "9 6"]
    assert (trace.pruned[0].state, trace.pruned[0].player) == (GAME.parse("OOX .XX OXO"), gt.MAX)


@pytest.mark.parametrize(("state", "depth"), [("XXX OO. ...", None), (None, 0)])
def test_a_search_of_one_node(state, depth):
    trace = gt.record(gt.alphabeta, GAME, state, depth=depth)
    assert (trace.move, trace.line, trace.pruned) == (None, (), [])
    assert len(trace.visited) == len(trace.leaves) == len(trace.steps) == 1


def test_a_depth_limit_makes_leaves_and_no_cutoffs():
    trace = gt.record(gt.minimax, GAME, depth=2)
    assert (len(trace.visited), len(trace.leaves), len(trace.cutoffs)) == (1 + 9 + 72, 72, 0)
    assert "estimate" in trace.steps[2].sentence


def test_moves_need_not_be_hashable():
    class Lists(Forks):
        def actions(self, state):
            return [[move] for move in super().actions(state)]

        def result(self, state, move):
            return super().result(state, *move)

    trace = gt.record(gt.alphabeta, Lists(Fork(gt.MAX, (3, Fork(gt.MIN, (2, 4))))))
    assert (trace.line, [node.path for node in trace.pruned]) == (([0],), [([1], [1])])


@pytest.mark.parametrize("inner", [gt.alphabeta, lambda *args: gt.record(gt.alphabeta, *args)])
def test_a_search_inside_evaluate_is_not_recorded(inner):
    tree = gt.Tree(AIMA)
    trace = gt.record(gt.minimax, tree, depth=1, evaluate=lambda node: inner(tree, node).value)
    assert [(v.name, v.value) for v in trace.visited] == [("A", 3), ("B", 3), ("C", 2), ("D", 2)]
    assert "Minimax" in repr(trace)


def test_threads_record_apart():
    with ThreadPoolExecutor(2) as pool:
        traces = pool.map(lambda _: gt.record(gt.alphabeta, GAME), range(2))
    assert [len(trace.visited) for trace in traces] == [18_297, 18_297]


def test_max_visits_is_exact_and_a_stopped_recording_leaves_nothing_behind():
    tree = gt.Tree(AIMA)
    with pytest.raises(ValueError, match=r"10 visits.*depth=.*max_visits="):
        gt.record(gt.alphabeta, tree, max_visits=10)
    assert gt.minimax(tree).value == 3
    assert len(gt.record(gt.alphabeta, tree, max_visits=11).visited) == 11


@pytest.mark.parametrize("limit", [0, nan, None, "9"])
def test_a_bad_max_visits_is_refused(limit):
    with pytest.raises(ValueError, match="max_visits="):
        gt.record(gt.minimax, gt.Tree(AIMA), max_visits=limit)


def test_a_utility_of_nan_is_reported_with_its_place():
    with pytest.raises(ValueError, match="1 0 is NaN"):
        gt.record(gt.minimax, Forks(Fork(gt.MAX, (3, Fork(gt.MIN, (nan, 4))))))


def test_a_result_in_place_of_the_search_gets_a_hint():
    with pytest.raises(TypeError, match=r"record\(gt.alphabeta, game\)"):
        gt.record(gt.alphabeta(gt.Tree(AIMA)), gt.Tree(AIMA))
