"""A wooden Mancala board, as South sees it: North's pits run from right to left."""

from __future__ import annotations

from collections.abc import Iterable, Iterator
from math import cos, sin, sqrt
from typing import TYPE_CHECKING

from gametree.games import svg
from gametree.games.game import MAX, MIN, Player

if TYPE_CHECKING:
    from gametree.games.mancala import MancalaBoard

Pit = tuple[Player, int]

CELL, MARGIN, HEIGHT = 56, 10, 208
WOOD, RIM, HOLLOW, BURNT, TURN = "#e3bd86", "#b98a50", "#7a4f28", "#43290f", "#0b55b0"
SEEDS = ("#fff3d6", "#8fd3e8", "#ff9d87", "#b6e08a")
GOLDEN_ANGLE = 2.39996  # turning by it packs seeds evenly, as in a sunflower


def draw_board(state: MancalaBoard, last: Pit | None, legal: Iterable[int]) -> str:
    parts, counts, numbers, spots = [], [], [], []
    seeds: list[svg.Point] = []
    middle, moves = HEIGHT / 2, list(legal)
    for player, name in ((MAX, "South"), (MIN, "North")):
        y = middle + 45 * player
        for pit, count in enumerate(state.pits(player), 1):
            x = MARGIN + CELL * _column(state, player, pit)
            parts.append(svg.dots([(x, y)], 52, svg.LAST if last == (player, pit) else RIM))
            parts.append(svg.dots([(x, y)], 43 if last == (player, pit) else 48, HOLLOW))
            seeds += _heap(x, y, count, 19, 1)
            counts.append(svg.label(x, middle + 10 * player, count))
            numbers.append(svg.label(x, middle + 88 * player, pit))
            if player == state.mover and pit in moves:
                spots.append(svg.spot(pit, x - 27, y - 27, 54, 54, 27))
        x = MARGIN + CELL * _column(state, player, state.size + 1)
        top = middle - 51 - 20 * player
        parts.append(
            svg.rect(x - 25, top - 1, 50, 104, RIM, 25)
            + svg.rect(x - 23, top + 1, 46, 100, HOLLOW, 23)
        )
        seeds += _heap(x, top + 51, state.store(player), 48, 2.2)
        store = svg.label(x, middle + 52 * player, state.store(player))
        parts.append(svg.labels([store], 24, BURNT, bold=True))
        moving, y = bool(moves) and player == state.mover, middle + 88 * player
        if moving:
            parts.append(svg.rect(x - 25, y - 10, 50, 20, TURN, 10))
        parts.append(
            svg.labels([svg.label(x, y, name)], 12, "#fff" if moving else BURNT, bold=True)
        )
    parts.append(svg.dots([(x, y + 0.8) for x, y in seeds], 9, BURNT))
    parts += [svg.dots(seeds[n :: len(SEEDS)], 8, colour) for n, colour in enumerate(SEEDS)]
    parts += [svg.labels(counts, 15, BURNT, bold=True), svg.labels(numbers, 11, "#6f4a22")]
    return svg.picture(CELL * (state.size + 2) + 2 * MARGIN, HEIGHT, WOOD, parts + spots)


def draw_thumbnail(state: MancalaBoard, last: Pit | None) -> str:
    parts, counts, stores = [], [], []
    for player in (MAX, MIN):
        y = 18 + 8 * player
        for pit, count in enumerate(state.pits(player), 1):
            x = 3 + 14 * _column(state, player, pit)
            if last == (player, pit):
                parts.append(svg.rect(x - 7, y - 8, 14, 16, svg.LAST, 4))
            counts.append(svg.label(x, y, count))
        x = 3 + 14 * _column(state, player, state.size + 1) + player
        parts.append(svg.rect(x - 8, 2, 16, 32, HOLLOW, 5))
        stores.append(svg.label(x, 18, state.store(player)))
    size = 12 if max(state.pits(MAX) + state.pits(MIN)) < 10 else 10.5
    parts += [svg.labels(counts, size, BURNT), svg.labels(stores, 12, "#fff", bold=True)]
    return svg.picture(14 * (state.size + 2) + 6, 36, "#f5e3c3", parts)


def _column(state: MancalaBoard, player: Player, hole: int) -> float:
    """How many holes from the left edge a hole's centre is. The store follows the last pit."""
    return 0.5 + (hole if player == MAX else state.size + 1 - hole)


def _heap(x: float, y: float, count: int, most: int, stretch: float) -> Iterator[svg.Point]:
    """Where the seeds lie in a hollow that has room to show `most`. The number tells the rest."""
    shown = min(count, most)
    spacing = min(5.6 / sqrt(stretch), 18 / sqrt(shown or 1))
    for n in range(shown):
        radius, angle = spacing * sqrt(n + 0.5) * (shown > 1), n * GOLDEN_ANGLE + x
        yield round(x + radius * cos(angle), 1), round(y + stretch * radius * sin(angle), 1)
