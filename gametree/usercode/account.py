"""All that a run did at one node."""

from __future__ import annotations

from bisect import bisect_right
from collections.abc import Iterator
from dataclasses import dataclass, field
from math import inf
from typing import Any

from gametree.games.game import CHANCE, MAX, AnyGame, Player
from gametree.trace.bounds import Bounds
from gametree.usercode.spy import SeenNode

UNKNOWN = (-inf, inf)


@dataclass(eq=False, slots=True)
class NodeLog:
    """A student's search has one visit for each node, however often it comes back."""

    spot: SeenNode
    row: int
    parent: NodeLog | None
    player: Player
    moves: list[Any]
    children: list[NodeLog] = field(default_factory=list)  # those visited, in that order
    returned: float | None = None  # by the last call, with the function's own sign
    worth: float | None = None  # of a leaf, for MAX
    first: int = -1  # steps
    last: int = -1
    closed: bool = False  # whether the last step is its own, and not just one below it
    is_cut: bool = False
    bounds: list[tuple[int, Bounds]] = field(default_factory=list)  # each from a step onwards
    windows: list[tuple[int, Bounds]] = field(default_factory=list)  # likewise, from MAX's side

    def upwards(self) -> Iterator[NodeLog]:
        """Itself, and then its ancestors."""
        account: NodeLog | None = self
        while account:
            yield account
            account = account.parent

    def bounds_at(self, step: float = inf) -> Bounds:
        return _latest(self.bounds, step) or UNKNOWN

    def window_at(self, step: float) -> Bounds | None:
        return _latest(self.windows, step)

    def backed_up(self, game: AnyGame) -> Bounds:
        """What the children's bounds so far prove. A move not yet tried could be worth anything."""
        known = [child.bounds_at() for child in self.children]
        known += [UNKNOWN] * (len(known) < len(self.moves) or not known)
        if self.player != CHANCE:
            lows, highs = zip(*known, strict=True)
            return (max(lows), max(highs)) if self.player == MAX else (min(lows), min(highs))
        if any(low < high for low, high in known):
            return UNKNOWN
        mean = sum(
            chance * child.bounds_at()[0]
            for move, chance in game.chances(self.spot.state)
            for child in self.children
            if child.spot.path[-1] == move
        )
        return mean, mean

    def proof(self) -> tuple[NodeLog, NodeLog] | None:
        """Why the moves that were skipped here could not matter, if the leaves read showed it.

        That takes two nodes on the way here, the lower one first: at one, MAX is sure of as much
        as MIN can hold the other to. Whatever α and β the function held plays no part.
        """
        way = []
        for account in self.upwards():
            if account.player == CHANCE:
                break
            way.append(account)

        def sure(account: NodeLog) -> float:
            low, high = account.bounds_at(self.last)
            return low if account.player == MAX else -high

        for place, lower in enumerate(way):
            rivals = [account for account in way[:place:-1] if account.player != lower.player]
            upper = max(rivals, key=sure, default=None)
            if upper and min(sure(lower), sure(upper)) > -inf and sure(lower) >= -sure(upper):
                return lower, upper
        return None


def _latest(changes: list[tuple[int, Bounds]], step: float) -> Bounds | None:
    place = bisect_right(changes, step, key=lambda change: change[0])
    return changes[place - 1][1] if place else None
