"""Othello on green baize, with the score below and a small dot on each legal move."""

from __future__ import annotations

from collections.abc import Iterable
from typing import TYPE_CHECKING

from gametree.games import svg
from gametree.games.bitboards import BIT, SQUARES, squares
from gametree.games.game import MAX, MIN

if TYPE_CHECKING:
    from gametree.games.othello import OthelloBoard

CELL, MARGIN = 38, 24
FRAME, BAIZE, LINE, LETTERS = "#21453a", "#36996a", "#247650", "#d5e8de"
BLACK, WHITE, LAST = "#14181c", "#fafaf5", "#ff5a3c"


def draw_board(state: OthelloBoard, last: str | None, legal: Iterable[str]) -> str:
    side, moves = CELL * state.size, [move for move in legal if move in BIT]
    black, white = (_centres(squares(discs), CELL, MARGIN) for discs in state.sides(MAX))
    rules = range(MARGIN + CELL, MARGIN + side, CELL)
    middles = [MARGIN + CELL * (n + 0.5) for n in range(state.size)]
    names = [svg.label(at, 12, "abcdefgh"[n]) for n, at in enumerate(middles)]
    names += [svg.label(12, at, n) for n, at in enumerate(middles, 1)]
    targets = _centres(moves, CELL, MARGIN)
    parts = [
        svg.rect(MARGIN, MARGIN, side, side, BAIZE, 3),
        svg.lines("".join(f"M{at} {MARGIN}v{side}M{MARGIN} {at}h{side}" for at in rules), 1, LINE),
        svg.labels(names, 12, LETTERS),
        svg.dots([(x + 0.5, y + 1.5) for x, y in black + white], 32, "#1f6344"),
        svg.dots(black, 31, BLACK),
        svg.dots(white, 31, WHITE),
        svg.dots(targets, 8, "#1d5a3e" if state.mover == MAX else "#b9e2cb"),
        svg.dots(_centres([last] if last in BIT else [], CELL, MARGIN), 10, LAST),
        *_score(state, MARGIN + side / 2, MARGIN + side + 18, passed=last == "pass"),
    ]
    for move, (x, y) in zip(moves, targets, strict=True):
        parts.append(svg.spot(move, x - CELL / 2, y - CELL / 2, CELL, CELL, 4))
    return svg.picture(side + 2 * MARGIN, side + MARGIN + 36, FRAME, parts)


def draw_thumbnail(state: OthelloBoard, last: str | None) -> str:
    side = 10 * state.size
    grid = "".join(f"M{at} 2v{side}M2 {at}h{side}" for at in range(12, side, 10))
    parts = [svg.lines(grid, 0.5, LINE)]
    parts += [
        svg.rect(x - 6, y - 6, 12, 12, LAST, 2)
        for x, y in _centres([last] if last in BIT else [], 10, 2)
    ]
    for discs, colour in ((state.black, BLACK), (state.white, WHITE)):
        parts.append(svg.dots(_centres(squares(discs), 10, 2), 8.6, colour))
    return svg.picture(side + 4, side + 4, BAIZE, parts)


def _centres(names: Iterable[str], cell: int, margin: int) -> list[svg.Point]:
    places = (divmod(SQUARES.index(name), 8) for name in names)
    return [(margin + cell * (column + 0.5), margin + cell * (row + 0.5)) for row, column in places]


def _score(state: OthelloBoard, middle: float, y: float, passed: bool) -> list[str]:
    """Each player's discs. The mover's has a ring round it."""
    parts, live = [], state.moves(MAX) or state.moves(MIN)
    for player, colour, x in ((MAX, BLACK, middle - 66), (MIN, WHITE, middle + 66)):
        if live and player == state.mover:
            parts.append(svg.ring((x, y), 11, 2, svg.LAST))
        parts += [svg.dots([(x, y)], 16, "#8fb3a3"), svg.dots([(x, y)], 14, colour)]
        count = svg.label(x + 25 * player, y, state.discs(player))
        parts.append(svg.labels([count], 14, WHITE, bold=True))
    if passed:
        parts.append(svg.labels([svg.label(middle, y, "passed")], 12, "#ffb3a3"))
    return parts
