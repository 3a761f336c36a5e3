"""Helpers for the games' `parse` methods, which read a position that a person typed or pasted."""

import re
import unicodedata
from collections.abc import Mapping, Sequence

from gametree.games.game import MAX, MIN, Player

EMPTY = dict.fromkeys(".-_·", ".")  # the ways to type an empty cell


def normalise(text: str) -> str:
    """The text in capitals, with variant characters made plain and no byte-order mark."""
    if not isinstance(text, str):
        raise TypeError(f"A position is typed as one string, not as {text!r:.40}.")
    return unicodedata.normalize("NFKC", text).replace("\ufeff", "").strip().upper()


def split_mover(
    text: str, first: Sequence[str], second: Sequence[str]
) -> tuple[str, Player | None]:
    """Split a text into the board and the player that a phrase such as `WHITE TO MOVE` names.

    `first` has the names for MAX and `second` those for MIN. With no phrase, the player is `None`.
    """
    names = "|".join([*first, *second])
    phrase = re.search(rf"\b({names}) TO (?:MOVE|PLAY)\b(?:, BUT THE GAME IS OVER)?\.?", text)
    if phrase is None:
        return text, None
    return text.replace(phrase[0], "", 1), MAX if phrase[1] in first else MIN


def turn_line(name: str, over: bool) -> str:
    """The last line of a printed board, which says whose turn it is. `split_mover` reads it."""
    return f"{name} to move" + (", but the game is over" if over else "")


def read_cells(text: str, marks: Mapping[str, str], width: int, height: int) -> str:
    """The cells of a typed grid, row by row, as one string of `X`, `O` and `.`.

    `marks` maps each character that may be typed to one of those three. Borders and the labels of
    rows and columns are dropped. The caller must check the number of cells.
    """
    headings = ("ABCDEFGH"[:width], "12345678"[:width])
    lines = [re.sub(r"[\s|,:'\"\[\]]", "", line) for line in re.split(r"[\r\n/]", text)]
    lines = [line for line in lines if line and line not in headings and not _is_border(line)]
    rows = []
    for number, line in enumerate(lines, 1):
        row = re.sub(rf"^{number}|{number}$", "", line)
        if len(lines) > 1 and row[:1].isdecimal() and row[0] != "0":
            raise ValueError(f"Row {number} is numbered {row[0]}. Rows count from 1 at the top.")
        for mark in row:
            if mark not in marks:
                raise ValueError(
                    f"Row {number} has {mark!r}. Write X, O, or . for an empty cell. "
                    "For a list of moves, use after(moves)."
                )
        if len(lines) >= height and number < height and len(row) != width:
            raise ValueError(f"Row {number} has {len(row)} cells, not {width}.")
        rows.append("".join(marks[mark] for mark in row))
    return "".join(rows)


def _is_border(line: str) -> bool:
    return re.fullmatch(r"\+[-+]+\+", line) is not None
