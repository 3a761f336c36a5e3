"""The Othello blend against disc counting, and a tournament on two workers against one.

    python benchmarks/tournaments.py [--only blend|workers]

The speed-up is in wall time and includes starting the workers, so it needs two idle cores.
The exit status is 1 if a target is missed.
"""

import argparse
import sys
from time import perf_counter

import gametree as gt
from gametree.agents import Search, disc_count, phased_blend

LEAST_SCORE, LEAST_SPEEDUP = 0.85, 1.6


def duel(depth, games, **options):
    agents = {
        "blend": Search(depth=depth, evaluate=phased_blend),
        "discs": Search(depth=depth, evaluate=disc_count),
    }
    return gt.tournament(gt.Othello(), agents, games=games, seed=2024, **options)


def blend():
    met = True
    for depth, games in ((1, 200), (2, 200), (3, 100), (4, 40)):
        score = duel(depth, games).score("blend")
        print(f"The blend against disc counting at depth {depth}: {score}", flush=True)
        met &= score.mean >= LEAST_SCORE
    return met


def workers():
    seconds, games = {}, {}
    for count in (1, 2):
        started = perf_counter()
        results = duel(3, 120, workers=count)
        seconds[count] = perf_counter() - started
        games[count] = [game.moves for game in results.games]
    speedup, same = seconds[1] / seconds[2], games[1] == games[2]
    print(
        f"120 games at depth 3: {seconds[1]:.1f} s in one process and {seconds[2]:.1f} s on two "
        f"workers, {speedup:.2f} times as fast. The games {'are the same' if same else 'DIFFER'}."
    )
    return same and speedup >= LEAST_SPEEDUP


if __name__ == "__main__":
    parts = {"blend": blend, "workers": workers}
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("--only", choices=parts)
    only = parser.parse_args().only
    missed = [name for name, part in parts.items() if only in (None, name) and not part()]
    sys.exit(f"Missed: {', '.join(missed)}." if missed else 0)
