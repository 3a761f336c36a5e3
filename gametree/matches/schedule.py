"""Who plays whom, and from which opening."""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import combinations
from typing import Any

from gametree.agents.basic import Random
from gametree.games.game import MAX, MIN, AnyGame
from gametree.games.othello import OthelloBoard, canonical
from gametree.matches.match import Match

Opening = tuple[Any, ...]
LONGEST = 12  # plies in an opening whose length is left to us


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


def openings(
    game: AnyGame, start: Any, count: int, plies: int | None, seed: int | str
) -> list[Opening]:
    """Random openings. They lead to different positions, unless the game has too few.

    With no `plies`, they are the shortest that seldom reach the same position twice.
    """
    found: list[Opening] = []
    if plies is None:
        for length in range(2, LONGEST + 1):
            found = max(found, _distinct(game, start, count, length, 2 * count, seed), key=len)
            if len(found) == count:
                break
        found = found or [()]
    else:
        found = _distinct(game, start, count, plies, 20 * count + 100 if plies else 1, seed)
    if not found:
        raise ValueError(f"The game is over within {plies} random plies. Use a shorter opening=.")
    return [found[index % len(found)] for index in range(count)]


def _distinct(
    game: AnyGame, start: Any, count: int, plies: int, tries: int, seed: int | str
) -> list[Opening]:
    anyone = Random(seed=f"{seed} openings")
    match = Match(game, start, seats={MAX: anyone, MIN: anyone}, seed=f"{seed} dice")
    found: dict[Any, Opening] = {}
    for _ in range(tries):
        match.rewind()
        while len(match.turns) < plies and not match.over:
            match.advance()
        if not match.over:
            key = canonical(match.state) if type(match.state) is OthelloBoard else match.state
            found.setdefault(key, tuple(turn.move for turn in match.turns))
        if len(found) == count:
            break
    return list(found.values())
