"""`Draft`: a tree as the user gave it. Also the checks that every tree must pass.

All the readers make drafts and use these checks, so the rules are the same for text and for data.
"""

from __future__ import annotations

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from decimal import Decimal
from itertools import count
from math import fsum
from numbers import Integral, Real

from gametree.games.game import CHANCE, Board, Player

MAX_DEPTH = 100
MAX_NODES = 1_000_000
MAX_TEXT = 100_000_000  # characters of text, or bytes of a file
MAX_LABEL = 1_000  # characters
MAX_PLAYERS = 10
MAX_CELLS, MAX_CELL = 2_500, 4  # the cells of a board, and the characters in one
MAX_INTEGER = 2**53  # a trace stores values as floats, which are exact up to here

TOO_DEEP = f"is more than {MAX_DEPTH} plies deep, which is the limit."
TOO_BIG = f"has more than {MAX_NODES:,} nodes, which is the limit."
UNPRINTABLE = re.compile(r"[\x00-\x08\x0b-\x1f\ud800-\udfff\ufffe\uffff]")


@dataclass(slots=True)
class Draft:
    """One node, holding only what the user gave. A field is `None` if it was not given."""

    value: float | None = None  # a leaf's utility, or an inner node's estimate
    children: list[Draft] = field(default_factory=list)
    name: str | None = None
    player: Player | None = None
    move: str | int | None = None  # the label on the edge from its parent
    probability: float | None = None  # of that edge, if the parent is a chance node
    board: Board | None = None
    # The rest is for a tree with payoffs; see `payoffs.py`.
    players: int | None = None  # only at the root
    turn: int | None = None  # the mover, from 0
    payoffs: tuple[float, ...] = ()

    def copy(self) -> Draft:
        return Draft(
            self.value, [child.copy() for child in self.children], self.name, self.player,
            self.move, self.probability, self.board, self.players, self.turn, self.payoffs,
        )  # fmt: skip

    def moves(self) -> tuple[str | int, ...]:
        """The move to each child: its label, or its index if it has no label."""
        return tuple(i if c.move is None else c.move for i, c in enumerate(self.children))


class Flaw(ValueError):
    """A problem with a tree. Its message is the end of a sentence, such as "is NaN."

    The code that catches it knows where the problem is, and adds the start of the sentence, such as
    "The leaf at line 2".
    """


def quote(given: object) -> str:
    """A short description of something that the user gave, for an error message."""
    if isinstance(given, str):
        return repr(given[:30] + "...") if len(given) > 33 else repr(str(given))
    return repr(given) if given is None or isinstance(given, bool | float) else _describe(given)


def _describe(given: object) -> str:
    if isinstance(given, int) and abs(given) <= MAX_INTEGER:
        return str(given)
    return next((f"a {t.__name__}" for t in (list, dict) if isinstance(given, t)), "") or (
        f"of type {type(given).__name__}"
    )


def is_number(given: object) -> bool:
    return isinstance(given, int | float | Decimal | Real) and not isinstance(given, bool)


def as_value(given: object) -> float:
    """Check a node's value, and return it as a plain `int` or `float`."""
    if isinstance(given, bool) or not isinstance(given, int | float | Decimal | Real):
        raise Flaw(f"is {quote(given)}, and must be a number.")
    if isinstance(given, float | Decimal) or not isinstance(given, int | Integral):
        if (number := float(given)) != number:
            raise Flaw("is NaN, and nan cannot be compared with a number.")
        return number
    if abs(int(given)) > MAX_INTEGER:
        raise Flaw("is beyond 2**53. For a sure win, use inf.")
    return int(given)


def as_label(given: object) -> str | int:
    """Check a node's name or a move's label, and return it as a plain `str` or `int`."""
    if not isinstance(given, str) or not given.strip() or UNPRINTABLE.search(given):
        if isinstance(given, Integral) and is_number(given) and abs(int(given)) <= MAX_INTEGER:
            return int(given)
        raise Flaw(f"has the label {quote(given)}. Use printable text or a whole number.")
    if len(given) > MAX_LABEL:
        raise Flaw(f"has a label of more than {MAX_LABEL:,} characters, which is the limit.")
    return str(given)


def as_board(given: object) -> Board:
    """Check a board, which is text or a list of rows. A row is a list of cells, or a string."""
    if isinstance(given, str):
        if not given.strip() or UNPRINTABLE.search(given) or len(given) > MAX_LABEL:
            raise Flaw(f"must be printable text of 1 to {MAX_LABEL:,} characters.")
        return str(given)
    rows = given if isinstance(given, list | tuple) else ()
    if not rows or not all(isinstance(row, str | list | tuple) and row for row in rows):
        raise Flaw('must be text, or a list of rows such as ["X O", " X ", "  O"].')
    if len({len(row) for row in rows}) > 1:
        raise Flaw("has rows of different lengths. Write a space for an empty cell.")
    if len(rows) * len(rows[0]) > MAX_CELLS:
        raise Flaw(f"has more than {MAX_CELLS:,} cells, which is the limit.")
    cells = tuple(tuple(str(c) if is_number(c) else c for c in row) for row in rows)
    for cell in (cell for row in cells for cell in row):
        if not isinstance(cell, str) or len(cell) > MAX_CELL or not cell.isprintable():
            raise Flaw(f"has the cell {quote(cell)}. Use text of up to {MAX_CELL} characters.")
    return cells


def as_player_number(given: object) -> int:
    """Check a player's number, or the number of players."""
    if not isinstance(given, Integral) or not is_number(given) or not 0 < int(given) <= MAX_PLAYERS:
        raise Flaw(f"is {quote(given)}, and must be a whole number from 1 to {MAX_PLAYERS}.")
    return int(given)


def player_called(given: object) -> Player | None:
    """The player that a word such as "max" names, or `None` if it names no player."""
    if isinstance(given, str):
        return Player.__members__.get(given.strip().upper())
    return given if isinstance(given, Player) else None


def check_node(draft: Draft) -> None:
    """Check that a node and the edges below it make sense together."""
    if not draft.children:
        if draft.value is None and not draft.payoffs:
            raise Flaw("has neither children nor a value.")
        return
    seen: set[str] = set()
    for move in map(str, draft.moves()):
        if move in seen:
            raise Flaw(f"has two moves called {quote(move)}.")
        seen.add(move)
    if probabilities := [c.probability for c in draft.children if c.probability is not None]:
        if draft.player != CHANCE:
            raise Flaw("has probabilities, but its player is not chance.")
        if len(probabilities) < len(draft.children):
            raise Flaw("needs a probability for every child, or for none.")
        if not all(0 < p <= 1 for p in probabilities):
            raise Flaw("has a probability that is not above 0 and at most 1.")
        if abs(fsum(probabilities) - 1) > 1e-9:
            raise Flaw(
                f"has probabilities that sum to {fsum(probabilities):.10g}, not 1. A third is 1/3."
            )


def checked_copy(root: Draft) -> Draft:
    """Check and copy a draft that was made or changed by code, which no reader has checked."""

    def copy(draft: Draft, path: tuple[int, ...], counter: Iterator[int]) -> Draft:
        if len(path) > MAX_DEPTH or next(counter) > MAX_NODES:
            raise ValueError(f"The tree {TOO_DEEP if len(path) > MAX_DEPTH else TOO_BIG}")
        children = [copy(child, (*path, i), counter) for i, child in enumerate(draft.children)]
        try:
            node = Draft(
                value=None if draft.value is None else as_value(draft.value),
                children=children,
                name=None if draft.name is None else str(as_label(draft.name)),
                player=None if draft.player is None else Player(draft.player),
                move=None if draft.move is None or not path else as_label(draft.move),
                probability=draft.probability if path else None,
                board=draft.board,
                players=draft.players,
                turn=draft.turn,
                payoffs=tuple(map(as_value, draft.payoffs)),
            )
            check_node(node)
        except Flaw as flaw:
            raise ValueError(f"The node at tree{''.join(f'[{i}]' for i in path)} {flaw}") from None
        return node

    return copy(root, (), count(1))


def next_mover(player: Player, default: Player) -> Player:
    """Who moves below a node of `player`, unless the tree says otherwise.

    `default` is the player whose turn it was at that node. A chance node does not use up the turn.
    """
    return default if player == CHANCE else Player(-player)


def set_layers(
    draft: Draft, layers: Sequence[Player], ply: int = 0, default: Player = Player.MAX
) -> None:
    """Give each inner node that has no player the one that `layers` lists for its ply.

    If the tree is deeper than `layers` is long, the list is used again from its start.
    """
    if draft.children:
        player = layers[ply % len(layers)] if draft.player is None else draft.player
        if player != default:
            draft.player = player
        for child in draft.children:
            set_layers(child, layers, ply + 1, next_mover(player, default))
