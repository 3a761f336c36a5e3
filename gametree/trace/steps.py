"""A recursive search as a list of steps, each small enough for one sentence."""

from dataclasses import dataclass
from enum import IntEnum
from functools import lru_cache

import numpy as np

from gametree.games.game import CHANCE, MAX, MIN
from gametree.search.base import PROBE
from gametree.search.convention import Convention, cut_tests
from gametree.trace.bounds import UNKNOWN, Bounds
from gametree.trace.rows import Column, Rows
from gametree.trace.visits import Visit, Visits


class Kind(IntEnum):
    ENTER = 0  # an inner node is called
    LEAF = 1  # a leaf is read
    UPDATE = 2  # a child's value reaches its parent
    NARROW = 3  # that value moves α or β
    CUT = 4  # the test for a cut succeeds, and moves are skipped
    TEST = 5  # that test succeeds only after the last child, so there is nothing to skip
    FINISH = 6  # an inner node has tried every move
    # Minimax and plain alpha-beta need only the kinds above.
    HIT = 7  # the table answers for a node
    RETRY = 8  # NegaScout's quick test of a child was not enough, so it is searched again
    BEGIN = 9  # a pass over the whole tree is about to start
    END = 10  # that pass is over
    PROBED = 11  # a shallow search of the node itself is back
    LINE = 12  # a line of a student's own code runs
    ERROR = 13  # that code raises, or is stopped


IN_PARENT = (Kind.UPDATE, Kind.NARROW, Kind.RETRY, Kind.PROBED)  # just after a child has returned
BETWEEN_PASSES = (Kind.BEGIN, Kind.END)


@dataclass(frozen=True)
class Step:
    """One moment of a search."""

    kind: Kind
    visit: Visit  # the visit in progress
    child: Visit | None  # its child that returned most recently
    narrowed: bool  # whether that child's value has moved α or β by now

    @property
    def window(self) -> Bounds:
        """The visit's α and β at this moment."""
        visit, child = self.visit, self.child
        if child is None or child.move is PROBE or visit.player == CHANCE:
            return visit.alpha, visit.beta
        # The child was given the window as it stood then, and only its value can have moved it.
        if visit.player == MAX:
            alpha = child.value if self.narrowed else child.alpha
            return alpha, visit.beta
        beta = child.value if self.narrowed else child.beta
        return visit.alpha, beta

    @property
    def bounds(self) -> Bounds:
        """What is proved about the node's value at this moment."""
        if self.kind in IN_PARENT and self.child:
            return self.visit.bounds_after(self.child)
        return UNKNOWN if self.kind == Kind.ENTER else self.visit.bounds


@dataclass(frozen=True)
class StepColumns:
    """Which steps belong to which visits, as numpy arrays."""

    kinds: Column  # for each step, its `Kind`
    rows: Column  # for each step, the row of the visit that it is about
    first: Column  # for each row, the step at which that visit starts
    last: Column  # for each row, the step at which that visit returns


class Steps:
    """Every step of a search. `steps[number]` makes one `Step`, only when it is asked for.

    An inner visit has an ENTER step before its children. Every visit has a last step of its own.
    After that its parent has an UPDATE step and, if the window moves, a NARROW step. A search that
    starts from the root several times has a BEGIN and an END around each such pass.
    For example:

    >>> from gametree import Tree, alphabeta, record
    >>> steps = record(alphabeta, Tree([[3], [2, 4]])).timeline.steps
    >>> for number, step in enumerate(steps):
    ...     print(number, step.kind.name, step.visit.name)
    0 ENTER A
    1 ENTER B
    2 LEAF B1
    3 UPDATE B
    4 NARROW B
    5 FINISH B
    6 UPDATE A
    7 NARROW A
    8 ENTER C
    9 LEAF C1
    10 UPDATE C
    11 CUT C
    12 UPDATE A
    13 FINISH A

    A big search has millions of steps, so a loop over them would be slow. The three functions
    below find their order by counting, on whole columns at once. To follow a cut to the screen,
    you can skip them.
    """

    def __init__(self, visits: Visits, rule: Convention | None, *, in_passes: bool) -> None:
        self.visits, rows = visits, visits.rows
        self.is_pass = (rows.parent < 0) & in_passes
        self.narrows, test_succeeded = _compare_with_windows(rows, rule)
        first, last = _number_the_steps(rows, self.narrows, self.is_pass)
        self.columns = _list_the_steps(
            visits, first, last, self.narrows, self.is_pass, test_succeeded
        )
        self._recent = lru_cache(maxsize=256)(self._make)  # a view asks about each step many times

    def __len__(self) -> int:
        return len(self.columns.kinds)

    def __getitem__(self, number: int) -> Step:
        return self._recent(number)

    def _make(self, number: int) -> Step:
        kind, visit = Kind(self.columns.kinds[number]), self.visits[int(self.columns.rows[number])]
        if kind in IN_PARENT and visit.parent:  # the row is that of the child which has returned
            return Step(kind, visit.parent, visit, narrowed=kind == Kind.NARROW)
        if kind in (Kind.ENTER, Kind.BEGIN) or not visit.child_rows:
            return Step(kind, visit, None, narrowed=False)
        last_child = self.visits[visit.child_rows[-1]]
        return Step(kind, visit, last_child, narrowed=bool(self.narrows[last_child.row]))

    def of(self, visit: Visit) -> list[int]:
        """The numbers of the steps at which `visit` is the one in progress."""
        first, last = self.columns.first, self.columns.last
        numbers = {first[visit.row], last[visit.row]}
        if self.is_pass[visit.row]:
            numbers |= {first[visit.row] - 1, last[visit.row] + 1}
        for row in visit.child_rows:
            numbers |= {last[row] + 1, last[row] + 1 + self.narrows[row]}
        return sorted(map(int, numbers))


def _compare_with_windows(rows: Rows, rule: Convention | None) -> tuple[Column, Column]:
    """Make the two comparisons that a parent makes with each child's value.

    This returns whether each visit's value moved its parent's α or β, and the rows of the parents
    whose test for a cut succeeded. In the example, B1 moves B's β, B moves A's α, and C1 makes
    the test succeed at C.
    """
    if rule is None:
        return np.zeros(len(rows), bool), np.zeros(0, int)
    value, alpha, beta, parent = rows["value"], rows["alpha"], rows["beta"], rows.parent
    chooser = np.where((parent >= 0) & rows.is_final, rows["player"][parent], 0)
    by_max, by_min = chooser == MAX, chooser == MIN
    at_least, at_most = cut_tests(rule)
    # A child's own α and β are its parent's, as they stood when the child was called.
    improves = (by_max & (value > alpha)) | (by_min & (value < beta))
    succeeds = (by_max & at_least(value, beta[parent])) | (by_min & at_most(value, alpha[parent]))
    if rows.leaf_range:  # a player also stops at the best value that a leaf can have
        low, high = rows.leaf_range
        succeeds |= (by_max & (value == high)) | (by_min & (value == low))
    # Most courses test first, and so leave before α or β moves. Some move it before the test.
    narrows = improves if rule.update_first else improves & ~succeeds
    return narrows, parent[succeeds]


def _number_the_steps(rows: Rows, narrows: Column, is_pass: Column) -> tuple[Column, Column]:
    """The number of each visit's first step, and of its last.

    Each visit has opening steps (BEGIN and ENTER) and closing steps (its last step, and then
    UPDATE, NARROW or END). Opening steps come in the order of entry, and closing steps in the
    order of return. So a step's number is the opening steps before it plus the closing steps
    before it. In the example, two opening steps come before C (those of A and B), and six closing
    steps (three for B1 and three for B), so C starts at step 8.
    """
    row, end, level = np.arange(len(rows)), rows["end"], rows["level"]
    # When a visit starts, `row` visits have started before it. All of those have returned, except
    # for its `level` ancestors. When it returns, `end` visits have started, and all have returned
    # except for the ancestors and itself. For C these come to 3 − 1 = 2 and 5 − 1 − 1 = 3.
    returned_before_entry = row - level
    returned_before_return = end - 1 - level

    opening = (end > row + 1) + is_pass.astype(int)
    closing = np.zeros(len(rows), np.int64)
    closing[returned_before_return] = 1 + (level > 0) + narrows + is_pass
    opened = np.concatenate([[0], np.cumsum(opening)])  # by the first n visits to be entered
    closed = np.concatenate([[0], np.cumsum(closing)])  # by the first n visits to return

    first = opened[row] + closed[returned_before_entry] + is_pass
    last = opened[end] + closed[returned_before_return]
    return first, last


def _list_the_steps(
    visits: Visits,
    first: Column,
    last: Column,
    narrows: Column,
    is_pass: Column,
    test_succeeded: Column,
) -> StepColumns:
    """Write down each step's kind and row. Each lies at or beside a visit's first or last step."""
    rows = visits.rows
    row = np.arange(len(rows))
    inner = rows["end"] > row + 1
    ending = np.where(inner, Kind.FINISH, np.where(rows.is_leaf, Kind.LEAF, Kind.HIT))
    ending[test_succeeded] = Kind.TEST
    ending[visits.cut_rows] = Kind.CUT

    total = int(last.max()) + 1 + int(is_pass.any())
    kinds, step_rows = np.empty(total, np.uint8), np.empty(total, np.int32)
    for kind, which_visits, near, offset in (
        (Kind.BEGIN, is_pass, first, -1),
        (Kind.ENTER, inner, first, 0),
        (ending, slice(None), last, 0),
        (Kind.UPDATE, rows.parent >= 0, last, 1),
        (Kind.RETRY, rows.is_retried, last, 1),  # in place of the UPDATE
        (Kind.PROBED, rows.is_probe, last, 1),  # in place of the UPDATE
        (Kind.END, is_pass, last, 1),
        (Kind.NARROW, narrows, last, 2),
    ):
        numbers = near[which_visits] + offset
        kinds[numbers], step_rows[numbers] = kind, row[which_visits]
    return StepColumns(kinds, step_rows, first, last)
