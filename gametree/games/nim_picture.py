"""Nim, with a row of tokens for each heap. A click takes a token and all those to its right."""

from collections.abc import Sequence

from gametree.games import svg

CELL, MARGIN, HEADING = 38, 10, 58
TRAY, TOKEN, RIM, TAKEN = "#ece8df", "#1f8a94", "#14626a", "#d99a00"


def draw_board(heaps: Sequence[int], last: tuple[int, int] | None, longest: int) -> str:
    """`longest` is the length to leave room for, so that the board keeps its size during play."""
    length, left = _length(heaps, last, longest), MARGIN + HEADING
    parts, names, spots = [], [], []
    for heap, count in enumerate(heaps, 1):
        top = MARGIN + (CELL + 6) * (heap - 1)
        y = top + CELL / 2
        parts.append(svg.rect(left, top, CELL * length, CELL, TRAY, CELL / 2))
        names.append(svg.label(MARGIN + 25, y, f"heap {heap}"))
        for n in range(count):
            spots.append(svg.spot((heap, count - n), left + CELL * n, top, CELL, CELL, CELL / 2))
        places = [(left + CELL * (n + 0.5), y) for n in range(length)]
        for diameter, colour in ((30, RIM), (27, TOKEN), (19, "#58b6be"), (16, TOKEN)):
            parts.append(svg.dots(places[:count], diameter, colour))
        if last and last[0] == heap:
            parts += [svg.ring(place, 13, 2, TAKEN) for place in places[count : count + last[1]]]
    width, height = left + CELL * length + MARGIN, (CELL + 6) * len(heaps) - 6 + 2 * MARGIN
    return svg.picture(width, height, svg.PAPER, [*parts, svg.labels(names, 13, svg.FAINT), *spots])


def draw_thumbnail(heaps: Sequence[int], last: tuple[int, int] | None, longest: int) -> str:
    def row(heap: int, start: int, stop: int) -> list[svg.Point]:
        return [(8 + 10 * n, 10 * heap - 2) for n in range(start, stop)]

    length = _length(heaps, last, longest)
    trays = "".join(f"M8 {8 + 10 * n}h{10 * length - 10}" for n in range(len(heaps)))
    tokens = [point for heap, count in enumerate(heaps, 1) for point in row(heap, 0, count)]
    parts = [svg.lines(trays, 8.6, TRAY), svg.dots(tokens, 8, TOKEN)]
    if last:
        taken = row(last[0], heaps[last[0] - 1], heaps[last[0] - 1] + last[1])
        parts += [svg.dots(taken, 7, TAKEN), svg.dots(taken, 5, TRAY)]
    return svg.picture(10 * length + 6, 10 * len(heaps) + 6, svg.PAPER, parts)


def _length(heaps: Sequence[int], last: tuple[int, int] | None, longest: int) -> int:
    return max(1, longest, *heaps, heaps[last[0] - 1] + last[1] if last else 0)
