"""Mancala, by the rules of Kalah. South moves first and is MAX."""

import re

from gametree.games import mancala_picture as pictures
from gametree.games.game import MAX, MIN, Game, Player
from gametree.games.kalah import HOLE, Side, pack, side_of
from gametree.games.notation import list_moves
from gametree.games.positions import split_mover, tidy, whose_turn
from gametree.options import check_flags, whole_number

MOST_PITS, MOST_SEEDS = 32, 500
MOST_IN_ALL = 2 * MOST_PITS * MOST_SEEDS  # under 2**15, so each hole's top bit is spare
NAMES = {MAX: "South", MIN: "North"}


class MancalaBoard(tuple[int, Side, int]):
    """A position. Read it with `pits(player)`, `store(player)`, `lead` and `mover`.

    It holds the packed holes, the mover's side, and the lead. A named tuple would take twice as
    long to make.
    """

    __slots__ = ()

    @property
    def mover(self) -> Player:
        return self[1].player

    @property
    def size(self) -> int:
        """How many pits a player has."""
        return self[1].size

    @property
    def lead(self) -> int:
        """South's store less North's."""
        return self[2]

    def pits(self, player: Player) -> tuple[int, ...]:
        """The seeds in each of a player's pits, from pit 1."""
        return self._side(player).pits(self[0])

    def store(self, player: Player) -> int:
        """The seeds in a player's store."""
        return self[0] >> self._side(player).store & HOLE

    def _side(self, player: Player) -> Side:
        if player not in NAMES:
            raise ValueError(f"{player!r} is not a player. South is gt.MAX and North is gt.MIN.")
        return side_of(self.size, player)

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
        check_flags(empty_capture=empty_capture)
        self.empty_capture = bool(empty_capture)
        holes = pack(([self.seeds] * self.pits + [0]) * 2)
        self.initial = MancalaBoard((holes, side_of(self.pits, MAX), 0))

    def __repr__(self) -> str:
        rule = ", empty_capture=True" if self.empty_capture else ""
        return f"Mancala(pits={self.pits}, seeds={self.seeds}{rule})"

    def to_move(self, state: MancalaBoard) -> Player:
        return state[1].player

    def actions(self, state: MancalaBoard) -> tuple[int, ...]:
        side = state[1]
        return side.marked_pits[state[0] + side.under_tops & side.tops]

    def result(self, state: MancalaBoard, move: int) -> MancalaBoard:
        holes, side, lead = state
        try:
            change, gain, last, at_home = side.sowings[holes & side.pit_masks[move]]
        except (KeyError, TypeError):
            raise self._illegal(state, move) from None
        holes += change
        lead += gain
        if at_home and holes >> last & HOLE == 1:
            holes, lead = side.settle(side.capture(holes, last, self.empty_capture))
        elif move == side.size and not holes & side.mask:  # any other pit sows into its own side
            holes, lead = side.settle(holes)
        if last == side.store:
            return ExtraTurn((holes, side, lead))
        return MancalaBoard((holes, side.other, lead))

    def is_terminal(self, state: MancalaBoard) -> bool:
        return not state[0] & state[1].mask  # the last move swept both sides

    def utility(self, state: MancalaBoard) -> int:
        return state[2]

    def evaluate(self, state: MancalaBoard) -> int:
        """South's store less North's, so far."""
        return state[2]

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
        side = side_of(self.pits, mover)
        packed, lead = side.settle(pack(holes))
        return MancalaBoard((packed, side, lead))

    def draw(self, state: MancalaBoard, last: int | None = None) -> str:
        return pictures.draw_board(state, _sown(state, last), self.actions(state))

    def _thumbnail(self, state: MancalaBoard, last: int | None = None) -> str:
        return pictures.draw_thumbnail(state, _sown(state, last))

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
