"""Mancala, by the rules of Kalah. South moves first and is MAX.

The board is packed into one integer, with 16 bits for each hole, in sowing order: South's pits,
South's store, North's pits, North's store. A whole sowing is then a single addition.
A hole's *place* is the number of its lowest bit.
"""

import re
from collections.abc import Sequence
from functools import lru_cache
from typing import NamedTuple

from gametree.games.game import MAX, MIN, Game, Player
from gametree.games.notation import list_moves
from gametree.games.options import whole_number
from gametree.games.pictures import mancala as pictures
from gametree.games.positions import split_mover, tidy, whose_turn

BITS = 16
HOLE = (1 << BITS) - 1
MOST_PITS, MOST_SEEDS = 32, 500
MOST_IN_ALL = 2 * MOST_PITS * MOST_SEEDS  # under 2**15, so each hole's top bit is spare
NAMES = {MAX: "South", MIN: "North"}


class Side:
    """Where one player's holes are in the packed board."""

    __slots__ = ("mask", "places", "store", "tops", "under_tops")

    def __init__(self, size: int, player: Player) -> None:
        first = 0 if player == MAX else size + 1
        self.places = {pit: BITS * (first + pit - 1) for pit in range(1, size + 1)}
        self.store = BITS * (first + size)
        ones = sum(1 << place for place in self.places.values())
        self.mask = ones * HOLE
        self.tops = ones << BITS - 1
        self.under_tops = self.tops - ones


SIDES = {size: {p: Side(size, p) for p in NAMES} for size in range(1, MOST_PITS + 1)}


class MancalaBoard(NamedTuple):
    """A position. Read it with `pits(player)`, `store(player)` and `mover`."""

    holes: int
    mover: Player
    size: int  # pits a side

    def pits(self, player: Player) -> tuple[int, ...]:
        """The seeds in each of a player's pits, from pit 1."""
        places = SIDES[self.size][player].places.values()
        return tuple(self.holes >> place & HOLE for place in places)

    def store(self, player: Player) -> int:
        """The seeds in a player's store."""
        return self.holes >> SIDES[self.size][player].store & HOLE

    def __str__(self) -> str:
        width = 1 + max(len(str(n)) for p in NAMES for n in (*self.pits(p), 10))
        north, south = (
            "".join(f"{seeds:{width}}" for seeds in row)
            for row in (self.pits(MIN)[::-1], self.pits(MAX))
        )
        stores = f"{self.store(MIN):5}{'':{len(south) + 2}}{self.store(MAX)}"
        turn = whose_turn(NAMES[self.mover], over=not any(self.pits(MAX)))
        return f"North{north}\n{stores}\nSouth{south}\n{turn}"

    def __repr__(self) -> str:
        sides = (" ".join(map(str, [*self.pits(p), self.store(p)])) for p in NAMES)
        return f"<{' / '.join(sides)} {NAMES[self.mover][0]}>"

    def _repr_svg_(self) -> str:
        return Mancala(self.size).draw(self)


class ExtraTurn(MancalaBoard):
    """Equal to the plain board. Its type tells a picture on which side the last move was made."""

    __slots__ = ()


class Mancala(Game[MancalaBoard, int]):
    """Sow a pit's seeds counter-clockwise, into your own store and past your opponent's.

    A last seed in your store earns another turn. One in an empty pit of yours captures itself
    and the opposite pit, if that holds seeds; with `empty_capture`, even if it does not. When
    either side is empty, both players store what they have left. A game is worth South's store
    less North's.

    >>> game = Mancala()
    >>> state = game.after("3 6")  # the 3 ends in the store, so South moves twice
    >>> print(state)
    North  4  4  5  5  5  5
        0                    2
    South  4  4  0  5  5  0
    North to move
    >>> state.pits(MAX), state.store(MAX)
    ((4, 4, 0, 5, 5, 0), 2)
    """

    def __init__(self, pits: int = 6, seeds: int = 4, empty_capture: bool = False) -> None:
        self.pits = whole_number("pits", pits, 1, MOST_PITS)
        self.seeds = whole_number("seeds", seeds, 1, MOST_SEEDS)
        if empty_capture not in (True, False):
            raise ValueError(f"empty_capture={empty_capture!r} must be True or False.")
        self.empty_capture = bool(empty_capture)
        self.initial = MancalaBoard(_pack(([self.seeds] * self.pits + [0]) * 2), MAX, self.pits)

    def __repr__(self) -> str:
        rule = ", empty_capture=True" if self.empty_capture else ""
        return f"Mancala(pits={self.pits}, seeds={self.seeds}{rule})"

    def to_move(self, state: MancalaBoard) -> Player:
        return state.mover

    def actions(self, state: MancalaBoard) -> tuple[int, ...]:
        holes, mover, size = state
        side = SIDES[size][mover]
        # Adding 0111...1 to a hole carries into its top bit exactly when it holds a seed.
        return _pits_marked(side, holes + side.under_tops & side.tops)

    def result(self, state: MancalaBoard, move: int) -> MancalaBoard:
        holes, mover, size = state
        sides, opponent = SIDES[size], MIN if mover == MAX else MAX
        own, other = sides[mover], sides[opponent]
        try:
            start = own.places[move]
        except (KeyError, TypeError):
            raise self._illegal(state, move) from None
        seeds = holes >> start & HOLE
        if not seeds:
            raise self._illegal(state, move)
        change, last = _sowing(size, start, seeds, other.store)
        holes += change
        if holes >> last & HOLE == 1 and own.mask >> last & 1:
            opposite = 2 * size * BITS - last
            captured = holes >> opposite & HOLE
            if captured or self.empty_capture:
                holes += (captured + 1 << own.store) - (captured << opposite) - (1 << last)
        if not (holes & own.mask and holes & other.mask):
            holes = _sweep(holes, size)
        # tuple.__new__ skips the named tuple's constructor, which is written in Python.
        if last == own.store:
            return tuple.__new__(ExtraTurn, (holes, mover, size))
        return tuple.__new__(MancalaBoard, (holes, opponent, size))

    def is_terminal(self, state: MancalaBoard) -> bool:
        return not state.holes & SIDES[state.size][MAX].mask  # the last move swept both sides

    def utility(self, state: MancalaBoard) -> int:
        holes, _, size = state
        return (holes >> size * BITS & HOLE) - (holes >> (2 * size + 1) * BITS)

    def evaluate(self, state: MancalaBoard) -> int:
        """South's store less North's, so far."""
        return self.utility(state)

    def parse(self, text: str) -> MancalaBoard:
        """Read South's pits and store, North's, and the mover; or a board as it prints."""
        text, mover = split_mover(tidy(text).strip("<>"), ["S", "SOUTH"], ["N", "NORTH"])
        if mover is None and (word := re.search(r"(?<![A-Z])(S|SOUTH|N|NORTH)$", text)):
            text, mover = text[: word.start()], MAX if word[0][0] == "S" else MIN
        example = repr(self.initial).strip("<>")
        holes = _read_holes(text, self.pits, example)
        if mover is None:
            raise ValueError(f"Whose move is it? End the position with S or N: '{example}'.")
        if sum(holes) > MOST_IN_ALL:
            raise ValueError(f"The board has {sum(holes):,} seeds. The limit is {MOST_IN_ALL:,}.")
        board = MancalaBoard(_pack(holes), mover, self.pits)
        if any(board.pits(MAX)) and any(board.pits(MIN)):
            return board
        return board._replace(holes=_sweep(board.holes, self.pits))

    def draw(self, state: MancalaBoard, last: int | None = None) -> str:
        return pictures.board(state, _sown(state, last), self.actions(state))

    def _thumbnail(self, state: MancalaBoard, last: int | None = None) -> str:
        return pictures.thumbnail(state, _sown(state, last))

    def _grid(self, state: MancalaBoard) -> list[list[str]]:
        north = [state.store(MIN), *state.pits(MIN)[::-1], " "]
        south = [" ", *state.pits(MAX), state.store(MAX)]
        return [list(map(str, north)), list(map(str, south))]

    def _player_name(self, player: Player) -> str:
        return NAMES[player]

    def _illegal(self, state: MancalaBoard, move: object) -> ValueError:
        empty = [str(pit) for pit, seeds in enumerate(state.pits(state.mover), 1) if not seeds]
        if str(move) not in empty or self.is_terminal(state):
            return super()._illegal(state, move)
        legal = list_moves(self.actions(state))
        return ValueError(f"Pit {move} is empty. {NAMES[state.mover]} can play {legal}.")


def _sown(state: MancalaBoard, last: int | None) -> tuple[Player, int] | None:
    """Whose pit the last move was made from, and its number."""
    sower = state.mover if isinstance(state, ExtraTurn) else Player(-state.mover)
    return None if last is None else (sower, last)


def _pack(holes: Sequence[int]) -> int:
    return sum(seeds << BITS * hole for hole, seeds in enumerate(holes))


@lru_cache(maxsize=4096)
def _pits_marked(side: Side, tops: int) -> tuple[int, ...]:
    return tuple(pit for pit, place in side.places.items() if tops >> place & HOLE)


@lru_cache(maxsize=4096)
def _sowing(size: int, start: int, seeds: int, skipped: int) -> tuple[int, int]:
    """What sowing from a place adds to the board, and the place where its last seed falls."""
    change, place = -(seeds << start), start
    while seeds:
        place = (place + BITS) % ((2 * size + 2) * BITS)
        if place != skipped:
            change += 1 << place
            seeds -= 1
    return change, place


def _sweep(holes: int, size: int) -> int:
    """The board after each player has stored the seeds on their side."""
    board = MancalaBoard(holes, MAX, size)
    return sum(
        board.store(player) + sum(board.pits(player)) << side.store
        for player, side in SIDES[size].items()
    )


def _read_holes(text: str, size: int, example: str) -> list[int]:
    """The seeds in each hole, in sowing order."""
    rows = [
        words
        for line in re.split(r"[\r\n/]", text)
        if (words := re.findall(r"[^\s,;:|()\[\]]+", line))
    ]
    labels = [row.pop(0)[0] if row[0] in ("S", "SOUTH", "N", "NORTH") else "" for row in rows]
    for word in (word for row in rows for word in row):
        if not word.isdecimal() or len(word) > 9:
            raise ValueError(f"{word!r:.20} is not a number of seeds. Write it like '{example}'.")
    counts = [list(map(int, row)) for row in rows]
    shape = list(map(len, counts))
    if shape == [size, 2, size] and labels[0] != "S" and labels[2] != "N":  # as seen from above
        north, (north_store, south_store), south = counts
        return [*south, south_store, *north[::-1], north_store]
    if shape in ([size + 1] * 2, [2 * size + 2]) and labels[0] != "N" and "S" not in labels[1:]:
        return [seeds for row in counts for seeds in row]
    found = " + ".join(map(str, shape)) or "no"
    raise ValueError(
        f"The position has {found} numbers. It needs South's {size} pits and store, "
        f"then North's, in that order: '{example}'."
    )
