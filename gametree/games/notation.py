"""Moves as people type and read them."""

from __future__ import annotations

import re
from collections.abc import Iterable, Sequence
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from gametree.games.game import Game, Move, State

MOST_LISTED = 30


def list_moves(moves: Sequence[object]) -> str:
    """Moves as a phrase: `1, 2 or 5`."""
    words = [str(move) for move in moves[:MOST_LISTED]]
    if len(moves) > MOST_LISTED:
        words.append(f"{len(moves) - MOST_LISTED} more")
    return " or ".join(filter(None, [", ".join(words[:-1]), *words[-1:]])) or "nothing"


def replay(game: Game[State, Move], moves: str | Iterable[Move]) -> State:
    """Play moves from the start. An illegal one is reported with its number."""
    state = game.initial
    given = re.findall(r"[^\s,;]+", moves) if isinstance(moves, str) else moves
    for number, move in enumerate(given, 1):
        legal = [] if game.is_terminal(state) else game.actions(state)
        matches = [m for m in legal if m == move or str(m) == move]
        if not matches:
            raise ValueError(f"Move {number}: {game._illegal(state, move)}")
        state = game.result(state, matches[0])
    return state
