"""Learn the patterns' weights by self-play, from nothing but the rules.

    python -m gametree.engine.train 6

The engine plays against itself, with some random moves so that it meets bad positions too. A
short search is more accurate than the estimate that it uses, and near the end it is exact. So
after each game, every position's estimate is moved a little towards the values that were found
later. This is temporal-difference learning.
"""

import os
from argparse import ArgumentParser
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

from gametree.engine.bitboards import INFINITY, ONE, Bits, final_score, legal_moves, play, position
from gametree.engine.intrinsics import compiled, count, zeros_below
from gametree.engine.ordering import look_ahead
from gametree.engine.patterns import (
    COUNTS,
    SHAPES,
    UNIT,
    Patterns,
    count_indices,
    evaluate,
    read_shapes,
    save,
    shape_indices,
    shipped_path,
    untrained,
)
from gametree.engine.simd import element
from gametree.engine.threads import WORKER
from gametree.games.othello import Othello
from gametree.progress import progress_bar

GAMES = {4: 100_000, 6: 400_000, 8: 200_000}
FIRST_RATE, LAST_RATE = 0.32, 0.016  # the share of an error that the shapes' weights correct
RANDOM_MOVES = 0.2  # the share of moves that are played at random
LAMBDA = 0.7  # how much a target relies on the rest of the game, rather than on the short search


def train(size: int, games: int, seed: int = 0) -> Patterns:
    """Learn weights for one size of board. The learning rate falls from game to game."""
    patterns, worker = untrained(size), np.zeros(1, WORKER)[0]
    own, other, empty = position(Othello(size).initial)
    rng = np.random.default_rng(seed)
    rates = np.geomspace(FIRST_RATE, LAST_RATE, games)
    for game, rate in enumerate(progress_bar(iterable=rates, unit=" games", leave=True)):
        # With the colours swapped, the start is its own mirror image.
        sides = (own, other) if game % 2 else (other, own)
        self_play(*sides, empty, rng.random(COUNTS), rate, worker, patterns)
    return patterns


@compiled
def self_play(
    own: Bits,
    other: Bits,
    empty: Bits,
    draws: NDArray[np.float64],
    rate: float,
    worker: Any,
    patterns: Patterns,
) -> float:
    """Play to the end, update the weights on the way back, and return the position's value."""
    moves = legal_moves(own, other, empty)
    if not moves:
        if legal_moves(other, own, empty):
            target = -self_play(other, own, empty, draws, rate, worker, patterns)
        else:
            target = float(final_score(own, other, empty))
    else:
        draw = draws[count(empty)] / RANDOM_MOVES
        random_index = int(draw * count(moves))  # too large, unless this move is to be random
        worst = float(-INFINITY)
        target, best, chosen = worst, 0, -1
        depth = count(empty) if count(empty) <= 4 else 1  # after each move
        for index in range(count(moves)):
            square = zeros_below(moves)
            moves &= moves - ONE
            next_own, next_other, next_empty = play(own, other, empty, square)
            score = -look_ahead(
                next_own, next_other, next_empty, depth, worst, -target, worker, patterns
            )
            if score > target:
                target, best = score, square
            if index == random_index:
                chosen = square
        chosen = best if chosen < 0 else chosen
        next_own, next_other, next_empty = play(own, other, empty, chosen)
        later = -self_play(next_own, next_other, next_empty, draws, rate, worker, patterns)
        if chosen == best:  # what follows a random move says nothing about this position
            target += LAMBDA * (later - target)
    update_weights(own, other, empty, target, rate, patterns)
    return target


@compiled
def update_weights(
    own: Bits, other: Bits, empty: Bits, target: float, rate: float, patterns: Patterns
) -> None:
    """One step of gradient descent on the squared error."""
    error = (target - evaluate(own, other, empty, patterns)) / UNIT
    step = rate * error / (4 * len(patterns.starts))
    weights = patterns.weights[patterns.phases[count(empty)]]
    for index in count_indices(own, other, empty):
        weights[index] += step / 8  # a smaller step, because these are used very often
    for shape in range(len(patterns.starts)):
        numbers = read_shapes(own, other, shape - shape % 4, patterns)
        for pattern in shape_indices(element(numbers, shape % 4), patterns.starts[shape]):
            weights[pattern] += step


def main(argv: list[str] | None = None) -> None:
    parser = ArgumentParser("python -m gametree.engine.train", description=__doc__.splitlines()[0])
    parser.add_argument("size", type=int, choices=list(SHAPES), help="the width of the board")
    parser.add_argument("--games", type=int, help="how many (default: as for the shipped weights)")
    parser.add_argument("--seed", type=int, default=0, help="fixes the random moves")
    parser.add_argument("--output", type=Path, help="default: replace the engine's own weights")
    args = parser.parse_args(argv)
    games = GAMES[args.size] if args.games is None else args.games
    path = args.output or shipped_path(args.size)
    if games < 1 or args.seed < 0:
        parser.error("--games must be 1 or more, and --seed 0 or more.")
    if path.is_dir() or not os.access(path.parent, os.W_OK):
        parser.error(f"{path} cannot be written. Name a file in a folder of yours with --output.")
    save(train(args.size, games, args.seed), path)
    print(f"Wrote {path}")


if __name__ == "__main__":
    main()
