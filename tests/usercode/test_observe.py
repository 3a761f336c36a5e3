"""The cheap run of a student's function. Our own searches, through the hook, say what is right."""

import sys
from enum import Enum
from functools import partial
from math import inf

import pytest
from student_code import CASES, SHAPES, WITH_MOVE, Agent, flag, reference

import gametree as gt
from gametree.usercode.run import observe
from gametree.usercode.signature import CannotCall, takes_depth

TREE = CASES["textbook"][0]


@pytest.mark.parametrize("case", CASES)
@pytest.mark.parametrize("shape", SHAPES)
def test_every_shape_is_seen_as_the_hook_sees_ours(shape, case):
    game, depth = CASES[case]
    seen, ours = (
        observe(SHAPES[shape], game, depth=depth),
        gt.record(reference(shape), game, depth=depth),
    )
    assert (seen.outcome, seen.error) == ("returned", None)
    assert (seen.value, seen.has_move) == (ours.value, shape in WITH_MOVE)
    assert seen.move == (ours.move if seen.has_move else None)
    assert list(seen.visited) == [visit.path for visit in ours.visited]
    assert list(seen.leaves) == list(seen.reads) == [visit.path for visit in ours.leaves]


@pytest.mark.parametrize(
    ("parameters", "expected"),
    [
        ("x, y", {}),
        ("a, b", {}),
        ("game, state, beta, alpha, is_max", {"alpha": -inf, "beta": inf, "is_max": False}),
        ("g, s, α, β, /, *, minimising", {"α": -inf, "β": inf, "minimising": True}),
        ("node, depth, game, colour", {"depth": 1000, "colour": -1}),
        ("game, state, depth=3, maximizing=True", {"depth": 1000, "maximizing": False}),
        ("game, state, depth=None, alpha=None", {"depth": None, "alpha": None}),
        ("game, state, depth, max_depth", {"depth": 0, "max_depth": 1000}),
        ("game, state, depth=0, player=None", {"depth": 0, "player": None}),
        ("game, state, turn: bool", {"turn": False}),
    ],
)
def test_arguments_go_by_name(parameters, expected):
    space = {}
    exec(f"def f({parameters}): return [locals()]", space)
    tree = gt.Tree([1, 2], root="min")
    [given] = observe(space["f"], tree).returned
    rest = [given.pop(name) for name in list(given) if name not in expected]
    assert given == expected
    assert sorted(map(repr, rest)) == ["A", repr(tree)]


def test_what_counts_as_taking_a_depth():
    assert takes_depth(flag)
    assert not takes_depth(partial(flag, depth=2))
    assert not takes_depth(lambda game, state, depth=0: 0)


@pytest.mark.parametrize(
    ("function", "depth", "message"),
    [
        (lambda state: 0, None, "no parameter for the game"),
        (lambda game, state, memo: 0, None, "what to pass.*'memo'"),
        (lambda game, state: 0, 2, "no parameter for depth="),
        (3, None, "Expected a search function"),
    ],
)
def test_a_function_that_cannot_be_called_is_refused(function, depth, message):
    with pytest.raises(CannotCall, match=message):
        observe(function, TREE, depth=depth)


def test_a_function_of_the_game_alone_starts_from_the_state():
    assert observe(lambda game: gt.minimax(game), TREE, TREE.after([1])).value == 2


@pytest.mark.parametrize("order", [tuple, lambda result: tuple(result)[::-1]])
@pytest.mark.parametrize("leaves", [[1, 0], [-1, 0], [2, 0, 1], [0, 2, 1], [0, 0, 1]])
def test_a_pair_of_small_numbers_is_read_the_right_way_round(order, leaves):
    seen = observe(lambda game, state: order(gt.minimax(game, state)), gt.Tree(leaves))
    assert (seen.value, seen.move) == (max(leaves), leaves.index(max(leaves)))


@pytest.mark.parametrize(
    ("returned", "expected"),
    [
        (None, (None, None, False)),
        ("left", (None, "left", True)),
        ((None, -inf), (-inf, None, True)),
        (("up", 4), (4, "up", True)),
        ({"value": 2, "move": "right"}, (2, "right", True)),
        ("nonsense", (None, None, False)),
    ],
)
def test_odd_answers(returned, expected):
    seen = observe(lambda game, state: returned, gt.Tree({"left": 1, "right": 2}))
    assert (seen.value, seen.move, seen.has_move) == expected


class Token(Enum):
    END = 0


class Lattice(gt.Game):
    """Many paths lead to the very same objects."""

    def __init__(self, states):
        self.states, self.initial = states, states[0]

    def to_move(self, state):
        return gt.MIN if self.states.index(state) % 2 else gt.MAX

    def actions(self, state):
        return ["x", "y"]

    def result(self, state, move):
        return self.states[self.states.index(state) + 1]

    def is_terminal(self, state):
        return state is self.states[-1] or state == self.states[-1]

    def utility(self, state):
        return 1


@pytest.mark.parametrize("search", [flag, Agent().eager])
@pytest.mark.parametrize(
    "states",
    [(3, 2, 1, 0), ("abc", "ab", "a", ""), ((1, 2), (1,), (0,), ()), (2, 1, 0, Token.END)],
)
def test_states_that_python_shares(search, states):
    game = Lattice(states)
    expected = [visit.path for visit in gt.record(gt.alphabeta, game).visited]
    assert list(observe(search, game).visited) == expected


def test_none_as_a_state():
    game = Lattice((2, True, False, None))
    expected = [visit.path for visit in gt.record(gt.alphabeta, game).visited]
    assert list(observe(flag, game).visited) == expected


def test_an_exception_has_its_node_and_line():
    def fragile(game, state):
        if game.is_terminal(state):
            return 1 / (game.utility(state) - 4)
        return max(fragile(game, game.result(state, move)) for move in game.actions(state))

    seen = observe(fragile, TREE)
    error = seen.error
    assert (seen.outcome, seen.value, len(seen.leaves)) == ("raised", None, 5)
    assert (error.node, error.path, error.line) == (
        "C2",
        (1, 1),
        fragile.__code__.co_firstlineno + 2,
    )
    assert isinstance(error.exception, ZeroDivisionError)
    assert "fragile raised ZeroDivisionError" in str(error)


def spins(game, state):
    while True:
        pass


def asks(game, state):
    while True:
        try:  # noqa: SIM105
            game.actions(state)
        except Exception:
            pass


def catches_everything(game, state):
    while True:
        try:  # noqa: SIM105
            game.actions(state)
        except BaseException:
            pass


def recurses(game, state):
    return max(recurses(game, state) for _ in "x")


def recurses_and_catches(game, state):
    for _ in range(2):
        try:  # noqa: SIM105
            recurses_and_catches(game, state)
        except Exception:
            pass


@pytest.mark.parametrize(
    "runaway", [spins, asks, catches_everything, recurses, recurses_and_catches]
)
def test_a_runaway_is_stopped(runaway):
    seen = observe(runaway, TREE, max_calls=1000, seconds=0.1)
    assert (seen.outcome, seen.error.too_long, seen.error.node) == ("too-long", True, "A")
    assert observe(flag, TREE).value == 3


def test_endless_recursion_is_safe_under_a_huge_recursion_limit():
    before = sys.getrecursionlimit()
    sys.setrecursionlimit(10**7)
    try:
        assert observe(recurses, TREE).outcome == "too-long"
        assert sys.getrecursionlimit() == 10**7
    finally:
        sys.setrecursionlimit(before)


def test_exit_is_an_error_but_ctrl_c_gets_through():
    def interrupted(game, state):
        raise KeyboardInterrupt

    assert observe(lambda game, state: sys.exit(), TREE).outcome == "raised"
    with pytest.raises(KeyboardInterrupt):
        observe(interrupted, TREE)
