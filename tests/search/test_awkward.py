"""Games that are hard on a search: odd numbers, odd moves, and positions met at several depths."""

import random
from decimal import Decimal
from fractions import Fraction
from functools import partial
from itertools import product
from math import inf, nextafter

import numpy as np
import pytest
from example_trees import CONVENTIONS

import gametree as gt

SEARCHES = [gt.alphabeta, gt.negamax, gt.negascout, gt.mtdf, gt.negac_star, gt.iterative_deepening]
by_search = pytest.mark.parametrize("search", SEARCHES, ids=lambda search: search.__name__)
SMALL = range(-3, 4)
VALUES = {
    "small": SMALL,
    "fractions": [Fraction(1, 3) + Fraction(n, 10**k) for n in SMALL for k in (1, 30)],
    "decimals": [Decimal("0.1") + Decimal(n) / 10**k for n in SMALL for k in (0, 20)],
    "neighbours": [0.0, 5e-324, -5e-324, 1.0, nextafter(1, 2), nextafter(1, 0)],
    "extremes": [-inf, -1.7976931348623157e308, -1e300, 0, 1e300, 1.7976931348623157e308, inf],
    "between floats": [sign * 2**60 + n for n in SMALL for sign in (1, -1)],
    "beyond floats": [0, inf, *(sign * 10**400 + n for n in SMALL for sign in (1, -1))],
    "float32": [np.float32(n / 10) for n in SMALL],
    "uint8": [np.uint8(n) for n in (0, 1, 2, 200, 255)],
}
MOVES = {"none": [0, None, ""], "lists": [[0], [1], [2]], "dicts": [{"to": n} for n in range(3)]}


class Web(gt.Game):
    """States are numbers, and moves skip ahead, so that a state is met at several depths."""

    initial = 0

    def __init__(self, seed, values=SMALL, moves=(0, 1, 2)):
        rng, size = random.Random(seed), 14
        self.players = [rng.choice([gt.MAX, gt.MIN]) for _ in range(size + 4)]
        self.values = [rng.choice(values) for _ in self.players]
        self.ahead = [
            rng.sample(range(n + 1, n + 5), rng.choice([1, 2, 3, 3])) for n in range(size)
        ]
        self.moves, self.budget = list(moves), 100_000

    def to_move(self, state):
        self.budget -= 1
        assert self.budget > 0, "the search does not end"
        return self.players[state]

    def actions(self, state):
        return self.moves[: len(self.ahead[state])]

    def result(self, state, move):
        return self.ahead[state][self.moves.index(move)]

    def is_terminal(self, state):
        return state >= len(self.ahead)

    def utility(self, state):
        return self.values[state]

    evaluate = utility

    def value(self, state, depth):
        if depth == 0 or self.is_terminal(state):
            return self.values[state]
        pick = max if self.players[state] == gt.MAX else min
        return pick(self.value(child, depth - 1) for child in self.ahead[state])


def check(search, game, depths=(2, 5)):
    options = [(None, None), ("evaluation", True), ("killer", gt.Table(size=2))]
    for (order, table), depth in product([*options, ("history", gt.Table())], depths):
        value, move = search(game, depth=depth, order=order, table=table)
        assert value == game.value(0, depth) == game.value(game.result(0, move), depth - 1)


@pytest.mark.slow
@by_search
@pytest.mark.parametrize("kind", VALUES)
def test_every_kind_of_number(search, kind):
    for seed in range(12):
        check(search, Web(seed, VALUES[kind]))


@by_search
@pytest.mark.parametrize("kind", MOVES)
def test_every_kind_of_move(search, kind):
    for seed in range(40):
        check(search, Web(seed, moves=MOVES[kind]), depths=[5])


def test_one_table_serves_every_search_position_and_depth_in_any_order():
    searches = [*SEARCHES, *(partial(gt.alphabeta, convention=rule) for rule in CONVENTIONS)]
    for seed in range(40):
        rng, game = random.Random(seed), Web(seed, [-inf, *SMALL, inf])
        table = gt.Table(size=rng.choice([1, 4, 100]))
        for _ in range(40):
            state, depth = rng.randrange(6), rng.randrange(3, 5)
            search = rng.choice([*searches, gt.expectiminimax])
            value, move = search(game, state, depth=depth, table=table)
            assert value == game.value(state, depth)
            assert value == game.value(game.result(state, move), depth - 1)


@pytest.mark.parametrize("search", [*SEARCHES, gt.expectiminimax], ids=lambda it: it.__name__)
@pytest.mark.parametrize("kind", ["small", "extremes"])
def test_depth_0_and_a_finished_game_have_a_value_and_no_move(search, kind):
    for seed, table in product(range(10), [None, True]):
        game = Web(seed, VALUES[kind])
        assert search(game, depth=0, table=table) == gt.Result(game.values[0])
        assert search(game, 15, table=table) == gt.solve(game, 15) == gt.Result(game.values[15])


@pytest.mark.parametrize(
    "guess", [-inf, inf, 10**400, Fraction(1, 3), np.float32(0.1)], ids=lambda guess: str(guess)[:8]
)
def test_any_guess_leads_mtdf_to_the_value(guess):
    for seed in range(10):
        game = Web(seed, VALUES["fractions"])
        assert gt.mtdf(game, guess=guess).value == game.value(0, inf)


@pytest.mark.parametrize("search", [gt.mtdf, gt.solve])
def test_a_state_that_cannot_be_hashed_is_explained(search):
    with pytest.raises(TypeError, match=r"\[0\] cannot be hashed.*tuple"):
        search(Web(0), [0])
