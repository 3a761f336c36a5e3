"""Pig on a green cloth: a track for each player, the die, and a button for each choice."""

from __future__ import annotations

from collections.abc import Sequence
from typing import TYPE_CHECKING

from gametree.games import svg
from gametree.games.game import MAX, MIN, Player

if TYPE_CHECKING:
    from gametree.games.pig import PigBoard

WIDTH, HEIGHT, TRACK_LEFT, TRACK = 400, 236, 112, 200
CLOTH, SHADE, CHALK, GOLD_RIM = "#1d5c4d", "#14453a", "#cfe5dc", "#b98200"
BRIGHT, DEEP = {MAX: "#ff9ec1", MIN: "#8cc8ff"}, {MAX: "#b81d5b", MIN: "#1257b0"}
CORNERS = [(-1, -1), (1, 1), (1, -1), (-1, 1), (-1, 0), (1, 0)]  # in the order that faces gain them


def draw_board(state: PigBoard, last: str | int | None, legal: Sequence[str | int]) -> str:
    headings = [
        svg.label(TRACK_LEFT + TRACK / 2, 16, f"first to {state.goal}"),
        svg.label(354, 16, "turns left"),
    ]
    parts = [svg.labels(headings, 11, CHALK), _track(state, MAX, 44), _track(state, MIN, 84)]
    face = last if isinstance(last, int) else None
    if face or state.rolling:
        parts += [svg.rect(171, 132, 64, 64, SHADE, 13), _die(200, 160, 64, face)]
    else:
        parts.append(svg.rect(168, 128, 64, 64, SHADE, 13))
    caption = "a 1 loses the pot" if face == 1 else f"pot {state.pot}"
    parts.append(svg.labels([svg.label(200, 213, caption)], 14, svg.LAST, bold=True))
    for move, x, icon in (("roll", 78, _die(78, 157, 36, 5)), ("hold", 322, _coins(322, 157))):
        name = svg.labels([svg.label(x, 202, move.title())], 17, "#fff", bold=True)
        card = svg.rect(x - 44, 120, 88, 100, "#2f8570", 14) + icon + name
        parts.append(
            card + svg.spot(move, x - 44, 120, 88, 100, 14)
            if move in legal
            else f'<g opacity=".3">{card}</g>'
        )
    return svg.picture(WIDTH, HEIGHT, CLOTH, parts)


def draw_thumbnail(state: PigBoard) -> str:
    parts = []
    for player, y in ((MAX, 12), (MIN, 32)):
        score = str(state.score(player))
        if player == state.player and not state.over:
            parts.append(svg.rect(2, y - 10, 52, 20, BRIGHT[player] + "66", 5))
            score += f"+{state.pot}"
        parts.append(svg.labels([svg.label(28, y, score)], 16, DEEP[player], bold=True))
    return svg.picture(56, 44, svg.PAPER, parts)


def _track(state: PigBoard, player: Player, y: float) -> str:
    """A player's name, score and turns. The pot lies on the track as a thinner bar."""
    moving, score = player == state.player and not state.over, state.score(player)
    banked, staked = (TRACK * min(n / state.goal, 1) for n in (score, score + state.pot * moving))
    name = svg.label(42, y, "Pink" if player == MAX else "Blue")
    parts = [
        svg.rect(14, y - 13, 56, 26, BRIGHT[player], 13) if moving else "",
        svg.labels([name], 15, svg.INK if moving else BRIGHT[player], bold=True),
        svg.labels([svg.label(90, y, score)], 20, "#fff", bold=True),
        svg.labels([svg.label(354, y, state.turns(player))], 17, CHALK),
        svg.rect(TRACK_LEFT - 3, y - 12, TRACK + 6, 24, SHADE, 7),
        svg.rect(TRACK_LEFT, y - 5, staked, 10, svg.LAST, 4),
        svg.rect(TRACK_LEFT, y - 9, banked, 18, BRIGHT[player], 4),
    ]
    return "".join(parts)


def _die(x: float, y: float, size: float, face: int | None) -> str:
    """A die. With no face, it is still in the air."""
    body = svg.rect(x - size / 2, y - size / 2, size, size, svg.PAPER, size / 5)
    if face is None:
        return body + svg.labels([svg.label(x, y, "?")], size * 0.6, svg.FAINT, bold=True)
    places = CORNERS[: face - face % 2] + [(0, 0)] * (face % 2)
    pips = [(x + across * size / 4, y + down * size / 4) for across, down in places]
    return body + svg.dots(
        pips, size / (3.6 if face == 1 else 5.5), DEEP[MAX] if face == 1 else svg.INK
    )


def _coins(x: float, y: float) -> str:
    stack = [(x - 20 + shift, y + 9 - 9 * n) for n, shift in enumerate((0, 3, -2, 1))]
    return "".join(
        svg.rect(left, top, 40, 10, GOLD_RIM, 4) + svg.rect(left + 1, top + 1, 38, 7, svg.LAST, 3)
        for left, top in stack
    )
