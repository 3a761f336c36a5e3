"""What a Mancala board offers the player whose turn it is, read off without making a move.

`mine` and `theirs` are the two rows of pits, each from its owner's pit 1.
"""

from collections.abc import Sequence
from typing import Any

from gametree.games.mancala import MancalaBoard

Row = Sequence[int]


def rows(board: MancalaBoard) -> tuple[Row, Row]:
    """The mover's pits, and the opponent's."""
    mover = board.mover
    return board.pits(mover), board.pits(-mover)  # type: ignore[arg-type]


def extra_turns(mine: Row) -> int:
    """How many pits would drop their last seed in the store."""
    size = len(mine)
    return sum((pit + seeds) % (2 * size + 1) == size for pit, seeds in enumerate(mine))


def best_capture(mine: Row, theirs: Row) -> int:
    """The most seeds that one sowing would take from the opponent's row."""
    size, best = len(mine), 0
    lap = 2 * size + 1  # every hole but the opponent's store
    for pit, seeds in enumerate(mine):
        laps, last = divmod(pit + seeds, lap)
        # A whole lap ends in the pit that it emptied. More than a lap leaves no pit empty.
        if last < size and (seeds == lap or (0 < seeds < lap and not mine[last])):
            best = max(best, theirs[size - 1 - last] + laps)
    return best


def mancala_board(state: Any, user: str, instead: str) -> MancalaBoard:
    """The state, if it is Mancala's."""
    if not isinstance(state, MancalaBoard):
        raise TypeError(f"{user} needs a Mancala board, not {state!r:.40}. {instead}")
    return state
