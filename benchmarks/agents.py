"""How well the agents play, against the figures that they are meant to reach.

    python benchmarks/agents.py [--seed N] [--workers N]

Scores depend on the seed alone. The exit status is 1 if a target is missed.
"""

import argparse
import sys
from time import process_time

import gametree as gt
from gametree.agents import Random, Rules, Search, learn

GAMES = 1000


def duel(label, game, agent, rival, target, **options):
    """Print `agent`'s score against `rival`, and return whether it reaches the target."""
    results = gt.tournament(game, {"agent": agent, "rival": rival}, **options)
    score = results.score("agent")
    met = not results.stopped and not results.forfeits and score.mean >= target
    verdict = f"  target {target:.0%}{'' if met else ': MISSED'}" if target else ""
    print(f"{label:46}{score}{verdict}", flush=True)
    return met


def mancala(seed, workers):
    game, started = gt.Mancala(), process_time()
    learner = learn(game, seed=seed)
    print(f"learn(game): {learner.games:,} games in {process_time() - started:.1f} s of CPU time")
    untrained = learn(game, games=0)
    options = {"games": GAMES, "seed": seed, "workers": workers}
    for label, agent, target in [
        ("Search(depth=4)", Search(depth=4), 0.95),
        ("Rules()", Rules(), 0.95),
        ("learn(game)", learner, 0.95),
        ("learn(game, games=0)", untrained, 0),
    ]:
        yield duel(f"{label} against Random", game, agent, Random(), target, opening=0, **options)
    for label, rival, target in [
        ("itself untrained", untrained, 0.70),
        ("Rules()", Rules(), 0),
        ("Search(depth=4)", Search(depth=4), 0),
    ]:
        yield duel(f"learn(game) against {label}", game, learner, rival, target, **options)


def main():
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("--seed", type=int, default=0)
    parser.add_argument("--workers", type=int, help="processes for the games (default: all cores)")
    options = parser.parse_args()
    met = [*mancala(options.seed, options.workers)]
    return 0 if all(met) else 1


if __name__ == "__main__":
    sys.exit(main())
