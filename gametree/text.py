"""Plain text: numbers as a student writes them, tables, and printing on any console."""

import os
import re
import sys
import unicodedata
from collections.abc import Sequence
from fractions import Fraction
from math import inf, nextafter
from sys import float_info

SPELLED = {
    "α": "alpha", "β": "beta", "∞": "inf", "≤": "<=", "≥": ">=", "≈": "~", "−": "-", "–": "-",
    "×": "x", "…": "..", "→": "->", "’": "'",
}  # fmt: skip


def clip(text: str, length: int) -> str:
    return text if len(text) <= length else text[: length - 1] + "…"


def table(rows: Sequence[Sequence[str]], *, numbers: bool = False, widest: int = 80) -> list[str]:
    """Lines with their columns straight. With `numbers`, all but the first are flush right.

    A cell past `widest` pushes its own row aside, and not the whole table.
    """
    rows = [[printable(cell) for cell in row] for row in rows]
    widths = [min(max(map(_width, column)), widest) for column in zip(*rows, strict=True)]

    def padded(column: int, cell: str) -> str:
        padding = " " * (widths[column] - _width(cell))
        return padding + cell if numbers and column else cell + padding

    return ["  ".join(padded(*cell) for cell in enumerate(row)).rstrip() for row in rows]


def _width(text: str) -> int:
    """How many of a terminal's cells the text fills."""
    spacing = (char for char in text if not unicodedata.combining(char))
    return sum(1 + (unicodedata.east_asian_width(char) in "WF") for char in spacing)


def printable(text: str) -> str:
    """A control character in a name is spelt out, so that it cannot command the terminal."""
    return "".join(char if char.isprintable() else ascii(char)[1:-1] for char in text)


def echo(text: str) -> None:
    """Print, and spell out whatever the console's encoding lacks."""
    encoding = sys.stdout.encoding or "utf-8"
    lacking = {ord(c): plain for c, plain in SPELLED.items() if not c.encode(encoding, "ignore")}
    spelled = text.translate(lacking).encode(encoding, "backslashreplace").decode(encoding)
    if len(spelled) != len(text):
        spelled = "\n\n".join(map(_realigned, spelled.split("\n\n")))
    try:
        print(spelled.rstrip("\n"), flush=True)
    except BrokenPipeError:  # a pager has seen enough; Python must not try again as it exits
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())


def _realigned(paragraph: str) -> str:
    """A table with its columns straight again. Any other paragraph is left as it is."""
    rows = [re.split(r"(?<=\S) {2,}", line) for line in paragraph.splitlines()]
    return "\n".join(table(rows)) if len({len(row) for row in rows}) == 1 else paragraph


def plain(number: float) -> float:
    """A stored float as the game gave it: 3, not 3.0."""
    number = float(number)
    return int(number) if number.is_integer() and abs(number) <= 2**53 else number


def show_number(number: float) -> str:
    """`3`, `−0.25` or `+∞`. A long fraction is rounded to six figures."""
    if abs(number) > float_info.max:
        return "+∞" if number > 0 else "−∞"
    number = plain(number)
    return (str(number) if isinstance(number, int) else f"{number:.6g}").replace("-", "−")


def show_signed(value: float) -> str:
    """`+3`, `0` or `−0.117`. A near win is not rounded to a win."""
    short = round(value, 3)
    text = show_number(short if short % 1 else value)
    return f"+{text}" if value > 0 and text[0] != "+" else text


def show_bounds(bounds: tuple[float, float]) -> str:
    """`3`, `≤ 2`, `≥ 7` or `2…5`; nothing if nothing is known."""
    low, high = bounds
    if low == high:
        return show_number(low)
    if low == -inf:
        return "" if high == inf else f"≤ {show_number(high)}"
    return f"≥ {show_number(low)}" if high == inf else f"{show_number(low)}…{show_number(high)}"


def is_null(window: tuple[float, float]) -> bool:
    """Whether a window has no number inside it."""
    return window[0] < window[1] == nextafter(window[0], inf)


def show_window(window: tuple[float, float]) -> tuple[str, str]:
    """α and β. A null window reads `3` and `3+ε`, or `3−ε` and `3`."""
    alpha, beta = map(show_number, window)
    if not is_null(window):
        return alpha, beta
    alpha_is_round = len(repr(float(window[0]))) <= len(repr(float(window[1])))
    return (alpha, f"{alpha}+ε") if alpha_is_round else (f"{beta}−ε", beta)


def show_chance(probability: float) -> str:
    """`1/6` where a small fraction is right, else a decimal."""
    fraction = Fraction(probability).limit_denominator(36)
    return str(fraction) if abs(fraction - probability) < 1e-9 else f"{probability:.3g}"


def show_count(count: int, one: str, many: str = "") -> str:
    """`1 leaf`, `7,330 leaves`."""
    return f"{count:,} {one if count == 1 else many or one + 's'}"
