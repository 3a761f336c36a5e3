"""Running a search with the hook switched on."""

from collections.abc import Callable
from dataclasses import replace
from math import inf
from typing import Any

import numpy as np

from gametree.games.game import AnyGame
from gametree.search.base import Recursion, Result, listener, root_state
from gametree.search.catalogue import is_our_search
from gametree.search.convention import Convention
from gametree.search.table import Entry
from gametree.text import plain
from gametree.trace.narration import narrator_for
from gametree.trace.rows import ROW, Mark, Notes, Rows
from gametree.trace.trace import Trace
from gametree.usercode.trace import Watch

MAX_VISITS = 2_000_000


def record(
    search: Callable[..., Any],
    /,
    game: AnyGame,
    state: Any = None,
    *,
    max_visits: int = MAX_VISITS,
    **options: Any,
) -> Trace:
    """Run `search(game, state, **options)` and keep what it visited.

    As the last line of a cell, the trace shows as a stepper. A search that makes more than
    `max_visits` visits is stopped with a `ValueError`.

    `search` may also be your own function of a game and a state. The stepper then shows its
    lines and variables. If it raises or never ends, you get the trace so far, with an `error`.

    >>> from gametree import Tree, alphabeta
    >>> trace = record(alphabeta, Tree([[3, 12, 8], [2, 4, 6], [14, 5, 2]]))
    >>> [node.name for node in trace.pruned]
    ['C2', 'C3']
    """
    if not callable(search):
        raise TypeError("record takes the search itself first: record(gt.alphabeta, game).")
    if not isinstance(max_visits, int | float) or not max_visits >= 1:
        raise ValueError(f"max_visits={max_visits!r} must be a number from 1.")
    state = root_state(game, state)
    watch = None if is_our_search(search) else Watch(search, game, state, options, max_visits)
    recorder = Recorder(game, max_visits, watch)
    token = listener.set(recorder)
    try:
        result = watch.go() if watch else search(game, state, **options)
    finally:
        listener.reset(token)
    if watch and not watch.handed_over:
        watched = watch.trace()
        watched._evaluate = options.get("evaluate")
        return watched
    if not recorder.packed:
        raise ValueError("There is nothing to record: that function ran no search of gametree's.")
    rows = Rows.unpack(recorder.packed, recorder.moves, recorder.notes)
    if not isinstance(result, Result):  # a function around our search kept only a part of it
        root = rows.table[rows["parent"] < 0][-1]
        result = Result(plain(root["value"]), rows.moves[root["best"]])
    trace = Trace(game, state, result, rows, narrator_for(recorder.algorithm, recorder.rule, rows))
    trace._evaluate = options.get("evaluate")
    if (undefined := np.flatnonzero(np.isnan(rows["value"]))).size:
        leaf = trace.visited[undefined[-1]]
        raise ValueError(f"The value of {leaf.name} is NaN, which cannot be compared.")
    return trace


class Recorder:
    """Writes a row for each call of a search's recursive function."""

    def __init__(self, game: AnyGame, max_visits: int, watch: Watch | None = None) -> None:
        self.game = game
        self.watch = watch
        self.max_visits = max_visits
        self.algorithm = ""
        self.rule: Convention | None = None
        self.packed = bytearray()
        self.moves: list[Any] = [None]
        self.move_ids: dict[Any, int] = {None: 0}
        self.notes: Notes = {}
        self.token = (
            object()
        )  # tells this recording's marks from those that a table kept of another
        self.stack = [-1]  # the rows of the visits in progress

    @property
    def busy(self) -> bool:
        """Whether a visit is in progress, be it one of a student's own search."""
        return len(self.stack) > 1 or not (self.watch is None or self.watch.hands_over())

    def note(self, fact: object) -> None:
        if isinstance(fact, Entry):
            ours = isinstance(fact.origin, Mark) and fact.origin.recording is self.token
            fact = fact if ours else replace(fact, origin=None)
        self.notes.setdefault(type(fact), {})[self.here().row] = fact

    def here(self) -> Mark:
        return Mark(self.token, self.stack[-1] if self.busy else len(self.packed) // ROW.size)

    def rewind(self, mark: object) -> None:
        assert isinstance(mark, Mark)
        del self.packed[mark.row * ROW.size :], self.stack[1:]
        for kind, facts in self.notes.items():
            self.notes[kind] = {row: fact for row, fact in facts.items() if row < mark.row}

    def wrap(self, search: Recursion, algorithm: str, rule: Convention | None) -> Recursion:
        self.algorithm, self.rule = algorithm, rule
        # This runs at every node, so what it needs is looked up once.
        game, packed, stack, ids, limit = (
            self.game, self.packed, self.stack, self.move_ids, self.max_visits,
        )  # fmt: skip
        write, size, blank, prunes = ROW.pack_into, ROW.size, bytes(ROW.size), rule is not None
        count = len(packed) // size

        def visit(
            state: Any, move: Any, depth: float, alpha: float = -inf, beta: float = inf
        ) -> Result:
            nonlocal count, packed
            row = count
            count += 1
            if count > limit:
                raise ValueError(
                    f"Recording stopped at its limit of {limit:,} visits. Pass depth= to look "
                    "only a few moves ahead, such as depth=4, or raise max_visits=."
                )
            packed += blank
            stack.append(row)
            if prunes:
                result = search(state, move, depth, alpha, beta)
            else:
                result = search(state, move, depth)
            stack.pop()
            try:
                move_id, best_id = ids[move], ids[result.move]
            except (KeyError, TypeError):
                move_id, best_id = self.move_id(move), self.move_id(result.move)
            width = player = 0
            if count > row + 1:
                width, player = len(game.actions(state)), game.to_move(state)
            write(
                packed, row * size, stack[-1], count, move_id, best_id, width,
                len(stack) - 1, player, depth, alpha, beta, result.value,
            )  # fmt: skip
            return result

        return visit

    def move_id(self, move: Any) -> int:
        """A move's place in `moves`. One that cannot be hashed, such as a list, is searched for."""
        try:
            place = self.move_ids.setdefault(move, len(self.moves))
        except TypeError:
            place = self.moves.index(move) if move in self.moves else len(self.moves)
        if place == len(self.moves):
            self.moves.append(move)
        return place
