"""Reads the moves that people type, and lists moves in messages.

A game needs no parser for its moves. At each turn, the typed text is compared with the way that
each legal move prints, ignoring letter case, brackets and spacing.
"""

from __future__ import annotations

import re
from collections.abc import Iterable, Sequence
from functools import lru_cache
from typing import Any, Protocol, TypeVar

from gametree.text import show_list

State = TypeVar("State")
Move = TypeVar("Move")

PASS = "pass"
MOST_LISTED = 30  # moves in a message

PUNCTUATION = r"""\s,;()\[\]'"\u2018\u2019“”\ufeff"""
GAP = re.compile(f"[{PUNCTUATION}]*")
WORD = re.compile(f"[^{PUNCTUATION}]+")
# What may join two moves, as in f5-d6 or 5 -> 1.
CONNECTOR = re.compile(rf"(?:->|[→/]|[-–](?=\s)|(?<=\w)[-–](?=\w))[{PUNCTUATION}]*")
MOVE_NUMBER = re.compile(r"(\d{1,6})(?: ?\.+|…|\)|:(?=\s))(?=\s*\S)")  # the 1. of "1. f5 d6"
# A move ends at punctuation, at the end of the text, or where a letter follows a digit: f5d6.
MOVE_END = rf"(?=[{PUNCTUATION}→/–-]|\.?\s*\Z|(?<=\d)[^\W\d])"


class GameRules(Protocol[State, Move]):
    """The part of a `Game` that is needed to read moves."""

    initial: State

    def actions(self, state: State) -> Sequence[Move]: ...
    def result(self, state: State, move: Move) -> State: ...
    def is_terminal(self, state: State) -> bool: ...
    def _illegal(self, state: State, move: object) -> ValueError: ...


def list_moves(moves: Sequence[object], joint: str = "or") -> str:
    """The moves as a phrase, such as `1, 2 or 5`."""
    words = [str(move) for move in moves[:MOST_LISTED]]
    if len(moves) > MOST_LISTED:
        words.append(f"{len(moves) - MOST_LISTED} more")
    return show_list(words, joint) or "nothing"


def replay(game: GameRules[State, Move], moves: str | Iterable[Move]) -> State:
    """The state after playing moves from the start. The error for an illegal one has its number.

    The moves may leave out a forced pass. Such a pass is played only if another move follows it.
    """
    if not isinstance(moves, Iterable):
        raise TypeError(f"Give the moves as a list or as one string, such as '{moves}'.")
    state = game.initial
    source = MoveText(moves, _legal(game, state)) if isinstance(moves, str) else MoveList(moves)
    number = 1
    while source.has_more(number):
        legal = _legal(game, state)
        found = source.take(legal)
        if not found and len(legal) == 1 and str(legal[0]).lower() == PASS:
            state = game.result(state, legal[0])
            legal = _legal(game, state)
            found = source.take(legal)
        if len(found) != 1:
            raise ValueError(f"Move {number}: {_problem(game, state, source.peek(legal), found)}")
        state = game.result(state, found[0])
        number += 1
    return state


def read_move(game: GameRules[State, Move], state: State, text: str) -> Move:
    """The one legal move that somebody typed."""
    found: list[Move] = _matching_moves(text, _legal(game, state))
    if len(found) != 1:
        raise ValueError(_problem(game, state, text.strip(), found))
    return found[0]


class MoveList:
    """Reads moves from a list. Each item is a move, or is text that spells one."""

    def __init__(self, moves: Iterable[Any]) -> None:
        self.moves = list(moves)[::-1]

    def has_more(self, number: int) -> bool:
        return bool(self.moves)

    def take(self, legal: Sequence[Any]) -> list[Any]:
        """The legal moves that the next item can mean. If there is only one, go past the item."""
        given = self.moves[-1]
        found = [move for move in legal if move == given][:1]
        if not found and isinstance(given, str | list | tuple):
            found = _matching_moves(str(given), legal)
        if len(found) == 1:
            self.moves.pop()
        return found

    def peek(self, legal: Sequence[Any]) -> object:
        return self.moves[-1]


class MoveText:
    """Reads moves from one string, from left to right. Its methods match `MoveList`."""

    def __init__(self, text: str, first_moves: Sequence[Any]) -> None:
        self.text = text
        self.offset = _skip(GAP, text, 0)
        starts_with_move = bool(_longest_matches(text, self.offset, first_moves)[0])
        opening = MOVE_NUMBER.match(text, self.offset)
        # A "1." at the start means that the moves are numbered, unless it is part of a move: 1.5.
        self.numbered = bool(opening and not (starts_with_move and "." in opening[0]))
        self.numbered &= not text[: self.offset].endswith("(")
        self.last_number = 0
        # "519" is three moves if it is the whole text. In "5 19", the 19 is a mistake.
        self.run_together = len(WORD.findall(text)) == 1 and not starts_with_move

    def has_more(self, number: int) -> bool:
        """Skip punctuation and any label before move `number`. Return whether a move follows."""
        self.offset = _skip(GAP, self.text, self.offset)
        if self.numbered and (label := MOVE_NUMBER.match(self.text, self.offset)):
            if int(label[1]) not in (self.last_number or 1, self.last_number + 1, number):
                raise ValueError(
                    f"Move {number}: it is numbered {label[0]!r}, where "
                    f"{self.last_number + 1} should come next. Is a move missing?"
                )
            self.last_number = int(label[1])
            self.offset = _skip(GAP, self.text, label.end())
        return self.text[self.offset :].rstrip() not in ("", ".")

    def take(self, legal: Sequence[Any]) -> list[Any]:
        """The legal moves that the next words can mean. If there is only one, go past them."""
        found, end = _longest_matches(self.text, self.offset, legal, self._by_character(legal))
        if not found and (link := CONNECTOR.match(self.text, self.offset)):
            self.offset = link.end()
            found, end = _longest_matches(self.text, self.offset, legal)
        if len(found) == 1:
            self.offset = end
        return found

    def peek(self, legal: Sequence[Any]) -> str:
        """The text at the place where the next move should be, for an error message."""
        rest = self.text[self.offset : self.offset + 40]
        if self._by_character(legal) and rest[:1].isdecimal():
            return rest[0]
        words = list(WORD.finditer(rest))[: len(WORD.findall(str(legal[0]))) if legal else 1]
        rest = rest[: words[-1].end()] if words else rest
        squares = re.match(r"([a-z]\d+)[a-z]\d", rest, re.IGNORECASE)
        return squares[1] if squares and all(len(str(move)) < 4 for move in legal) else rest

    def _by_character(self, legal: Sequence[Any]) -> bool:
        """Whether each character is a move of its own, as in "519"."""
        return self.run_together and all(len(str(move)) == 1 for move in legal)


def _legal(game: GameRules[Any, Any], state: Any) -> list[Any]:
    return [] if game.is_terminal(state) else list(game.actions(state))


def _skip(pattern: re.Pattern[str], text: str, offset: int) -> int:
    """The offset after `pattern`, if it matches here, and otherwise the same offset."""
    match = pattern.match(text, offset)
    return match.end() if match else offset


def _matching_moves(text: str, legal: Sequence[Any]) -> list[Any]:
    """The legal moves that the whole of `text` can mean."""
    if exact := [move for move in legal if str(move) == text]:
        return exact
    found, end = _longest_matches(text, _skip(GAP, text, 0), legal)
    return found if _skip(GAP, text, end) == len(text) else []


def _longest_matches(
    text: str, offset: int, legal: Sequence[Any], by_character: bool = False
) -> tuple[list[Any], int]:
    """The legal moves that match the most text from `offset`, and where that text ends.

    Letter case matters only when two moves differ in nothing else.
    """
    matches: dict[tuple[int, bool], list[Any]] = {}
    for move in legal:
        pattern = _move_pattern(str(move)) + ("" if by_character or move == PASS else MOVE_END)
        if match := re.compile(pattern, re.IGNORECASE).match(text, offset):
            same_case = re.compile(pattern).match(text, offset) is not None
            matches.setdefault((match.end(), same_case), []).append(move)
    best = max(matches, default=(offset, False))
    return matches.get(best, []), best[0]


@lru_cache(maxsize=4096)
def _move_pattern(printed: str) -> str:
    """A pattern for the ways to type a move. `(1, 2)` is also `1 2`, `1,2`, `1-2` or `1:2`."""
    if printed.lower() == PASS:
        return "(?:pass|pa|ps|--)"
    words = WORD.findall(printed)
    if not words:
        return "(?!)"  # never matches: a move that is all punctuation must be given in a list
    # Allow brackets between the words only if the move prints with brackets there. Otherwise the
    # start of "(1) (2, 3)" would be read as the move (1, 2).
    nested = re.search(r"[()\[\];\n]", printed.strip("()[]"))
    between = f"[{PUNCTUATION}]+" if nested else r"""(?:[ \t,'"]+|[-:/])"""
    return between.join(map(re.escape, words))


def _problem(game: GameRules[Any, Any], state: Any, given: object, found: Sequence[Any]) -> str:
    """Say why `given` cannot be played. It matches several legal moves (`found`), or none."""
    if found:
        options = list_moves([repr(move) for move in found])
        return f"{given!r} could mean {options}. Give the moves exactly, in a list."
    problem = str(game._illegal(state, given))
    if isinstance(given, str) and given.isdecimal() and len(given) > 1 and _legal(game, state):
        problem += " If that is several numbers, put spaces between them."
    return problem
