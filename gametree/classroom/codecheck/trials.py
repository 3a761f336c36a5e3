"""The trees that a student's search is tested on, and how to shrink one that it fails on.

A trial is a tree and a depth limit. To shrink a trial is to simplify it, one change at a time,
for as long as the function still fails on it.
"""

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

TRIAL_COUNT = 120
MAX_VALUE = 9  # values are from -9 to 9, so a student may use any large number for infinity
# Moves are words, so a move cannot be mistaken for a value. They are in alphabetical order, so a
# function that sorts its moves still tries them from left to right.
MOVES = {1: ("down",), 2: ("left", "right"), 3: ("left", "middle", "right")}
NODE_FIELDS = [field.name for field in fields(TreeNode)]
SERIALS = count()


@dataclass(frozen=True)
class Shape:
    """A tree as plain immutable data, which is quicker to change and compare than a `Tree`."""

    value: int  # a leaf's utility, or an inner node's estimate
    children: tuple[Shape, ...] = ()
    out_of_turn: bool = False  # an extra turn or, at the root, MIN to move


@dataclass(frozen=True)
class Trial:
    """The input for one call of the student's function: a tree, and perhaps a depth limit."""

    shape: Shape
    depth: int | None = None

    @cached_property
    def tree(self) -> Tree:
        return self.with_moves(MOVES.__getitem__)

    @cached_property
    def right_runs(self) -> dict[Fault, Run]:
        """A cache of the correct searches of this trial, which every check needs."""
        return {}

    def fresh(self) -> Tree:
        """A copy of the tree with new states, so that a student's cache cannot hold its values."""
        serial = next(SERIALS)

        def copy_node(node: TreeNode) -> Stamped:
            values = {name: getattr(node, name) for name in NODE_FIELDS}
            values["children"] = {move: copy_node(child) for move, child in node.children.items()}
            return Stamped(**values, serial=serial)

        tree = copy(self.tree)
        tree.initial = copy_node(tree.initial)
        return tree

    def with_moves(self, labels: Callable[[int], tuple[str | int, ...]]) -> Tree:
        """The trial as a `Tree`. A node with n children has the moves `labels(n)`."""

        def draft(shape: Shape, next_player: Player, move: str | int | None) -> Draft:
            if not shape.children:
                return Draft(shape.value, move=move)
            player = Player(-next_player) if shape.out_of_turn else next_player
            below = zip(shape.children, labels(len(shape.children)), strict=True)
            return Draft(
                value=None if self.depth is None else shape.value,
                children=[draft(child, Player(-player), label) for child, label in below],
                player=player if shape.out_of_turn else None,
                move=move,
            )

        return Tree(draft(self.shape, MAX, None))


@dataclass(frozen=True, slots=True, repr=False)
class Stamped(TreeNode):
    """A node stamped with a serial number, so it is unequal to the same node in another copy."""

    serial: int = 0


@cache
def trials(*, limited: bool, alternate: bool) -> tuple[Trial, ...]:
    """The trials, smallest first. They are the same in every run.

    With `limited` they have depth limits. With `alternate`, MAX starts and nobody moves twice.
    """
    random = Random(0).random  # only this method gives the same numbers in every Python

    def between(low: int, high: int) -> int:
        return low + int(random() * (high - low + 1))

    def grow(plies: int, values: range, irregular: float, root: bool = False) -> Shape:
        value = values[between(0, len(values) - 1)]
        if plies == 0 or (not root and random() < 0.1):
            return Shape(value)
        width = 1 if not root and random() < 0.08 else 2 + (random() < 0.35)
        children = tuple(grow(plies - 1, values, irregular) for _ in range(width))
        return Shape(value, children, random() < irregular)

    # A narrow range of values gives many ties. In the last two, one player always loses.
    wide = range(-MAX_VALUE, MAX_VALUE + 1)
    positive, negative = range(1, MAX_VALUE), range(-MAX_VALUE, 0)
    ranges = (wide, range(-2, 3), wide, range(-4, 5), wide, positive, negative)
    made = []
    for n in range(TRIAL_COUNT):
        plies = (1, 2, 3, 4, 4, 4, 5, 5, 5, 6)[n % 10]
        irregular = 0 if alternate or n % 3 == 0 else 0.3
        depth = max(plies + between(-2, 1), 1) if limited else None
        made.append(Trial(grow(plies, ranges[n % len(ranges)], irregular, root=True), depth))
    return tuple(sorted(made, key=size_of))


def shrink(trial: Trial, fails: Callable[[Trial], bool]) -> Trial:
    """A simpler trial that still `fails`. No further single change would keep it failing."""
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


def size_of(trial: Trial) -> tuple[int, int]:
    """The number of leaves and the number of nodes, for sorting trials from small to large."""
    nodes = [trial.shape]
    for shape in nodes:
        nodes += shape.children
    return sum(not shape.children for shape in nodes), len(nodes)


def _simpler(trial: Trial) -> Iterator[Trial]:
    """Each trial that is one change simpler than this one. The largest changes come first."""
    shape, depth = trial.shape, trial.depth
    for child in shape.children:
        for plies, below in ((1, (_negated(child),)), (2, child.children)):
            for root in below:
                yield Trial(root, depth and max(depth - plies, 1))
    for change in (_with_fewer_nodes, _with_plainer_root):
        yield from (Trial(changed, depth) for changed in _change_any_node(shape, change))
    if depth and depth > 1:
        yield Trial(shape, depth - 1)


def _change_any_node(shape: Shape, change: Callable[[Shape], Iterator[Shape]]) -> Iterator[Shape]:
    """Each tree that results from applying `change` to one node of this tree."""
    yield from change(shape)
    for place, child in enumerate(shape.children):
        before, after = shape.children[:place], shape.children[place + 1 :]
        for changed in _change_any_node(child, change):
            yield replace(shape, children=(*before, changed, *after))


def _with_fewer_nodes(shape: Shape) -> Iterator[Shape]:
    """The node as a leaf, or without one of its children, or replaced by a node below it."""
    if shape.children:
        yield from map(Shape, dict.fromkeys(_leaf_values(shape)))
        for place, child in enumerate(shape.children):
            if others := shape.children[:place] + shape.children[place + 1 :]:
                yield replace(shape, children=others)
            yield from (below for below in (*child.children, child) if below.children)


def _with_plainer_root(shape: Shape) -> Iterator[Shape]:
    """The node without its extra turn, or without the minus sign of its value."""
    if shape.out_of_turn:
        yield replace(shape, out_of_turn=False)
    if shape.value < 0:
        yield replace(shape, value=-shape.value)


def _leaf_values(shape: Shape) -> Iterator[int]:
    for child in shape.children:
        yield from _leaf_values(child) if child.children else [child.value]


def _negated(shape: Shape) -> Shape:
    """The same game with MAX and MIN exchanged."""
    return replace(shape, value=-shape.value, children=tuple(map(_negated, shape.children)))
