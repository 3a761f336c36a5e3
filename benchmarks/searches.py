"""How many nodes each search needs on Othello midgames, and the slower solved games of Mancala.

    python benchmarks/searches.py [--positions 30] [--depth 6] [--evaluation squares] [--solve]

The positions are seeded, so the node counts are the same on any machine. Ordering by evaluation
does work that is not a node, so CPU time is shown too; it includes recording.
The exit status is 1 if a value is wrong or the target is missed.
"""

import argparse
import random
import sys
from contextlib import redirect_stderr
from functools import partial
from io import StringIO
from time import process_time

import gametree as gt

GAME = gt.Othello()
TARGET = 1 / 4  # of plain alpha-beta's nodes
# A quarter of the board, from a corner: corners are safe, and the squares beside them lose them.
QUARTER = [[30, -6, 4, 3], [-6, -12, -2, -1], [4, -2, 1, 0], [3, -1, 0, 0]]
WEIGHTS = [weight for row in QUARTER + QUARTER[::-1] for weight in row + row[::-1]]
SQUARES = {w: sum(1 << n for n in range(64) if WEIGHTS[n] == w) for w in set(WEIGHTS) - {0}}

BOTH = {"order": "evaluation", "table": True}
SEARCHES = {
    "alpha-beta": gt.alphabeta,
    "alpha-beta, table": partial(gt.alphabeta, table=True),
    "alpha-beta, killer": partial(gt.alphabeta, order="killer"),
    "alpha-beta, history": partial(gt.alphabeta, order="history"),
    "alpha-beta, evaluation": partial(gt.alphabeta, order="evaluation"),
    "alpha-beta, evaluation, table": partial(gt.alphabeta, **BOTH),
    "NegaScout": gt.negascout,
    "MTD(f), table": gt.mtdf,
    "NegaScout, evaluation, table": partial(gt.negascout, **BOTH),
    "MTD(f), evaluation, table": partial(gt.mtdf, **BOTH),
    "NegaC*, evaluation, table": partial(gt.negac_star, **BOTH),
    "deepening NegaScout, evaluation, table": partial(
        gt.iterative_deepening, search=gt.negascout, **BOTH
    ),
}
# Pits, seeds, and the margins without and with empty capture. The second is from Irving, Donkers
# and Uiterwijk, "Solving Kalah" (2000), and the first from an independent program.
MANCALA = [(6, 2, (6, 10))]


def squares(state):
    """Black's squares less White's, each by its weight, and always less than a win."""
    black, white = state.black, state.white
    lead = sum(w * ((black & m).bit_count() - (white & m).bit_count()) for w, m in SQUARES.items())
    return lead / 1000


def midgame(seed):
    """After 20 to 35 plies, of which a third are random and the rest look one ply ahead."""
    rng, state = random.Random(seed), GAME.initial
    for _ in range(20 + seed % 16):
        greedy = gt.minimax(GAME, state, depth=1).move
        state = GAME.result(state, rng.choice([greedy, greedy, rng.choice(GAME.actions(state))]))
    return state


def count_nodes(positions, depth, evaluate):
    print(f"{len(positions)} Othello midgames at depth {depth}")
    print(f"{'':40}{'nodes':>11}{'share':>8}{'CPU s':>8}")
    nodes, values = {}, set()
    for name, search in SEARCHES.items():
        started = process_time()
        traces = (gt.record(search, GAME, s, depth=depth, evaluate=evaluate) for s in positions)
        found, nodes[name] = zip(*((t.value, len(t.visited)) for t in traces), strict=True)
        values.add(found)
        total, seconds = sum(nodes[name]), process_time() - started
        share = total / sum(nodes["alpha-beta"])
        print(f"{name:40}{total:11,}{share:8.1%}{seconds:8.1f}", flush=True)
    mtdf, scout = (nodes[f"{name}, evaluation, table"] for name in ("MTD(f)", "NegaScout"))
    wins = sum(ours < theirs for ours, theirs in zip(mtdf, scout, strict=True))
    print(
        f"MTD(f) from a guess of 0 needs {sum(mtdf) / sum(scout):.2f} times NegaScout's nodes, "
        f"and fewer on {wins} of the positions."
    )
    best = min(map(sum, nodes.values())) / sum(nodes["alpha-beta"])
    print(f"The best needs {best:.1%} of alpha-beta's nodes; the target is {TARGET:.0%} at most.")
    print("All agree on every value." if len(values) == 1 else "THE VALUES DIFFER.")
    return best <= TARGET and len(values) == 1


def solve_mancala():
    right = True
    for pits, seeds, margins in MANCALA:
        for rule, margin in zip((False, True), margins, strict=True):
            game, started = gt.Mancala(pits, seeds, empty_capture=rule), process_time()
            value = gt.solve(game).value
            print(f"{game}: {value}, known to be {margin}; {process_time() - started:.1f} CPU s")
            right &= value == margin
    return right


def main():
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("--positions", type=int, default=30)
    parser.add_argument("--depth", type=int, default=6)
    parser.add_argument("--evaluation", choices=["squares", "mobility"], default="squares")
    parser.add_argument("--solve", action="store_true", help="solve Mancala instead")
    args = parser.parse_args()
    evaluate = squares if args.evaluation == "squares" else GAME.evaluate
    with redirect_stderr(StringIO()):  # a slow search prints advice
        if args.solve:
            return solve_mancala()
        return count_nodes([*map(midgame, range(args.positions))], args.depth, evaluate)


if __name__ == "__main__":
    sys.exit(0 if main() else 1)
