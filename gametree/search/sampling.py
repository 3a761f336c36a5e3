"""Positions from random games, with their values at each depth."""

from collections.abc import Iterator
from itertools import islice
from math import isfinite
from random import Random
from typing import Any, NamedTuple

from gametree.games.game import AnyGame, override
from gametree.options import whole_number
from gametree.search.base import Evaluate, estimate
from gametree.search.deepening import passes
from gametree.search.sides import side
from gametree.timeouts import supervised

LONGEST_GAME = 200  # plies
TRIES = 5  # for each position wanted


class Sample(NamedTuple):
    phase: int
    values: list[float]  # for the mover, at depth 0, 1, 2, ...


class GameEnds(Exception):
    """A search saw the end of the game. A result is on another scale than an estimate."""


def sample_values(
    game: AnyGame, depth: int, evaluate: Evaluate | None, positions: int, seed: int
) -> list[Sample]:
    """Up to `positions` samples, from positions where the game outlasts the search."""
    whole_number("positions", positions, 1)

    def ends(state: Any) -> float:
        raise GameEnds

    def sample(state: Any) -> Sample | None:
        values = [estimate(game, state, evaluate)]
        try:
            for done in passes(override(game, utility=ends), state, depth=depth, evaluate=evaluate):
                values.append(done.result.value)
        except GameEnds:
            return None
        seen = [side(game, state) * value for value in values]
        return Sample(game.phase(state), seen) if all(map(isfinite, seen)) else None

    with supervised(depth, quiet=True):
        states = islice(random_positions(game, seed), TRIES * positions)
        return list(islice(filter(None, map(sample, states)), positions))


def random_positions(game: AnyGame, seed: int) -> Iterator[Any]:
    """One unfinished position from each of an endless series of random games."""
    rng = Random(seed)
    while not game.is_terminal(game.initial):
        states = [game.initial]
        while not game.is_terminal(states[-1]) and len(states) < LONGEST_GAME:
            moves = game.actions(states[-1])
            states.append(game.result(states[-1], moves[int(rng.random() * len(moves))]))
        yield states[int(rng.random() * (len(states) - 1))]
