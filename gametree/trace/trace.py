"""A recorded search, and everything that can be asked of it."""

from __future__ import annotations

from collections.abc import Sequence
from functools import cached_property, lru_cache, partial
from os import PathLike
from typing import TYPE_CHECKING, Any

import numpy as np

from gametree.games.game import AnyGame
from gametree.search.base import Evaluate, Result
from gametree.text import show_count, show_number
from gametree.trace.bounds import prove_bounds
from gametree.trace.cutoff import Cutoff
from gametree.trace.depth_first import History
from gametree.trace.lazy import LazyList
from gametree.trace.narration.minimax import Narrator
from gametree.trace.node import Node
from gametree.trace.rows import Column, Rows
from gametree.trace.steps import Steps
from gametree.trace.visits import Visit
from gametree.trees.tree import TreeNode

if TYPE_CHECKING:
    from graphviz import Digraph

    from gametree.trace.failure import Failure
    from gametree.view.stepper import Stepper


class Trace:
    """What a search visited, what it pruned and why. `record` makes one.

    >>> from gametree import Tree, alphabeta, record
    >>> trace = record(alphabeta, Tree([[3, 12, 8], [2, 4, 6], [14, 5, 2]]))
    >>> trace.value, trace.move, len(trace.leaves)
    (3, 0, 7)
    >>> cutoff = trace.cutoffs[0]
    >>> cutoff.node.name, cutoff.node.bounds, cutoff.cause.name
    ('C', (-inf, 2), 'A')
    """

    error: Failure | None = None  # set if a function of your own raised or did not end

    def __init__(
        self, game: AnyGame, state: Any, result: Result, rows: Rows, narrator: Narrator
    ) -> None:
        self.value, self.move = result.value, result.move
        self._game = game
        self._root = Node(game, state)
        self._rows = rows
        self._narrator = narrator
        self._evaluate: Evaluate | None = None  # the search's own, if `record` was given it
        self._is_tree = isinstance(state, TreeNode)
        self._visit = lru_cache(maxsize=4096)(partial(Visit, self))

    @property
    def line(self) -> tuple[Any, ...]:
        """The best moves from the root, as far as the search proved them best."""
        if self._line_end:
            return self._line_end.path
        return () if self.move is None else (self.move,)

    @property
    def visited(self) -> Sequence[Visit]:
        """Every visit in order of entry, the root first."""
        return LazyList(range(len(self._rows)), self._visit)

    @cached_property
    def leaves(self) -> Sequence[Visit]:
        """The visits that read a utility or an estimate."""
        return LazyList(np.flatnonzero(self._rows.is_leaf), self._visit)

    @cached_property
    def cutoffs(self) -> Sequence[Cutoff]:
        """The visits that skipped some moves, in the order in which they did so."""
        return LazyList(self._cut_rows, lambda row: Cutoff(self._visit(row)))

    @cached_property
    def pruned(self) -> list[Node]:
        """The top node of each subtree that was cut off and never visited in any pass."""
        skipped = [node for cutoff in self.cutoffs for node in cutoff.pruned]
        if not self._revisits:
            return skipped
        return [node for node in dict.fromkeys(skipped) if not self._history.find(node._key).visits]

    @cached_property
    def steps(self) -> Steps:
        """The moments that the stepper moves through, each with its `node` and `sentence`."""
        return Steps(self)

    def show(self, step: int = 0) -> Stepper:
        """The stepper: an ipywidgets widget, with a `step` that can be read, set and linked."""
        from gametree.view.stepper import Stepper

        return Stepper(self, step)

    def to_graphviz(
        self,
        step: int | None = None,
        *,
        question: bool = False,
        depth: int | None = None,
        max_nodes: int | None = None,
        caption: str | None = None,
    ) -> Digraph:
        """The search at a step, by default the last, as a `graphviz.Digraph`.

        With `question`, it has the leaves and blanks to fill, and shows nothing of the solution
        after `step`; with no step, nothing at all.

        A tree with more plies than `depth`, or more nodes than `max_nodes`, is drawn from the top
        as far as it fits, with a note of what is left out. `caption` replaces the words below it.
        """
        from gametree.view.figure.build import trace_figure

        return trace_figure(
            self, step, question=question, depth=depth, max_nodes=max_nodes, caption=caption
        )

    def save(
        self,
        path: str | PathLike[str],
        *,
        step: int | None = None,
        question: bool = False,
        depth: int | None = None,
        max_nodes: int | None = None,
        caption: str | None = None,
        tex: str | None = None,
    ) -> None:
        """Write a figure (`.svg`, `.png`, `.pdf`, `.dot`, `.tex`, `.txt`) or the stepper (`.html`).

        A figure shows the last step and the stepper opens on the first, unless `step` is given.
        `tex` is `"picture"` (the default) to `\\input`, `"document"` to compile, or `"beamer"` for
        a frame a step. The other options are as for `to_graphviz`.
        """
        from gametree.view.export import save

        save(
            self,
            path,
            step=step,
            question=question,
            depth=depth,
            max_nodes=max_nodes,
            caption=caption,
            tex=tex,
        )

    def _repr_mimebundle_(self, **options: Any) -> Any:
        return self.show()._repr_mimebundle_(**options)

    def __repr__(self) -> str:
        counts = (
            show_count(len(self.visited), "visit"),
            show_count(len(self.leaves), "leaf", "leaves"),
            show_count(len(self.cutoffs), "cutoff"),
        )
        outcome = f"value {show_number(self.value)}, move {self.move!r}"
        return f"<Trace of {self._narrator.heading[0]}: {outcome}; {', '.join(counts)}>"

    @cached_property
    def _passes(self) -> list[Visit]:
        """The visits to the root."""
        return [self._visit(int(row)) for row in np.flatnonzero(self._rows["parent"] < 0)]

    @cached_property
    def _revisits(self) -> bool:
        """Whether any node is visited more than once."""
        return len(self._passes) > 1 or not self._rows.counts.all()

    @cached_property
    def _line_end(self) -> Visit | None:
        """Where the best line ends, in the last pass that chose the search's move."""
        choosing = (root for root in reversed(self._passes) if root._best_move == self.move)
        chosen = next(filter(None, (root._child_by(self.move) for root in choosing)), None)
        return chosen and chosen._line_end

    @cached_property
    def _horizon(self) -> float:
        """The depth limit."""
        return max(visit._depth for visit in self._passes)

    @cached_property
    def _bounds(self) -> tuple[Column, Column]:
        return prove_bounds(self._rows)

    @cached_property
    def _cut_rows(self) -> Column:
        rows = np.flatnonzero(self._rows.untried() > 0)
        return rows[np.lexsort((-rows, self._rows["end"][rows]))]

    @cached_property
    def _history(self) -> History:
        return History(self, self._root, self._passes)
