"""Moves as people type and read them.

No game needs a grammar of its own. At each turn, the text is compared with the way that each legal
move prints, without regard to letter case, brackets or spacing.
"""

from __future__ import annotations

import re
from collections.abc import Iterable, Sequence
from functools import lru_cache
from typing import Any, Protocol, TypeVar

State = TypeVar("State")
Move = TypeVar("Move")

PASS = "pass"
MOST_LISTED = 30

PUNCTUATION = r"""\s,;()\[\]'"\u2018\u2019“”\ufeff"""
GAP = re.compile(f"[{PUNCTUATION}]*")
WORD = re.compile(f"[^{PUNCTUATION}]+")
LINK = re.compile(rf"(?:->|[→/]|[-–](?=\s)|(?<=\w)[-–](?=\w))[{PUNCTUATION}]*")  # f5-d6, 5 -> 1
NUMBER = re.compile(r"(\d{1,6})(?: ?\.+|…|\)|:(?=\s))(?=\s*\S)")  # the 1. of "1. f5 d6"
# A move ends at punctuation, at the end of the text, or where a letter follows a digit: f5d6.
END = rf"(?=[{PUNCTUATION}→/–-]|\.?\s*\Z|(?<=\d)[^\W\d])"


class GameRules(Protocol[State, Move]):
    """The part of a `Game` that is needed to read moves."""

    initial: State

    def actions(self, state: State) -> Sequence[Move]: ...
    def result(self, state: State, move: Move) -> State: ...
    def is_terminal(self, state: State) -> bool: ...
    def _illegal(self, state: State, move: object) -> ValueError: ...


def list_moves(moves: Sequence[object]) -> str:
    """Moves as a phrase: `1, 2 or 5`."""
    words = [str(move) for move in moves[:MOST_LISTED]]
    if len(moves) > MOST_LISTED:
        words.append(f"{len(moves) - MOST_LISTED} more")
    return " or ".join(filter(None, [", ".join(words[:-1]), *words[-1:]])) or "nothing"


def replay(game: GameRules[State, Move], moves: str | Iterable[Move]) -> State:
    """Play moves from the start. An illegal one is reported with its number.

    A forced pass may be left out. It is then played only if another move follows.
    """
    if not isinstance(moves, Iterable):
        raise TypeError(f"Give the moves as a list or as one string, such as '{moves}'.")
    state = game.initial
    source = Typed(moves, _legal(game, state)) if isinstance(moves, str) else Listed(moves)
    number = 1
    while source.has_more(number):
        legal = _legal(game, state)
        found = source.take(legal)
        if not found and len(legal) == 1 and str(legal[0]).lower() == PASS:
            state = game.result(state, legal[0])
            legal = _legal(game, state)
            found = source.take(legal)
        if len(found) != 1:
            raise ValueError(f"Move {number}: {_problem(game, state, source.next(legal), found)}")
        state = game.result(state, found[0])
        number += 1
    return state


def read_move(game: GameRules[State, Move], state: State, text: str) -> Move:
    """The one legal move that somebody typed."""
    found: list[Move] = _meanings(text, _legal(game, state))
    if len(found) != 1:
        raise ValueError(_problem(game, state, text.strip(), found))
    return found[0]


class Listed:
    """Moves in a list. Each is the move itself, or is spelled as in a typed string."""

    def __init__(self, moves: Iterable[Any]) -> None:
        self.moves = list(moves)[::-1]

    def has_more(self, number: int) -> bool:
        return bool(self.moves)

    def take(self, legal: Sequence[Any]) -> list[Any]:
        """The legal moves that the next item can mean. If there is just one, move on."""
        given = self.moves[-1]
        found = [move for move in legal if move == given][:1]
        if not found and isinstance(given, str | list | tuple):
            found = _meanings(str(given), legal)
        if len(found) == 1:
            self.moves.pop()
        return found

    def next(self, legal: Sequence[Any]) -> object:
        return self.moves[-1]


class Typed:
    """Moves in one string, read from left to right."""

    def __init__(self, text: str, first_moves: Sequence[Any]) -> None:
        self.text = text
        self.at = _skip(GAP, text, 0)
        starts_with_move = bool(_longest(text, self.at, first_moves)[0])
        opening = NUMBER.match(text, self.at)
        # "1." opens a numbered list, unless it is the start of a move such as 1.5.
        self.numbered = bool(opening and not (starts_with_move and "." in opening[0]))
        self.numbered &= not text[: self.at].endswith("(")
        self.last_number = 0
        # 519 is three moves, but only if it is all there is: in "5 19", the 19 is a mistake.
        self.run_together = len(WORD.findall(text)) == 1 and not starts_with_move

    def has_more(self, number: int) -> bool:
        """Skip to the move with this number, and say whether there is one."""
        self.at = _skip(GAP, self.text, self.at)
        if self.numbered and (label := NUMBER.match(self.text, self.at)):
            if int(label[1]) not in (self.last_number or 1, self.last_number + 1, number):
                raise ValueError(
                    f"Move {number}: it is numbered {label[0]!r}, where "
                    f"{self.last_number + 1} should come next. Is a move missing?"
                )
            self.last_number = int(label[1])
            self.at = _skip(GAP, self.text, label.end())
        return self.text[self.at :].rstrip() not in ("", ".")

    def take(self, legal: Sequence[Any]) -> list[Any]:
        """The legal moves that the next words can mean. If there is just one, move on."""
        found, end = _longest(self.text, self.at, legal, self._by_character(legal))
        if not found and (link := LINK.match(self.text, self.at)):
            self.at = link.end()
            found, end = _longest(self.text, self.at, legal)
        if len(found) == 1:
            self.at = end
        return found

    def next(self, legal: Sequence[Any]) -> str:
        """What stands where a move should, for an error message."""
        rest = self.text[self.at : self.at + 40]
        if self._by_character(legal) and rest[:1].isdecimal():
            return rest[0]
        words = list(WORD.finditer(rest))[: len(WORD.findall(str(legal[0]))) if legal else 1]
        rest = rest[: words[-1].end()] if words else rest
        squares = re.match(r"([a-z]\d+)[a-z]\d", rest, re.IGNORECASE)
        return squares[1] if squares and all(len(str(move)) < 4 for move in legal) else rest

    def _by_character(self, legal: Sequence[Any]) -> bool:
        return self.run_together and all(len(str(move)) == 1 for move in legal)


def _legal(game: GameRules[Any, Any], state: Any) -> list[Any]:
    return [] if game.is_terminal(state) else list(game.actions(state))


def _skip(pattern: re.Pattern[str], text: str, at: int) -> int:
    match = pattern.match(text, at)
    return match.end() if match else at


def _meanings(text: str, legal: Sequence[Any]) -> list[Any]:
    """The legal moves that the whole of `text` can mean."""
    if exact := [move for move in legal if str(move) == text]:
        return exact
    found, end = _longest(text, _skip(GAP, text, 0), legal)
    return found if _skip(GAP, text, end) == len(text) else []


def _longest(
    text: str, at: int, legal: Sequence[Any], by_character: bool = False
) -> tuple[list[Any], int]:
    """The moves that spell the most of the text from `at`, and where they end.

    Letter case decides only between moves that differ in nothing else.
    """
    matches: dict[tuple[int, bool], list[Any]] = {}
    for move in legal:
        pattern = _spelling(str(move)) + ("" if by_character or move == PASS else END)
        if match := re.compile(pattern, re.IGNORECASE).match(text, at):
            same_case = re.compile(pattern).match(text, at) is not None
            matches.setdefault((match.end(), same_case), []).append(move)
    best = max(matches, default=(at, False))
    return matches.get(best, []), best[0]


@lru_cache(maxsize=4096)
def _spelling(printed: str) -> str:
    """A pattern for the ways to type a move. `(1, 2)` is also `1 2`, `1,2`, `1-2` or `1:2`."""
    if printed.lower() == PASS:
        return "(?:pass|pa|ps|--)"
    words = WORD.findall(printed)
    if not words:
        return "(?!)"  # nothing but punctuation, which only a list can hold
    # Brackets may stand inside a move only if it has some there, so "(1) (2, 3)" is no (1, 2).
    nested = re.search(r"[()\[\];\n]", printed.strip("()[]"))
    between = f"[{PUNCTUATION}]+" if nested else r"""(?:[ \t,'"]+|[-:/])"""
    return between.join(map(re.escape, words))


def _problem(game: GameRules[Any, Any], state: Any, given: object, found: Sequence[Any]) -> str:
    if found:
        options = list_moves([repr(move) for move in found])
        return f"{given!r} could mean {options}. Give the moves exactly, in a list."
    problem = str(game._illegal(state, given))
    if isinstance(given, str) and given.isdecimal() and len(given) > 1 and _legal(game, state):
        problem += " If that is several numbers, put spaces between them."
    return problem
