"""The conformance suite: walk through a game's positions, and put each to the `Inspector`."""

from collections import deque
from dataclasses import dataclass
from random import Random
from textwrap import fill, shorten
from time import process_time
from typing import Any

from gametree.games.game import AnyGame
from gametree.games.inspection import Fault, Inspector, Path, key
from gametree.options import check_instance

MOST_NEAR_START = 6_000  # positions, enough for all of tic-tac-toe
GAMES, LONGEST_GAME = 30, 1_000
SECONDS = 1.5  # for each of the two walks


@dataclass(frozen=True, repr=False)
class GameReport:
    """What `check_game` found. It is true if there are no `problems`; `notes` are only advice."""

    name: str
    problems: tuple[str, ...]
    notes: tuple[str, ...]
    positions: int
    complete: bool  # whether those are all the positions that there are

    @property
    def passed(self) -> bool:
        return not self.problems

    def __bool__(self) -> bool:
        return self.passed

    def __repr__(self) -> str:
        if self.passed:
            extent = "all" if self.complete else "a sample of"
            verdict = f"{self.name} passed, on {extent} {self.positions:,} positions."
        else:
            count = len(self.problems)
            verdict = f"{self.name} has {count} problem{'s' * (count > 1)}."
        items = [*self.problems, *(f"Note: {note}" for note in self.notes)]
        wrapped = (fill(item, 80, initial_indent="- ", subsequent_indent="  ") for item in items)
        return "\n".join([verdict, *wrapped])


def check_game(game: AnyGame) -> GameReport:
    """Test that a game keeps the promises that searches rely on, and explain any that it breaks.

    It looks at the positions nearest the start, and then plays seeded random games, for a few
    seconds at most. The report is true if the game passes.

    >>> from gametree import Nim
    >>> check_game(Nim((1, 2)))
    Nim(heaps=(1, 2)) passed, on all 8 positions.
    """
    check_instance(game, "a game")
    inspector, complete = Inspector(game), False
    try:
        inspector.check_members()
        complete = _near_the_start(inspector)
        _random_games(inspector)
        inspector.conclude()
    except Fault as fault:
        inspector.problems["fatal"] = str(fault)
    problems, notes = tuple(inspector.problems.values()), tuple(inspector.notes.values())
    name = type(game).__name__ if repr(game).startswith("<") else shorten(repr(game), 60)
    return GameReport(name, problems, notes, len(inspector.checked), complete)


def _near_the_start(inspector: Inspector) -> bool:
    """Go breadth first, so that a fault comes with its shortest example. Was that everything?"""
    deadline, initial = process_time() + SECONDS, inspector.game.initial
    queue: deque[tuple[Any, Path]] = deque([(initial, ())])
    queued, complete = {key(initial)}, True
    while queue and process_time() < deadline:
        state, path = queue.popleft()
        for move in inspector.check_state(state, path):
            if len(queued) == MOST_NEAR_START or process_time() > deadline:
                complete = False
                break
            child = inspector.check_move(state, path, move)
            inspector.check_same(child, (*path, move))
            if key(child) not in queued:
                queued.add(key(child))
                queue.append((child, (*path, move)))
    return complete and not queue


def _random_games(inspector: Inspector) -> None:
    """Play to the end, which is where a big game's other faults are."""
    deadline, random = process_time() + SECONDS, Random(0)
    for _ in range(GAMES):
        state, earlier = inspector.game.initial, set()
        path: Path = ()
        while moves := inspector.check_state(state, path):
            if process_time() > deadline:
                return
            if key(state) in earlier:
                inspector.note_endless("A position can repeat", state, path)
            if len(path) == LONGEST_GAME:
                inspector.note_endless(f"A game went on for {LONGEST_GAME:,} moves", state, path)
                return
            earlier.add(key(state))
            move = random.choice(moves)
            state, path = inspector.check_move(state, path, move), (*path, move)
