"""`check_game`: visits a game's positions, and explains each rule of `Game` that it breaks."""

from __future__ import annotations

from collections import Counter, deque
from dataclasses import dataclass
from itertools import islice
from random import Random
from textwrap import fill, shorten
from time import process_time
from typing import Any, NamedTuple

from gametree.games import faults
from gametree.games.failure import Failure
from gametree.games.faults import MOST_MOVES, compares_by_identity, is_hashable, show
from gametree.games.game import CHANCE, MAX, AnyGame, Game, NoEstimate
from gametree.games.players import has_own_chances, numbering_fault
from gametree.options import check_instance

Path = tuple[Any, ...]  # the moves from the start to a state

REQUIRED = ("initial", "to_move", "actions", "result", "is_terminal", "utility")
MOST_DRAWN = 20  # positions whose pictures are checked
MOST_NEAR_START = 6_000  # positions, enough for all of tic-tac-toe
GAMES, LONGEST_GAME = 30, 1_000  # how many random games to play, and the most moves checked in each
ENDLESS = 10_000  # moves; a game that is still going then is taken never to end
SECONDS = 1.5  # for the positions near the start, and again for the random games
EXTRA_SECONDS = 5  # for the random games, while it is not known whether they end


def check_game(game: AnyGame) -> GameReport:
    """Test that a game keeps the promises that searches rely on, and explain any that it breaks.

    It looks at the positions nearest the start, and then plays seeded random games, for a few
    seconds at most. The report is true if the game passes.

    >>> from gametree import Nim
    >>> check_game(Nim((1, 2)))
    Nim(heaps=(1, 2)) passed, on all 8 positions.
    """
    check_instance(game, "a game")
    checker, complete = GameChecker(game), False
    try:
        checker.check_members()
        checker.check_numbering()
        complete = _check_near_start(checker)
        _check_random_games(checker)
        checker.check_players()
    except Fault as problem:
        checker.problems["fatal"] = str(problem)
    problems, notes = tuple(checker.problems.values()), tuple(checker.notes.values())
    name = type(game).__name__ if repr(game).startswith("<") else shorten(repr(game), 60)
    return GameReport(name, problems, notes, len(checker.checked), complete)


@dataclass(frozen=True, repr=False)
class GameReport:
    """What `check_game` found. It is true if there are no `problems`; `notes` are only advice."""

    name: str
    problems: tuple[str, ...]
    notes: tuple[str, ...]
    positions: int
    complete: bool  # whether every position of the game was checked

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


def _check_near_start(checker: GameChecker) -> bool:
    """Check the positions nearest the start. Return whether those were all the game's positions.

    The order is breadth first, so that each problem is reported with its shortest example.
    """
    deadline, initial = process_time() + SECONDS, checker.game.initial
    queue: deque[tuple[Any, Path]] = deque([(initial, ())])
    queued, complete = {state_key(initial)}, True
    while queue and process_time() < deadline:
        state, path = queue.popleft()
        for move in checker.check_state(state, path):
            if len(queued) == MOST_NEAR_START or process_time() > deadline:
                complete = False
                break
            child = checker.check_move(state, path, move)
            checker.check_consistent(child, (*path, move))
            if state_key(child) not in queued:
                queued.add(state_key(child))
                queue.append((child, (*path, move)))
    return complete and not queue


def _check_random_games(checker: GameChecker) -> None:
    """Play random games to the end, to check positions that are far from the start.

    When time runs out, the game in progress is still played on, since it may be one with no end.
    """
    deadline, random = process_time() + SECONDS, Random(0)
    for finished in range(GAMES):
        if finished and process_time() > deadline:
            return
        state, earlier = checker.game.initial, set()
        path: Path = ()
        while moves := checker.check_state(state, path):
            if state_key(state) in earlier:
                checker.note_endless("A position can repeat", state, path)
            if len(path) == LONGEST_GAME or process_time() > deadline:
                checker.check_end(state, path, random, deadline + EXTRA_SECONDS)
                return
            earlier.add(state_key(state))
            move = random.choice(moves)
            state, path = checker.check_move(state, path, move), (*path, move)


class Fault(Exception):
    """A problem that stops the check, because the game's later answers cannot be trusted."""


class GameChecker:
    """Checks states and moves, and keeps the first example of each kind of problem."""

    def __init__(self, game: AnyGame) -> None:
        self.game = game
        self.problems: dict[str, str] = {}
        self.notes: dict[str, str] = {}
        self.seen: dict[Any, tuple[Any, Path]] = {}  # each state's answers, and a path to it
        self.checked: set[Any] = set()
        self.movers: set[int] = set()
        self.utilities: set[float] = set()
        self.first_moves: list[Any] = []
        self.last_states: list[Any] = []  # before and after the last move that was made

    def check_members(self) -> None:
        """Check that the game has everything in `REQUIRED`."""
        if missing := [name for name in REQUIRED if not hasattr(self.game, name)]:
            raise Fault(f"It has no {', '.join(missing)}. A game needs {', '.join(REQUIRED)}.")
        if callable(self.game.initial):
            raise Fault("initial is a function. It must be the start state itself: initial = ...")
        if not isinstance(self.game, Game):
            self.problems["base"] = "It must subclass gt.Game, which supplies after and the rest."

    def check_numbering(self) -> None:
        """Check that the players are not 0 and 1, which would make later findings misleading."""
        if fault := numbering_fault(self.game, self.game.initial):
            raise Fault(fault)

    def check_state(self, state: Any, path: Path) -> list[Any]:
        """Check one position, and return its moves."""
        if state_key(state) is not state:
            source = "result" if path else "initial"
            self.problems.setdefault(
                "hash",
                f"The state from {source} cannot be hashed, so no table can remember it: "
                f"{_Place(state, path)}. "
                "Use a tuple for each list, a frozenset for a set, and frozen=True on a dataclass.",
            )
        mover, over, moves, _ = self.check_consistent(state, path)
        if state_key(state) in self.checked:
            return moves
        self.checked.add(state_key(state))
        if over:
            self._check_number("utility", state, path)
            self._check_words("describe_end", state, path)
            if not path:
                self.notes["over"] = "is_terminal says that the game is over before the first move."
        elif not moves:
            self.problems.setdefault(
                "stuck",
                f"There are no moves, yet is_terminal says that the game goes on: "
                f'{_Place(state, path)}. End the game there, or give the mover a "pass".'
                f"{self._advice_on_is_terminal(state)}",
            )
        else:
            self.movers.add(mover)
            self._check_moves(state, path, moves)
            if mover == CHANCE and hasattr(self.game, "chances"):
                self._check_chances(state, path, moves)
            if hasattr(self.game, "evaluate"):
                self._check_number("evaluate", state, path)
        if len(self.checked) <= MOST_DRAWN:
            self._check_picture("draw", state, path, path[-1] if path else None)
            for move in moves[:MOST_DRAWN]:
                self._check_picture("draw_move", state, path, move)
        return moves

    def check_consistent(self, state: Any, path: Path) -> tuple[Any, bool, list[Any], str]:
        """Return the game's answers about a state, checking that an equal state got the same."""
        answers = self._answers(state, path)
        earlier, first_path = self.seen.setdefault(state_key(state), (answers, path))
        if answers != earlier:
            raise Fault(
                f"Equal states differ in their mover, moves or outcome: {_Place(state, path)}, and "
                f"the same {_when(first_path)}. The state, and its ==, must cover all that the "
                "rules depend on, whose turn it is included. Keep nothing that changes on the game."
            )
        return answers

    def check_move(self, state: Any, path: Path, move: Any) -> Any:
        """Check one move, and return the state that it leads to."""
        before = self._answers(state, path)
        child = self._call("result", state, path, move)
        call = f"result(state, {move!r:.40})"
        if child is None:
            raise Fault(
                f"{call} gave None: {_Place(state, path)}. It must return the next state."
                f"{faults.ask_for_return(child)}"
            )
        is_same_object = child is state and compares_by_identity(state)
        if self._answers(state, path) != before or is_same_object:
            raise Fault(
                f"{call} mutated the state that it was given, or the game itself, {_when(path)}. "
                "A search comes back to a state to try its other moves. Build a new one instead."
            )
        if state_key(child) != state_key(self._call("result", state, path, move)):
            advice = (
                "States must compare by value: use a tuple, a NamedTuple or a frozen dataclass."
                if compares_by_identity(child)
                else "It must depend on the state and the move alone. For dice, use gt.CHANCE."
            )
            raise Fault(f"{call}, called twice, gave unequal states {_when(path)}. {advice}")
        self._check_words("describe_move", state, path, move)
        self.last_states = [state, child]
        return child

    def check_end(self, state: Any, path: Path, random: Random, deadline: float) -> None:
        """Play on with a long random game, with few checks, to see whether it ever ends."""
        last, plies, later = state, len(path), []
        while plies < ENDLESS and process_time() < deadline:
            try:
                if self.game.is_terminal(last):
                    break
                later.append(random.choice(self.game.actions(last)))
                last, plies = self.game.result(last, later[-1]), plies + 1
            except Exception as error:
                raise Fault(
                    f"A random game failed with {error!r} after {plies:,} moves, at {show(last)}."
                ) from error
        else:
            self.notes.pop("endless", None)
            extent = "was still going" if plies == ENDLESS else "had not ended when time ran out,"
            self.problems["endless"] = (
                f"A random game {extent} after {plies:,} moves, so the game may never end. It came "
                f"to {_Place(state, path)}. Check that result brings the end nearer, and that "
                f"is_terminal gives True for every finished game."
                f"{self._advice_on_is_terminal(state)}"
            )
            return
        self._check_number("utility", last, (*path, *later))
        if plies > LONGEST_GAME:
            self.note_endless(f"A game went on for {LONGEST_GAME:,} moves", state, path)

    def note_endless(self, evidence: str, state: Any, path: Path) -> None:
        """Add a note that the game may never end."""
        self.notes.setdefault(
            "endless", f"{evidence}: {_Place(state, path)}. Search this game with depth=."
        )

    def check_players(self) -> None:
        """Check which players were seen to move and to win. Call this after the other checks."""
        if self.movers == {CHANCE, MAX} and not has_own_chances(self.game):
            self.problems["players"] = (
                "to_move gives only 0 and 1, but 0 is gt.CHANCE, so MIN never moves. The players "
                "are gt.MAX (1) and gt.MIN (-1). If chance is meant, write chances(state)."
            )
        if len(self.movers) == 1 and any(len(path) > 1 for _, path in self.seen.values()):
            self.notes["solo"] = "Only one player ever moves. Does result pass the turn on?"
        elif self.utilities == {0, 1} and -1 in self.movers:
            self.notes["never lost"] = (
                "utility gave only 1 and 0, and 0 means a draw. If MIN can win, give -1 for that."
            )

    def _call(self, method: str, state: Any, path: Path, *more: Any) -> Any:
        """Call one of the game's methods, and check that it neither fails nor changes the state."""
        before = _snapshot(state)
        call = f"{method}(state, {more[0]!r:.40})" if more else f"{method}(state)"
        try:
            answer = getattr(self.game, method)(state, *more)
        except Exception as error:
            if method == "evaluate" and isinstance(error, NoEstimate):
                return 0
            raised = f"{call} raised {error!r}: {before[0]:.100} {_when(path)}."
            raise Fault(self._explained(raised, error, method, state)) from error
        if _snapshot(state) != before:
            raise Fault(
                f"{call} mutated the state {_when(path)}: it was {before[0]:.100} and is now "
                f"{show(state)}. A search comes back to a state to try its other moves, so leave "
                "it as it is and build a new one."
            )
        return answer

    def _explained(self, raised: str, error: Exception, method: str, state: Any) -> str:
        """The sentence about an error, after the mistake that caused it if that is another one."""
        failure = Failure(error, self.game, self._line_to(state))
        if cause := faults.signature_fault(self.game, method) or failure.cause():
            return f"{cause} Then {raised}"
        return f"{raised} {failure.origin()}".strip()

    def _line_to(self, state: Any) -> list[Any]:
        """The state, after the start and the state before it if that one is known."""
        is_newest = self.last_states and self.last_states[-1] is state
        return [self.game.initial, *self.last_states] if is_newest else [state]

    def _advice_on_is_terminal(self, state: Any) -> str:
        if self.game.is_terminal(state) is None:
            return f" Here is_terminal gave None.{faults.ask_for_return(None)}"
        return ""

    def _answers(self, state: Any, path: Path) -> tuple[Any, bool, list[Any], str]:
        """The mover, whether the game is over, the moves, and the outcome."""
        mover = self._call("to_move", state, path)
        if fault := faults.mover_fault(mover, _Place(state, path)):
            failure = Failure(Fault(), self.game, self._line_to(state))
            raise Fault(failure.wrong_state() or f"{fault} {failure.origin()}".strip())
        if self._call("is_terminal", state, path):
            return mover, True, [], str(self._call("utility", state, path))
        moves = self._call("actions", state, path)
        if fault := faults.moves_fault(moves, _Place(state, path)):
            raise Fault(fault)
        return mover, False, list(islice(moves, MOST_MOVES)), ""

    def _check_number(self, method: str, state: Any, path: Path) -> None:
        value = self._call(method, state, path)
        self._keep(method, fault := faults.number_fault(method, value, _Place(state, path)))
        if method == "utility" and not fault:
            self.utilities.add(float(value))

    def _check_moves(self, state: Any, path: Path, moves: list[Any]) -> None:
        name, uses = Counter(map(str, moves)).most_common(1)[0]
        if uses > 1:
            self.problems.setdefault(
                "twice",
                f"actions lists {name:.40} more than once: {_Place(state, path)}. "
                "Each move must appear once, and print unlike the others.",
            )
        if not path:
            self.first_moves = moves[:20]
        # A move that was legal at the start, and is not legal here, should be refused.
        illegal = [move for move in self.first_moves if move not in moves]
        if illegal and "illegal" not in self.notes and not self._refuses(state, illegal[0]):
            self.notes["illegal"] = (
                f"result does not refuse the illegal move {illegal[0]!r:.40} with a ValueError: "
                f"{_Place(state, path)}. No search plays one, but your own code might."
            )

    def _refuses(self, state: Any, move: Any) -> bool:
        try:
            self.game.result(state, move)
        except Exception as error:
            return isinstance(error, ValueError)
        return False

    def _check_chances(self, state: Any, path: Path, moves: list[Any]) -> None:
        given = self._call("chances", state, path)
        self._keep("chances", faults.chances_fault(given, moves, _Place(state, path)))

    def _check_picture(self, method: str, state: Any, path: Path, move: Any) -> None:
        if self._has_own(method):
            picture = self._call(method, state, path, move)
            self._keep(method, faults.picture_fault(method, picture, _Place(state, path)))

    def _check_words(self, method: str, state: Any, path: Path, *move: Any) -> None:
        if self._has_own(method):
            words = self._call(method, state, path, *move)
            self._keep(method, faults.words_fault(method, words, _Place(state, path)))

    def _has_own(self, method: str) -> bool:
        """Whether the game has an optional method, other than the default that gives `None`."""
        own = getattr(self.game, method, None)
        return own is not None and getattr(own, "__func__", own) is not getattr(Game, method, None)

    def _keep(self, kind: str, fault: str | None) -> None:
        if fault:
            self.problems.setdefault(kind, fault)


def state_key(state: Any) -> Any:
    """A key for dicts and sets: the state itself, or its `repr` if it cannot be hashed."""
    return state if is_hashable(state) else repr(state)


def _snapshot(state: Any) -> tuple[str, int]:
    """Something that changes if the state is mutated."""
    return repr(state), hash(state_key(state))


def _when(path: Path) -> str:
    if len(path) > 40:
        return f"after {len(path):,} moves"
    return f"after the moves {list(path)}" if path else "at the start"


class _Place(NamedTuple):
    """A state and the moves that reach it. It is put into words only if there is a problem."""

    state: Any
    path: Path

    def __str__(self) -> str:
        return f"{show(self.state)} {_when(self.path)}"
