"""An opening book's file: JSON, with a line for each position."""

import json
from os import PathLike
from typing import Any, NamedTuple

from gametree.files import MAX_BYTES, Format, read_text, write_atomically
from gametree.games.game import MAX, MIN
from gametree.games.othello import BOARD, Othello, OthelloBoard, canonical
from gametree.options import whole_number

FORMAT = Format(
    "a saved book", "gametree-book", version=1, advice="For a file of games, use book.read(...)."
)
LARGEST_COUNT = 10**12


class Entry(NamedTuple):
    """Results for the player who has just moved.

    If the latest game played through here was lost, `lost_in` is its number, and otherwise 0.
    """

    wins: int = 0
    draws: int = 0
    losses: int = 0
    lost_in: int = 0

    @property
    def games(self) -> int:
        return self.wins + self.draws + self.losses

    @property
    def score(self) -> float:
        return (self.wins + self.draws / 2) / self.games

    @property
    def promise(self) -> float:
        """The score with two wins and two losses added, so that 8 of 10 ranks above 1 of 1."""
        return (self.wins + self.draws / 2 + 2) / (self.games + 4)


class SavedBook(NamedTuple):
    """Everything that a book's file holds."""

    size: int
    plies: int
    games: int
    entries: dict[OthelloBoard, Entry]


def is_book(text: str) -> bool:
    """Whether a file's text begins like a saved book."""
    return f'"{FORMAT.name}"' in text[:100]


def write(path: str | PathLike[str], book: SavedBook) -> None:
    head = {"size": book.size, "plies": book.plies, "games": book.games}
    lines = ",\n".join(
        f'"{board.black:x} {board.white:x} {"X" if board.mover == MAX else "O"}": {list(entry)}'
        for board, entry in book.entries.items()
    )
    start = json.dumps(FORMAT.header | head).removesuffix("}")
    text = f'{start}, "positions": {{\n{lines}\n}}}}\n'
    if len(text) > MAX_BYTES:
        raise ValueError(f"{path} would pass {MAX_BYTES:,} bytes, which is all that load reads.")
    write_atomically(path, text)


def read(path: str | PathLike[str]) -> SavedBook:
    data = FORMAT.parse(read_text(path), path)
    try:
        size = Othello(whole_number("size", data.get("size"), 4, 8)).size
        plies = whole_number("plies", data.get("plies"), 1, 120)
        games = whole_number("games", data.get("games"), 0, LARGEST_COUNT)
        if not isinstance(positions := data.get("positions"), dict):
            raise ValueError("it has no positions.")
        return SavedBook(
            size, plies, games, dict(_read_entry(*item, size) for item in positions.items())
        )
    except ValueError as error:
        raise ValueError(f"{path} is damaged: {error}") from None


def _read_entry(key: str, counts: Any, size: int) -> tuple[OthelloBoard, Entry]:
    """One position of the file, with its counts."""
    try:
        black, white, mover = key.split()
        board = OthelloBoard(int(black, 16), int(white, 16), {"X": MAX, "O": MIN}[mover], size)
        entry = Entry._make(whole_number("a count", count, 0, LARGEST_COUNT) for count in counts)
        fits = not (board.black & board.white or (board.black | board.white) & ~BOARD[size])
        if fits and entry.games:
            return canonical(board), entry
    except (ValueError, KeyError, TypeError):
        pass
    raise ValueError(f"{key!r:.50}: {counts!r:.50} is not a position with its four counts.")
