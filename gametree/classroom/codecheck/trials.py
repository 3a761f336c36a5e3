"""The trees that a student's search is tested on, and how to shrink one that it fails on.

A trial is a tree and a depth limit. To shrink a trial is to simplify it, one change at a time,
for as long as the function still fails on it.
"""

from __future__ import annotations

from collections.abc import Callable, Iterator, Mapping, Sequence
from copy import copy
from dataclasses import dataclass, replace
from functools import cache, cached_property
from itertools import count
from random import Random
from typing import TypeVar

from gametree.games.game import CHANCE, MAX, MIN, Player
from gametree.search.expectiminimax import expectiminimax
from gametree.trees.draft import Draft, set_layers
from gametree.trees.tree import Tree, TreeNode

TRIAL_COUNT = 120
MAX_VALUE = 9  # values are from -9 to 9, so a student may use any large number for infinity
# A narrow range of values gives many ties. In the last two, one player always loses.
WIDE = range(-MAX_VALUE, MAX_VALUE + 1)
RANGES = (WIDE, range(-2, 3), WIDE, range(-4, 5), WIDE, range(1, MAX_VALUE), range(-MAX_VALUE, 0))
ALTERNATING = (MAX, MIN)
CHANCES = {  # by the number of outcomes
    1: (1.0,),
    2: (0.25, 0.75),
    3: (0.5, 0.125, 0.375),
    4: (0.125, 0.5, 0.25, 0.125),
    5: (0.125, 0.25, 0.125, 0.125, 0.375),
}
Moves = Mapping[int, tuple[str | int, ...]]  # likewise
# Moves are words, so a move cannot be mistaken for a value. They are in alphabetical order, so a
# function that sorts its moves still tries them from left to right.
MOVES: Moves = {
    1: ("down",),
    2: ("left", "right"),
    3: ("left", "middle", "right"),
    4: ("east", "north", "south", "west"),
    5: ("east", "north", "south", "up", "west"),
}
SERIALS = count()
Item = TypeVar("Item")


@dataclass(frozen=True)
class Shape:
    """A tree as plain immutable data, which is quicker to change and compare than a `Tree`."""

    value: int  # a leaf's utility, or an inner node's estimate
    children: tuple[Shape, ...] = ()
    out_of_turn: bool = False  # an extra turn or, at the root, MIN to move


@dataclass(frozen=True)
class Trial:
    """The input for one call of the student's function: a tree, and perhaps a depth limit.

    `layers` has the players of the plies, and is used again from its start. In a trial for a
    Pacman agent it is one round, the depth is whole rounds, and all chances are even.
    """

    shape: Shape
    depth: int | None = None
    layers: tuple[Player, ...] = ALTERNATING
    pacman: bool = False

    @cached_property
    def tree(self) -> Tree:
        """Every node has a value, because a function may ask for one before it needs it."""
        return self.as_tree()

    @property
    def options(self) -> dict[str, int]:
        """What the function is told, apart from the tree and the depth."""
        return {"agents": len(self.layers)} if self.pacman else {}

    @property
    def alternates(self) -> bool:
        """Whether MAX starts, and nobody has an extra turn."""
        shapes = [self.shape]
        for shape in shapes:  # the list grows as we go
            shapes += shape.children
        return not any(shape.out_of_turn for shape in shapes)

    @cached_property
    def move_values(self) -> dict[str, float]:
        """What each of the root's moves is really worth."""
        tree, depth = self.tree, self.depth and self.depth - 1
        below = tree.initial.children.items()
        return {move: expectiminimax(tree, child, depth=depth).value for move, child in below}

    def fresh(self) -> Tree:
        """A copy of the tree with new states, so that a student's cache cannot hold its values."""
        serial = next(SERIALS)

        def copy_node(node: TreeNode) -> TrialState:
            children = {move: copy_node(child) for move, child in node.children.items()}
            return TrialState(
                node.name, node.player, node.value, node.moves, children,
                node.size, node.leaves, node.probabilities, serial,
            )  # fmt: skip

        tree = copy(self.tree)
        tree.initial = copy_node(tree.initial)
        return tree

    def as_tree(self, moves: Moves = MOVES, *, estimates: bool = True) -> Tree:
        """The trial as a `Tree`. A node with n children has the moves `moves[n]`."""

        def draft(shape: Shape, next_player: Player, move: str | int | None) -> Draft:
            if not shape.children:
                return Draft(shape.value, move=move)
            player = Player(-next_player) if shape.out_of_turn else next_player
            below = zip(shape.children, moves[len(shape.children)], strict=True)
            return Draft(
                value=shape.value if estimates else None,
                children=[draft(child, Player(-player), label) for child, label in below],
                player=player if shape.out_of_turn else None,
                move=move,
            )

        root = draft(self.shape, MAX, None)
        if self.layers != ALTERNATING:
            set_layers(root, self.layers)
        nodes = [] if self.pacman else [root]
        for node in nodes:  # the list grows as we go
            nodes += node.children
            if node.player == CHANCE:
                for child, chance in zip(node.children, CHANCES[len(node.children)], strict=True):
                    child.probability = chance
        return Tree(root)


@dataclass(frozen=True, slots=True, repr=False)
class TrialState(TreeNode):
    """A node stamped with a serial number, so it is unequal to the same node in another copy."""

    serial: int = 0

    def __deepcopy__(self, _memo: object) -> TrialState:
        return self  # it cannot be changed, so there is no need to copy its subtree


@cache
def trials(*, limited: bool, alternate: bool, chance: bool = False) -> tuple[Trial, ...]:
    """The trials, smallest first. They are the same in every run.

    With `limited` they have depth limits. With `alternate`, MAX starts and nobody moves twice.
    With `chance`, a chance node follows each move, and the players always alternate.
    """
    grower, made = Grower(), []
    for n in range(TRIAL_COUNT):
        plies = (1, 2, 3, 4, 4, 4, 5, 5, 5, 6)[n % 10]
        irregular = 0 if alternate or chance or n % 3 == 0 else 0.3
        depth = max(plies + grower.between(-2, 1), 1) if limited else None
        grower.wide = plies <= 3 and n // 10 % 3 == 0
        shape = grower.grow(plies, RANGES[n % len(RANGES)], irregular, root=True)
        made.append(Trial(shape, depth, (MAX, CHANCE, MIN, CHANCE) if chance else ALTERNATING))
    return tuple(sorted(made, key=size_of))


@cache
def pacman_trials(ghost: Player) -> tuple[Trial, ...]:
    """The trials for a Pacman agent, with one ghost and then with two, each smallest first.

    A game may end at any ply. Many of the trees go on past the depth limit.
    """
    grower, made = Grower(), []
    sizes = ((2, 1), (2, 2), (3, 1), (2, 2), (3, 1), (2, 2), (3, 2), (2, 1), (2, 3), (3, 2))
    for n in range(TRIAL_COUNT):
        agents, rounds = sizes[n % len(sizes)]
        plies = agents * rounds
        beyond = (0, 1, agents + 1)[n % 3] if plies <= 4 else n % 3 % 2
        grower.wide = plies == 2 and n // 10 % 3 == 0
        shape = grower.grow(plies + beyond, RANGES[n % len(RANGES)], 0, root=True, narrow=beyond)
        made.append(Trial(shape, plies, (MAX, *[ghost] * (agents - 1)), pacman=True))
    return tuple(sorted(made, key=lambda trial: (len(trial.layers), size_of(trial))))


class Grower:
    """Makes random shapes, and the same ones every time."""

    def __init__(self) -> None:
        self.random = Random(0).random  # only this method gives the same numbers in every Python
        self.wide = False  # whether nodes get four or five moves, in place of two or three

    def between(self, low: int, high: int) -> int:
        return low + int(self.random() * (high - low + 1))

    def grow(
        self, plies: int, values: range, irregular: float, *, root: bool = False, narrow: int = 0
    ) -> Shape:
        """`irregular` is the chance of an extra turn. The last `narrow` plies do not branch."""
        value, random = values[self.between(0, len(values) - 1)], self.random
        if plies == 0 or (not root and random() < 0.1):
            return Shape(value)
        width = 1 if plies <= narrow or (not root and random() < 0.08) else 2 + (random() < 0.35)
        width += 2 * (self.wide and width > 1)
        children = [self.grow(plies - 1, values, irregular, narrow=narrow) for _ in range(width)]
        return Shape(value, tuple(children), random() < irregular)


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


def evenly_spaced(items: Sequence[Item], most: int) -> list[Item]:
    """At most so many of the items, from all parts of the sequence."""
    places = {place * len(items) // most for place in range(most)}
    return [item for place, item in enumerate(items) if place in places]


def _simpler(trial: Trial) -> Iterator[Trial]:
    """Each trial that is one change simpler than this one. The largest changes come first."""
    shape, depth, round_ = trial.shape, trial.depth, len(trial.layers)
    for child in shape.children:
        new_roots = [(round_, root) for root in _descendants(child, round_ - 1)]
        if trial.layers == ALTERNATING and not trial.pacman:
            new_roots.insert(0, (1, _negated(child)))
        for plies, root in new_roots:
            least = round_ if trial.pacman else 1
            yield replace(trial, shape=root, depth=depth and max(depth - plies, least))
    for change in (_with_fewer_nodes, _with_plainer_root):
        yield from (replace(trial, shape=changed) for changed in _change_any_node(shape, change))
    if depth and depth > (step := round_ if trial.pacman else 1):
        yield replace(trial, depth=depth - step)


def _descendants(shape: Shape, plies: int) -> list[Shape]:
    if plies == 0:
        return [shape]
    return [below for child in shape.children for below in _descendants(child, plies - 1)]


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
