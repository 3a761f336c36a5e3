"""The speed of the games and searches, the cost of recording, and the deepest position counts.

    python benchmarks/search.py [--skip-counts]

Each time is the least CPU time of several runs, taken in turns with its rival's.
The exit status is 1 if a target is missed.
"""

import argparse
import sys
import tracemalloc
from collections import Counter
from contextlib import redirect_stderr
from functools import partial
from io import StringIO
from time import process_time

import pyspiel
from open_spiel.python.algorithms.minimax import alpha_beta_search

import gametree as gt

ROUNDS = 15
MIDGAME = "f5 d6 c3 f3 f4 d3 c4 g6 f6 e6 c5 c6 d7 d8 e7 g5 e3 d2 g4 h3"
# The known counts of lines of play. A game that ends earlier is not counted.
DEEPEST = [
    (gt.Mancala(), 9, 2_763_490),
    (gt.Othello(), 9, 3_005_288),
    (gt.ConnectFour(), 8, 5_673_234),
]


def least_times(*jobs, rounds=ROUNDS):
    def seconds(job):
        started = process_time()
        job()
        return process_time() - started

    runs = [[seconds(job) for job in jobs] for _ in range(rounds)]
    return [min(times) for times in zip(*runs, strict=True)]


def report(text, met):
    print(text if met else f"{text}  MISSED")
    return met


class Counted:
    """An OpenSpiel state that counts the nodes searched: each is cloned once."""

    def __init__(self, state, clones):
        self.state, self.clones = state, clones

    def clone(self):
        self.clones["nodes"] += 1
        return Counted(self.state.clone(), self.clones)

    def __getattr__(self, name):
        return getattr(self.state, name)


def store_difference(state):
    holes = state.observation_tensor(0)
    return holes[7] - holes[0]


def constant(state):
    return 0


def race(name, game, opening, depth, ours, theirs, target):
    """Unrecorded alpha-beta beside OpenSpiel's, which must visit the same number of nodes."""
    spiel = pyspiel.load_game(name)
    state = spiel.new_initial_state()
    for move in opening.split():
        state.apply_action(state.string_to_action(move))
    options = {"depth": depth, "evaluate": ours}
    search = partial(gt.alphabeta, game, game.after(opening), **options)
    rival = partial(
        alpha_beta_search, spiel, value_function=theirs, maximum_depth=depth, maximizing_player_id=0
    )
    trace, count = gt.record(gt.alphabeta, game, game.after(opening), **options), Counter()
    value, _ = rival(Counted(state, count))
    nodes = len(trace.visited)
    assert (nodes, trace.value) == (count["nodes"], value), f"{name}: the searches differ"
    took, rival_took = least_times(search, partial(rival, state))
    return report(
        f"{name}, depth {depth}, {nodes:,} nodes: {took * 1000:.0f} ms, OpenSpiel "
        f"{rival_took * 1000:.0f} ms, {rival_took / took:.2f}× as fast (target {target})",
        rival_took / took >= target,
    )


def recording(search, game, opening="", **options):
    plain = partial(search, game, game.after(opening), **options)
    recorded = partial(gt.record, search, game, game.after(opening), **options)
    took, recording_took = least_times(plain, recorded, rounds=5)
    tracemalloc.start()
    with redirect_stderr(StringIO()):  # tracing memory is slow, and a slow search says so
        trace = recorded()
    kept, peak = tracemalloc.get_traced_memory()
    tracemalloc.stop()
    nodes = len(trace.visited)
    return report(
        f"recording {search.__name__} on {game}, {nodes:,} nodes: {recording_took / took:.2f}× the "
        f"search (limit 3); {kept / nodes:.1f} bytes a node, {peak / nodes:.1f} at peak (limit 40)",
        recording_took / took <= 3 and peak / nodes <= 40,
    )


def deepest_count(game, plies, expected):
    ways = Counter([game.initial])  # how many lines of play reach each position
    for _ in range(plies - 1):
        ways, earlier = Counter(), ways
        for state, count in earlier.items():
            for move in game.actions(state):
                ways[game.result(state, move)] += count
    found = sum(count * len(game.actions(state)) for state, count in ways.items())
    return report(f"{game} after {plies} plies: {found:,} (known: {expected:,})", found == expected)


def main():
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("--skip-counts", action="store_true")
    skip_counts = parser.parse_args().skip_counts
    met = [
        race("tic_tac_toe", gt.TicTacToe(), "", 9, None, None, 2.2),
        race("mancala", gt.Mancala(), "", 8, None, store_difference, 1.6),
        race("othello", gt.Othello(), MIDGAME, 7, constant, constant, 1.4),
        recording(gt.minimax, gt.TicTacToe()),
        recording(gt.alphabeta, gt.TicTacToe()),
        recording(gt.alphabeta, gt.Mancala(), depth=8),
        recording(gt.alphabeta, gt.Othello(), MIDGAME, depth=7, evaluate=constant),
    ]
    if not skip_counts:
        met += [deepest_count(*known) for known in DEEPEST]
    return 0 if all(met) else 1


if __name__ == "__main__":
    sys.exit(main())
