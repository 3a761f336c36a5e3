"""Recording one of our searches: each call of its recursive function becomes a row of numbers."""

import struct
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import replace
from math import inf
from typing import Any

import numpy as np

from gametree.games.game import AnyGame
from gametree.search.base import Evaluate, Recursion, Result, ValueAndMove, current_recorder
from gametree.search.convention import Convention
from gametree.search.table import Entry, Options
from gametree.text import plain
from gametree.trace.narration import narrator_for
from gametree.trace.packed import PackedRows
from gametree.trace.rows import NO_LIMIT, Bookmark, Notes, Rows
from gametree.trace.setup import Setup
from gametree.trace.trace import Trace

MAX_VISITS = 2_000_000


def record_search(
    search: Callable[..., Any],
    /,
    game: AnyGame,
    state: Any,
    *,
    max_visits: int = MAX_VISITS,
    **options: Any,
) -> Trace:
    """Run a search that has the `@recorded` hook, and return its trace. `gt.record` calls this."""
    recorder = Recorder(game, max_visits)
    with recorder.switched_on():
        result = search(game, state, **options)
    return recorder.trace(state, result, options.get("evaluate"))


class Recorder:
    """Writes the rows. It has the methods that `Recording` lists in `search/base.py`."""

    def __init__(self, game: AnyGame, max_visits: int) -> None:
        self.game = game
        self.max_visits = max_visits
        self.algorithm = ""
        self.rule: Convention | None = None
        self.packed = PackedRows()
        self.stack: list[int] = []  # the rows of the visits in progress
        self.moves: list[Any] = [None]  # each different move once, since a row holds only numbers
        self.move_ids: dict[Any, int] = {None: 0}
        self.notes: Notes = {}
        self.setup = Setup()
        self.token = object()  # a table may hold bookmarks from an earlier recording too

    @contextmanager
    def switched_on(self) -> Iterator[None]:
        """Within this block, `@recorded` hands a search's recursive function to `wrap`."""
        previous = current_recorder.set(self)
        try:
            yield
        finally:
            current_recorder.reset(previous)

    def wrap(self, search: Recursion, algorithm: str, rule: Convention | None) -> Recursion:
        self.algorithm, self.rule = algorithm, rule
        # `visit` runs at every node, so everything that it needs is looked up once, here.
        game, packed, stack, ids = self.game, self.packed, self.stack, self.move_ids
        limit, has_window = self.max_visits, rule is not None
        count = len(packed)

        def visit(
            state: Any, move: Any, depth: float, alpha: float = -inf, beta: float = inf
        ) -> ValueAndMove:
            # Before the call, reserve the next row, so that the rows are in order of entry.
            nonlocal count
            row = count
            count += 1
            if count > limit:
                raise ValueError(
                    f"Recording stopped at its limit of {limit:,} visits. Pass depth= to look "
                    "only a few moves ahead, such as depth=4, or raise max_visits=."
                )
            packed.data += packed.blank

            stack.append(row)
            if has_window:
                value, best = search(state, move, depth, alpha, beta)
            else:
                value, best = search(state, move, depth)
            stack.pop()

            # After the call, fill in the row, in the order of `rows.FIELDS`.
            try:
                move_id, best_id = ids[move], ids[best]
            except (KeyError, TypeError):
                move_id, best_id = self.move_id(move), self.move_id(best)
            width = player = 0
            if count > row + 1:  # it made calls of its own, so it is not a leaf
                width, player = len(game.actions(state)), game.to_move(state)
            while True:
                try:
                    packed.pack_into(
                        packed.data, row * packed.size, len(stack), count, move_id, best_id,
                        width, player, NO_LIMIT if depth == inf else depth, alpha, beta, value,
                    )  # fmt: skip
                    return value, best
                except struct.error:
                    if not packed.is_small:
                        raise
                packed.enlarge()  # a number may be too large for a small row, so try again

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

    def trace(self, state: Any, result: object, evaluate: Evaluate | None) -> Trace:
        """What was recorded, once the search from `state` has returned `result`."""
        if not self.packed:
            raise ValueError(
                "There is nothing to record: that function ran no search of gametree's."
            )
        array, setup = self.packed.as_array(), self.setup
        rows = Rows(array, self.moves, self.notes, setup.bounds, setup.ordering.is_right_to_left)
        if not isinstance(result, Result):  # a function around our search kept only a part of it
            root = rows.array[rows.roots[-1]]
            result = Result(plain(root["value"]), rows.moves[root["best"]])
        narrator = narrator_for(self.algorithm, self.rule, rows, setup)
        trace = Trace(self.game, state, result, rows, narrator, evaluate=evaluate)
        if (undefined := np.flatnonzero(np.isnan(rows["value"]))).size:
            leaf = trace.visited[undefined[-1]]
            raise ValueError(f"The value of {leaf.name} is NaN, which cannot be compared.")
        return trace

    # The rest is for later lessons: transposition tables, and searches that start again.

    @property
    def busy(self) -> bool:
        return bool(self.stack)

    def here(self) -> Bookmark:
        return Bookmark(self.token, self.stack[-1] if self.busy else len(self.packed))

    def note(self, fact: object) -> None:
        if isinstance(fact, Options):
            if not self.packed:  # in a later pass, the table is no longer as the user gave it
                self.setup.add(fact)
            return
        if isinstance(fact, Entry):
            ours = isinstance(fact.origin, Bookmark) and fact.origin.recording is self.token
            fact = fact if ours else replace(fact, origin=None)
        self.notes.setdefault(type(fact), {})[self.here().row] = fact

    def rewind(self, bookmark: object) -> None:
        assert isinstance(bookmark, Bookmark)
        self.packed.keep_first(bookmark.row)
        self.stack.clear()
        if not self.packed:
            self.setup = Setup()
        for kind, facts in self.notes.items():
            self.notes[kind] = {row: fact for row, fact in facts.items() if row < bookmark.row}
