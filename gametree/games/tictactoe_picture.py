"""Tic-tac-toe in ink on paper, with each free cell's number."""

from collections.abc import Iterable

from gametree.games import svg

CROSS, NOUGHT, GRID, LAST, WON = svg.INK, "#0b63ce", "#98a2ad", "#ffe08a", "#c9ecd3"


def draw_board(cells: str, last: int | None, legal: Iterable[int], won: Iterable[int]) -> str:
    parts = [svg.rect(*_square(move, 2), WON, 6) for move in won]
    parts += _marks(cells, last, 2)
    free = [move for move, mark in enumerate(cells, 1) if mark == "."]
    parts.append(svg.labels([svg.label(*_centre(move, 2), move) for move in free], 13, svg.FAINT))
    parts += [svg.spot(move, *_square(move, 2), 6) for move in legal]
    return svg.picture(192, 192, "#fff", parts)


def draw_thumbnail(cells: str, last: int | None) -> str:
    return svg.picture(96, 96, "#fff", _marks(cells, last, 1))


def _centre(move: int, scale: int) -> tuple[int, int]:
    row, column = divmod(move - 1, 3)
    return scale * (18 + 30 * column), scale * (18 + 30 * row)


def _square(move: int, scale: int) -> tuple[int, int, int, int]:
    x, y = _centre(move, scale)
    return x - 13 * scale, y - 13 * scale, 26 * scale, 26 * scale


def _marks(cells: str, last: int | None, scale: int) -> list[str]:
    parts = [svg.rect(*_square(last, scale), LAST, 3 * scale)] if last else []
    edge, length, arm, pen = 5 * scale, 86 * scale, 7 * scale, 3 + 2 * scale
    grid = (f"M{at} {edge}v{length}M{edge} {at}h{length}" for at in (33 * scale, 63 * scale))
    parts.append(svg.lines("".join(grid), 2, GRID))
    for move, mark in enumerate(cells, 1):
        x, y = _centre(move, scale)
        if mark == "X":
            cross = (
                f"M{x - arm} {y - arm}L{x + arm} {y + arm}M{x + arm} {y - arm}L{x - arm} {y + arm}"
            )
            parts.append(svg.lines(cross, pen, CROSS))
        elif mark == "O":
            parts.append(svg.ring((x, y), 8 * scale, pen, NOUGHT))
    return parts
