from collections import Counter
from contextlib import suppress
from functools import cache
from itertools import product

import pytest

import gametree as gt

GAME = gt.TicTacToe()


def children(state):
    return [GAME.result(state, move) for move in GAME.actions(state)]


@cache
def reachable(state=GAME.initial):
    return frozenset([state]).union(*map(reachable, children(state)))


@cache
def outcomes(state):
    if GAME.is_terminal(state):
        return Counter([GAME.utility(state)])
    return sum(map(outcomes, children(state)), Counter())


def test_the_known_counts_of_positions_and_games():
    assert len(reachable()) == 5_478
    assert outcomes(GAME.initial) == {1: 131_184, -1: 77_904, 0: 46_080}


def test_parse_accepts_exactly_the_positions_that_play_can_reach():
    accepted = set()
    for cells in product("XO.", repeat=9):
        with suppress(ValueError):
            accepted.add(GAME.parse("".join(cells)))
    assert accepted == reachable()


def test_an_estimate_is_never_as_much_as_a_win():
    assert all(-1 < GAME.evaluate(state) < 1 for state in reachable())
    assert GAME.evaluate(GAME.after([5])) > GAME.evaluate(GAME.after([2])) > 0


def test_a_printed_board_reads_back():
    assert all(GAME.parse(str(state)) == state for state in reachable())


@pytest.mark.parametrize(
    "text", ["XO. .X. ...", "xo-/-x-/---", "XO_\r\n_X_\r\n___\r\n", "XO. .X. …"]
)
def test_a_board_as_people_type_it(text):
    assert GAME.parse(text) == GAME.after("1, 2, 5") == GAME.after([1, 2, 5])


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("XX. ... ...", "2 X and 0 O"),
        ("XXX OOO ...", "both X and O"),
        ("XXX OO. O..", "O has moved after X won"),
        ("OOO XX. XX.", "X has moved after O won"),
        ("XO. .X.", "6 cells"),
        ("XO. .Z. ...", "Cell 5 is 'Z'"),
    ],
)
def test_an_impossible_board_says_why(text, message):
    with pytest.raises(ValueError, match=message):
        GAME.parse(text)


@pytest.mark.parametrize("move", [1, 0, 10, None, [6]])
def test_an_illegal_move_lists_the_legal_ones(move):
    with pytest.raises(ValueError, match="X can play 6, 8 or 9"):
        GAME.result(GAME.parse("XXO OX. O.."), move)


@pytest.mark.parametrize(
    ("moves", "message"), [("5 5", "Move 2: .*O can play"), ("1 4 2 5 3 6", "Move 6: .*is over")]
)
def test_after_names_the_move_that_is_wrong(moves, message):
    with pytest.raises(ValueError, match=message):
        GAME.after(moves)
