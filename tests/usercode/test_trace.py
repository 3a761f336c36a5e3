"""Recording a student's own function. Our own searches, through the hook, say what is right."""

import gc
import json
import pickle
import sys
from functools import cache, partial
from math import inf, isnan

import pytest
from student_code import CASES, PRUNING, SHAPES, WITH_MOVE, Agent, flag, mutual, negamax, reference

import gametree as gt
from gametree.text import show_bounds
from gametree.usercode import tracer
from gametree.view.excerpt import excerpt
from gametree.view.scene import Scene

TREE = CASES["textbook"][0]


def paths(nodes):
    return [node.path for node in nodes]


def opening(trace):
    """All that the browser is sent."""
    scene, top = Scene(trace.timeline), excerpt(trace.timeline, max_nodes=1000)
    return json.loads(json.dumps(scene.opening(top, range(len(scene))), allow_nan=False))


def lit_lines(trace):
    data = opening(trace)
    return [data["source"][step["lit"]][1].strip() for step in data["steps"].values()]


def final_looks(trace, *, for_the_mover=False):
    nodes = excerpt(trace.timeline, max_nodes=1000).nodes
    looks = {history.node.name: history.at(len(trace.steps) - 1) for history in nodes}
    for visit in trace.visited if for_the_mover else ():
        if visit.player == gt.MIN:
            low, high = visit.bounds
            looks[visit.name] = looks[visit.name]._replace(value=show_bounds((-high, -low)))
    return {name: (look.status, look.value, look.cut) for name, look in looks.items()}


def true_value(game, visit, depth):
    return gt.minimax(game, visit.state, depth=depth and depth - len(visit.path)).value


@pytest.mark.slow
@pytest.mark.parametrize("case", CASES)
@pytest.mark.parametrize("shape", SHAPES)
def test_every_shape_gives_the_trace_that_ours_does(shape, case):
    game, depth = CASES[case]
    depth = depth and 2
    theirs, ours = (gt.record(f, game, depth=depth) for f in (SHAPES[shape], reference(shape)))
    assert (theirs.error, theirs.value) == (None, ours.value)
    assert (theirs.move, theirs.line) == (
        (ours.move, ours.line) if shape in WITH_MOVE else (None, ())
    )
    for name in ("visited", "leaves", "pruned"):
        assert paths(getattr(theirs, name)) == paths(getattr(ours, name))
    assert [(v.value, v.bounds) for v in theirs.visited] == [
        (v.value, v.bounds) for v in ours.visited
    ]
    assert [(c.node.path, c.cause.path) for c in theirs.cutoffs] == [
        (c.node.path, c.cause.path) for c in ours.cutoffs
    ]
    assert all("That is safe" in cutoff.reason for cutoff in theirs.cutoffs)
    assert final_looks(theirs) == final_looks(ours, for_the_mover=shape == "negamax")
    assert "is done" in theirs.steps[-1].sentence
    assert all(lit_lines(theirs))


@pytest.mark.parametrize("search", [flag, mutual, negamax, Agent().eager])
@pytest.mark.parametrize(("game", "depth"), [CASES["deep"], CASES["mancala"]])
def test_windows_are_recognised_and_given_from_maxs_side(search, game, depth):
    theirs, ours = (gt.record(f, game, depth=depth) for f in (search, gt.alphabeta))
    assert [(v.alpha, v.beta) for v in theirs.visited] == [(v.alpha, v.beta) for v in ours.visited]


def test_a_step_shows_its_line_and_what_that_did():
    trace = gt.record(flag, TREE)
    data, lines = opening(trace), lit_lines(trace)
    assert lines[:2] == [data["source"][0][1], "if game.is_terminal(state):"]
    assert data["source"][0][0] == flag.__code__.co_firstlineno
    assert trace.steps[1].sentence.endswith("A is not terminal; the test is false.")
    narrowing = lines.index("beta = min(beta, best)")
    step = data["steps"][str(narrowing)]
    assert ["beta", "3", True] in step["variables"]
    assert ["state", "B", False] in step["variables"]
    assert "game" not in [name for name, _, _ in step["variables"]]
    assert trace.timeline.root.children[0].at(narrowing).labels == (("α", "−∞"), ("β", "3"))
    assert trace.timeline.root.children[0].at(narrowing - 1).labels == (("α", "−∞"), ("β", "+∞"))


def test_a_variable_shows_as_it_was_at_its_step():
    def search(game, state):
        def count():
            nonlocal calls
            calls += 1

        calls, pair = 0, ([], {})
        for move in game.actions(state):
            pair[0].append(move)
            pair[1][move] = calls
            count()

    trace = gt.record(search, gt.Tree([1, 2]))
    for copy in (trace, pickle.loads(pickle.dumps(trace))):
        shown = [
            variable for step in opening(copy)["steps"].values() for variable in step["variables"]
        ]
        assert [text for name, text, is_new in shown if is_new and name == "pair"] == [
            "([], {})",
            "([0], {})",
            "([0], {0: 0})",
            "([0, 1], {0: 0})",
            "([0, 1], {0: 0, 1: 1})",
        ]
        assert {text for name, text, _ in shown if name == "calls"} == {"0", "1", "2"}


def test_garbage_collection_is_left_as_it_was():
    gt.record(fragile, TREE)
    assert gc.isenabled()


def test_the_leaves_are_a_plain_list():
    assert type(gt.record(flag, TREE).leaves) is list


def test_every_function_that_ran_is_listed_once():
    def headings(search):
        source = opening(gt.record(search, TREE))["source"]
        return [text.split()[1].split("(")[0] for _, text in source if "def " in text]

    assert headings(mutual) == ["mutual", "dispatch", "max_value", "min_value"]
    assert headings(PRUNING["closure"]) == ["closure_move_first", "search"]


def test_a_cut_shows_on_the_line_that_makes_it():
    trace = gt.record(mutual, TREE)
    [cut] = opening(trace)["marks"]
    assert lit_lines(trace)[cut - 1 : cut + 1] == ["if v <= a:", "return v, best"]


def test_code_with_no_source():
    space = {}
    code = """def f(g, s):
        if g.is_terminal(s): return g.utility(s)
        return (max if g.to_move(s) > 0 else min)(f(g, g.result(s, m)) for m in g.actions(s))"""
    exec(code, space)
    trace = gt.record(space["f"], TREE)
    assert (trace.value, len(trace.leaves)) == (3, 9)
    assert set(lit_lines(trace)) == {"f(…)  # its source is not available"}


def first_only(game, state):
    if game.is_terminal(state):
        return game.utility(state)
    for move in game.actions(state):
        return first_only(game, game.result(state, move))


def test_a_wrong_cut_is_not_called_safe():
    trace = gt.record(first_only, TREE)
    assert [node.name for node in trace.pruned] == ["B2", "B3", "C", "D"]
    assert all(c.cause is None and "do not prove" in c.reason for c in trace.cutoffs)
    assert (trace.visited[0].bounds, opening(trace)["prunes"]) == ((-inf, inf), True)


@pytest.mark.parametrize("seed", range(15))
def test_whatever_a_wrong_search_skips_the_bounds_and_proofs_are_true(seed):
    def careless(game, state):
        if game.is_terminal(state):
            return game.utility(state)
        for move in game.actions(state):
            value = careless(game, game.result(state, move))
            if value % 4 == 0:
                break
        return value

    tree = gt.Tree.random(3, 3, seed=seed)
    trace = gt.record(careless, tree)
    assert all(v.bounds[0] <= true_value(tree, v, None) <= v.bounds[1] for v in trace.visited)
    for cutoff in (cutoff for cutoff in trace.cutoffs if cutoff.cause):
        skipped = {node.name for node in cutoff.pruned}
        for extreme in (-999, 999):

            def estimate(state, extreme=extreme, skipped=skipped):
                if state.name in skipped or not state.moves:
                    return extreme if state.name in skipped else state.value
                pick = max if state.player == gt.MAX else min
                return pick(map(estimate, state.children.values()))

            assert estimate(tree.initial) == gt.minimax(tree).value


def ordered(game, state, depth, alpha=-inf, beta=inf):
    if depth == 0 or game.is_terminal(state):
        return game.utility(state) if game.is_terminal(state) else game.evaluate(state)
    side = game.to_move(state)
    children = [game.result(state, move) for move in game.actions(state)]
    for child in sorted(children, key=game.evaluate, reverse=side > 0):
        value = ordered(game, child, depth - 1, alpha, beta)
        alpha, beta = (max(alpha, value), beta) if side > 0 else (alpha, min(beta, value))
        if alpha >= beta:
            break
    return alpha if side > 0 else beta


def deepening(game, state, depth):
    is_max = game.to_move(state) == gt.MAX
    return [flag(game, state, plies, -inf, inf, is_max) for plies in range(1, depth + 1)][-1]


def memoised(game, state, depth):
    @cache
    def value(node, left):
        if game.is_terminal(node):
            return game.utility(node)
        if left == 0:
            return game.evaluate(node)
        values = [value(game.result(node, move), left - 1) for move in game.actions(node)]
        return max(values) if game.to_move(node) > 0 else min(values)

    return value(state, depth)


@pytest.mark.parametrize("search", [ordered, deepening, memoised])
def test_searches_that_peek_repeat_or_remember(search):
    game = gt.TicTacToe()
    state = game.after("5 1 9")
    trace = gt.record(search, game, state, depth=3)
    assert trace.value == gt.minimax(game, state, depth=3).value
    assert len(set(paths(trace.visited))) == len(trace.visited)
    assert all(v.bounds[0] <= true_value(game, v, 3) <= v.bounds[1] for v in trace.visited)
    assert not set(paths(trace.pruned)) & set(paths(trace.visited))
    assert all(lit_lines(trace))
    if search is ordered:
        assert trace.cutoffs
        assert all(cutoff.cause for cutoff in trace.cutoffs)


def test_a_heuristic_of_its_own_makes_leaves():
    def centre(board):
        return {"X": 1, "O": -1, ".": 0}[board[4]]

    def search(game, state, depth):
        if depth == 0:
            return game.to_move(state) * centre(state)
        return max(-search(game, game.result(state, m), depth - 1) for m in game.actions(state))

    game = gt.TicTacToe()
    theirs = gt.record(search, game, depth=2)
    ours = gt.record(gt.minimax, game, depth=2, evaluate=centre)
    assert [(v.path, v.bounds) for v in theirs.visited] == [
        (v.path, v.bounds) for v in ours.visited
    ]
    assert (len(theirs.leaves), theirs.pruned) == (72, [])


def test_chance_nodes_and_a_min_root():
    def expected(game, state):
        if game.is_terminal(state):
            return game.utility(state)
        values = [expected(game, game.result(state, move)) for move in game.actions(state)]
        return sum(values) / len(values) if game.to_move(state) == gt.CHANCE else min(values)

    trace = gt.record(expected, gt.Tree([[2, 4], [1, 9]], root="min chance"))
    assert [v.bounds for v in trace.visited if len(v.path) < 2] == [(3, 3), (3, 3), (5, 5)]
    assert all(lit_lines(trace))


def test_states_that_are_small_numbers():
    class Sticks(gt.Game):
        initial = 4  # the sign tells who moves

        def to_move(self, state):
            return gt.MAX if state > 0 else gt.MIN

        def actions(self, state):
            return [take for take in (1, 2) if take < abs(state)]

        def result(self, state, move):
            return -(state - move * self.to_move(state))

        def is_terminal(self, state):
            return abs(state) == 1

        def utility(self, state):
            return -state

    theirs, ours = (gt.record(f, Sticks(), depth=4) for f in (flag, gt.alphabeta))
    assert [(v.path, v.value) for v in theirs.visited] == [(v.path, v.value) for v in ours.visited]
    assert not any("self" in text for _, text in opening(theirs)["source"])


def fragile(game, state):
    if game.is_terminal(state):
        return 1 / (game.utility(state) - 4)
    return max(fragile(game, game.result(state, move)) for move in game.actions(state))


def test_an_error_keeps_the_trace_so_far():
    trace = gt.record(fragile, TREE)
    assert isinstance(trace.error.exception, ZeroDivisionError)
    assert (trace.error.node, isnan(trace.value), trace.pruned) == ("C2", True, [])
    assert trace.steps[-1].sentence == str(trace.error)
    assert lit_lines(trace)[-1] == "return 1 / (game.utility(state) - 4)"
    statuses = [final_looks(trace)[name][0] for name in ("A", "B", "C", "C2", "C3", "D")]
    assert statuses == ["open", "done", "open", "open", "unseen", "unseen"]
    assert "ZeroDivisionError" in repr(trace)


def spins(game, state):
    while True:
        try:  # noqa: SIM105
            state = state
        except BaseException:
            pass


def recurses(game, state):
    return recurses(game, state)


def unwritten(game, state):
    raise NotImplementedError


@pytest.mark.parametrize("search", [spins, recurses, unwritten])
def test_a_function_that_never_answers(search, monkeypatch):
    monkeypatch.setattr(tracer, "IDLE_LINES", 2000)
    trace = gt.record(search, TREE)
    assert (trace.error.node, trace.error.too_long) == ("A", search is not unwritten)
    assert opening(trace)["steps"][str(len(trace.steps) - 1)]["kind"] == "error"


def test_too_many_lines_stop_it(monkeypatch):
    monkeypatch.setattr(tracer, "MOST_LINES", 300)
    assert "300 lines (pass depth=" in str(gt.record(flag, gt.TicTacToe()).error)


def test_max_visits_stops_it():
    trace = gt.record(flag, gt.TicTacToe(), max_visits=50)
    assert "had visited 50 nodes" in str(trace.error)


def test_a_function_that_ignores_its_game_is_told_so():
    with pytest.raises(ValueError, match="global variable"):
        gt.record(lambda game, state: first_only(TREE, state), TREE)


@pytest.mark.parametrize("search", [flag, fragile, recurses, lambda g, s: gt.minimax(g, s)])
def test_an_earlier_trace_function_is_put_back(search):
    def debugger(frame, event, argument):
        return None

    before = sys.gettrace()
    sys.settrace(debugger)
    try:
        gt.record(search, TREE)
        assert sys.gettrace() is debugger
    finally:
        sys.settrace(before)


@pytest.mark.parametrize("search", [flag, first_only, fragile, PRUNING["stack"]])
@pytest.mark.parametrize("suffix", ["svg", "txt", "tex", "html"])
def test_it_can_be_saved(search, suffix, tmp_path):
    file = tmp_path / f"search.{suffix}"
    gt.record(search, TREE).save(file, step=None if suffix == "txt" else 9)
    assert "12" in file.read_text(encoding="utf-8")


def test_a_function_that_only_calls_ours_is_recorded_by_the_hook_and_runs_once():
    runs = []

    def wrapper(game, state, **options):
        runs.append(state)
        return gt.alphabeta(game, state, **options)

    expected = [step.sentence for step in gt.record(gt.alphabeta, TREE, convention="cs188").steps]
    for search in (wrapper, partial(wrapper), lambda *a, **k: wrapper(*a, **k).value):
        trace = gt.record(search, TREE, convention="cs188")
        assert ([step.sentence for step in trace.steps], trace.value) == (expected, 3)
    assert len(runs) == 3
    with pytest.raises(ValueError, match="Unknown convention"):
        gt.record(wrapper, TREE, convention="mine")


@pytest.mark.parametrize("search", [gt.alphabeta, gt.negascout])
def test_a_table_is_kept_through_a_lambda(search):
    table = gt.Table()
    search(TREE, table=table)
    assert not gt.record(lambda g, s: search(g, s, table=table), TREE).leaves


def test_our_search_inside_a_students_is_part_of_it():
    def choose(game, state):
        return max(gt.minimax(game, game.result(state, m)).value for m in game.actions(state))

    trace = gt.record(choose, TREE)
    assert (trace.value, len(trace.visited), trace.visited[0].bounds) == (3, 13, (3, 3))
