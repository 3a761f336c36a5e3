"""What the leaves that were read, and any table entries used, prove about each node."""

from itertools import groupby
from math import inf

import numpy as np

from gametree.games.game import MAX, MIN, Player
from gametree.search.exact import Outcomes, average_with, exact
from gametree.search.table import Entry
from gametree.trace.rows import Column, Rows

Bounds = tuple[float, float]
"""The lowest and the highest that a value can be. An exact value is both."""

UNKNOWN: Bounds = (-inf, inf)


def as_seen(bounds: Bounds, side: int) -> Bounds:
    """A range of MAX's values from one player's side: for MIN it is negated and swapped."""
    return bounds if side > 0 else (-bounds[1], -bounds[0])


def back_up(player: Player, *children: Bounds) -> Bounds:
    """A node's bounds, from those of its children. This is minimax on intervals.

    A move that was never tried could be worth anything, so give `UNKNOWN` for it.

    >>> back_up(MIN, (2, 2), UNKNOWN)
    (-inf, 2)
    """
    pick = min if player == MIN else max
    lows, highs = zip(*children, strict=True)
    return pick(lows), pick(highs)


def prove_bounds(rows: Rows) -> tuple[Column, Column]:
    """The lowest and the highest value that each visited node could have.

    This is `back_up` for all the rows at once, a ply at a time from the bottom up. It uses no
    window and no inner node's returned value, so it holds under every convention. A chance node
    in a search that prunes nothing keeps its value.
    """
    parent, player, levels = rows.parent, rows["player"].copy(), rows["level"].copy()
    low = np.select([player == MAX, player == MIN], [-np.inf, np.inf], rows["value"])
    floor, ceiling = rows.leaf_range or UNKNOWN
    if outcomes := rows.noted(Outcomes):  # averages are worked out in fractions, as in the search
        low = np.array([exact(value) for value in low.tolist()], object)
        floor, ceiling = exact(floor), exact(ceiling)
    high = low.copy()
    for row, entry in rows.noted(Entry).items():
        low[row], high[row] = max(entry.low, floor), min(entry.high, ceiling)
    # A move that was never tried could be worth anything that a leaf can.
    unfinished = rows.untried() > 0
    high[unfinished & (player == MAX)] = ceiling
    low[unfinished & (player == MIN)] = floor
    for level in range(int(levels.max()), 0, -1):
        children = np.flatnonzero((levels == level) & rows.is_final)
        for side, pick in ((MAX, np.maximum), (MIN, np.minimum)):
            group = children[player[parent[children]] == side]
            pick.at(low, parent[group], low[group])
            pick.at(high, parent[group], high[group])
        if outcomes:
            for row, siblings in groupby(children.tolist(), key=parent.item):
                if note := outcomes.get(row):
                    seen = list(siblings)
                    low[row] = average_with(floor, note.probabilities, low[seen])
                    high[row] = average_with(ceiling, note.probabilities, high[seen])
    return low, high
