"""Plain text: cutting it short, lining it up, and printing it on any console."""

import os
import re
import sys
import unicodedata
from collections.abc import Sequence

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
