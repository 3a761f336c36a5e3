"""The timeline of a student's own search. It has one step for each line that ran."""

from collections.abc import Iterator
from functools import cached_property
from math import nan
from typing import Any

import numpy as np

from gametree.games.game import MAX, Player
from gametree.search.base import Evaluate, Result
from gametree.trace.bounds import UNKNOWN, Bounds
from gametree.trace.depth_first import WINDOW, DepthFirstTimeline
from gametree.trace.node import Node
from gametree.trace.pickling import picklable
from gametree.trace.rows import FIELDS, Column, Rows
from gametree.trace.sentence import Sentence
from gametree.trace.steps import Kind, StepColumns
from gametree.trace.timeline import Arrow, Code, Focus, Label, NodeState, Status
from gametree.trace.visits import Visit, Visits
from gametree.usercode.answer import Answer
from gametree.usercode.infer import InferredSearch, NodeLog
from gametree.usercode.narration import CodeNarrator
from gametree.usercode.shown import shown_at, steps_of_change
from gametree.usercode.source import Listing


class CodeTimeline(DepthFirstTimeline):
    """The result's value is NaN if the function returned no number."""

    def __init__(
        self,
        name: str,
        search: InferredSearch,
        answer: Answer,
        listing: Listing,
        evaluate: Evaluate | None,
    ) -> None:
        self.search, self.listing = search, listing
        result = Result(nan if answer.value is None else answer.value, answer.move)
        super().__init__(InferredVisits(search), result, evaluate)
        self.narrator = CodeNarrator(search, self.visits.root)
        self.title, self.source = name, listing.lines
        self.subtitle = "its numbers are the mover's" if search.negamax else ""
        if search.for_min:
            self.subtitle = "its numbers are MIN's"
        self.label_names = WINDOW if any(map(search.first_window, search.by_row)) else ()
        self.move_is_legal = answer.move in search.by_row[0].moves

    @cached_property
    def columns(self) -> StepColumns:
        search = self.search
        first = np.array([log.first for log in search.by_row])
        last = np.array([log.last for log in search.by_row])
        rows = np.array([search.log_of(event).row for event in search.events])
        kinds = np.full(len(rows), Kind.LINE, np.uint8)
        kinds[list(search.reads.values())] = Kind.LEAF
        kinds[last[self.visits.cut_rows]] = Kind.CUT
        if search.failure:
            kinds[-1] = Kind.ERROR
        return StepColumns(kinds, rows, first, last)

    def sentence(self, step: int) -> Sentence:
        return self.narrator.sentence(step, self.visit_at(step), is_cut=self.kind(step) == "cut")

    def code(self, step: int) -> Code:
        event = self.search.events[step]
        variables = [(name, text, name in event.changed) for name, text in event.variables.items()]
        return Code([], self.listing.place(event.call.source, event.line), variables)

    def arrow(self, step: int) -> Arrow | None:
        return self.narrator.arrow(step) if self.kind(step) == "cut" else None

    def side(self, player: Player) -> int:
        return self.search.side(player)

    def visit_at(self, step: int) -> Visit:
        return self.visits[self._log_at(step).row]

    def window_at(self, step: int) -> Bounds | None:
        return self.search.nearest_window(self._log_at(step), step) if self.label_names else None

    def bounds_at(self, step: int) -> Bounds:
        return shown_at(self.search, self._log_at(step), step).bounds

    def value_and_labels(self, step: int) -> tuple[str, tuple[Label, ...]]:
        _, labels = super().value_and_labels(step)
        return shown_at(self.search, self._log_at(step), step).text, labels

    def cause(self, visit: Visit) -> Visit | None:
        """`None` if the leaves that were read do not prove that the cut is safe."""
        proof = self.search.by_row[visit.row].proof_of_cut()
        return self.visits[proof.upper.row] if proof else None

    def states_during(self, visit: Visit, *, is_leaf: bool) -> Iterator[NodeState]:
        log = self.search.by_row[visit.row]
        changes = steps_of_change(self.search, log) | {step for step, _ in self.search.windows(log)}
        for step in sorted({log.first, log.last, *changes}):
            done = step >= log.last and log not in self.search.unfinished
            status: Status = "done" if done else "open"
            labels = () if is_leaf else self.labels(self.search.window_at(log, step), log.player)
            yield NodeState(step, status, shown_at(self.search, log, step).text, labels)

    def focus(self, step: int) -> Focus:
        search, event, child = self.search, self.search.events[step], None
        if event.other and event.kind != "call":
            returned = search.logs[search.placer.node_of_call[event.other]]
            if returned.parent is search.log_of(event):
                child = self.visits[returned.row].node
        node = self.visit_at(step).node
        return Focus(node, child, node, self._best_line(step))

    def _best_line(self, step: int) -> tuple[Node, Node] | None:
        """The line that the function chose, at the end, if its leaves prove that it is best."""
        if step < len(self) - 1 or not (end := self.line_end):
            return None
        visit = self.visit_at(step)
        low, high = visit.bounds
        if self.bounds_at(step) != visit.bounds:
            return None
        return (visit.node, end.node) if low == high and end.bounds == (low, high) else None

    @property
    def line(self) -> tuple[Any, ...]:
        return super().line if self.move_is_legal else ()

    def step_over(self, step: int) -> int:
        return self._next_step_no_deeper[step]

    @cached_property
    def _next_step_no_deeper(self) -> list[int]:
        depths = self.step_plies().tolist()
        following = [len(self) - 1] * len(self)
        waiting: list[int] = []  # the steps for which none has been found yet
        for step, depth in enumerate(depths):
            while waiting and depths[waiting[-1]] >= depth:
                following[waiting.pop()] = step
            waiting.append(step)
        return following

    def step_plies(self) -> Column:
        depths: Column = self.visits.rows.ply[self.columns.rows]
        return depths

    def _log_at(self, step: int) -> NodeLog:
        return self.search.log_of(self.search.events[step])

    def __getstate__(self) -> dict[str, Any]:
        value, move = self.result  # the function may have returned any object at all
        move = move if self.move_is_legal else picklable(move, otherwise=None)
        return super().__getstate__() | {"result": Result(value, move)}


class InferredVisits(Visits):
    """One visit for each node, however often the function came back to it.

    The rows are in order of entry. A subtree's rows need not lie together, so a row's `end` only
    gives the size of its subtree.
    """

    def __init__(self, search: InferredSearch) -> None:
        self.search = search
        root = Node(search.game, search.by_row[0].node.state)
        super().__init__(root, _tabulate(search))

    def child_rows(self, row: int) -> list[int]:
        return [child.row for child in self.search.by_row[row].children]

    @cached_property
    def leaf_rows(self) -> Column:
        return np.array([log.row for log in self.search.reads], dtype=int)

    @cached_property
    def cut_rows(self) -> Column:
        cuts = sorted((log.last, log.row) for log in self.search.by_row if log.is_cut)
        return np.array([row for _, row in cuts], dtype=int)

    @cached_property
    def bounds(self) -> tuple[Column, Column]:
        low, high = np.array([log.proved for log in self.search.by_row]).T
        return low, high


def _tabulate(search: InferredSearch) -> Rows:
    """The rows that the recorder would have written. Each row's move has the row's own number."""
    logs, table = search.by_row, []
    moves: list[Any] = [None, *(log.node.path[-1] for log in logs[1:])]
    sizes = [1] * len(logs)
    for log in reversed(logs):
        row, parent, ply = log.row, log.parent, len(log.node.path)
        if parent:
            sizes[parent.row] += sizes[row]
            best = (child.row for child in log.children if child.proved == log.proved)
        else:
            best = (child.row for child in log.children if child is search.chosen)
        width = len(log.moves) if log.is_cut else len(log.children)
        window = search.first_window(log) or search.nearest_window(log, log.first)
        table.append((
            ply, row + sizes[row], row, next(best, 0), width,
            log.player, search.depth_limit - ply, *window, _value(search, log),
        ))  # fmt: skip
    rows = Rows(np.array(table[::-1], dtype=list(FIELDS.items())), moves)
    rows.parent[:] = [log.parent.row if log.parent else -1 for log in logs]
    rows.is_leaf[:] = [log in search.reads for log in logs]
    return rows


def _value(search: InferredSearch, log: NodeLog) -> float:
    """What was returned for a node, from MAX's side; or else what its leaves come to."""
    if log.returned is not None:
        return search.side(log.player) * log.returned
    if log in search.unfinished or log.proved == UNKNOWN:
        return nan
    low, high = log.proved
    return low if log.player == MAX else high
