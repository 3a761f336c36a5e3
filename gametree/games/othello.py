"""Othello. Black moves first and is MAX; a1 is the top left square."""

import re
from functools import cache
from typing import NamedTuple

from gametree.games import othello_picture as pictures
from gametree.games.bitboards import BIT, BOARD, anyone_can_move, flips, legal_moves, squares
from gametree.games.game import MAX, MIN, Game, Player
from gametree.games.notation import PASS
from gametree.games.positions import EMPTY, read_cells, split_mover, tidy, whose_turn

NAMES = {MAX: "Black", MIN: "White"}
MARKS = EMPTY | dict.fromkeys("XB*●", "X") | dict.fromkeys("OW○", "O")


class OthelloBoard(NamedTuple):
    """A position. Read it with `at(square)`, `discs(player)`, `moves(player)` and `mover`."""

    black: int  # a bitboard
    white: int
    mover: Player
    size: int

    def at(self, square: str) -> int:
        """What is on a square such as `"a1"`: 1 for Black, -1 for White, 0 for nothing."""
        bit = BIT.get(str(square).lower(), 0) & BOARD[self.size]
        if not bit:
            last = squares(BOARD[self.size])[-1]
            raise ValueError(f"{square!r} is not a square. They run from 'a1' to {last!r}.")
        return bool(bit & self.black) - bool(bit & self.white)

    def discs(self, player: Player) -> int:
        """How many discs a player has."""
        return self.sides(player)[0].bit_count()

    def moves(self, player: Player) -> list[str]:
        """The squares on which a player could play, whoever's turn it is."""
        return squares(legal_moves(*self.sides(player), self.size))

    def sides(self, player: Player) -> tuple[int, int]:
        """A player's bitboard, and the opponent's."""
        return {MAX: (self.black, self.white), MIN: (self.white, self.black)}[player]

    def rows(self) -> list[str]:
        """The board from the top, with `X` for Black, `O` for White and `-` for nothing."""
        cells = "".join("-XO"[self.at(square)] for square in squares(BOARD[self.size]))
        return [cells[start : start + self.size] for start in range(0, len(cells), self.size)]

    def __str__(self) -> str:
        rows = [" ".join([str(number), *row]) for number, row in enumerate(self.rows(), 1)]
        over = not anyone_can_move(self.black, self.white, self.size)
        heading = " ".join(" abcdefgh"[: self.size + 1])
        return "\n".join([heading, *rows, whose_turn(NAMES[self.mover], over)])

    def __repr__(self) -> str:
        return f"<{' '.join(self.rows())} {'X' if self.mover == MAX else 'O'}>"

    def _repr_svg_(self) -> str:
        return Othello(self.size).draw(self)


class Othello(Game[OthelloBoard, str]):
    """Trap a line of your opponent's discs between two of yours, and it turns over.

    The board is 4, 6 or 8 squares wide. A player with no move must play `"pass"`, and the game
    ends when neither has one. It is worth Black's discs less White's, with the empty squares
    going to the winner.

    >>> game = Othello(4)
    >>> state = game.after("b1 a1")
    >>> print(state)
      a b c d
    1 O X - -
    2 - O X -
    3 - X O -
    4 - - - -
    Black to move
    >>> game.actions(state), state.at("a1"), state.discs(MAX)
    (['a2', 'd3', 'c4'], -1, 3)
    """

    def __init__(self, size: int = 8) -> None:
        if size not in tuple(BOARD):
            raise ValueError(f"size must be 4, 6 or 8, not {size!r}.")
        self.size = int(size)
        centre = 9 * (self.size // 2 - 1)  # the top left of the middle four squares
        black, white = BIT["b1"] | BIT["a2"], BIT["a1"] | BIT["b2"]
        self.initial = OthelloBoard(black << centre, white << centre, MAX, self.size)

    def __repr__(self) -> str:
        return f"Othello(size={self.size})"

    def to_move(self, state: OthelloBoard) -> Player:
        return state.mover

    def actions(self, state: OthelloBoard) -> list[str]:
        black, white, mover, size = state
        own, other = (black, white) if mover == MAX else (white, black)
        if moves := legal_moves(own, other, size):
            return squares(moves)
        return [PASS] if legal_moves(other, own, size) else []

    def result(self, state: OthelloBoard, move: str) -> OthelloBoard:
        black, white, mover, size = state
        own, other = (black, white) if mover == MAX else (white, black)
        square = BIT.get(move, 0) & (BOARD[size] ^ own ^ other) if isinstance(move, str) else 0
        if square and (flipped := flips(own, other, square)):
            own, other = own | square | flipped, other ^ flipped
        elif move != PASS or self.actions(state) != [PASS]:
            raise self._illegal(state, move)
        # tuple.__new__ skips the named tuple's constructor, which is written in Python.
        fields = (own, other, MIN, size) if mover == MAX else (other, own, MAX, size)
        return tuple.__new__(OthelloBoard, fields)

    def is_terminal(self, state: OthelloBoard) -> bool:
        return not anyone_can_move(state.black, state.white, state.size)

    def utility(self, state: OthelloBoard) -> int:
        black, white = state.black.bit_count(), state.white.bit_count()
        empty = state.size**2 - black - white
        return black - white + empty * ((black > white) - (black < white))

    def evaluate(self, state: OthelloBoard) -> float:
        """Black's lead in hundredths, so never as much as a win.

        A legal move counts 1 and a corner 15. A disc diagonally next to an empty corner counts -6.
        """
        black, white, _, size = state
        lead = legal_moves(black, white, size).bit_count()
        lead -= legal_moves(white, black, size).bit_count()
        for corner, beside in _corners(size):
            if corner & (black | white):
                lead += 15 if corner & black else -15
            elif beside & (black | white):
                lead += -6 if beside & black else 6
        return max(-99, min(lead, 99)) / 100

    def phase(self, state: OthelloBoard) -> int:
        """Which quarter of the board is being filled, from 0 to 3."""
        return 4 * ((state.black | state.white).bit_count() - 1) // state.size**2

    def parse(self, text: str) -> OthelloBoard:
        """Read the squares row by row (`X` for Black, `O` for White, `-`), then the mover."""
        text = tidy(text).partition(";")[0].strip("<>")  # published positions add notes after a ;
        text, mover = split_mover(text, ["BLACK", "B", "X"], ["WHITE", "W", "O"])
        text = text.replace("BLACK", "X").replace("WHITE", "O")
        if re.match(rf"[XOBW]\s+\S{{{self.size}}}", text):
            raise ValueError("The player to move goes after the squares, not before them.")
        cells, area = read_cells(text, MARKS, self.size, self.size), self.size**2
        if mover is None and len(cells) == area + 1 and cells[-1] != ".":
            cells, mover = cells[:-1], MAX if cells[-1] == "X" else MIN
        if len(cells) != area or mover is None:
            raise ValueError(
                f"The position has {len(cells)} marks. {self!r} needs {area} for the squares, "
                "and then X or O for the player to move."
            )
        board = list(zip(squares(BOARD[self.size]), cells, strict=True))
        black, white = (sum(BIT[square] for square, cell in board if cell == m) for m in "XO")
        return OthelloBoard(black, white, mover, self.size)

    def draw(self, state: OthelloBoard, last: str | None = None) -> str:
        return pictures.draw_board(state, last, self.actions(state))

    def _thumbnail(self, state: OthelloBoard, last: str | None = None) -> str:
        return pictures.draw_thumbnail(state, last)

    def _grid(self, state: OthelloBoard) -> list[str]:
        return [row.translate(str.maketrans("XO-", "●○ ")) for row in state.rows()]

    def _player_name(self, player: Player) -> str:
        return NAMES[player]


@cache
def _corners(size: int) -> list[tuple[int, int]]:
    """Each corner, with the square diagonally next to it."""
    ends = ((0, 1), (size - 1, size - 2))
    return [(1 << 8 * row + column, 1 << 8 * r + c) for row, r in ends for column, c in ends]
