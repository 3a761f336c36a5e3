"""The compiled Othello solver. It needs Numba, which the extra `engine` installs.

Read the files in this order:

    bitboards   the rules, as shifts and masks
    stability   discs that can never be flipped, which limit the score
    endgame     null-window alpha-beta for the last few squares
    patterns    an estimate of the final score, from learned weights
    ordering    which move to try first
    table       what is known about positions, shared by all threads
    search      null-window alpha-beta with all of the above
    solver      MTD(f) and iterative deepening on top, in plain Python
    train       learning the weights by self-play

You can skip the others, which support those:

    intrinsics  how functions are compiled, and some processor instructions
    simd        one instruction that works on four numbers at once
    threads     running one search on several threads
    progress    the line of text that a long solve shows

This file works without Numba. `gt.solve` calls its `try_solve`.
"""

import sys
from importlib.util import find_spec
from typing import Any

from gametree.environment import IN_BROWSER
from gametree.games.game import MAX, MIN, AnyGame
from gametree.games.othello import BOARD, Othello, OthelloBoard, count_empty

SLOW_FROM = 14  # empty squares. With this many, plain Python is slow enough for a warning.
HOW_TO_INSTALL = (
    "It needs Numba, which cannot run in a browser."
    if IN_BROWSER
    else "Add Numba with `pip install numba` (in a notebook, `%pip install numba`), "
    "or start the lessons with `uv run --extra engine gametree lab`."
)


def try_solve(
    game: AnyGame, state: Any, threads: int | None, megabytes: int, progress: bool
) -> tuple[int, list[str], int] | None:
    """The value, the perfect line and the nodes visited, or `None` if the engine cannot do it."""
    if not can_play(game):
        return None
    check_position(game, state)
    if game.is_terminal(state):
        return None
    if installed():
        from gametree.engine.progress import solve_with_progress

        return solve_with_progress(state, threads, megabytes, progress)
    if progress and count_empty(state) >= SLOW_FROM:
        print(
            f"Solving {count_empty(state)} empty squares in plain Python may take very "
            f"long. The compiled engine is far faster. {HOW_TO_INSTALL}",
            file=sys.stderr,
        )
    return None


def installed() -> bool:
    """Whether Numba is installed. Asking does not import it."""
    return find_spec("numba") is not None


def can_play(game: AnyGame) -> bool:
    """Whether a game is Othello itself. A subclass or a patched copy may have other rules."""
    return type(game) is Othello and vars(game).keys() == vars(Othello()).keys()


def check_position(game: AnyGame, state: object) -> None:
    """Raise an error if a state is not a position of this game. Compiled code does not check."""
    size = game.initial.size
    if not (
        isinstance(state, OthelloBoard)
        and state.size == size
        and state.mover in (MAX, MIN)
        and not state.black & state.white
        and not (state.black | state.white) & ~BOARD[size]
    ):
        raise ValueError(
            f"{state!r:.90} is not a position of {game!r}. "
            "Make one with game.after(moves) or game.parse(text)."
        )
