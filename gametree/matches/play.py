"""`gt.play`: a board to play on."""

from __future__ import annotations

from typing import TYPE_CHECKING, Any

from gametree.agents.basic import Agent
from gametree.games.game import AnyGame, Player
from gametree.matches.levels import DEFAULT_LEVEL, PERSON
from gametree.matches.seating import seat

if TYPE_CHECKING:
    from gametree.matches.board import Playing


def play(
    game: AnyGame,
    state: Any = None,
    *,
    opponent: Agent | str = DEFAULT_LEVEL,
    player: Agent | str = PERSON,
    side: Player | str | None = None,
    seed: int | None = None,
) -> Playing:
    """A board for a notebook, with undo, hints and a "Why?" that opens the computer's search.

    `player` and `opponent` are each "person", a level ("random", "easy", "medium", "hard" or, for
    Othello, "engine") or any function `agent(game, state)` that returns a move. `player` moves
    first, unless `side` names the other side. `seed` fixes the dice and the "random" level.

    The call returns at once, and nobody moves until the board is on the screen. The board has the
    current `state`, the `moves` so far, and the `trace` that "Why?" is showing.

    >>> from gametree import TicTacToe
    >>> play(TicTacToe(), "X.. ... ...", opponent="easy")
    X . .
    . . .
    . . .
    O to move.
    """
    from gametree.matches.board import Playing

    return Playing(*seat(game, state, player=player, opponent=opponent, side=side, seed=seed))
