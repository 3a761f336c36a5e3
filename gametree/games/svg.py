"""The SVG shapes that the games draw their boards with.

A picture has no ids and no style sheet, so many pictures can be on one page without clashing.
"""

from collections.abc import Iterable
from html import escape

Point = tuple[float, float]

PAPER, INK, FAINT = "#fbfaf7", "#1f2933", "#66727f"  # the background, text, and minor text
LAST = "#ffc93c"  # highlights the last move


def picture(width: float, height: float, background: str, parts: Iterable[str]) -> str:
    """A whole picture. It has its own background, so it is clear on a light or a dark page."""
    return (
        f'<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 {width:g} {height:g}" '
        f'width="{width:g}" height="{height:g}" font-family="Helvetica,Arial,sans-serif" '
        'text-anchor="middle" stroke-linecap="round">'
        f"{rect(0, 0, width, height, background, min(width, height, 180) / 15)}"
        f"{''.join(parts)}</svg>"
    )


def rect(x: float, y: float, width: float, height: float, fill: str, corner: float = 0) -> str:
    return f'<rect {_box(x, y, width, height, corner)} fill="{fill}"/>'


def dots(centres: Iterable[Point], diameter: float, colour: str) -> str:
    """Filled circles. Each is a line of length 0 with round ends, which is the shortest SVG."""
    return lines("".join(f"M{x:g} {y:g}h0" for x, y in centres), diameter, colour)


def ring(centre: Point, radius: float, width: float, colour: str) -> str:
    return (
        f'<circle cx="{centre[0]:g}" cy="{centre[1]:g}" r="{radius:g}" fill="none" '
        f'stroke="{colour}" stroke-width="{width:g}"/>'
    )


def lines(path: str, width: float, colour: str) -> str:
    """The strokes of an SVG path, or nothing if the path is empty."""
    return path and f'<path d="{path}" fill="none" stroke="{colour}" stroke-width="{width:g}"/>'


def label(x: float, y: float, text: object) -> str:
    """Text centred on a point. It takes its size and colour from `labels`."""
    return f'<text x="{x:g}" y="{y:g}" dy=".35em">{escape(str(text))}</text>'


def labels(texts: Iterable[str], size: float, colour: str, *, bold: bool = False) -> str:
    """Several results of `label`, all in one size and colour."""
    weight = ' font-weight="bold"' if bold else ""
    return f'<g font-size="{size:g}" fill="{colour}"{weight}>{"".join(texts)}</g>'


def click_target(
    move: object, x: float, y: float, width: float, height: float, corner: float
) -> str:
    """The invisible shape that a person clicks to play a move. It goes on top of the rest."""
    return (
        f'<rect class="gt-spot" data-move="{escape(str(move))}" '
        f'{_box(x, y, width, height, corner)} fill="transparent"/>'
    )


def _box(x: float, y: float, width: float, height: float, corner: float) -> str:
    return f'x="{x:g}" y="{y:g}" width="{width:g}" height="{height:g}" rx="{corner:.3g}"'
