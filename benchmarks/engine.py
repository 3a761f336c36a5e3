"""The Othello engine: 6×6, one-sided endgames, its speed beside OpenSpiel's, and two threads.

    python benchmarks/engine.py [solve] [endgames] [speed] [threads]

With no argument it runs all four. `threads` needs two idle cores.
The exit status is 1 if a target is missed.
"""

import argparse
import random
import sys
from collections import Counter
from functools import cache, partial
from time import perf_counter

import numba
import numpy as np
import pyspiel
from open_spiel.python.algorithms.minimax import alpha_beta_search
from search import MIDGAME, Counted, constant, least_times, report

import gametree as gt
from gametree.engine.bitboards import ONE, final_score, legal_moves, play, position
from gametree.engine.intrinsics import OPTIONS, zeros_below
from gametree.engine.threads import WORKER
from gametree.games.othello import count_empty

# Problem 39 of the magazine FForum. White wins by 64.
PROBLEM_39 = "O-OOOO--XOXXOX--XOOOXXX-XOOOXX--XOOXOX--XOXXX---X-XX------------ O"

# Games of 1981 that ended 64-0, 60-4, 56-8 and 57-7, with 20 squares still empty. They are from
# the French Othello Federation's WTHOR database.
ONE_SIDED = [
    "-------------O-O--OOOOOX-OXXXXXXOOXXOXXXOOOXXXXX--OXXOXX-XXXXXXX X",
    "-OOO-X----OOOOOOOOOOOOOOOOXXXXOOOOOOOOOO--OOOOOO--O--O-O--O----- X",
    "-OOOOX--XOOOO---XXOXOO--XOXOOO--XXXOXO--XOOXOOO--OOOXO----OOOO-- X",
    "---OOOO---OOXX---OOXXXOOXOXOOOOOXXXOOX--XOOOXO--X--OOOO---XO-OO- X",
]


def peak_bytes():
    """The most memory that this whole process has held, where the system tells."""
    if sys.platform == "win32":
        import psutil  # comes with Jupyter's kernel

        return psutil.Process().memory_info().peak_wset
    import resource

    peak = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss
    return peak if sys.platform == "darwin" else peak * 1024


@cache
def six_by_six(threads):
    game = gt.Othello(6)
    gt.solve(gt.Othello(4))  # compiling is not timed
    started = perf_counter()
    solution = gt.solve(game, threads=threads)
    took = perf_counter() - started
    assert game.utility(game.after(solution.line)) == solution.value, "the line ends elsewhere"
    return solution, took


def solve(threads=1):
    solution, took = six_by_six(threads)
    return report(
        f"6×6 with threads={threads}: {solution.value} (known: -4) in {took:.1f} s, "
        f"{solution.nodes / 1e6:.0f} million nodes (limit 250), "
        f"{solution.nodes / took / 1e6:.1f} million a second, "
        f"{peak_bytes() / 1e6:.0f} MB at peak (limit 1000)\n  {' '.join(solution.line)}",
        solution.value == -4 and solution.nodes <= 250e6 and peak_bytes() <= 1e9,
    )


def endgames():
    """Positions that one side wins by many discs, on one thread."""
    game = gt.Othello()
    problem, *games = (
        gt.solve(game, text, threads=1, progress=False) for text in (PROBLEM_39, *ONE_SIDED)
    )
    nodes = sum(solution.nodes for solution in games)
    return report(
        f"FForum 39: {problem.value} (known: -64) in {problem.nodes:,} nodes (limit 200 million)",
        problem.value == -64 and problem.nodes <= 200e6,
    ) & report(
        f"{len(games)} one-sided games: {[solution.value for solution in games]} "
        f"in {nodes / 1e6:.1f} million nodes (limit 20)",
        nodes <= 20e6,
    )


def threads():
    (_, one), (_, two) = six_by_six(1), six_by_six(2)
    text = f"two threads: {two:.1f} s, one: {one:.1f} s, {one / two:.2f}× as fast (target 1.3)"
    return solve(2) & report(text, one / two >= 1.3)


@numba.njit(**OPTIONS)
def plain(own, other, empty, depth, alpha, beta, worker):
    """OpenSpiel's search on the engine's bitboards: moves in order, and win, draw or loss."""
    worker.nodes += 1
    moves = legal_moves(own, other, empty)
    if not moves and not legal_moves(other, own, empty):
        return np.sign(final_score(own, other, empty))
    if depth == 0:
        return 0
    if not moves:
        return -plain(other, own, empty, depth - 1, -beta, -alpha, worker)
    best = -2
    while moves and best < beta:
        theirs, ours, left = play(own, other, empty, zeros_below(moves))
        moves &= moves - ONE
        best = max(best, -plain(theirs, ours, left, depth - 1, -beta, -max(alpha, best), worker))
    return best


def spiel_search(moves, depth):
    """OpenSpiel's search after some moves, ready to be timed, with its value and its nodes."""
    game = pyspiel.load_game("othello")
    state, count = game.new_initial_state(), Counter()
    for move in moves:
        state.apply_action(state.string_to_action(move))
    search = partial(
        alpha_beta_search,
        game,
        value_function=constant,
        maximum_depth=depth,
        maximizing_player_id=0,
    )
    value, _ = search(Counted(state, count))
    return partial(search, state), value, count["nodes"]


def same_search(name, moves, depth):
    rival, value, nodes = spiel_search(moves, depth)
    state, worker = gt.Othello().after(moves), np.zeros(1, WORKER)[0]
    search = partial(plain, *position(state), depth, -2, 2, worker)
    assert (search() * state.mover, worker["nodes"]) == (value, nodes), "the searches differ"
    took, rival_took = least_times(lambda: [search() for _ in range(20)], rival, rounds=5)
    ratio = rival_took / (took / 20)
    text = (
        f"{name}, the same {nodes:,} nodes: {nodes * 20 / took / 1e6:.0f} million a second, "
        f"OpenSpiel {nodes / rival_took / 1e3:.0f} thousand, {ratio:.0f}× as fast"
    )
    return text, ratio, nodes / rival_took


def random_line(left):
    """Seeded moves on from the midgame, until `left` squares are empty."""
    game, dice, moves = gt.Othello(), random.Random(0), MIDGAME.split()
    while count_empty(state := game.after(moves)) > left:
        moves.append(dice.choice(game.actions(state)))
    return moves


def speed():
    """The target is for the Othello search of `search.py`. The other two lines put it in scale."""
    text, ratio, _ = same_search("8×8 midgame to depth 7", MIDGAME.split(), 7)
    met = report(f"{text} (target 200)", ratio >= 200)
    text, _, rival_rate = same_search("8×8 with 13 empty squares", random_line(13), 60)
    print(text)  # OpenSpiel is quicker here, with few squares to try
    # A node of the solver, with its table and ordering, is more work than one of plain alpha-beta.
    game = gt.Othello()
    search = partial(gt.solve, game, game.after(random_line(19)), threads=1, progress=False)
    nodes, (took,) = search().nodes, least_times(search, rounds=1)
    print(
        f"gt.solve with 19 empty squares, {nodes:,} nodes: {nodes / took / 1e6:.0f} million a "
        f"second, {nodes / took / rival_rate:.0f}× OpenSpiel's rate with 13 (a different search)"
    )
    return met


def main():
    parts = {part.__name__: part for part in (solve, endgames, speed, threads)}
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("parts", nargs="*", metavar="PART", help=", ".join(parts))
    chosen = parser.parse_args().parts or list(parts)
    if unknown := set(chosen) - set(parts):
        parser.error(f"There is no part {unknown.pop()!r}. Choose from {', '.join(parts)}.")
    met = [parts[name]() for name in chosen]
    return 0 if all(met) else 1


if __name__ == "__main__":
    sys.exit(main())
