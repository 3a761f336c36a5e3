"""Boards as people type them: what the games' `parse` methods share."""

import re
import unicodedata
from collections.abc import Mapping, Sequence

from gametree.games.game import MAX, MIN, Player

EMPTY = dict.fromkeys(".-_·", ".")


def tidy(text: str) -> str:
    """Text in capitals, without the marks that editors add."""
    if not isinstance(text, str):
        raise TypeError(f"A position is typed as one string, not as {text!r:.40}.")
    return unicodedata.normalize("NFKC", text).replace("\ufeff", "").strip().upper()


def split_mover(
    text: str, first: Sequence[str], second: Sequence[str]
) -> tuple[str, Player | None]:
    """Take a phrase such as `WHITE TO MOVE` out of the text. Each player has several names."""
    names = "|".join([*first, *second])
    phrase = re.search(rf"\b({names}) TO (?:MOVE|PLAY)\b(?:, BUT THE GAME IS OVER)?\.?", text)
    if phrase is None:
        return text, None
    return text.replace(phrase[0], "", 1), MAX if phrase[1] in first else MIN


def whose_turn(name: str, over: bool) -> str:
    """The last line of a printed board, which `split_mover` reads back."""
    return f"{name} to move" + (", but the game is over" if over else "")


def read_cells(text: str, marks: Mapping[str, str], width: int, height: int) -> str:
    """The cells of a grid in reading order, each `X`, `O` or `.`, as `marks` translates them.

    Frames and coordinates are dropped. The caller checks how many cells there are.
    """
    headings = ("ABCDEFGH"[:width], "12345678"[:width])
    lines = [re.sub(r"[\s|,:'\"\[\]]", "", line) for line in re.split(r"[\r\n/]", text)]
    lines = [line for line in lines if line and line not in headings and not _is_frame(line)]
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


def _is_frame(line: str) -> bool:
    return re.fullmatch(r"\+[-+]+\+", line) is not None
