import re
from dataclasses import dataclass, field
from itertools import count

import broken_games
import pytest

import gametree as gt
from gametree.games import check


@pytest.fixture(autouse=True)
def brief(monkeypatch):
    monkeypatch.setattr(check, "SECONDS", 0.25)


class Sticks(broken_games.Sticks):
    def result(self, state, move):
        if move not in self.actions(state):
            raise ValueError(move)
        return super().result(state, move)


def sticks(**changes):
    return type("Sticks", (Sticks,), changes)()


class Plain:
    def __init__(self, *items):
        self.items = list(items)

    def __getitem__(self, place):
        return self.items[place]


@dataclass(frozen=True)
class Forgetful:
    sticks: int
    mover: int = field(compare=False)

    def __getitem__(self, place):
        return (self.sticks, self.mover)[place]


def in_place(self, state, move):
    getattr(state, "items", state)[:] = state[0] - move, -state[1]
    return state


def turn_kept_on_the_game(self, state, move):
    self.turn = -self.turn
    return (state[0] - move,)


@pytest.mark.parametrize(
    "game",
    [
        gt.TicTacToe(), gt.Mancala(), gt.Mancala(2, 2, True), gt.Othello(), gt.Othello(4),
        gt.ConnectFour(), gt.Nim(), gt.Tree([[3, 12], [2, [4, 6]]]), Sticks(),
    ],
    ids=lambda game: type(game).__name__,
)  # fmt: skip
def test_sound_games_pass(game):
    report = gt.check_game(game)
    assert report and not report.notes, report
    assert report.positions > 5


@pytest.mark.parametrize(
    ("changes", "message"),
    [
        ({"initial": [7, 1], "result": in_place}, r"mutated .* was \[7, 1\] and is now \[6, -1\]"),
        ({"initial": Plain(7, 1), "result": in_place}, "mutated"),
        (
            {"turn": 1, "to_move": lambda g, s: g.turn, "result": turn_kept_on_the_game},
            "the game itself",
        ),
        (
            {"result": lambda g, s, m: [s[0] - m, -s[1]]},
            r"cannot be hashed.* after the moves \[1\]",
        ),
        ({"result": lambda g, s, m: Plain(s[0] - m, -s[1])}, "compare by value"),
        ({"result": lambda g, s, m: Forgetful(s[0] - m, -s[1])}, "Equal states differ"),
        ({"result": lambda g, s, m: (s[0] - m, -s[1], object())}, "called twice"),
        ({"result": lambda g, s, m: None}, "gave None"),
        ({"is_terminal": lambda g, s: False}, r"no moves, yet .* \(0, "),
        ({"actions": lambda g, s: count()}, "list or a tuple"),
        ({"actions": lambda g, s: [1, 1]}, "more than once"),
        ({"to_move": lambda g, s: "X"}, "to_move gave 'X'"),
        ({"to_move": lambda g, s: int(s[1] < 0)}, "MIN never moves"),
        ({"utility": lambda g, s: None}, "utility gave None"),
        ({"utility": lambda g, s: 1 / s[0]}, r"utility\(state\) raised ZeroDivisionError"),
        ({"evaluate": lambda g, s: float("nan")}, "evaluate gave nan"),
        ({"draw": lambda g, s, last=None: "<svg>"}, "well-formed"),
        ({"initial": lambda g: (7, 1)}, "initial is a function"),
    ],
)
def test_a_planted_fault_is_explained(changes, message):
    report = gt.check_game(sticks(**changes))
    assert not report
    assert re.search(message, " ".join(repr(report).split())), report


@pytest.mark.parametrize(("odds", "passes"), [(0.5, True), (0.4, False)])
def test_chances_must_add_up(odds, passes):
    game = sticks(
        to_move=lambda g, s: gt.CHANCE if s[0] == 7 else s[1],
        chances=lambda g, s: [(1, odds), (2, odds)],
    )
    assert gt.check_game(game).passed == passes


def test_a_fault_far_from_the_start_is_found():
    class Late(gt.Othello):
        def utility(self, state):
            return None

    assert "utility gave None" in repr(gt.check_game(Late()))


@pytest.mark.parametrize(
    ("changes", "note"),
    [
        ({"initial": (2000, gt.MAX)}, "went on for 1,000 moves"),
        ({"result": lambda g, s, m: (7 if m == 1 else 0, -s[1])}, "can repeat"),
        ({"result": lambda g, s, m: (s[0] - m, -s[1])}, "does not refuse the illegal move 2"),
        ({"to_move": lambda g, s: gt.MAX}, "Only one player"),
        ({"utility": lambda g, s: int(s[1] == gt.MIN)}, "0 means a draw"),
        ({"is_terminal": lambda g, s: "False"}, "over before the first move"),
    ],
)
def test_oddities_pass_with_a_note(changes, note):
    report = gt.check_game(sticks(**changes))
    assert report and note in " ".join(report.notes)


def test_a_huge_game_is_sampled():
    def result(game, state, move):
        return state[0] - 1, -state[1], move

    report = gt.check_game(sticks(actions=lambda g, s: range(10**12), result=result))
    assert report and not report.complete


@pytest.mark.parametrize(
    "changes",
    [
        {"result": lambda g, s, m: (s[0] + m, -s[1])},
        {"result": lambda g, s, m: (7, -s[1])},
        {"result": lambda g, s, m: (s[0] - m, -s[1]), "actions": lambda g, s: [1, 2]},
    ],
    ids=["it grows", "it cycles", "it can step over its end"],
)
def test_a_game_that_never_ends_has_not_passed(changes):
    report = gt.check_game(sticks(**changes))
    assert not report and "passed" not in repr(report)
    assert "still going after 10,000 moves" in report.problems[0]


def test_a_game_whose_end_was_not_seen_in_time_has_not_passed(monkeypatch):
    monkeypatch.setattr(check, "SECONDS", -1)
    assert gt.check_game(Sticks())  # the first random game gets extra time
    monkeypatch.setattr(check, "EXTRA_SECONDS", 0)
    report = gt.check_game(Sticks())
    assert not report and "when time ran out" in report.problems[0]


@pytest.mark.parametrize("tick", [0.002, 0.005, 0.01, 0.03])
def test_on_a_slow_computer_a_later_game_that_does_not_end_is_still_found(monkeypatch, tick):
    monkeypatch.setattr(check, "process_time", count(step=tick).__next__)
    assert gt.check_game(Sticks())
    steps_over_its_end = sticks(
        result=lambda g, s, m: (s[0] - m, -s[1]), actions=lambda g, s: [1, 2]
    )
    report = gt.check_game(steps_over_its_end)
    assert not report and "may never end" in report.problems[0]


@pytest.mark.parametrize(
    ("hook", "right", "wrong", "message"),
    [
        ("describe_move", lambda g, s, m: f"Took {m}.", lambda g, s, m: m, "describe_move gave 1"),
        ("describe_move", lambda g, s, m: None, lambda g, s: "", r"\(self, state, move\)"),
        ("describe_end", lambda g, s: "None left.", lambda g, s: [], r"describe_end gave \[\]"),
        ("draw_move", lambda g, s, m: "<svg/>", lambda g, s, m: "<svg>", "draw_move gave"),
        ("draw", lambda g, s, last=None: "<svg/>", lambda g, s: "<svg/>", "state, last=None"),
    ],
)
def test_the_hooks_for_a_board_are_checked(hook, right, wrong, message):
    assert gt.check_game(sticks(**{hook: right}))
    assert re.search(message, gt.check_game(sticks(**{hook: wrong})).problems[0])
