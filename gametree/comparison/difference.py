"""Which nodes one search visited and another did not."""

from collections.abc import Sequence

import numpy as np

from gametree.search.base import PROBE
from gametree.trace.lazy import LazyList
from gametree.trace.rows import Column
from gametree.trace.trace import Trace
from gametree.trace.visit import Visit

Numbers = dict[tuple[int, str], int]
"""A number for each node but the root, which is 0, by its parent's number and its move."""


class Side:
    """One trace, against the other."""

    def __init__(self, trace: Trace, own: Column, other: Column) -> None:
        self.trace = trace
        self.numbers = own
        numbers, first_rows = np.unique(own, return_index=True)
        self.nodes = len(numbers)
        self.alone = ~np.isin(own, other)  # by row
        rows = np.sort(first_rows[self.alone[first_rows]])
        self.only: Sequence[Visit] = LazyList(rows, trace._visit)

    def only_within(self, visits: list[Visit]) -> int:
        """How many nodes, at and below these visits, the other search never came to."""
        spans = [slice(visit._row, visit._end) for visit in visits]
        found = [self.numbers[span][self.alone[span]] for span in spans]
        return len(np.unique(np.concatenate(found))) if found else 0


class Difference:
    """A node counts as visited if any pass came to it."""

    def __init__(self, left: Trace, right: Trace) -> None:
        roots = left._root, right._root
        if roots[0].state != roots[1].state or roots[0]._moves != roots[1]._moves:
            raise ValueError(
                "These traces start from different positions or trees, so their nodes cannot be "
                "matched. To try another order of moves, keep the tree and pass order=."
            )
        known: Numbers = {}
        ours, theirs = _number(left, known), _number(right, known)
        self.sides = Side(left, ours, theirs), Side(right, theirs, ours)


def _number(trace: Trace, known: Numbers) -> Column:
    """The number of each visit's node."""
    rows, numbers = trace._rows, list[int]()
    names = [repr(move) for move in rows.moves]  # a move need not be hashable
    for parent, move in zip(rows["parent"].tolist(), rows["move"].tolist(), strict=True):
        if parent < 0:
            numbers.append(0)
        elif rows.moves[move] is PROBE:
            numbers.append(numbers[parent])
        else:
            numbers.append(known.setdefault((numbers[parent], names[move]), len(known) + 1))
    return np.array(numbers)
