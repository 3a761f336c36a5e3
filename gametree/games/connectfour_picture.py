"""Connect Four in a blue rack. Red is much darker than yellow, so they differ in grey too."""

from collections.abc import Iterable, Sequence

from gametree.games import svg

CELL, MARGIN = 42, 10
RACK, SHADE = "#2560c4", "#1a4896"
FACES = {".": "#eef3fb", "X": "#d92b2b", "O": "#ffd23c"}
RIMS = {"X": "#a81c1c", "O": "#dba612"}


def draw_board(
    rows: Sequence[str], last: int | None, legal: Iterable[int], won: Iterable[tuple[int, int]]
) -> str:
    centres = {mark: _centres(rows, mark, CELL, MARGIN) for mark in FACES}
    parts = [svg.dots([point for some in centres.values() for point in some], 37, SHADE)]
    parts += [svg.dots(centres[mark], 33, face) for mark, face in FACES.items()]
    for mark, rim in RIMS.items():
        parts += [svg.dots(centres[mark], 25, rim), svg.dots(centres[mark], 22, FACES[mark])]
    parts += [svg.ring(_centre(c - 1, 6 - r, CELL, MARGIN), 18, 3, "#fff") for c, r in won]
    parts.append(svg.dots(_top_disc(rows, last, CELL, MARGIN), 10, svg.INK))
    foot = MARGIN + 6 * CELL
    numbers = [svg.label(MARGIN + CELL * (n - 0.5), foot + 12, n) for n in range(1, 8)]
    parts.append(svg.labels(numbers, 14, "#fff", bold=True))
    parts += [svg.spot(n, MARGIN + CELL * (n - 1), 5, CELL, foot + 19, 10) for n in legal]
    return svg.picture(7 * CELL + 2 * MARGIN, foot + 28, RACK, parts)


def draw_thumbnail(rows: Sequence[str], last: int | None) -> str:
    faces = FACES | {".": "#c6d6f0"}
    parts = [svg.dots(_top_disc(rows, last, 10, 2), 13, svg.INK)]
    parts += [svg.dots(_centres(rows, mark, 10, 2), 8.6, face) for mark, face in faces.items()]
    return svg.picture(74, 64, "#7ea3e3", parts)


def _centre(column: int, row: int, cell: int, margin: int) -> svg.Point:
    return margin + cell * (column + 0.5), margin + cell * (row + 0.5)


def _centres(rows: Sequence[str], mark: str, cell: int, margin: int) -> list[svg.Point]:
    places = [(c, r) for r, row in enumerate(rows) for c, found in enumerate(row) if found == mark]
    return [_centre(column, row, cell, margin) for column, row in places]


def _top_disc(rows: Sequence[str], move: int | None, cell: int, margin: int) -> list[svg.Point]:
    """The centre of the highest disc in a column, if there is one."""
    if move is None:
        return []
    filled = [r for r, row in enumerate(rows) if row[move - 1] != "."]
    return [_centre(move - 1, row, cell, margin) for row in filled[:1]]
