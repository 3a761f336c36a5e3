"""The compiled Othello engine as a player."""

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


class Report(NamedTuple):
    """What the engine's deepest finished pass found."""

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
        Search(depth=self.depth, seconds=self.seconds)  # refuses limits that make no sense

    def __call__(self, game: AnyGame, state: Any = None) -> str:
        return self._think(game, state).move

    def _move_with_reasons(self, game: AnyGame, state: Any, default_seconds: float) -> Decision:
        report = replace(self, seconds=self.seconds or default_seconds)._think(game, state)
        return Decision(report.move, report)

    def _think(self, game: AnyGame, state: Any) -> Report:
        state = root_state(game, state)
        if reason := obstacle(game):
            raise ValueError(reason)
        engine.check_position(game, state)
        choices(game, state)
        from gametree.engine.solver import Solver

        deadline = None

        def watch(_solver: "Solver") -> None:
            if deadline and monotonic() > deadline:
                raise TimeoutError

        solver = Solver(state, threads=1, megabytes=MEGABYTES, watch=watch)
        with closing(solver.team), suppress(TimeoutError):
            for verdict in solver.deepen(self.depth):
                last = verdict
                if self.seconds and not deadline:  # the first pass may have had to compile
                    deadline = monotonic() + self.seconds
        return Report(
            last.move, last.score * state.mover, last.depth, last.exact, solver.team.nodes
        )


def obstacle(game: AnyGame) -> str | None:
    """Why the engine cannot play a game, if it cannot."""
    if not engine.can_play(game):
        return f"The engine plays only gt.Othello, not {game!r:.40}. Try the level 'hard'."
    return None if engine.installed() else f"The engine is not installed. {engine.HOW_TO_INSTALL}"
