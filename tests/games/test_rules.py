"""What holds for every built-in game. The counts and solved values are from independent programs:
OpenSpiel, and Irving, Donkers and Uiterwijk, "Solving Kalah" (2000)."""

import copy
import pickle
import random
from collections import Counter
from functools import cache, reduce
from itertools import pairwise, product
from operator import xor
from xml.etree import ElementTree

import pytest

import gametree as gt

GAMES = [
    gt.TicTacToe(),
    gt.Mancala(),
    gt.Mancala(2, 3, empty_capture=True),
    gt.Mancala(11, 30),
    gt.Othello(),
    gt.Othello(6),
    gt.Othello(4),
    gt.ConnectFour(),
    gt.Nim(),
    gt.Nim((12,)),
]
every_game = pytest.mark.parametrize("game", GAMES, ids=repr)


def random_game(game, seed):
    """Each state of a game, with the move that led to it."""
    rng, line = random.Random(seed), [(game.initial, None)]
    while not game.is_terminal(state := line[-1][0]):
        move = rng.choice(game.actions(state))
        line.append((game.result(state, move), move))
    return line


def solve(game):
    @cache
    def value(state):
        if game.is_terminal(state):
            return game.utility(state)
        values = [value(game.result(state, move)) for move in game.actions(state)]
        return max(values) if game.to_move(state) == gt.MAX else min(values)

    return value(game.initial)


@pytest.mark.parametrize(
    ("game", "counts"),
    [
        (gt.Mancala(), [6, 35, 185, 942, 4690, 23233, 114430]),
        (gt.Othello(), [4, 12, 56, 244, 1396, 8200, 55092]),
        (gt.ConnectFour(), [7, 49, 343, 2401, 16807, 117649, 823536]),
    ],
    ids=["mancala", "othello", "connect four"],
)
def test_position_counts(game, counts):
    ways = Counter([game.initial])
    for expected in counts:
        ways, earlier = Counter(), ways
        for state, count in earlier.items():
            for move in game.actions(state):
                ways[game.result(state, move)] += count
        assert ways.total() == expected


@every_game
def test_states_print_pickle_and_copy(game):
    for state, _ in random_game(game, 1):
        assert game.parse(str(state)) == game.parse(repr(state).strip("<>")) == state
        for twin in (copy.copy(state), copy.deepcopy(state), pickle.loads(pickle.dumps(state))):
            assert twin is not state
            assert (twin, hash(twin), type(twin)) == (state, hash(state), type(state))
    assert pickle.loads(pickle.dumps(game)).initial == game.initial
    assert eval(repr(game), vars(gt)).initial == game.initial


@every_game
def test_a_picture_marks_the_last_move_and_has_a_spot_for_each_legal_one(game):
    for state, last in random_game(game, 2)[-70:]:
        picture, small = game.draw(state, last), game._thumbnail(state, last)
        root = ElementTree.fromstring(picture)
        spots = [it.get("data-move") for it in root.iter() if it.get("class") == "gt-spot"]
        assert sorted(spots) == sorted(str(m) for m in game.actions(state) if m != "pass")
        assert root.get("viewBox").startswith("0 0 ")
        assert " id=" not in picture and "<style" not in picture
        assert ElementTree.fromstring(small) is not None and len(small) < 1800
        assert (picture == game.draw(state)) == (last is None)
        assert ElementTree.fromstring(state._repr_svg_()).tag.endswith("svg")
        assert len({len(row) for row in game._grid(state)}) == 1


@every_game
def test_an_illegal_move_is_refused(game):
    for state, _ in random_game(game, 3)[-30:]:
        others = [None, 0, -1, 99, 1.5, "", "z9", "pass", [6], (0, 1), (1, 0), (1, 99), "h8"]
        for move in [*game.actions(game.initial), *others]:
            if move not in game.actions(state):
                with pytest.raises(ValueError, match=r"can play|game is over"):
                    game.result(state, move)


@pytest.mark.parametrize("game", [gt.Othello(), gt.Othello(4), gt.ConnectFour()], ids=repr)
def test_an_estimate_never_outranks_a_win(game):
    values = [game.evaluate(state) for seed in range(30) for state, _ in random_game(game, seed)]
    assert -1 < min(values) < 0 < max(values) < 1


@pytest.mark.parametrize(
    "make",
    [
        lambda: gt.Mancala(0),
        lambda: gt.Mancala(6, 2.5),
        lambda: gt.Mancala(6, 10**9),
        lambda: gt.Mancala(empty_capture="no"),
        lambda: gt.Othello(5),
        lambda: gt.Nim(7),
        lambda: gt.Nim([]),
        lambda: gt.Nim([3, -1]),
    ],
)
def test_bad_options_say_what_would_work(make):
    with pytest.raises(ValueError, match=r"must|needs"):
        make()


@pytest.mark.slow
@pytest.mark.parametrize(
    ("pits", "seeds", "empty_capture", "margin"),
    [
        (3, 3, False, 2),
        (3, 3, True, 2),
        (4, 2, False, 6),
        (4, 2, True, 6),
        (6, 1, False, 2),
        (6, 1, True, 2),
    ],
)
def test_mancala_with_perfect_play(pits, seeds, empty_capture, margin):
    assert gt.alphabeta(gt.Mancala(pits, seeds, empty_capture), table=True).value == margin


def sow(holes, mover, pit, empty_capture):
    """Kalah seed by seed, on a list that starts with the mover's pits."""
    holes, size, at = list(holes), len(holes) // 2 - 1, pit - 1
    hand, holes[at] = holes[at], 0
    for _ in range(hand):
        at = (at + 1) % (2 * size + 1)
        holes[at] += 1
    if at < size and holes[at] == 1 and (holes[2 * size - at] or empty_capture):
        holes[size] += 1 + holes[2 * size - at]
        holes[at] = holes[2 * size - at] = 0
    own, other = holes[: size + 1], holes[size + 1 :]
    if not (any(own[:-1]) and any(other[:-1])):
        own, other = ([0] * size + [sum(side)] for side in (own, other))
    return own + other, mover if at == size else -mover


@pytest.mark.parametrize(("pits", "seeds"), [(1, 1), (1, 3), (2, 5), (3, 7), (6, 4), (8, 40)])
@pytest.mark.parametrize("empty_capture", [False, True])
def test_packed_sowing_agrees_with_sowing_by_hand(pits, seeds, empty_capture):
    def unpacked(state, first):
        return [n for player in (first, -first) for n in (*state.pits(player), state.store(player))]

    game = gt.Mancala(pits, seeds, empty_capture)
    for seed in range(10):
        line = random_game(game, seed)
        for (before, _), (after, pit) in pairwise(line):
            expected = sow(unpacked(before, before.mover), before.mover, pit, empty_capture)
            assert (unpacked(after, before.mover), after.mover) == expected
            assert game.evaluate(after) == after.store(gt.MAX) - after.store(gt.MIN)


def test_mancala_searches():
    game = gt.Mancala()
    trace = gt.record(gt.alphabeta, game, depth=8)
    assert (trace.value, trace.move, len(trace.visited)) == (4, 3, 30_823)
    assert tuple(gt.minimax(game, "0 0 1 0 1 1 0 / 1 0 0 0 0 0 0 S")) == (4, 6)


def test_mancala_marks_the_side_that_sowed():
    game = gt.Mancala()
    again = game.after([3])
    same = game.parse(str(again))  # as if North had just moved
    assert again == same and hash(again) == hash(same)
    assert game.draw(again, 3) != game.draw(same, 3)


def test_small_othello_boards():
    assert gt.alphabeta(gt.Othello(4)).value == -10
    game = gt.Othello(6)  # a perfect line: Feinstein, 1993
    end = game.after(
        "c2 b4 c5 d2 e4 e3 d1 c1 b1 d5 d6 f4 b3 b2 f3 f2 e2 b6 a4 c6 a6 a2 b5 a5 e6 e5 a3 a1 "
        "f5 f6 pass e1 f1"
    )
    assert game.is_terminal(end)
    assert (end.discs(gt.MAX), end.discs(gt.MIN), game.utility(end)) == (16, 20, -4)


def test_connect_four_counts_the_open_lines():
    game, cells = gt.ConnectFour(), set(product(range(1, 8), range(1, 7)))
    steps = [(0, 1), (1, 0), (1, 1), (1, -1)]
    lines = [[(c + n * x, r + n * y) for n in range(4)] for c, r in cells for x, y in steps]
    for state, _ in random_game(game, 4)[:-1]:
        found = [[state.at(*cell) for cell in line] for line in lines if cells.issuperset(line)]
        totals = [sum(line) for line in found if not {1, -1} <= set(line)]
        assert game.evaluate(state) == sum([0, 1, 3, 7, -7, -3, -1][n] for n in totals) / 100


def test_nim_is_lost_exactly_when_the_heaps_cancel():
    for heaps in product(range(4), range(5), range(6)):
        assert solve(gt.Nim(heaps)) == (1 if reduce(xor, heaps) else -1)
