"""Trees for the tests: some from textbooks, and random ones in which turns need not alternate."""

from math import inf
from typing import NamedTuple

from hypothesis import strategies as st

import gametree as gt

AIMA = [[3, 12, 8], [2, 4, 6], [14, 5, 2]]  # Russell and Norvig, 3rd edition, figure 5.2
TIED = [[10], [10, 0]]  # Berkeley CS188
ROSEN = [[[[3, 17], [2, 12]], [[15], [25, 0]]], [[[2, 5], [3]], [[2, 14]]]]  # UCLA CS161 notes
MIT = [10, [20, [1, [4, 2]]]]  # MIT 6.034, a deep cutoff
DEEP = [[[[6, 8], [4, 9]], [[7, 10], [2, 11]]], [[[5, 12], [3, 1]], [[13, 0], [14, 2]]]]
# Plaat and others, the example for MTD
PLAAT = [[[[41, 5], [12, 90]], [[101, 80], [20, 30]]], [[[34, 80], [36, 35]], [[50, 36], [25, 3]]]]

CONVENTIONS = [
    gt.Convention(prune_ties=ties, fail_hard=hard, update_first=first)
    for ties, hard in [(True, False), (False, False), (True, True)]
    for first in (False, True)
]


class Fork(NamedTuple):
    player: int
    children: tuple


class Forks(gt.Game):
    """A game as a student might write it. A state is a `Fork`, or a number at the end."""

    def __init__(self, initial):
        self.initial = initial

    def to_move(self, state):
        return gt.MAX if self.is_terminal(state) else state.player

    def actions(self, state):
        return range(len(state.children))

    def result(self, state, move):
        return state.children[move]

    def is_terminal(self, state):
        return not isinstance(state, Fork)

    def utility(self, state):
        return state


def true_value(node):
    if not isinstance(node, Fork):
        return node
    return (max if node.player == gt.MAX else min)(map(true_value, node.children))


def replaced(node, path, new):
    """A tree with another subtree at a path."""
    if not path:
        return new
    children = list(node.children)
    children[path[0]] = replaced(children[path[0]], path[1:], new)
    return Fork(node.player, tuple(children))


def below(node, path=()):
    """Every node of a subtree with its path, the top one first."""
    yield path, node
    for move, child in enumerate(node.children if isinstance(node, Fork) else ()):
        yield from below(child, (*path, move))


@st.composite
def forks(draw):
    """Up to five plies, with ties, infinities, early leaves and extra turns."""
    rng = draw(st.randoms(use_true_random=True))  # seeded by hypothesis
    values = draw(st.sampled_from([range(-20, 21), range(3), [-inf, -1, 0, 0.5, 1, 2, inf]]))

    def grow(player, plies):
        def child():
            if plies == 1 or rng.random() < 0.15:
                return rng.choice(values)
            return grow(player if rng.random() < 0.2 else -player, plies - 1)

        return Fork(player, tuple(child() for _ in range(rng.choice([1, 2, 2, 3, 3]))))

    return grow(rng.choice([gt.MAX, gt.MIN]), draw(st.sampled_from([1, 2, 3, 4, 4, 5, 5])))
