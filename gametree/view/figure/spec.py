"""What a still picture says, in no particular format. `figure` fills it in."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field

from gametree.games.game import Player

BLANK = "_____"  # in place of a bound, α or β: a line to write on


@dataclass(eq=False)
class FigureNode:
    """One node."""

    player: Player | None  # none at a leaf
    name: str = ""  # only in a `Tree`
    value: str = ""  # a leaf's, or an inner node's own
    move: str = ""
    chance: str = ""  # the probability of the move to here
    board: str | Sequence[Sequence[str]] = ""  # text, or rows of cells
    more: str = ""  # what stands for children that are left out
    children: list[FigureNode] = field(default_factory=list)

    status: str = "plain"  # or, in a search, the status of its `Look`
    bounds: str = ""
    window: Sequence[str] = ()  # α, then β
    current: bool = False
    best: bool = False  # the move to here is on the best line
    cut: bool = False  # the move to here was cut
    cause: int | None = None  # the place in `window` of a bound that is causing a cut

    # Its labels at other steps. Room is left for them, so that no node moves between steps.
    ever_bounds: set[str] = field(default_factory=set)
    ever_window: set[str] = field(default_factory=set)

    def walk(self, ply: int = 0) -> Iterator[tuple[FigureNode, int]]:
        """This item and all below it, depth first, each with its ply."""
        yield self, ply
        for child in self.children:
            yield from child.walk(ply + 1)


@dataclass
class FigureSpec:
    """A tree, and the words that go with it."""

    root: FigureNode
    caption: list[str] = field(default_factory=list)  # paragraphs
    arrow: list[FigureNode] = field(default_factory=list)  # the items on its way to the current one
    arrow_text: str = ""

    @property
    def items(self) -> list[FigureNode]:
        return [item for item, _ in self.root.walk()]

    @property
    def plies(self) -> int:
        return max(ply for _, ply in self.root.walk())
