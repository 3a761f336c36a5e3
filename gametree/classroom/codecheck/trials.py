"""The trees that a student's search is tried on, and how one that it fails on is made smaller."""

from __future__ import annotations

from collections.abc import Callable, Iterator
from copy import copy
from dataclasses import dataclass, fields, replace
from functools import cache, cached_property
from itertools import count
from random import Random

from gametree.classroom.mistakes import Fault, Run
from gametree.games.game import MAX, Player
from gametree.trees.draft import Draft
from gametree.trees.tree import Tree, TreeNode

COUNT = 120
REACH = 9  # no value is further from 0, so any large number will do for infinity
# Words, so that a move cannot pass for a value. Sorting them changes nothing.
MOVES = {1: ("down",), 2: ("left", "right"), 3: ("left", "middle", "right")}
MEMBERS, SERIALS = [member.name for member in fields(TreeNode)], count()


@dataclass(frozen=True, slots=True, repr=False)
class Stamped(TreeNode):
    serial: int = 0


@dataclass(frozen=True)
class Shape:
    """A tree that is cheap to vary."""

    value: int  # a leaf's utility, or an inner node's estimate
    children: tuple[Shape, ...] = ()
    out_of_turn: bool = False  # an extra turn or, at the root, MIN to move


@dataclass(frozen=True)
class Trial:
    """One call of the student's function."""

    shape: Shape
    depth: int | None = None

    @cached_property
    def tree(self) -> Tree:
        return self.with_moves(MOVES.__getitem__)

    @cached_property
    def key(self) -> dict[Fault, Run]:
        """Where the right searches of this trial are kept, since every check needs the same."""
        return {}

    def fresh(self) -> Tree:
        """The tree with states that equal none before them, so that no memo has its answers."""
        serial = next(SERIALS)

        def stamp(node: TreeNode) -> Stamped:
            members = {name: getattr(node, name) for name in MEMBERS}
            members["children"] = {move: stamp(child) for move, child in node.children.items()}
            return Stamped(**members, serial=serial)

        tree = copy(self.tree)
        tree.initial = stamp(tree.initial)
        return tree

    def with_moves(self, labels: Callable[[int], tuple[str | int, ...]]) -> Tree:
        """The tree, where a node with so many children has these moves."""

        def draft(shape: Shape, due: Player, move: str | int | None) -> Draft:
            if not shape.children:
                return Draft(shape.value, move=move)
            player = Player(-due) if shape.out_of_turn else due
            below = zip(shape.children, labels(len(shape.children)), strict=True)
            return Draft(
                value=None if self.depth is None else shape.value,
                children=[draft(child, Player(-player), label) for child, label in below],
                player=player if shape.out_of_turn else None,
                move=move,
            )

        return Tree(draft(self.shape, MAX, None))


@cache
def trials(*, limited: bool, alternate: bool) -> tuple[Trial, ...]:
    """Always the same trials, smallest first, with depth limits if `limited`."""
    random = Random(0).random  # the one method that is the same in every version of Python

    def between(low: int, high: int) -> int:
        return low + int(random() * (high - low + 1))

    def grow(plies: int, values: range, irregular: float, root: bool = False) -> Shape:
        value = values[between(0, len(values) - 1)]
        if plies == 0 or (not root and random() < 0.1):
            return Shape(value)
        width = 1 if not root and random() < 0.08 else 2 + (random() < 0.35)
        children = tuple(grow(plies - 1, values, irregular) for _ in range(width))
        return Shape(value, children, random() < irregular)

    # A narrow range has many ties; in the last two, one side loses whatever it does.
    wide = range(-REACH, REACH + 1)
    ranges = (wide, range(-2, 3), wide, range(-4, 5), wide, range(1, REACH), range(-REACH, 0))
    made = []
    for n in range(COUNT):
        plies = (1, 2, 3, 4, 4, 4, 5, 5, 5, 6)[n % 10]
        irregular = 0 if alternate or n % 3 == 0 else 0.3
        depth = max(plies + between(-2, 1), 1) if limited else None
        made.append(Trial(grow(plies, ranges[n % len(ranges)], irregular, root=True), depth))
    return tuple(sorted(made, key=weight))


def shrink(trial: Trial, fails: Callable[[Trial], bool]) -> Trial:
    """A trial that still `fails`, and that no single change makes simpler."""
    tried = {trial}
    while True:
        for simpler in _simpler(trial):
            if simpler.shape.children and simpler not in tried:
                tried.add(simpler)
                if fails(simpler):
                    trial = simpler
                    break
        else:
            return trial


def weight(trial: Trial) -> tuple[int, int]:
    """How much there is to take in: the leaves, and then all the nodes."""
    nodes = [trial.shape]
    for shape in nodes:
        nodes += shape.children
    return sum(not shape.children for shape in nodes), len(nodes)


def _simpler(trial: Trial) -> Iterator[Trial]:
    """The boldest changes come first."""
    shape, depth = trial.shape, trial.depth
    for child in shape.children:
        for plies, below in ((1, (_negated(child),)), (2, child.children)):
            for root in below:
                yield Trial(root, depth and max(depth - plies, 1))
    for change in (_cut, _plainer):
        yield from (Trial(changed, depth) for changed in _anywhere(shape, change))
    if depth and depth > 1:
        yield Trial(shape, depth - 1)


def _anywhere(shape: Shape, change: Callable[[Shape], Iterator[Shape]]) -> Iterator[Shape]:
    yield from change(shape)
    for place, child in enumerate(shape.children):
        before, after = shape.children[:place], shape.children[place + 1 :]
        for changed in _anywhere(child, change):
            yield replace(shape, children=(*before, changed, *after))


def _cut(shape: Shape) -> Iterator[Shape]:
    """A node as a leaf, without one of its children, or replaced by a node below it."""
    if shape.children:
        yield from map(Shape, dict.fromkeys(_values(shape)))
        for place, child in enumerate(shape.children):
            if others := shape.children[:place] + shape.children[place + 1 :]:
                yield replace(shape, children=others)
            yield from (below for below in (*child.children, child) if below.children)


def _plainer(shape: Shape) -> Iterator[Shape]:
    if shape.out_of_turn:
        yield replace(shape, out_of_turn=False)
    if shape.value < 0:
        yield replace(shape, value=-shape.value)


def _values(shape: Shape) -> Iterator[int]:
    for child in shape.children:
        yield from _values(child) if child.children else [child.value]


def _negated(shape: Shape) -> Shape:
    """The same game with the players' parts exchanged."""
    return replace(shape, value=-shape.value, children=tuple(map(_negated, shape.children)))
