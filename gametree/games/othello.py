"""Othello. Black moves first and is MAX; a1 is the top left square.

A bitboard is a set of squares held in an integer: a1 is bit 0, b1 is bit 1, a2 is bit 8. Smaller
boards use the top left corner of the same 8×8 grid. Shifting by 1, 8, 7 or 9 moves every square
of the set one step along a row, a column or a diagonal, all at once.

The game and its board come first, then the functions on bitboards, and then the pictures.
"""

from __future__ import annotations

import re
from collections.abc import Iterable
from functools import cache
from typing import NamedTuple

from gametree.games import svg
from gametree.games.game import MAX, MIN, Game, Player, Units
from gametree.games.memo import Memo
from gametree.games.notation import PASS
from gametree.games.positions import EMPTY, normalise, read_cells, split_mover, turn_line
from gametree.text import show_count

SQUARES = [column + row for row in "12345678" for column in "abcdefgh"]
BIT = {square: 1 << place for place, square in enumerate(SQUARES)}
BOARD = {size: sum((1 << size) - 1 << 8 * row for row in range(size)) for size in (4, 6, 8)}
ROWS = [0xFF << 8 * row for row in range(8)]
INNER = 0x7E7E7E7E7E7E7E7E  # columns b to g: a run inside these cannot wrap round an edge

NAMES = {MAX: "Black", MIN: "White"}
MARKS = EMPTY | dict.fromkeys("XB*●", "X") | dict.fromkeys("OW○", "O")

# The sizes and colours of the pictures.
CELL, MARGIN = 38, 24
FRAME, GREEN, LINE, LETTERS = "#21453a", "#36996a", "#247650", "#d5e8de"
BLACK, WHITE, LAST = "#14181c", "#fafaf5", "#ff5a3c"
SHADOW = "#1f6344"
FIRST_FLIP, BETWEEN_FLIPS, FLIP = 0.15, 0.1, 0.4  # seconds


class Othello(Game["OthelloBoard", str]):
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

    _units = Units(
        "disc", "no discs, but 0.01 for a legal move, 0.15 for a corner and −0.06 for risking one"
    )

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

    def symmetry_key(self, state: OthelloBoard) -> OthelloBoard:
        """One board that stands for all eight rotations and reflections."""
        return state._symmetry_key()

    def parse(self, text: str) -> OthelloBoard:
        """Read the squares row by row (`X` for Black, `O` for White, `-`), then the mover."""
        # Published positions may have notes after a semicolon.
        text = normalise(text).partition(";")[0].strip("<>")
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
        return draw_board(state, last, self.actions(state))

    def draw_move(self, state: OthelloBoard, move: str) -> str:
        after = self.result(state, move)
        return draw_board(after, move, self.actions(after), _flipped(state, move))

    def describe_move(self, state: OthelloBoard, move: str) -> str:
        name = NAMES[state.mover]
        if move == PASS:
            return f"{name} passed, because {name} had no move that flips a disc."
        flipped = show_count(_flipped(state, move).bit_count(), "disc")
        return f"{name} played {move}, and flipped {flipped}."

    def describe_end(self, state: OthelloBoard) -> str:
        black, white, empty = state.discs(MAX), state.discs(MIN), count_empty(state)
        discs = f"Black has {show_count(black, 'disc')}, and White has {white}."
        if not empty:
            return discs
        rest = "The empty square counts" if empty == 1 else f"The {empty} empty squares count"
        owner = "neither player" if black == white else "the winner"
        return f"Neither player can move. {discs} {rest} for {owner}."

    def _thumbnail(self, state: OthelloBoard, last: str | None = None) -> str:
        return draw_thumbnail(state, last)

    def _grid(self, state: OthelloBoard) -> list[str]:
        return [row.translate(str.maketrans("XO-", "●○ ")) for row in state.rows()]

    def _player_name(self, player: Player) -> str:
        return NAMES[player]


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
        return "\n".join([heading, *rows, turn_line(NAMES[self.mover], over)])

    def __repr__(self) -> str:
        return f"<{' '.join(self.rows())} {'X' if self.mover == MAX else 'O'}>"

    def _repr_svg_(self) -> str:
        return Othello(self.size).draw(self)

    def _symmetry_key(self) -> OthelloBoard:
        """The same for all mirror images. A subclass may hold more, so it is left as it is."""
        return canonical(self) if type(self) is OthelloBoard else self


def squares(bitboard: int) -> list[str]:
    """The names of the squares in a set, row by row."""
    names: list[str] = []
    for row in ROWS:
        names += _squares_in_a_row[bitboard & row]
    return names


@Memo
def _squares_in_a_row(bitboard: int) -> list[str]:
    """A row has only 256 sets of squares, so the names for each are worked out once."""
    return [square for square, bit in BIT.items() if bit & bitboard]


def count_empty(board: OthelloBoard) -> int:
    """How many squares have no disc."""
    return board.size**2 - (board.black | board.white).bit_count()


def legal_moves(own: int, other: int, size: int) -> int:
    """The squares on which the owner of the discs `own` could play."""
    reached, inner = 0, other & INNER
    for step, between in ((1, inner), (8, other), (7, inner), (9, inner)):
        run = own
        while run := run << step & between:
            reached |= run << step
        run = own
        while run := run >> step & between:
            reached |= run >> step
    return reached & (BOARD[size] ^ own ^ other)


def anyone_can_move(black: int, white: int, size: int) -> bool:
    empty = BOARD[size] ^ black ^ white
    # A quick test that nearly always succeeds: if a column has a black disc and a white disc next
    # to each other, and then an empty square, one of the players can move there.
    pairs = black << 8 & white | white << 8 & black
    if (pairs << 8 | pairs >> 16) & empty:
        return True
    return bool(legal_moves(black, white, size) or legal_moves(white, black, size))


def flips(own: int, other: int, square: int) -> int:
    """The discs that turn over when the owner of `own` plays on an empty square (a single bit)."""
    flipped = 0
    for neighbour, beyond in RAYS[square]:
        if neighbour & other:
            run = neighbour
            for bit in beyond:
                if not bit & other:
                    if bit & own:
                        flipped |= run
                    break
                run |= bit
    return flipped


def _flipped(state: OthelloBoard, move: str) -> int:
    """The discs that a legal move turns over."""
    return 0 if move == PASS else flips(*state.sides(state.mover), BIT[move])


def _rays(place: int) -> list[tuple[int, list[int]]]:
    """The lines from a square to the edge that are long enough to flip a disc.

    Each is given as the bit of the neighbouring square, and a list of the bits beyond it.
    """
    row, column = divmod(place, 8)
    rays = []
    for down, right in ((-1, -1), (-1, 0), (-1, 1), (0, -1), (0, 1), (1, -1), (1, 0), (1, 1)):
        line = [(row + n * down, column + n * right) for n in range(1, 8)]
        bits = [1 << 8 * r + c for r, c in line if 0 <= r < 8 and 0 <= c < 8]
        if len(bits) > 1:
            rays.append((bits[0], bits[1:]))
    return rays


RAYS = {1 << place: _rays(place) for place in range(64)}


@cache
def _corners(size: int) -> list[tuple[int, int]]:
    """Each corner, with the square diagonally next to it."""
    ends = ((0, 1), (size - 1, size - 2))
    return [(1 << 8 * row + column, 1 << 8 * r + c) for row, r in ends for column, c in ends]


def canonical(board: OthelloBoard) -> OthelloBoard:
    """One board that stands for all eight rotations and reflections of a position."""
    discs = squares(board.black), squares(board.white)
    black, white = min(
        tuple(sum(map(symmetry.__getitem__, side)) for side in discs)
        for symmetry in _symmetries(board.size)
    )
    return board._replace(black=black, white=white)


@cache
def _symmetries(size: int) -> list[dict[str, int]]:
    """For each rotation and reflection, the bit to which it moves each square."""
    last = size - 1
    places = {name: divmod(SQUARES.index(name), 8) for name in squares(BOARD[size])}
    symmetries = []
    for _ in range(4):
        places = {name: (column, last - row) for name, (row, column) in places.items()}
        symmetries.append({name: BIT[SQUARES[8 * r + c]] for name, (r, c) in places.items()})
        symmetries.append({name: BIT[SQUARES[8 * c + r]] for name, (r, c) in places.items()})
    return symmetries


def draw_board(
    state: OthelloBoard, last: str | None, legal: Iterable[str], flipped: int = 0
) -> str:
    """The board as SVG, with the legal moves, the last move and the discs that it `flipped`."""
    side, moves = CELL * state.size, [move for move in legal if move in BIT]
    black, white = (_centres(squares(discs & ~flipped), CELL, MARGIN) for discs in state.sides(MAX))
    grid = range(MARGIN + CELL, MARGIN + side, CELL)
    middles = [MARGIN + CELL * (n + 0.5) for n in range(state.size)]
    names = [svg.label(at, 12, "abcdefgh"[n]) for n, at in enumerate(middles)]
    names += [svg.label(12, at, n) for n, at in enumerate(middles, 1)]
    targets = _centres(moves, CELL, MARGIN)
    parts = [
        svg.rect(MARGIN, MARGIN, side, side, GREEN, 3),
        svg.lines("".join(f"M{at} {MARGIN}v{side}M{MARGIN} {at}h{side}" for at in grid), 1, LINE),
        svg.labels(names, 12, LETTERS),
        svg.dots([(x + 0.5, y + 1.5) for x, y in black + white], 32, SHADOW),
        svg.dots(black, 31, BLACK),
        svg.dots(white, 31, WHITE),
        *(_draw_flip(square, last, state.at(square)) for square in squares(flipped) if last),
        svg.dots(targets, 8, "#1d5a3e" if state.mover == MAX else "#b9e2cb"),
        svg.dots(_centres([last] if last in BIT else [], CELL, MARGIN), 10, LAST),
        *_draw_score(state, MARGIN + side / 2, MARGIN + side + 18, passed=last == "pass"),
    ]
    for move, (x, y) in zip(moves, targets, strict=True):
        parts.append(svg.click_target(move, x - CELL / 2, y - CELL / 2, CELL, CELL, 4))
    return svg.picture(side + 2 * MARGIN, side + MARGIN + 36, FRAME, parts)


def draw_thumbnail(state: OthelloBoard, last: str | None) -> str:
    """A small picture of the board, for a node of a tree."""
    side = 10 * state.size
    grid = "".join(f"M{at} 2v{side}M2 {at}h{side}" for at in range(12, side, 10))
    parts = [svg.lines(grid, 0.5, LINE)]
    parts += [
        svg.rect(x - 6, y - 6, 12, 12, LAST, 2)
        for x, y in _centres([last] if last in BIT else [], 10, 2)
    ]
    for discs, colour in ((state.black, BLACK), (state.white, WHITE)):
        parts.append(svg.dots(_centres(squares(discs), 10, 2), 8.6, colour))
    return svg.picture(side + 4, side + 4, GREEN, parts)


def _centres(names: Iterable[str], cell: int, margin: int) -> list[svg.Point]:
    """Where the centres of some squares are in a picture."""
    places = (divmod(SQUARES.index(name), 8) for name in names)
    return [(margin + cell * (column + 0.5), margin + cell * (row + 0.5)) for row, column in places]


def _draw_flip(square: str, played: str, owner: int) -> str:
    """A disc that turns over and gets a small ring. Discs nearer to the move turn first."""
    (x, y), (played_x, played_y) = _centres([square, played], CELL, MARGIN)
    begin = FIRST_FLIP + BETWEEN_FLIPS * max(abs(x - played_x), abs(y - played_y)) / CELL
    new, old = (BLACK, WHITE) if owner == MAX else (WHITE, BLACK)
    turn = svg.animate("rx", (15.5, 0, 15.5), begin, begin + FLIP)
    return (
        f'<ellipse cx="{x + 0.5:g}" cy="{y + 1.5:g}" rx="16" ry="16" fill="{SHADOW}">{turn}'
        f'</ellipse><ellipse cx="{x:g}" cy="{y:g}" rx="15.5" ry="15.5" fill="{new}">{turn}'
        f"{svg.hold('fill', old, 0, begin + FLIP / 2)}</ellipse>"
    ) + svg.shown_from(begin + FLIP, svg.ring((x, y), 4.5, 2, LAST))


def _draw_score(state: OthelloBoard, middle: float, y: float, passed: bool) -> list[str]:
    """Each player's number of discs, with a ring round the disc of the player to move."""
    parts, unfinished = [], state.moves(MAX) or state.moves(MIN)
    for player, colour, x in ((MAX, BLACK, middle - 66), (MIN, WHITE, middle + 66)):
        if unfinished and player == state.mover:
            parts.append(svg.ring((x, y), 11, 2, svg.LAST))
        parts += [svg.dots([(x, y)], 16, "#8fb3a3"), svg.dots([(x, y)], 14, colour)]
        count = svg.label(x + 25 * player, y, state.discs(player))
        parts.append(svg.labels([count], 14, WHITE, bold=True))
    if passed:
        parts.append(svg.labels([svg.label(middle, y, "passed")], 12, "#ffb3a3"))
    return parts
