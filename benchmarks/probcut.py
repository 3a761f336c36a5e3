"""ProbCut against alpha-beta on Othello: nodes at depth 6, and a match at equal node budgets.

python benchmarks/probcut.py [nodes] [match]
"""

import sys
from itertools import islice

import gametree as gt
from gametree.search.probcut_fit import random_positions

GAME, DEPTH, POSITIONS = gt.Othello(), 6, 100
SEED = 3  # the shipped fit was learned with seed 0, and the default threshold chosen with 1 and 2
BUDGET, GAMES = 2000, 60
VARIANTS = {"ProbCut (2, 4)": {"pairs": [(2, 4)]}, "Multi-ProbCut": {}}


def nodes():
    midgames = (
        s for s in random_positions(GAME, SEED) if 14 <= (s.black | s.white).bit_count() <= 50
    )
    states = list(islice((s for s in midgames if len(GAME.actions(s)) > 1), POSITIONS))

    def run(search, **options):
        traces = (
            gt.record(search, GAME, s, depth=DEPTH, order="history", **options) for s in states
        )
        return [(len(trace.visited), trace.move) for trace in traces]

    plain = run(gt.alphabeta)
    total = sum(count for count, _ in plain)
    print(f"alpha-beta visits {total:,} nodes in {len(states)} positions")
    for name, options in VARIANTS.items():
        selective = run(gt.probcut, **options)
        share = sum(count for count, _ in selective) / total
        same = sum(a[1] == b[1] for a, b in zip(plain, selective, strict=True)) / len(states)
        print(f"{name}: {share:.0%} of the nodes, probes included; same move in {same:.0%}")


def match():
    players = {
        "Multi-ProbCut": gt.agents.Search(search=gt.probcut, nodes=BUDGET),
        "alpha-beta": gt.agents.Search(nodes=BUDGET),
    }
    print(f"{BUDGET:,} nodes a move:")
    print(gt.tournament(GAME, players, games=GAMES, seed=SEED))


if __name__ == "__main__":
    for part in sys.argv[1:] or ["nodes", "match"]:
        {"nodes": nodes, "match": match}[part]()
