"""The compiled Othello engine as a player."""

from __future__ import annotations

from contextlib import closing, suppress
from dataclasses import dataclass, replace
from time import monotonic
from typing import TYPE_CHECKING, Any, NamedTuple

from gametree import engine
from gametree.agents.basic import Decision, Search, choices
from gametree.games.game import AnyGame
from gametree.search.base import root_state
from gametree.text import show_signed

if TYPE_CHECKING:
    from gametree.engine.solver import Solver

MEGABYTES = 32


@dataclass(frozen=True, kw_only=True)
class Engine:
    """Plays Othello by the search of `gt.solve`, until `depth` or `seconds` runs out.

    It needs Numba. It uses one thread, so with `seconds=None` a `depth` always gives one move.

    >>> from gametree import Othello
    >>> Engine(depth=4)(Othello(4), "XO-- ---- ---- ---- X")
    'c1'
    """

    depth: int | None = None
    seconds: float | None = 1

    def __post_init__(self) -> None:
        Search(depth=self.depth, seconds=self.seconds)  # raises an error if a limit is not valid

    def __call__(self, game: AnyGame, state: Any = None) -> str:
        return self._search(game, state).move

    def _move_with_reasons(self, game: AnyGame, state: Any, default_seconds: float) -> Decision:
        report = replace(self, seconds=self.seconds or default_seconds)._search(game, state)
        return Decision(report.move, report)

    def _search(self, game: AnyGame, state: Any) -> EngineReport:
        """Search deeper and deeper, until the depth is reached or the time runs out."""
        state = root_state(game, state)
        if reason := engine_unavailable(game):
            raise ValueError(reason)
        engine.check_position(game, state)
        choices(game, state)  # raises an error if there is no move to choose
        from gametree.engine.solver import Solver

        deadline = None

        def poll(_solver: Solver) -> None:
            if deadline and monotonic() > deadline:
                raise TimeoutError

        solver = Solver(state, threads=1, megabytes=MEGABYTES, poll=poll)
        with closing(solver.threads), suppress(TimeoutError):
            for outcome in solver.deepen(self.depth):
                last = outcome
                if self.seconds and not deadline:  # time starts after any compiling
                    deadline = monotonic() + self.seconds
        return EngineReport(
            last.move, last.score * state.mover, last.depth, last.exact, solver.threads.nodes
        )


class EngineReport(NamedTuple):
    """What the engine's deepest finished search found."""

    move: str
    value: int  # Black's lead in discs
    depth: int
    exact: bool
    nodes: int  # in all passes

    @property
    def summary(self) -> str:
        return (
            f"The move is worth {show_signed(self.value)} in discs from Black's side. "
            f"The engine visited {self.nodes:,} positions in compiled code, which leaves "
            "no trace to step through. The level hard has one."
        )


def engine_unavailable(game: AnyGame) -> str | None:
    """The reason why the engine cannot play a game, or `None` if it can."""
    if not engine.can_play(game):
        return f"The engine plays only gt.Othello, not {game!r:.40}. Try the level 'hard'."
    return None if engine.installed() else f"The engine is not installed. {engine.HOW_TO_INSTALL}"
