"""One game of a tournament: who plays in it, and how it is played fairly.

`referee` plays a `Fixture` and returns a `Played`. Each game unpickles its own copies of the game
and the agents, and seeds the random generators. So its result does not depend on which process
plays it, or on the games that were played before it.
"""

import io
import random
import sys
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import contextmanager, suppress
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import combinations
from pickle import loads
from threading import RLock
from time import perf_counter
from traceback import extract_tb
from typing import Any

import cloudpickle

from gametree.agents.basic import choices, legal
from gametree.agents.openings import Opening
from gametree.games.game import CHANCE, MAX, Player
from gametree.matches.match import Match

_random_lock = RLock()  # threads share the `random` module, so only one may play at a time

LONGEST_GAME = 10_000  # plies
LONGEST_REASON = 300  # characters


@dataclass(frozen=True)
class Fixture:
    """A game to be played. `first` has the side that moves first at the start of the game."""

    number: int
    round: int  # the games of one round share an opening
    first: str
    second: str
    opening: Opening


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
        """The players and the moves. It is the same for two games if one repeats the other."""
        return self.first, self.second, repr(self.moves)


@dataclass(frozen=True)
class PickledAgents:
    """The pickled game and agents, and all else that a process needs to play some games."""

    game: bytes  # with the state that play starts from
    agents: dict[str, bytes]
    seed: int | str
    seconds: float | None

    def only(self, fixtures: Iterable[Fixture]) -> "PickledAgents":
        """A copy with only the agents that play in these games."""
        names = {name for fixture in fixtures for name in (fixture.first, fixture.second)}
        return replace(self, agents={name: self.agents[name] for name in names})


BeforeMove = Callable[[Played], None]
"""A function that is called before each move, with the result if that move never comes."""


def schedule(names: Sequence[str], openings: Sequence[Opening]) -> list[list[Fixture]]:
    """A round for each opening. In it, each two agents play twice, once from each side."""
    pairings = [pair for a, b in combinations(names, 2) for pair in ((a, b), (b, a))]
    return [
        [
            Fixture(index * len(pairings) + place, index + 1, first, second, opening)
            for place, (first, second) in enumerate(pairings, 1)
        ]
        for index, opening in enumerate(openings)
    ]


def referee(
    pickled: PickledAgents, fixture: Fixture, before_move: BeforeMove | None = None
) -> Played:
    """Play a game. If an agent fails, it forfeits. If the game itself fails, that is an error."""
    with seeded(f"{pickled.seed} {fixture.round} {fixture.first!r} {fixture.second!r}"):
        game, state = loads(pickled.game)
        # All the games of a round get the same dice, so that luck favours neither agent.
        match = Match(game, state, seed=f"{pickled.seed} dice {fixture.round}")
        side = Player(game.to_move(state) or MAX)
        names = {side: fixture.first, Player(-side): fixture.second}
        agents = {name: loads(pickled.agents[name]) for name in names.values()}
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
            choices(game, match.state)  # having no moves is the game's fault, not the agent's
            name, opponent = names[mover], names[Player(-mover)]
            if before_move:
                before_move(outcome(opponent, None, "never answered"))
            start = perf_counter()
            try:
                move = agents[name](game, match.state)
            except (Exception, SystemExit) as error:
                return outcome(opponent, None, _error_reason(error))
            elapsed = perf_counter() - start
            turns[name] += 1
            seconds[name] += elapsed
            if pickled.seconds and elapsed > pickled.seconds:
                return outcome(opponent, None, timeout_reason(pickled.seconds))
            try:
                move = legal(game, match.state, move)
            except Exception as error:
                return outcome(opponent, None, f"played an illegal move: {error}"[:LONGEST_REASON])
            match.play(move)
        utility = game.utility(match.state)
        return outcome(names[Player(1 if utility > 0 else -1)] if utility else None, utility, None)


def timeout_reason(seconds: float) -> str:
    return f"took more than {seconds:g} s over a move"


def _error_reason(error: BaseException) -> str:
    """The reason for a forfeit by an exception, with the line of the agent that raised it."""
    place = extract_tb(error.__traceback__)[-1]
    what = f"{type(error).__name__}: {error}".removesuffix(": ")[:LONGEST_REASON]
    return f"raised {what}" + (
        "" if place.filename == __file__ else f" (in {place.name}, line {place.lineno})"
    )


@contextmanager
def seeded(seed: str) -> Iterator[None]:
    """Seed `random` and `numpy.random` for one game, and restore them afterwards."""
    import numpy

    with _random_lock:
        python_state, numpy_state = random.getstate(), numpy.random.get_state()
        random.seed(seed)
        numpy.random.seed(random.getrandbits(32))
        try:
            yield
        finally:
            random.setstate(python_state)
            numpy.random.set_state(numpy_state)


class GamePickler:
    """Pickles games and agents, together with any code that a notebook defines for them.

    Use it in a `with` block. Unpickling a notebook's class in the notebook's own process overwrites
    the class's members, so the end of the block puts them back.
    """

    def __init__(self) -> None:
        self._classes: dict[type, dict[str, Any]] = {}

    def dumps(self, obj: object, name: str) -> bytes:
        file = io.BytesIO()
        try:
            _Pickler(file, self._classes).dump(obj)
        except Exception as error:
            raise TypeError(
                f"{name} cannot be copied, and each game needs a copy of its own: {error}. "
                "It must not hold, or use as a global, an open file, a lock or a widget."
            ) from error
        return file.getvalue()

    def __enter__(self) -> "GamePickler":
        return self

    def __exit__(self, *_: object) -> None:
        for cls, members in self._classes.items():
            for name, member in members.items():
                if vars(cls).get(name) is not member:
                    with suppress(AttributeError, TypeError):
                        setattr(cls, name, member)


class _Pickler(cloudpickle.Pickler):  # type: ignore[misc]
    """Replaces each random generator with a new one. Otherwise all games would be the same."""

    def __init__(self, file: io.BytesIO, classes: dict[type, dict[str, Any]]) -> None:
        super().__init__(file)
        self.classes = classes

    def reducer_override(self, obj: Any) -> Any:
        kinds: list[type] = [random.Random]
        if numpy := sys.modules.get("numpy.random"):
            kinds += [numpy.Generator, numpy.RandomState]
        if type(obj) in kinds:
            return _new_generator, (type(obj),)
        reduced = super().reducer_override(obj)
        if isinstance(obj, type) and reduced is not NotImplemented:
            self.classes.setdefault(obj, dict(vars(obj)))
        return reduced


def _new_generator(kind: Any) -> Any:
    """A generator that is seeded from `random`, which `seeded` has seeded for this game."""
    from numpy.random import Generator, default_rng

    return (default_rng if kind is Generator else kind)(random.getrandbits(32))
