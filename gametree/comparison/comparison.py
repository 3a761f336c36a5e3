"""What several searches of one position found, and what it cost them."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import dataclass
from math import isclose
from typing import TYPE_CHECKING, Any

from gametree.comparison.growth import Growth
from gametree.text import show_number, table

if TYPE_CHECKING:
    from matplotlib.figure import Figure


@dataclass(frozen=True, kw_only=True)
class Row:
    """One run of one search."""

    search: str
    depth: int | None
    value: float
    move: Any
    nodes: int  # visits, so a node that is searched again counts again
    leaves: int
    cutoffs: int
    table_hits: int
    seconds: float
    branching: float | None  # the b for which b^d is `leaves`, d being the deepest ply reached


class Comparison:
    """A row for each search, or for each search and depth. `compare` makes one.

    Loop over it, or pick a row by its place, its label, or its `[label, depth]`.
    """

    def __init__(self, rows: list[Row], notes: list[str], growth: dict[int, Growth]) -> None:
        self._rows = rows
        self._growth = growth  # empty unless it goes by depth
        self._labels = list(dict.fromkeys(row.search for row in rows))
        self.notes: list[str] = [*notes, *self._disagreements()]

    def __iter__(self) -> Iterator[Row]:
        return iter(self._rows)

    def __len__(self) -> int:
        return len(self._rows)

    def __getitem__(self, key: int | str | tuple[str, int]) -> Row:
        if isinstance(key, int):
            return self._rows[key]
        rows = {(row.search, row.depth) if self._growth else row.search: row for row in self}
        if key not in rows:
            raise KeyError(f"There is no row {key!r}. The rows are {list(rows)}.")
        return rows[key]

    def plot(self) -> Figure:
        """The plot alone, as a matplotlib figure to change or save."""
        from gametree.comparison.display import work_plot

        return work_plot(self)

    def _disagreements(self) -> Iterator[str]:
        for depth in dict.fromkeys(row.depth for row in self):
            values = [row.value for row in self if row.depth == depth]
            if not all(isclose(value, values[0], abs_tol=1e-12) for value in values):
                yield "The values differ" + ("." if depth is None else f" at depth {depth}.")

    def _cells(self) -> list[list[str]]:
        """The table as text, the headings first."""
        if self._growth:
            return self._cells_by_depth()
        table = [["search", "depth", "value", "move", "nodes", "leaves", "cutoffs", "table hits"]]
        table[0].append("time")
        for row in self:
            answer = ["all" if row.depth is None else str(row.depth), show_number(row.value)]
            answer.append("" if row.move is None else str(row.move))
            counts = [f"{n:,}" for n in (row.nodes, row.leaves, row.cutoffs, row.table_hits)]
            table.append([row.search, *answer, *counts, f"{1000 * row.seconds:,.2f} ms"])
        mixed = len({row.depth for row in self}) > 1
        return table if mixed else [[first, *rest] for first, _, *rest in table]

    def _cells_by_depth(self) -> list[list[str]]:
        def cell(leaves: float, branching: float | None) -> str:
            return f"{leaves:,.0f}" + (f" ({branching:.1f})" if branching else "")

        table = [["depth", "≈ b^d", *self._labels, "≈ Knuth–Moore"]]
        for depth, tree in self._growth.items():
            runs = [cell(row.leaves, row.branching) for row in self if row.depth == depth]
            best = cell(tree.fewest, tree.fewest ** (1 / max(tree.plies, 1)))
            table.append([str(depth), cell(tree.leaves, tree.branching), *runs, best])
        return table

    def _footnotes(self) -> list[str]:
        key = (
            "Leaves read, with the effective branching factor in brackets. "
            "b is estimated for each depth from random play."
        )
        return [key, *self.notes] if self._growth else self.notes

    def _repr_html_(self) -> str:
        from gametree.comparison.display import work_html

        return work_html(self)

    def __repr__(self) -> str:
        return "\n".join([*table(self._cells(), numbers=True), *self._footnotes()])
