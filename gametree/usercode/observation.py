"""The cheap run: what a student's function asked and answered, with no line followed."""

from dataclasses import dataclass
from typing import Any, Literal

from gametree.games.game import AnyGame
from gametree.search.base import listener, plies, root_state
from gametree.trace.failure import Failure
from gametree.usercode.run import Run
from gametree.usercode.signature import Function

Path = tuple[Any, ...]


@dataclass(frozen=True)
class Observation:
    outcome: Literal["returned", "raised", "too-long"]
    returned: Any  # just as it came
    value: Any  # the number in it, with the function's own sign; None if there is none
    move: Any
    has_move: bool  # whether it had a place for a move, even if that held None
    visited: tuple[Path, ...]  # each node once, in the order of the first question about it
    leaves: tuple[Path, ...]  # those whose utility or estimate was read, each once, in order
    reads: tuple[Path, ...]  # the same, with a leaf again whenever the function came back to it
    calls: int  # questions to the game
    error: Failure | None


def observe(
    function: Function,
    game: AnyGame,
    state: Any = None,
    *,
    depth: int | None = None,
    max_calls: float = 5_000_000,
    seconds: float = 10,
) -> Observation:
    """Call a search function at the root, and report what it did.

    With no `depth` there is no limit, whatever the function's default. A function that asks the
    game more than `max_calls` questions, runs for more than `seconds` or recurses without end is
    stopped. Raises `CannotCall` if its parameters are not understood, or it takes no depth and is
    given one.

    >>> from gametree import Tree, alphabeta
    >>> seen = observe(alphabeta, Tree([[3, 12], [2, 4]]))
    >>> seen.value, seen.move, seen.leaves
    (3, 0, ((0, 0), (0, 1), (1, 0)))
    """
    state = root_state(game, state)
    run = Run(function, game, state, plies(depth), {}, max_calls=max_calls, seconds=seconds)
    token = listener.set(None)
    try:
        run.go()
    finally:
        listener.reset(token)
    spy, failure, answer = run.spy, run.failure, run.answer
    return Observation(
        outcome="returned" if not failure else "too-long" if failure.too_long else "raised",
        returned=run.returned,
        value=answer.value,
        move=answer.move,
        has_move=answer.has_move,
        visited=tuple(spot.path for spot in spy.visited),
        leaves=tuple(spot.path for spot in dict.fromkeys(spy.reads)),
        reads=tuple(spot.path for spot in spy.reads),
        calls=spy.calls,
        error=failure,
    )
