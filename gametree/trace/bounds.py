"""What the leaves that were read prove about each node."""

import numpy as np

from gametree.games.game import MAX, MIN
from gametree.trace.rows import Column, Rows

Bounds = tuple[float, float]


def prove_bounds(rows: Rows) -> tuple[Column, Column]:
    """The lowest and the highest value that each visited node could have.

    This is minimax on intervals, a ply at a time from the bottom up. It uses no window and no
    inner node's returned value, so it holds under every convention.
    """
    parent, player, ply = rows["parent"], rows["player"].copy(), rows["ply"].copy()
    low = np.select([player == MAX, player == MIN], [-np.inf, np.inf], rows["value"])
    high = low.copy()
    # A move that was never tried could be worth anything.
    unfinished = rows.child_counts() < rows["width"]
    high[unfinished & (player == MAX)] = np.inf
    low[unfinished & (player == MIN)] = -np.inf
    for level in range(ply.max(), 0, -1):
        children = np.flatnonzero(ply == level)
        for side, pick in ((MAX, np.maximum), (MIN, np.minimum)):
            group = children[player[parent[children]] == side]
            pick.at(low, parent[group], low[group])
            pick.at(high, parent[group], high[group])
    return low, high
