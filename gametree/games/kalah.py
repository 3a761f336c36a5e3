"""Mancala's sowing, worked out on a board that is packed into one integer.

Each hole has 16 bits, in sowing order: South's pits, South's store, North's pits, North's store.
A whole sowing is then a single addition. A hole's *place* is the number of its lowest bit.
"""

from __future__ import annotations

from collections.abc import Iterable
from functools import cache

from gametree.games.game import MAX, MIN, Player
from gametree.games.memo import Memo

BITS = 16
HOLE = (1 << BITS) - 1

Sowing = tuple[int, int, int, bool]
"""What a sowing adds to the board and to South's lead, the place where its last seed falls, and
whether that is one of the sower's pits."""


def pack(holes: Iterable[int]) -> int:
    return sum(seeds << BITS * hole for hole, seeds in enumerate(holes))


class Side:
    """Where one player's holes are, and what sowing from them does. Get one from `side_of`."""

    other: Side

    def __init__(self, size: int, player: Player) -> None:
        self.size, self.player = size, player
        first = 0 if player == MAX else size + 1
        self.places = {pit: BITS * (first + pit - 1) for pit in range(1, size + 1)}
        self.store = BITS * (first + size)
        self.pit_masks = {pit: HOLE << place for pit, place in self.places.items()}
        self.mask = sum(self.pit_masks.values())
        # Adding 0111...1 to a hole carries into its top bit exactly when it holds a seed.
        self.tops = self.mask // HOLE << BITS - 1
        self.under_tops = self.tops - self.mask // HOLE
        self.marked_pits = Memo(self._marked_pits)
        self.sowings = Memo(self._sowing)

    def pits(self, holes: int) -> tuple[int, ...]:
        return tuple(holes >> place & HOLE for place in self.places.values())

    def capture(self, holes: int, last: int, even_if_empty: bool) -> int:
        """The board after a last seed has fallen in an empty pit, at the place `last`."""
        opposite = 2 * self.size * BITS - last
        captured = holes >> opposite & HOLE
        if captured or even_if_empty:
            return holes + (captured + 1 << self.store) - (captured << opposite) - (1 << last)
        return holes

    def settle(self, holes: int) -> tuple[int, int]:
        """The board, swept into the stores if a side is empty, and South's store less North's."""
        other = self.other
        if not (holes & self.mask and holes & other.mask):
            for side in (self, other):
                holes += (sum(side.pits(holes)) << side.store) - (holes & side.mask)
        return holes, self.player * ((holes >> self.store & HOLE) - (holes >> other.store & HOLE))

    def _marked_pits(self, tops: int) -> tuple[int, ...]:
        return tuple(pit for pit, mask in self.pit_masks.items() if tops & mask)

    def _sowing(self, picked_up: int) -> Sowing:
        """`picked_up` is a packed board that holds one pit's seeds and nothing else."""
        if not picked_up:
            raise KeyError("an empty pit cannot be sown")
        place = (picked_up.bit_length() - 1) // BITS * BITS
        change, gain, seeds = -picked_up, 0, picked_up >> place
        while seeds:
            place = (place + BITS) % ((2 * self.size + 2) * BITS)
            if place != self.other.store:
                change += 1 << place
                gain += self.player * (place == self.store)
                seeds -= 1
        return change, gain, place, place in self.places.values()

    def __reduce__(self) -> tuple[object, ...]:
        return side_of, (self.size, self.player)


def side_of(size: int, player: Player) -> Side:
    """The one `Side` for this player and number of pits, so that sides compare by identity."""
    return _sides(size)[player]


@cache
def _sides(size: int) -> dict[Player, Side]:
    south, north = Side(size, MAX), Side(size, MIN)
    south.other, north.other = north, south
    return {MAX: south, MIN: north}
