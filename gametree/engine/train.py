"""Learn the patterns' weights by self-play, from nothing but the rules.

    python -m gametree.engine.train 6

The engine plays itself, with some moves at random so that it meets bad positions too. A short
search knows more than the estimate that it starts from, and near the end it knows the truth. So
after each game, every position's weights are nudged towards what was found out later. This is
temporal-difference learning.
"""

import os
from argparse import ArgumentParser
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray
from tqdm import tqdm

from gametree.engine.bitboards import BEYOND, ONE, Bits, final_score, legal_moves, play, position
from gametree.engine.intrinsics import compiled, count, zeros_below
from gametree.engine.ordering import look_ahead
from gametree.engine.patterns import (
    SHAPES,
    Patterns,
    counts,
    evaluate,
    read,
    save,
    shipped_path,
    untrained,
)
from gametree.engine.threads import WORKER
from gametree.games.othello import Othello

GAMES = {4: 100_000, 6: 400_000, 8: 200_000}
FIRST_RATE, LAST_RATE = 0.32, 0.016  # how much of an error the shapes take up between them
RANDOM_MOVES = 0.2  # the share of moves that are played at random
TRUST = 0.7  # in what happened later in the game, against the search on the spot


@compiled
def nudge(
    own: Bits, other: Bits, empty: Bits, target: float, rate: float, patterns: Patterns
) -> None:
    """One step of gradient descent on the squared error."""
    step = rate * (target - evaluate(own, other, empty, patterns)) / (4 * len(patterns.starts))
    weights = patterns.weights[patterns.phases[count(empty)]]
    for index in counts(own, other, empty):
        weights[index] += step / 8  # these few are picked very often
    for shape in range(len(patterns.starts)):
        for pattern in read(own, other, shape, patterns):
            weights[pattern] += step


@compiled
def self_play(
    own: Bits,
    other: Bits,
    empty: Bits,
    dice: NDArray[np.float64],
    rate: float,
    worker: Any,
    patterns: Patterns,
) -> float:
    """Play on from a position, learn on the way back, and return what it seems to be worth."""
    moves = legal_moves(own, other, empty)
    if not moves:
        if legal_moves(other, own, empty):
            target = -self_play(other, own, empty, dice, rate, worker, patterns)
        else:
            target = float(final_score(own, other, empty))
    else:
        roll = dice[count(empty)] / RANDOM_MOVES
        drawn = int(roll * count(moves))  # past the last move, unless this one is to be random
        worst = float(-BEYOND)
        target, best, chosen = worst, 0, -1
        depth = count(empty) if count(empty) <= 4 else 1  # after each move
        for index in range(count(moves)):
            square = zeros_below(moves)
            moves &= moves - ONE
            theirs, ours, left = play(own, other, empty, square)
            score = -look_ahead(theirs, ours, left, depth, worst, -target, worker, patterns)
            if score > target:
                target, best = score, square
            if index == drawn:
                chosen = square
        chosen = best if chosen < 0 else chosen
        theirs, ours, left = play(own, other, empty, chosen)
        later = -self_play(theirs, ours, left, dice, rate, worker, patterns)
        if chosen == best:  # what follows a random move says nothing about this position
            target += TRUST * (later - target)
    nudge(own, other, empty, target, rate, patterns)
    return target


def train(size: int, games: int, seed: int = 0) -> Patterns:
    patterns, worker = untrained(size), np.zeros(1, WORKER)[0]
    own, other, empty = position(Othello(size).initial)
    random = np.random.default_rng(seed)
    rates = np.geomspace(FIRST_RATE, LAST_RATE, games)
    for game, rate in enumerate(tqdm(rates, unit=" games", disable=None)):
        # With the colours swapped, the start is its own mirror image.
        sides = (own, other) if game % 2 else (other, own)
        self_play(*sides, empty, random.random(BEYOND), rate, worker, patterns)
    return patterns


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
