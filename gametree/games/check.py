"""`check_game`: walk through a game's positions, and explain each rule that the game breaks."""

from collections import Counter, deque
from collections.abc import Collection
from dataclasses import dataclass
from itertools import islice
from math import isclose
from numbers import Real
from random import Random
from textwrap import fill, shorten
from time import process_time
from typing import Any
from xml.etree import ElementTree

from gametree.games.game import CHANCE, MAX, MIN, AnyGame, Game, NoEstimate
from gametree.options import check_instance
from gametree.text import clip

Path = tuple[Any, ...]

REQUIRED = ("initial", "to_move", "actions", "result", "is_terminal", "utility")
MOST_MOVES = 10_000  # of one position's; the rest are not looked at
MOST_DRAWN = 20


class Fault(Exception):
    """A problem after which nothing else that the game says can be trusted."""


def key(state: Any) -> Any:
    """The state, or a stand-in for one that cannot be hashed."""
    try:
        hash(state)
    except TypeError:
        return repr(state)
    return state


class Inspector:
    """Collects the first example of each kind of problem."""

    def __init__(self, game: AnyGame) -> None:
        self.game = game
        self.problems: dict[str, str] = {}
        self.notes: dict[str, str] = {}
        self.seen: dict[Any, tuple[Any, Path]] = {}  # each state's answers, and the way to it
        self.checked: set[Any] = set()
        self.movers: set[int] = set()
        self.first_moves: list[Any] = []

    def check_members(self) -> None:
        if missing := [name for name in REQUIRED if not hasattr(self.game, name)]:
            raise Fault(f"It has no {', '.join(missing)}. A game needs {', '.join(REQUIRED)}.")
        if callable(self.game.initial):
            raise Fault("initial is a function. It must be the start state itself: initial = ...")
        if not isinstance(self.game, Game):
            self.problems["base"] = "It must subclass gt.Game, which supplies after and the rest."

    def check_state(self, state: Any, path: Path) -> list[Any]:
        """Check one position, and return its moves."""
        if key(state) is not state:
            self.problems.setdefault(
                "hash",
                f"A state cannot be hashed, so no table can remember it: {_at(state, path)}. "
                "Use a tuple for each list, a frozenset for a set, and frozen=True on a dataclass.",
            )
        mover, over, moves, _ = self.check_same(state, path)
        if key(state) in self.checked:
            return moves
        self.checked.add(key(state))
        if over:
            self._check_number("utility", state, path)
        elif not moves:
            self.problems.setdefault(
                "stuck",
                f"There are no moves, yet is_terminal says that the game goes on: "
                f'{_at(state, path)}. End the game there, or give the mover a "pass".',
            )
        else:
            self.movers.add(mover)
            self._check_moves(state, path, moves)
            if mover == CHANCE and hasattr(self.game, "chances"):
                self._check_chances(state, path, moves)
            if hasattr(self.game, "evaluate"):
                self._check_number("evaluate", state, path)
        if len(self.checked) <= MOST_DRAWN and hasattr(self.game, "draw"):
            self._check_picture(state, path)
        return moves

    def check_same(self, state: Any, path: Path) -> tuple[Any, bool, list[Any], str]:
        """The game's answers about a state, which must be those that it gave for an equal one."""
        answers = self._answers(state, path)
        earlier, way = self.seen.setdefault(key(state), (answers, path))
        if answers != earlier:
            raise Fault(
                f"Equal states differ in their mover, moves or outcome: {_at(state, path)}, and "
                f"the same {_when(way)}. The state, and its ==, must cover all that the rules "
                "depend on, whose turn it is included. Keep nothing that changes on the game."
            )
        return answers

    def check_move(self, state: Any, path: Path, move: Any) -> Any:
        """Check one move, and return the state that it leads to."""
        before = self._answers(state, path)
        child = self._ask("result", state, path, move)
        call = f"result(state, {move!r:.40})"
        if child is None:
            raise Fault(f"{call} gave None: {_at(state, path)}. It must return the next state.")
        if self._answers(state, path) != before or (child is state and _by_identity(state)):
            raise Fault(
                f"{call} mutated the state that it was given, or the game itself, {_when(path)}. "
                "A search comes back to a state to try its other moves. Build a new one instead."
            )
        if key(child) != key(self._ask("result", state, path, move)):
            advice = (
                "States must compare by value: use a tuple, a NamedTuple or a frozen dataclass."
                if _by_identity(child)
                else "It must depend on the state and the move alone. For dice, use gt.CHANCE."
            )
            raise Fault(f"{call}, called twice, gave unequal states {_when(path)}. {advice}")
        return child

    def note_endless(self, evidence: str, state: Any, path: Path) -> None:
        self.notes.setdefault(
            "endless", f"{evidence}: {_at(state, path)}. Search this game with depth=."
        )

    def conclude(self) -> None:
        own_chances = getattr(type(self.game), "chances", Game.chances) is not Game.chances
        if self.movers == {CHANCE, MAX} and not own_chances:
            self.problems["players"] = (
                "to_move gives only 0 and 1, but 0 is gt.CHANCE, so MIN never moves. The players "
                "are gt.MAX (1) and gt.MIN (-1). If chance is meant, write chances(state)."
            )
        if len(self.movers) == 1 and any(len(path) > 1 for _, path in self.seen.values()):
            self.notes["solo"] = "Only one player ever moves. Does result pass the turn on?"

    def _ask(self, method: str, state: Any, path: Path, *more: Any) -> Any:
        """Call one of the game's methods, which must neither fail nor change the state."""
        before = _fingerprint(state)
        call = f"{method}(state, {more[0]!r:.40})" if more else f"{method}(state)"
        try:
            answer = getattr(self.game, method)(state, *more)
        except Exception as error:
            if method == "evaluate" and isinstance(error, NoEstimate):
                return 0
            raise Fault(f"{call} raised {error!r}: {before[0]:.100} {_when(path)}.") from error
        if _fingerprint(state) != before:
            raise Fault(
                f"{call} mutated the state {_when(path)}: it was {before[0]:.100} and is now "
                f"{_show(state)}. A search comes back to a state to try its other moves, so leave "
                "it as it is and build a new one."
            )
        return answer

    def _answers(self, state: Any, path: Path) -> tuple[Any, bool, list[Any], str]:
        """The mover, whether the game is over, the moves, and the outcome."""
        mover = self._ask("to_move", state, path)
        if isinstance(mover, bool) or mover not in (MAX, MIN, CHANCE):
            raise Fault(
                f"to_move gave {mover!r:.40}: {_at(state, path)}. It must give gt.MAX, gt.MIN or "
                "gt.CHANCE, even when the game is over."
            )
        if self._ask("is_terminal", state, path):
            return mover, True, [], str(self._ask("utility", state, path))
        moves = self._ask("actions", state, path)
        if not isinstance(moves, Collection) or not hasattr(moves, "__getitem__"):
            raise Fault(
                f"actions gave a {type(moves).__name__}: {_at(state, path)}. It must give a list "
                "or a tuple, so that the moves have an order and can be counted."
            )
        return mover, False, list(islice(moves, MOST_MOVES)), ""

    def _check_number(self, method: str, state: Any, path: Path) -> None:
        value = self._ask(method, state, path)
        if not isinstance(value, Real) or value != value:
            self.problems.setdefault(
                method,
                f"{method} gave {value!r:.40}: {_at(state, path)}. It must give a number, "
                "from MAX's side.",
            )

    def _check_moves(self, state: Any, path: Path, moves: list[Any]) -> None:
        name, uses = Counter(map(str, moves)).most_common(1)[0]
        if uses > 1:
            self.problems.setdefault(
                "twice",
                f"actions lists {name:.40} more than once: {_at(state, path)}. "
                "Each move must appear once, and print unlike the others.",
            )
        if not path:
            self.first_moves = moves[:20]
        stale = [move for move in self.first_moves if move not in moves]
        if stale and "illegal" not in self.notes and not self._refuses(state, stale[0]):
            self.notes["illegal"] = (
                f"result does not refuse the illegal move {stale[0]!r:.40} with a ValueError: "
                f"{_at(state, path)}. No search plays one, but your own code might."
            )

    def _refuses(self, state: Any, move: Any) -> bool:
        try:
            self.game.result(state, move)
        except Exception as error:
            return isinstance(error, ValueError)
        return False

    def _check_chances(self, state: Any, path: Path, moves: list[Any]) -> None:
        given = self._ask("chances", state, path)
        try:
            outcomes, odds = zip(*islice(given, MOST_MOVES), strict=True)
            sound = sorted(map(str, outcomes)) == sorted(map(str, moves))
            sound = sound and min(odds) >= 0 and isclose(sum(odds), 1, abs_tol=1e-6)
        except (TypeError, ValueError):
            sound = False
        if not sound:
            self.problems.setdefault(
                "chances",
                f"chances gave {given!r:.80}: {_at(state, path)}. It must give a (move, "
                "probability) pair for each move of actions, and they must add up to 1.",
            )

    def _check_picture(self, state: Any, path: Path) -> None:
        picture = self._ask("draw", state, path, *path[-1:])
        try:
            sound = picture is None or ElementTree.fromstring(picture).tag.endswith("svg")
        except (TypeError, ElementTree.ParseError):
            sound = False
        if not sound:
            self.problems.setdefault(
                "draw",
                f"draw gave {picture!r:.40}: {_at(state, path)}. "
                "It must give one well-formed <svg> element, as a string.",
            )


def _fingerprint(state: Any) -> tuple[str, int]:
    return repr(state), hash(key(state))


def _by_identity(state: Any) -> bool:
    return not any("__eq__" in vars(kind) for kind in type(state).__mro__[:-1])


def _show(state: Any) -> str:
    return clip(repr(state), 100)


def _when(path: Path) -> str:
    if len(path) > 40:
        return f"after {len(path):,} moves"
    return f"after the moves {list(path)}" if path else "at the start"


def _at(state: Any, path: Path) -> str:
    return f"{_show(state)} {_when(path)}"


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
