"""Published figures, and another program's search."""

import pytest
from example_trees import AIMA, CONVENTIONS, DEEP, MIT, PLAAT, ROSEN, TIED

import gametree as gt

GAME = gt.TicTacToe()


@pytest.mark.parametrize("rule", CONVENTIONS, ids=str)
@pytest.mark.parametrize(
    ("data", "root", "value"),
    [
        (AIMA, "max", 3),
        (TIED, "max", 10),
        (ROSEN, "max", 3),
        (ROSEN, "min", 14),
        (MIT, "max", 10),
        (DEEP, "max", 6),
        (PLAAT, "max", 35),
    ],
)
def test_textbook_values(data, root, value, rule):
    tree = gt.Tree(data, root=root)
    assert gt.minimax(tree).value == value
    assert gt.alphabeta(tree, convention=rule) == gt.minimax(tree)


@pytest.mark.parametrize("convention", ["aima", "cs61b", "fail-hard"])
@pytest.mark.parametrize(
    ("data", "root", "leaves"),
    [
        (AIMA, "max", 7),
        (TIED, "max", 2),
        (ROSEN, "max", 6),
        (ROSEN, "min", 11),
        (MIT, "max", 4),
        (DEEP, "max", 7),
        (PLAAT, "max", 12),
    ],
)
def test_leaves_read_when_ties_prune(data, root, leaves, convention):
    trace = gt.record(gt.alphabeta, gt.Tree(data, root=root), convention=convention)
    assert len(trace.leaves) == leaves


@pytest.mark.parametrize(("data", "leaves"), [(TIED, 3), (ROSEN, 7)])
def test_leaves_read_when_ties_do_not_prune(data, leaves):
    assert len(gt.record(gt.alphabeta, gt.Tree(data), convention="cs188").leaves) == leaves


@pytest.mark.parametrize("rule", CONVENTIONS, ids=str)
def test_a_bound_that_ties_the_best_value_does_not_win_the_move(rule):
    assert gt.alphabeta(gt.Tree(TIED), convention=rule).move == 0


def ordered(width, plies, sign, total=0):
    """A tree whose root prefers its first move (`sign` -1) or its last (+1), and so on down."""
    if plies == 0:
        return total
    return [ordered(width, plies - 1, -sign, total + sign * n * width**plies) for n in range(width)]


@pytest.mark.parametrize(("b", "d"), [(2, 1), (2, 6), (3, 4), (3, 5), (5, 3)])
def test_knuth_and_moores_best_and_worst_cases(b, d):
    best, worst = (gt.record(gt.alphabeta, gt.Tree(ordered(b, d, sign))) for sign in (-1, 1))
    assert len(best.leaves) == b ** ((d + 1) // 2) + b ** (d // 2) - 1
    assert len(worst.leaves) == b**d


def test_minimax_on_all_of_tic_tac_toe():
    trace = gt.record(gt.minimax, GAME)
    assert (trace.value, len(trace.visited), len(trace.leaves)) == (0, 549_946, 255_168)
    assert trace.pruned == []


def test_alphabeta_on_all_of_tic_tac_toe():
    trace = gt.record(gt.alphabeta, GAME)
    assert (trace.value, len(trace.visited), len(trace.leaves)) == (0, 18_297, 7_330)
    assert len(gt.record(gt.alphabeta, GAME, convention="cs188").visited) == 146_120


@pytest.mark.parametrize("search", [gt.minimax, gt.alphabeta])
def test_positions_that_programs_get_wrong(search):
    assert search(GAME, "XXO OX. O..") == gt.Result(1, 6)
    assert search(GAME, "X.. ... ...") == gt.Result(0, 5)
    assert search(GAME, "... XXO O..").value == 0


def test_only_the_centre_answers_a_corner():
    draws = [move for move in range(2, 10) if gt.alphabeta(GAME, GAME.after([1, move])).value == 0]
    assert draws == [5]


@pytest.mark.parametrize("opening", [[], [1], [5, 2], [2, 5, 8]], ids=str)
def test_openspiel_visits_the_same_nodes_in_the_same_order(opening):
    pyspiel = pytest.importorskip("pyspiel", reason="OpenSpiel is not installed")
    from open_spiel.python.algorithms.minimax import alpha_beta_search

    seen = []

    class Watched:
        """An OpenSpiel state that notes each visit. Their search asks `is_terminal` first."""

        def __init__(self, state):
            self.state = state

        def __getattr__(self, name):
            return getattr(self.state, name)

        def clone(self):
            return Watched(self.state.clone())

        def is_terminal(self):
            seen.append(tuple(action + 1 for action in self.state.history()[len(opening) :]))
            return self.state.is_terminal()

    theirs = pyspiel.load_game("tic_tac_toe")
    state = theirs.new_initial_state()
    for move in opening:
        state.apply_action(move - 1)
    # They score for the mover, and we for X.
    value, action = alpha_beta_search(theirs, Watched(state))
    trace = gt.record(gt.alphabeta, GAME, GAME.after(opening), convention="cs61b")
    assert [visit.path for visit in trace.visited] == seen
    assert (trace.value, trace.move) == (value * (-1) ** len(opening), action + 1)
