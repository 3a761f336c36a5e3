"""A trace can be pickled and deep-copied whenever its game can."""

import pickle
import subprocess
import sys
from copy import deepcopy
from threading import Lock

import pytest
from example_trees import DEEP
from student_code import SHAPES

import gametree as gt
from gametree.agents.opening_book import Advice
from gametree.view.figure.text import trace_text

TREE = gt.Tree(DEEP)


class Countdown(gt.Game):
    """Its states are plain numbers, and it is too long for anybody to finish."""

    initial = 0

    def to_move(self, state):
        return gt.MIN if state % 2 else gt.MAX

    def actions(self, state):
        return [1]

    def result(self, state, move):
        return state + move

    def is_terminal(self, state):
        return state == 1000

    def utility(self, state):
        return 0


class Awkward(Exception):
    def __init__(self, one, other):
        super().__init__(f"{one} and {other}")


def raises_awkwardly(game, state):
    raise Awkward(game.to_move(state), Lock())


def never_stops(game, state):
    return never_stops(game, game.result(state, game.actions(state)[0]))


def within_a_books_moves():
    game = gt.Othello()
    restricted = Advice(["c4", "f5"]).restrict(game, game.initial)
    return gt.record(gt.alphabeta, restricted, depth=2)


TRACES = {
    "a book's moves": within_a_books_moves,
    **{
        search.__name__: lambda search=search: gt.record(search, TREE)
        for search in (gt.minimax, gt.alphabeta, gt.negamax, gt.negascout, gt.mtdf, gt.negac_star)
    },
    "deepening": lambda: gt.record(gt.iterative_deepening, gt.Mancala(), depth=2),
    "chance": lambda: gt.record(gt.expectiminimax, gt.Pig(), depth=3),
    "table": lambda: gt.record(gt.alphabeta, gt.Nim((1, 2, 2)), table=True),
    "probes": lambda: gt.record(gt.probcut, gt.Othello(), depth=3, threshold=0.1),
    "a lambda": lambda: gt.record(gt.alphabeta, TREE, depth=2, evaluate=lambda s: s.size),
    **{f"own {name}": lambda f=f: gt.record(f, TREE) for name, f in SHAPES.items()},
    "own, raising": lambda: gt.record(raises_awkwardly, TREE),
    "own, 200 plies deep": lambda: gt.record(never_stops, Countdown()),
}


@pytest.fixture(
    params=[deepcopy, lambda it: pickle.loads(pickle.dumps(it))], ids=["deep", "pickle"]
)
def copy(request):
    return request.param


def shown(trace):
    cutoffs = [(cutoff.cause and cutoff.cause.path, cutoff.reason) for cutoff in trace.cutoffs]
    last = trace.steps[-1].sentence
    return repr(trace), trace.line, cutoffs, last, trace_text(trace.timeline, depth=3)


@pytest.mark.slow
@pytest.mark.parametrize("name", TRACES)
def test_a_copy_shows_the_same_before_and_after_use(copy, name):
    trace = TRACES[name]()
    unused, expected = copy(trace), shown(trace)
    assert shown(unused) == shown(copy(trace)) == expected


def test_the_parts_of_a_trace_are_copied_with_it(copy):
    trace = gt.record(gt.alphabeta, TREE)
    again, cutoff, step = copy((trace, trace.cutoffs[1], trace.steps[5]))
    assert (cutoff, step) == (again.cutoffs[1], again.steps[5])
    assert cutoff.node != trace.cutoffs[1].node


def test_an_exception_is_kept(copy):
    error = copy(gt.record(lambda game, state: {}[game.to_move(state).name], TREE)).error
    assert repr(error.exception) == "KeyError('MAX')"


def test_another_process_can_ask_the_question_of_a_lambda():
    trace = gt.record(gt.alphabeta, TREE, depth=1, evaluate=lambda state: 70 + state.size)
    code = (
        "import pickle, sys\n"
        "print(pickle.load(sys.stdin.buffer).to_graphviz(question=True).source.count('\"85'))"
    )
    assert (
        int(subprocess.check_output([sys.executable, "-c", code], input=pickle.dumps(trace))) == 2
    )


def test_an_evaluation_that_cannot_be_copied_is_never_replaced_by_the_games(copy):
    lock = Lock()
    trace = copy(gt.record(gt.alphabeta, gt.Mancala(), depth=1, evaluate=lambda _: lock and 7))
    assert trace.value == 7
    with pytest.raises(ValueError, match="Pass the function to record as evaluate="):
        trace.to_graphviz(question=True)
