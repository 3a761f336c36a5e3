"""What an opening book knows about one position."""

from typing import NamedTuple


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
