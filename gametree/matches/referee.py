"""A tournament's games: who plays whom from which opening, and playing one by the rules."""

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


@dataclass(frozen=True)
class Fixture:
    """A game to be played. `first` has the side that moves first at the start of the game."""

    number: int
    round: int  # the games of one round share an opening
    first: str
    second: str
    opening: Opening


def schedule(names: Sequence[str], openings: Sequence[Opening]) -> list[list[Fixture]]:
    """A round for each opening. In it, every two agents play twice, with their seats swapped."""
    seatings = [seats for a, b in combinations(names, 2) for seats in ((a, b), (b, a))]
    return [
        [
            Fixture(done * len(seatings) + place, done + 1, first, second, opening)
            for place, (first, second) in enumerate(seatings, 1)
        ]
        for done, opening in enumerate(openings)
    ]


one_game_at_a_time = RLock()  # a process has only one `random` module for its threads to share


class Packer:
    """Turns games and agents into bytes, with any code that a notebook defines for them."""

    def __init__(self) -> None:
        self._classes: dict[type, dict[str, Any]] = {}

    def pack(self, thing: object, name: str) -> bytes:
        file = io.BytesIO()
        try:
            _Pickler(file, self._classes).dump(thing)
        except Exception as error:
            raise TypeError(
                f"{name} cannot be copied, and each game needs a copy of its own: {error}. "
                "It must not hold, or use as a global, an open file, a lock or a widget."
            ) from error
        return file.getvalue()

    def __enter__(self) -> "Packer":
        return self

    def __exit__(self, *_: object) -> None:
        # Unpacking a notebook's class in the notebook's own process overwrites its members.
        for cls, members in self._classes.items():
            for name, member in members.items():
                if vars(cls).get(name) is not member:
                    with suppress(AttributeError, TypeError):
                        setattr(cls, name, member)


class _Pickler(cloudpickle.Pickler):  # type: ignore[misc]
    """Leaves out random generators. A copy gets new ones, or every game would be the same."""

    def __init__(self, file: io.BytesIO, classes: dict[type, dict[str, Any]]) -> None:
        super().__init__(file)
        self.classes = classes

    def reducer_override(self, thing: Any) -> Any:
        kinds: list[type] = [random.Random]
        if numpy := sys.modules.get("numpy.random"):
            kinds += [numpy.Generator, numpy.RandomState]
        if type(thing) in kinds:
            return _new_generator, (type(thing),)
        recipe = super().reducer_override(thing)
        if isinstance(thing, type) and recipe is not NotImplemented:
            self.classes.setdefault(thing, dict(vars(thing)))
        return recipe


def _new_generator(kind: Any) -> Any:
    from numpy.random import Generator, default_rng

    return (default_rng if kind is Generator else kind)(random.getrandbits(32))


@contextmanager
def seeded(seed: str) -> Iterator[None]:
    """For one game, seed `random` and `numpy.random`, and so the generators in each copy."""
    import numpy

    with one_game_at_a_time:
        ours, numpys = random.getstate(), numpy.random.get_state()
        random.seed(seed)
        numpy.random.seed(random.getrandbits(32))
        try:
            yield
        finally:
            random.setstate(ours)
            numpy.random.set_state(numpys)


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
