"""How a game's tree grows with depth: the curves that a search's work is held against."""

from dataclasses import dataclass
from math import ceil, floor
from random import Random
from typing import Any

from gametree.games.game import AnyGame

WALKS = 400


@dataclass(frozen=True)
class Growth:
    """The whole tree to some depth, as if every node had the same number of children."""

    leaves: float  # b^d
    plies: int  # d; less than the depth asked for, if the game ends sooner

    @property
    def branching(self) -> float:
        return float(self.leaves ** (1 / max(self.plies, 1)))

    @property
    def fewest(self) -> float:
        """The leaves that alpha-beta reads in the best order (Knuth and Moore, 1975)."""
        return self.branching ** ceil(self.plies / 2) + self.branching ** floor(self.plies / 2) - 1


def growth(game: AnyGame, state: Any, depths: list[int]) -> dict[int, Growth]:
    """An estimate for each depth. It is exact where all nodes of a ply have as many children.

    On average, the product of the numbers of moves along a random walk is the number of leaves.
    See Knuth, "Estimating the efficiency of backtrack programs" (1975).
    """
    rng, totals, longest = Random(0), [0] * (max(depths, default=0) + 1), 0
    for _ in range(WALKS):
        here, product = state, 1
        for ply in range(1, len(totals)):
            if not game.is_terminal(here):
                moves = list(game.actions(here))
                here, product = game.result(here, rng.choice(moves)), product * len(moves)
                longest = max(longest, ply)
            totals[ply] += product
    return {depth: Growth(totals[depth] / WALKS, min(depth, longest)) for depth in depths}
