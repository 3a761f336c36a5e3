"""A recording's rows start small. Nothing is lost when a number outgrows its field."""

from math import inf

import pytest

import gametree as gt


class Line(gt.Game):
    """`plies` forced moves, and then a choice among `width` leaves, each worth its number."""

    initial = (0, None)

    def __init__(self, plies, width):
        self.plies, self.width = plies, width

    def to_move(self, state):
        return gt.MAX

    def actions(self, state):
        return ["on"] if state[0] < self.plies else range(self.width)

    def result(self, state, move):
        return state[0] + 1, move

    def is_terminal(self, state):
        return state[0] > self.plies

    def utility(self, state):
        return state[1] + 0.1


@pytest.mark.parametrize("depth", [None, 127, 128, 100_000])
@pytest.mark.parametrize(
    ("plies", "width"), [(1, 2), (126, 2), (127, 2), (1, 254), (1, 255), (0, 256), (2, 700)]
)
def test_every_visit_is_kept_whole(plies, width, depth):
    depth = depth and max(depth, plies + 1)
    trace, limit = gt.record(gt.alphabeta, Line(plies, width), depth=depth), depth or inf
    best = width - 1 + 0.1
    inner = [(("on",) * ply, limit - ply, -inf, best) for ply in range(plies + 1)]
    leaves = [
        ((*["on"] * plies, n), limit - plies - 1, n - 1 + 0.1 if n else -inf, n + 0.1)
        for n in range(width)
    ]
    assert [(v.path, v.depth, v.alpha, v.value) for v in trace.visited] == inner + leaves
    assert trace.line == (*["on"] * plies, width - 1)
    assert trace.visited[0].bounds == (best, best) and not trace.cutoffs
    assert [ply.visits for ply in trace.timeline.work_by_ply()] == [1] * (plies + 1) + [width]


def test_the_rows_of_a_usual_search_take_34_bytes_each():
    trace = gt.record(gt.alphabeta, gt.Othello(), depth=4)
    assert trace.timeline.visits.rows.array.nbytes == 34 * len(trace.visited)


def test_a_move_may_be_none_even_when_every_move_loses():
    class Pass(Line):
        def actions(self, state):
            return [None]

        def utility(self, state):
            return -inf

    for search in (gt.minimax, gt.alphabeta, gt.negamax, gt.negascout, gt.expectiminimax):
        assert search(Pass(1, 1)) == gt.Result(-inf, None)
