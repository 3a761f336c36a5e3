"""Printing to a console that may lack some of our characters, or may have gone."""

import os
import re
import sys

SPELLED = {
    "α": "alpha", "β": "beta", "∞": "inf", "≤": "<=", "≥": ">=", "≈": "~", "−": "-", "–": "-",
    "×": "x", "…": "..", "→": "->", "’": "'",
}  # fmt: skip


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
    if len({len(row) for row in rows}) != 1:
        return paragraph
    widths = [max(map(len, column)) for column in zip(*rows, strict=True)]
    return "\n".join("  ".join(map(str.ljust, row, widths)).rstrip() for row in rows)
