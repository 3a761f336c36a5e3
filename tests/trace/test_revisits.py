"""Traces with passes, re-searches, table hits and chance."""

import json
from math import inf

import pytest
from example_trees import AIMA, PLAAT, Fork, Forks, below, forks, true_value
from hypothesis import given, settings

import gametree as gt
from gametree.view.scene import Scene

SEARCHES = [
    (gt.alphabeta, {"table": True, "order": "killer"}),
    (gt.alphabeta, {"window": (0, 1)}),
    (gt.negamax, {"convention": "fail-hard"}),
    (gt.negascout, {}),
    (gt.negascout, {"table": True}),
    (gt.mtdf, {}),
    (gt.mtdf, {"table": None, "guess": inf}),
    (gt.negac_star, {}),
    (gt.expectiminimax, {}),
]


@pytest.mark.parametrize(("search", "options"), SEARCHES)
@settings(max_examples=40)
@given(root=forks())
def test_bounds_pruned_and_line_are_true(search, options, root):
    trace = gt.record(search, Forks(root), **options)
    nodes, seen = dict(below(root)), {visit.path for visit in trace.visited}
    for visit in trace.visited:
        low, high = visit.bounds
        assert low <= true_value(nodes[visit.path]) <= high
    opened = {path[:-1] for path in seen if path}
    tops = [path for path in nodes if path not in seen and path[:-1] in opened]
    assert sorted(node.path for node in trace.pruned) == tops
    assert trace.line[0] == trace.move
    if "window" not in options:
        assert {true_value(nodes[trace.line[:n]]) for n in range(len(trace.line) + 1)} == {
            trace.value
        }


@pytest.mark.slow
@pytest.mark.parametrize(
    ("search", "options"),
    [*SEARCHES, (gt.iterative_deepening, {}), (gt.iterative_deepening, {"search": gt.mtdf})],
)
@settings(max_examples=12)
@given(root=forks())
def test_every_step_can_be_shown(search, options, root):
    scene = Scene(gt.record(search, Forks(root), **options).timeline)
    page = scene.page(range(len(scene)))
    json.dumps(page["nodes"], allow_nan=False)
    text = json.dumps(page["steps"], allow_nan=False, ensure_ascii=False)
    assert not any(slip in text for slip in ("None", "e+308", "e−324", "inf"))
    for number, step in page["steps"].items():
        looks = page["nodes"][step["node"]]["looks"]
        status = [look for look in looks if look["step"] <= number][-1]["status"]
        ended = step["kind"] in ("leaf", "hit", "cut", "test", "finish", "end")
        assert status == ("unseen" if step["kind"] == "begin" else "done" if ended else "open")


def sentences(trace):
    return "\n".join(step.sentence for step in trace.steps)


def test_negascout_tells_of_the_test_and_the_second_search():
    trace = gt.record(gt.negascout, gt.Tree([[3, 12], [5, 6], [1, 9]]))
    assert " ".join(visit.name for visit in trace.visited) == "A B B1 B2 C C1 C2 C C1 C2 D D1"
    assert "Test C with a null window, α = −3−ε and β = −3." in sentences(trace)
    assert "C passes the test with −5, negated to 5" in sentences(trace)
    assert [cutoff.cause.name for cutoff in trace.cutoffs] == ["A"]


def test_negamax_gives_the_movers_value_too():
    told = sentences(gt.record(gt.negamax, gt.Tree(AIMA)))
    assert "Back at A, B gives −3, negated to 3" in told
    assert "For MIN, v = −2 ≥ β = −3" in told


def test_mtdf_closes_in():
    told = sentences(gt.record(gt.mtdf, gt.Tree(PLAAT), guess=inf))
    assert "is A worth at least 41?" in told
    assert "No: the pass returns 36, so the upper bound falls to 36." in told
    assert "the lower bound rises to 35 and the bounds meet" in told


def test_a_table_hit_points_to_the_same_position():
    trace = gt.record(gt.alphabeta, gt.TicTacToe(), "XO. .X. ..O", table=True)
    hits = [
        (number, step)
        for number, step in enumerate(trace.steps)
        if step.sentence.startswith("Table hit")
    ]
    assert hits
    for number, step in hits:
        origin = trace.timeline.arrow(number).source
        assert origin.state == step.node.state
        assert origin == next(visit.node for visit in trace.visited if visit.state == origin.state)
        assert step.node not in trace.leaves


def test_chance_is_averaged():
    trace = gt.record(gt.expectiminimax, Forks(Fork(gt.MAX, (2, Fork(gt.CHANCE, (0, 3, 6))))))
    assert (trace.value, trace.line) == (3, (1,))
    assert "with probability 1/3, so the sum is now 1/3 × 0 + 1/3 × 3 = 1." in sentences(trace)
