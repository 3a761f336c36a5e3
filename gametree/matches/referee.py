"""Playing one game by the rules of the tournament."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass, replace
from functools import cached_property
from pickle import loads
from time import perf_counter
from traceback import extract_tb
from typing import Any

from gametree.agents.basic import choices, legal
from gametree.games.game import CHANCE, MAX, Player
from gametree.matches.copies import seeded
from gametree.matches.match import Match
from gametree.matches.schedule import Fixture

LONGEST_GAME = 10_000  # plies
LONGEST_REASON = 300


@dataclass(frozen=True)
class PickledAgents:
    """All that another process needs to play some games. The game and the agents are packed."""

    game: bytes  # with the state that play starts from
    agents: dict[str, bytes]
    seed: int | str
    seconds: float | None

    def only(self, fixtures: Iterable[Fixture]) -> "PickledAgents":
        names = {name for fixture in fixtures for name in (fixture.first, fixture.second)}
        return replace(self, agents={name: self.agents[name] for name in names})


@dataclass(frozen=True)
class Played(Fixture):
    """A finished game. `moves` are all of them, from the start, with the opening's."""

    moves: tuple[Any, ...]
    winner: str | None
    utility: float | None  # from MAX's side; `None` after a forfeit
    forfeit: str | None  # why the loser forfeited
    turns: dict[str, int]  # by agent: the moves that it chose
    seconds: dict[str, float]  # and the time that they took

    @property
    def loser(self) -> str | None:
        return {self.first: self.second, self.second: self.first, None: None}[self.winner]

    @cached_property
    def line(self) -> tuple[str, str, str]:
        """Equal for two games if one repeats the other."""
        return self.first, self.second, repr(self.moves)


Watcher = Callable[[Played], None]
"""Called before each move, with how the game ends if the agent now to move never answers."""


def referee(kit: PickledAgents, fixture: Fixture, watcher: Watcher | None = None) -> Played:
    """Play a game. A fault in an agent is a forfeit, and a fault in the game is an error."""
    with seeded(f"{kit.seed} {fixture.round} {fixture.first!r} {fixture.second!r}"):
        game, state = loads(kit.game)
        match = Match(game, state, seed=f"{kit.seed} dice {fixture.round}")  # one for the pair
        side = Player(game.to_move(state) or MAX)
        names = {side: fixture.first, Player(-side): fixture.second}
        agents = {name: loads(kit.agents[name]) for name in names.values()}
        turns, seconds = dict.fromkeys(agents, 0), dict.fromkeys(agents, 0.0)

        def outcome(winner: str | None, utility: float | None, forfeit: str | None) -> Played:
            return Played(
                **vars(fixture),
                moves=tuple(turn.move for turn in match.turns),
                winner=winner,
                utility=utility,
                forfeit=forfeit,
                turns=turns,
                seconds=seconds,
            )

        for move in fixture.opening:
            match.play(move)
        while not match.over:
            if len(match.turns) >= LONGEST_GAME:
                raise ValueError(
                    f"Game {fixture.number} is still going after {LONGEST_GAME:,} plies. "
                    "Give the game a rule that ends it."
                )
            if (mover := game.to_move(match.state)) == CHANCE:
                match.advance()
                continue
            choices(game, match.state)
            name, opponent = names[mover], names[Player(-mover)]
            if watcher:
                watcher(outcome(opponent, None, "never answered"))
            start = perf_counter()
            try:
                move = agents[name](game, match.state)
            except (Exception, SystemExit) as error:
                return outcome(opponent, None, _raised(error))
            taken = perf_counter() - start
            turns[name] += 1
            seconds[name] += taken
            if kit.seconds and taken > kit.seconds:
                return outcome(opponent, None, overran(kit.seconds))
            try:
                move = legal(game, match.state, move)
            except Exception as error:
                return outcome(opponent, None, f"played an illegal move: {error}"[:LONGEST_REASON])
            match.play(move)
        utility = game.utility(match.state)
        return outcome(names[Player(1 if utility > 0 else -1)] if utility else None, utility, None)


def overran(seconds: float) -> str:
    return f"took more than {seconds:g} s over a move"


def _raised(error: BaseException) -> str:
    place = extract_tb(error.__traceback__)[-1]
    what = f"{type(error).__name__}: {error}".removesuffix(": ")[:LONGEST_REASON]
    return f"raised {what}" + (
        "" if place.filename == __file__ else f" (in {place.name}, line {place.lineno})"
    )
