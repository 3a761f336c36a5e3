import pytest

import gametree as gt
from gametree.games.notation import read_move

OTHELLO, MANCALA, NIM, CROSSES = gt.Othello(), gt.Mancala(), gt.Nim(), gt.TicTacToe()
FOUR = gt.ConnectFour()
BLACK_MUST_PASS = "e6f6c4c5c6d6g7f4g4g6e7h8h6g5g8f8"


class Diary(gt.Game):
    """Any of the given moves is always legal, and the state lists those played."""

    initial = ()

    def __init__(self, *moves):
        self.moves = moves

    def to_move(self, state):
        return gt.MAX

    def actions(self, state):
        return self.moves

    def result(self, state, move):
        return (*state, move)

    def is_terminal(self, state):
        return False

    def utility(self, state):
        return 0


def played(game, moves):
    state = game.initial
    for move in moves:
        state = game.result(state, move)
    return state


@pytest.mark.parametrize(
    ("game", "moves", "spellings"),
    [
        (
            OTHELLO,
            ["f5", "d6", "c3"],
            [
                "f5d6c3", "F5 D6 C3", "F5d6C3", "f5d6 c3", "f5, d6, c3.", "f5-d6-c3",
                "f5 - d6 → c3", "1. F5 D6\r\n2. C3\r\n", "1.f5 2.d6 3.c3", "1. f5 1... d6 2. c3",
                "1) f5 d6 3) c3", "1.f5d6 2.c3", "\ufefff5\xa0d6\tc3", "['f5', 'd6', 'c3']",
                ["F5", " d6", "c3"], iter(["f5", "d6", "c3"]),
            ],
        ),
        (CROSSES, [5, 1, 9], ["519", " 519\n", "5,1,9", "1. 5 1 2. 9", "1.5 2.1 3.9", "5-1-9"]),
        (CROSSES, [1, 2], ["12", "1 2", "1. 1 2", "1) 1 2) 2", "(1) (2)", ["1", 2]]),
        (CROSSES, [], ["", " \n", []]),
        (FOUR, [4, 4, 5, 3], ["4453", "4 4 5 3"]),
        (gt.Mancala(12), [12], ["12"]),
        (
            NIM,
            [(1, 2), (3, 1)],
            [
                "(1, 2) (3, 1)", "[(1,2),(3,1)]", "1 2, 3 1", "1,2 3,1", "1-2 3-1", "1:2; 3:1",
                "1 2\n3 1", "1. (1, 2) 2. (3, 1)", [[1, 2], [3, 1]], ["1 2", "(3,1)"],
            ],
        ),
        (Diary("L", "R"), ["L", "R", "L"], ["LRL", "l r l"]),
        (Diary("a", "A"), ["A", "a"], ["A a"]),
        (Diary("+", "-"), ["+", "-", "+"], ["+ - +"]),
        (Diary(1, -1, 1.5), [1.5, -1, 1], ["1.5 -1 1"]),
        (Diary("go left", "go right"), ["go left", "go right"], ["Go  left, go right"]),
        (Diary(((0, 1), (1, 2))), [((0, 1), (1, 2))], ["((0, 1), (1, 2))", "0,1 1,2"]),
    ],
)  # fmt: skip
def test_moves_as_people_type_them(game, moves, spellings):
    for typed in spellings:
        assert game.after(typed) == played(game, moves), typed


def test_a_pass_may_be_written_or_left_out():
    stuck = OTHELLO.after(BLACK_MUST_PASS)
    assert OTHELLO.actions(stuck) == ["pass"]
    passed = OTHELLO.result(stuck, "pass")
    assert OTHELLO.actions(passed) == stuck.moves(gt.MIN) == ["c3", "g3", "b4"]
    for rest in ("c3", " pass c3", "passc3", "PAc3", " -- C3"):
        assert OTHELLO.after(BLACK_MUST_PASS + rest) == OTHELLO.result(passed, "c3")


@pytest.mark.parametrize(
    ("game", "typed", "message"),
    [
        (OTHELLO, "f5a1c3", "Move 2: 'a1' is not a legal move. White can play f4, d6 or f6"),
        (OTHELLO, "f5 pass", "Move 2: 'pass' .*White can play"),
        (OTHELLO, "f55", "Move 1: 'f55'"),
        (OTHELLO, BLACK_MUST_PASS + "a1", "Move 17: 'a1' .*White can play c3, g3 or b4"),
        (OTHELLO, "1. f5 d6 4. c3", "Move 3: it is numbered '4.'"),
        (MANCALA, "3 3", "Move 2: Pit 3 is empty. South can play 1, 2, 4, 5 or 6"),
        (CROSSES, "515", "Move 3: '5' .*X can play"),
        (CROSSES, "5 19", "Move 2: '19' .*spaces"),
        (CROSSES, "5 -1", "Move 2: '-1'"),
        (CROSSES, "5. 1. 9.", "Move 1"),
        (CROSSES, "1. 2. 3. 4", "Move 1"),
        (gt.Mancala(12), "112", "Move 1: '112' .*spaces"),
        (NIM, "(1, 2) (1, 2)", "Move 2: '1, 2' .*MIN can play"),
        (NIM, "12", "Move 1"),
        (NIM, "(1, 2, 3) (1)", "Move 2"),
        (Diary(1, "1"), "1", "could mean 1 or '1'"),
        (Diary("Ab", "aB"), "ab", "could mean"),
    ],
)
def test_a_bad_move_is_named_and_never_guessed_at(game, typed, message):
    with pytest.raises(ValueError, match=message):
        game.after(typed)


def test_reading_one_move():
    assert read_move(NIM, NIM.initial, " 2 3\n") == (2, 3)
    with pytest.raises(ValueError, match="'f5 d6' is not a legal move"):
        read_move(OTHELLO, OTHELLO.initial, "f5 d6")


@pytest.mark.parametrize(
    ("game", "moves", "spellings"),
    [
        (
            gt.Othello(4),
            "b1",
            [
                "-X---XX--XO----- O", "-x-- -xx- -xo- ---- o; a1:+10;", ".B../.BB./.BW./.... White",
                "\ufeff-X--\r\n-XX-\r\n-XO-\r\n----\r\n\r\nO\r\n",
                "White to play\n  A B C D\n +-------+\n"
                "1|. * . .|1\n2|. * * .|2\n3|. * O .|3\n4|. . . .|4",
            ],
        ),
        (
            gt.Mancala(2, 3),
            "1",
            [
                "0 4 1 / 4 3 0 N", "0,4,1,4,3,0 north", "South: 0 4 (1)\nNorth: 4 3 (0)\nn",
                "3 4\n0 1\n0 4\nNorth to move",
            ],
        ),
        (gt.Mancala(1, 1), "1", ["0 1 / 1 0 S"]),
        (FOUR, "44", ["." * 31 + "O......X...", ".......\n" * 4 + "...y...\n...r...\n1234567"]),
        (NIM, "1 3", ["0 4 5 min", "(0, 4, 5), MIN"]),
    ],
)  # fmt: skip
def test_positions_as_people_type_them(game, moves, spellings):
    for typed in spellings:
        assert game.parse(typed) == game.after(moves), typed


@pytest.mark.parametrize(
    ("game", "typed", "message"),
    [
        (OTHELLO, "-" * 64, "then X or O for the player to move"),
        (OTHELLO, "X " + "-" * 63 + "O", "goes after the squares"),
        (OTHELLO, "f5d6", "use after"),
        (gt.Othello(4), "---\n-OX--\n-XO-\n----\nX", "Row 1 has 3 cells, not 4"),
        (gt.Othello(4), "4 ----\n3 -OX-\n2 -XO-\n1 ----\nX", "Row 1 is numbered 4"),
        (MANCALA, "4 4 4 4 4 4 0 / 4 4 4 4 4 4 0", "Whose move"),
        (MANCALA, "4 4 4 4 4 4 / 4 4 4 4 4 4 0 0 S", r"6 \+ 8 numbers"),
        (MANCALA, "4 4 4 4 4 -4 0 / 4 4 4 4 4 4 0 S", "'-4' is not a number of seeds"),
        (gt.Mancala(1), "North 1 0 / South 2 0 S", "South's 1 pits and store, then North's"),
        (gt.Mancala(1), "99999 0 / 1 0 S", "limit"),
        (FOUR, "X" + "." * 41, "column 1 has nothing under it"),
        (FOUR, "." * 40 + "XX", "2 X and 0 O"),
        (FOUR, "." * 28 + "OOO....XXXX..O", "after Red won"),
        (FOUR, "4453", "use after"),
        (NIM, "3 4", "each of 3 heaps"),
    ],
)
def test_a_bad_position_says_why(game, typed, message):
    with pytest.raises(ValueError, match=message):
        game.parse(typed)
