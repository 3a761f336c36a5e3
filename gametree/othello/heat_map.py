"""An Othello evaluation explained: a heat map of the squares, and a bar for each term."""

from math import copysign

from gametree.games import svg
from gametree.games.othello import BLACK, BOARD, SQUARES, WHITE, squares
from gametree.othello.evaluation import Breakdown
from gametree.text import clip
from gametree.view import html

CELL, MARGIN, PANEL, ROW = 40, 24, 290, 46
FOR_BLACK, FOR_WHITE, NEUTRAL = (47, 125, 235), (240, 130, 30), (228, 230, 232)


def as_text(breakdown: Breakdown) -> str:
    width = max(4, *(len(row.term) for row in breakdown.terms))
    rows = [("term", "lead", "weight", "points")]
    rows += [
        (r.term, _signed(r.lead), _weight(r.weight), _signed(r.points)) for r in breakdown.terms
    ]
    lines = [f"{a:<{width}}{b:>6}{c:>8}{d:>8}" for a, b, c, d in rows]
    total = f"Total {_signed(breakdown.total)} for Black"
    return "\n".join([*lines, f"{total}, which is an evaluation of {_signed(breakdown.value, 3)}."])


def as_svg(breakdown: Breakdown) -> str:
    side = CELL * breakdown.state.size
    left = side + 2 * MARGIN
    height = max(side + 2 * MARGIN, MARGIN + ROW * len(breakdown.terms) + 100)
    parts = [*_board(breakdown), *_bars(breakdown, left)]
    return svg.picture(left + PANEL + MARGIN / 2, height, svg.PAPER, parts)


def as_html(breakdown: Breakdown) -> str:
    """The picture as an image that shrinks to fit a narrow notebook cell."""
    picture = html.image(as_svg(breakdown).encode(), "image/svg+xml", alt=as_text(breakdown))
    return str(html.themed(picture, has_pieces=True))


def _board(breakdown: Breakdown) -> list[str]:
    """The SVG elements of the board, with each square coloured by its points."""
    state, by_square = breakdown.state, breakdown.squares
    largest = max(map(abs, by_square.values()), default=0) or 1
    middles = [MARGIN + CELL * (n + 0.5) for n in range(state.size)]
    names = [svg.label(at, 13, "abcdefgh"[n]) for n, at in enumerate(middles)]
    names += [svg.label(13, at, n) for n, at in enumerate(middles, 1)]
    parts = [svg.labels(names, 12, svg.FAINT)]
    for square in squares(BOARD[state.size]):
        y, x = (middles[at] for at in divmod(SQUARES.index(square), 8))
        points, owner = by_square.get(square, 0), state.at(square)
        corner = x - CELL / 2 + 0.5, y - CELL / 2 + 0.5
        parts.append(svg.rect(*corner, CELL - 1, CELL - 1, _colour(points / largest), 2))
        if owner:
            parts.append(svg.dots([(x, y)], 30, svg.FAINT))
            parts.append(svg.dots([(x, y)], 28.5, BLACK if owner > 0 else WHITE))
        if (text := _signed(points, 1 if abs(points) < 10 else 0)) != "0":
            parts.append(svg.labels([svg.label(x, y, text)], 11, WHITE if owner > 0 else svg.INK))
    return parts


def _bars(breakdown: Breakdown, left: float) -> list[str]:
    """The SVG elements of a bar for each term, and of the total."""
    middle, half = left + PANEL / 2, PANEL / 2 - 8
    longest = max(abs(row.points) for row in breakdown.terms) or 1
    parts = [
        svg.labels([svg.label(middle - half / 2, 20, "← good for White")], 12, "#a85508"),
        svg.labels([svg.label(middle + half / 2, 20, "good for Black →")], 12, "#1561d6"),
    ]
    y = MARGIN + 22
    for row in breakdown.terms:
        name = clip(row.term, 20)
        text = f"{name}: {_signed(row.lead)} × {_weight(row.weight)} = {_signed(row.points)}"
        length = half * row.points / longest
        parts += [
            svg.labels([svg.label(middle, y, text)], 13, svg.INK),
            svg.rect(middle - half, y + 11, 2 * half, 12, _colour(0), 2),
            svg.rect(
                middle + min(0, length), y + 11, abs(length), 12, _colour(copysign(1, length)), 2
            ),
            svg.lines(f"M{middle:g} {y + 9}v16", 1, svg.INK),
        ]
        y += ROW
    total, value = _signed(breakdown.total), _signed(breakdown.value, 3)
    scaled = f"squeezed into (−1, 1): {value}"
    return [
        *parts,
        svg.labels([svg.label(middle, y + 8, f"total {total}")], 16, svg.INK, bold=True),
        svg.labels([svg.label(middle, y + 30, scaled)], 13, svg.FAINT),
    ]


def _colour(amount: float) -> str:
    """The colour for an amount from -1 to 1. The square root keeps small amounts visible."""
    share, full = min(abs(amount), 1) ** 0.5, FOR_BLACK if amount > 0 else FOR_WHITE
    mixed = (round(a + share * (b - a)) for a, b in zip(NEUTRAL, full, strict=True))
    return f"#{bytes(mixed).hex()}"


def _signed(number: float, places: int = 1) -> str:
    return f"{round(number, places):+g}".replace("-", "−") if round(number, places) else "0"


def _weight(number: float) -> str:
    return _signed(number, 2).removeprefix("+")
