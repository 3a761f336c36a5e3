"""The options that a recorded search was given, in words.

A question must state all that its answer depends on. The short form of that is the timeline's
`subtitle`, and the `Givens` add what does not fit there.
"""

from collections.abc import Sequence
from dataclasses import dataclass, field
from math import inf
from typing import Any, NamedTuple

from gametree.search.ordering import Ordering
from gametree.search.table import MOST_POSITIONS, Options, Table
from gametree.text import plain, show_count, show_window
from gametree.trace.node import Node
from gametree.trace.numbers import Fractions
from gametree.trace.pickling import picklable
from gametree.trace.rows import Rows


class Givens(NamedTuple):
    """What a question says in addition to the search's name and subtitle."""

    sentences: list[str]
    marks: dict[tuple[int, ...], str]  # words to write above some nodes, by each node's key


@dataclass
class Setup:
    """The options that the rows of a recording do not show."""

    ordering: Ordering = field(default_factory=Ordering)
    table: str = ""  # a few words on the table, if there is one
    bounds: tuple[float, float] | None = None

    def add(self, options: Options) -> None:
        self.ordering = options.ordering or self.ordering
        self.table = table_words(options.table) or self.table
        if options.bounds:
            self.bounds = plain(options.bounds[0]), plain(options.bounds[1])

    def phrases(self, rows: Rows, *, prunes: bool, in_passes: bool) -> list[str]:
        """Each option in a few words. The usual order matters only to a search that prunes."""
        window, depth = (rows["alpha"][0], rows["beta"][0]), max(map(rows.depth, rows.roots))
        phrases = [self.ordering.words if prunes or type(self.ordering) is not Ordering else ""]
        if self.bounds:
            phrases.append("leaves {} to {}".format(*Fractions().window(self.bounds)))
        if window != (-inf, inf) and not in_passes:
            phrases.append("starting with α = {} and β = {}".format(*show_window(window)))
        if depth < inf:
            phrases.append(f"to depth {depth:.0f}")
        return [phrase for phrase in (*phrases, self.table) if phrase]

    def order_givens(self, tried: dict[Node, list[Any]]) -> Givens:
        """An order that a reader cannot work out, written on the tree.

        `tried` has every node that is drawn with its children, and the moves that the search
        made there. They come first, in case the user's function does not sort the same way twice.
        """
        if not self.ordering.is_hidden:
            return Givens([], {})
        turns: dict[Node, list[int]] = {}
        for node, first in tried.items():
            moves = [*first, *self.ordering.sort(node.state, node.moves, len(node.path))]
            turns[node] = list(dict.fromkeys(map(node.place, moves)))
        for words, reverse in (("left to right", False), ("right to left", True)):
            if all(places == sorted(places, reverse=reverse) for places in turns.values()):
                return Givens([f"Try each node's moves from {words}."], {})
        marks = {
            (*node.key, place): f"#{turn}"
            for node, places in turns.items()
            for turn, place in enumerate(places, 1)
        }
        return Givens(["Try each node's moves in the order of their marks, #1 first."], marks)

    def __getstate__(self) -> dict[str, Any]:
        return vars(self) | {"ordering": picklable(self.ordering, otherwise=LostOrdering())}


def table_words(table: Table | None) -> str:
    """A table as a search finds it at the start."""
    if table is None:
        return ""
    clauses = [f"holds {show_count(table.size, 'position')}"] * (table.size != MOST_POSITIONS)
    clauses += ["answers from deeper searches too"] * table.deeper
    clauses += ["an earlier search has filled"] * bool(len(table))
    return " that ".join(filter(None, ["with a transposition table", " and that ".join(clauses)]))


class LostOrdering(Ordering):
    """Stands in for an ordering that could not be pickled."""

    is_hidden = True

    def sort(self, state: Any, moves: Sequence[Any], ply: int) -> Sequence[Any]:
        raise ValueError("The search's order= could not be pickled with its trace.")
