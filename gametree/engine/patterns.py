"""An estimate of the final score: a sum of learned weights, one for each pattern on the board.

A shape is a few squares, such as an edge. Read its squares as the digits of a number in base 3
(empty, own, other). That number is the pattern, and it picks a weight. Each shape is read in all
four rotations, and each phase of the game has its own weights. The idea is from Buro's program
Logistello.
"""

from functools import cache
from math import ceil
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from gametree.engine.bitboards import MAX_SCORE, NONE, Bits, legal_moves, offset
from gametree.engine.intrinsics import compiled, count, inlined
from gametree.engine.simd import element, load_vector, vector
from gametree.games.othello import SQUARES

SHAPES = {
    4: ["a1 b1 c1 d1 a2 b2 c2 d2", "a1 b2 c3 d4"],
    6: [
        "a1 b1 c1 a2 b2 c2 a3 b3 c3",
        "a1 b1 c1 d1 e1 f1 b2 e2",
        "b1 c1 d1 e1 b2 c2 d2 e2",
        "a2 b2 c2 d2 e2 f2",
        "a3 b3 c3 d3 e3 f3",
        "a1 b2 c3 d4 e5 f6",
        "b1 c2 d3 e4 f5 a1 f6",
        "c1 d2 e3 f4 d1 e2 f3 f1",
    ],
    8: [
        "a1 b1 c1 a2 b2 c2 a3 b3 c3",
        "a1 b1 c1 d1 e1 f1 g1 h1 b2 g2",
        "a2 b2 c2 d2 e2 f2 g2 h2",
        "a3 b3 c3 d3 e3 f3 g3 h3",
        "a4 b4 c4 d4 e4 f4 g4 h4",
        "a1 b2 c3 d4 e5 f6 g7 h8",
        "b1 c2 d3 e4 f5 g6 h7",
        "c1 d2 e3 f4 g5 h6",
        "d1 e2 f3 g4 h5 e1 f2 g3 h4",
    ],
}
PHASES = {4: 6, 6: 8, 8: 10}

# A count is a number from 0 to 64. A phase's weights begin with one for each count of the mover's
# moves, then of the opponent's moves, then of the empty squares. The shapes' weights follow.
COUNTS = 65

VERSION = 1  # of the weight files. Raise it if the shapes, the phases or the unit change.
UNIT = 1 / 8  # weights are in eighths of a disc


class Patterns(NamedTuple):
    digits: NDArray[np.uint64]  # [row, discs in the row, shape]: see `_digits`
    starts: NDArray[np.uint64]  # [shape]: where its weights begin
    phases: NDArray[np.uint64]  # [empty squares]: the phase
    # [phase, pattern]. Training needs floats. Trained weights are rounded to bytes, because the
    # search is faster when more of them fit in the processor's cache.
    weights: NDArray[np.float32] | NDArray[np.int8]


@compiled
def evaluate(own: Bits, other: Bits, empty: Bits, patterns: Patterns) -> float:
    """By how many discs the mover can expect to win."""
    weights = patterns.weights[patterns.phases[count(empty)]]
    a, b, c = count_indices(own, other, empty)
    total: float = weights[a] + weights[b] + weights[c]
    for first in range(0, len(patterns.starts), 4):
        numbers = read_shapes(own, other, first, patterns)
        for index in range(4):
            if first + index < len(patterns.starts):
                a, b, c, d = shape_indices(element(numbers, index), patterns.starts[first + index])
                total += (weights[a] + weights[b]) + (weights[c] + weights[d])
    return max(-MAX_SCORE, min(total * UNIT, MAX_SCORE))


@inlined
def read_shapes(own: Bits, other: Bits, first: int, patterns: Patterns) -> Any:
    """A vector with four shapes' patterns, from the shape `first` on, packed as in `_digits`."""
    ours = theirs = vector(NONE, NONE, NONE, NONE)
    for row in range(8):
        ours = ours + load_vector(patterns.digits[row, own >> 8 * row & 255], first)
        theirs = theirs + load_vector(patterns.digits[row, other >> 8 * row & 255], first)
    return ours + theirs + theirs


@inlined
def shape_indices(packed: Bits, start: Bits) -> Any:
    """The indices of the four weights that a shape picks, one for each rotation."""
    mask = Bits(0xFFFF)
    return (
        start + (packed & mask),
        start + (packed >> 16 & mask),
        start + (packed >> 32 & mask),
        start + (packed >> 48),
    )


@inlined
def count_indices(own: Bits, other: Bits, empty: Bits) -> tuple[int, int, int]:
    """The indices of the weights for each player's number of moves, and for the empty squares."""
    ours, theirs = legal_moves(own, other, empty), legal_moves(other, own, empty)
    return count(ours), COUNTS + count(theirs), 2 * COUNTS + count(empty)


def untrained(size: int) -> Patterns:
    """Patterns with every weight at 0."""
    *starts, end = np.cumsum([3 * COUNTS, *(3 ** len(names.split()) for names in SHAPES[size])])
    phases = np.minimum(np.arange(COUNTS) * PHASES[size] // (size**2 - 4), PHASES[size] - 1)
    weights = np.zeros((PHASES[size], end), np.float32)
    return Patterns(_digits(size), np.array(starts, Bits), phases.astype(Bits), weights)


def _digits(size: int) -> NDArray[np.uint64]:
    """A table of what each row of discs adds to each shape's number.

    One 64-bit entry holds the amounts for all four rotations, in 16 bits each. Shapes are read four
    at a time, so the table is padded with zeros to a multiple of four shapes.
    """
    worth = np.zeros((64, 4 * ceil(len(SHAPES[size]) / 4)), Bits)
    for shape, names in enumerate(SHAPES[size]):
        for digit, name in enumerate(names.split()):
            row, column = divmod(SQUARES.index(name) + offset(size), 8)
            for rotation in range(4):
                worth[8 * row + column, shape] += Bits(3**digit << 16 * rotation)
                row, column = column, 7 - row
    discs = (np.arange(256)[:, None] >> np.arange(8) & 1).astype(Bits)
    return discs @ worth.reshape(8, 8, -1)


@cache
def shipped(size: int) -> Patterns:
    """The trained patterns that come with the package."""
    return load(shipped_path(size), size)


def shipped_path(size: int) -> Path:
    return Path(__file__).with_name("weights") / f"{size}x{size}.npz"


def save(patterns: Patterns, path: Path) -> None:
    weights = np.clip(np.rint(patterns.weights), -127, 127).astype(np.int8)
    with path.open("wb") as file:
        np.savez_compressed(file, version=VERSION, weights=weights)


def load(path: Path, size: int) -> Patterns:
    patterns = untrained(size)
    with np.load(path, allow_pickle=False) as file:
        if file["version"] != VERSION or file["weights"].shape != patterns.weights.shape:
            raise ValueError(
                f"{path} does not hold version {VERSION} weights for {size}×{size}. "
                f"Make them with: python -m gametree.engine.train {size}"
            )
        return patterns._replace(weights=np.ascontiguousarray(file["weights"], np.int8))
