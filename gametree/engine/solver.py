"""The top of the search, in plain Python: iterative deepening, and MTD(f) as in `search/mtdf.py`.

A score here is the mover's lead, as in the compiled code.
"""

from collections.abc import Callable, Iterator
from typing import NamedTuple

import numpy as np

from gametree.engine.bitboards import INFINITY, MAX_SCORE, offset, position
from gametree.engine.patterns import shipped
from gametree.engine.search import Shared, order_root_moves, search
from gametree.engine.table import new_table
from gametree.engine.threads import Threads
from gametree.games.notation import PASS
from gametree.games.othello import SQUARES, Othello, OthelloBoard, canonical, count_empty

SOLVE_WITHIN = 14  # plies. A search that would stop this near the end goes on to the end.
PARALLEL_FROM = 10  # plies. A shallower search ends before a second thread can help.


class Outcome(NamedTuple):
    """What the search to one depth found. It is `exact` if it reached the end of the game."""

    score: int
    move: str
    depth: int
    exact: bool


class Solver:
    """Searches one unfinished position. `poll` is called often, and may raise to stop it."""

    def __init__(
        self,
        state: OthelloBoard,
        *,
        threads: int,
        megabytes: int,
        poll: Callable[["Solver"], None],
    ) -> None:
        self.game, self.state = Othello(state.size), state
        useful_bytes = 2 ** (count_empty(state) + 5)  # a bigger table would stay mostly empty
        table = new_table(min(megabytes * 10**6, useful_bytes))
        self.shared = Shared(table, np.zeros(2**16, np.bool_), shipped(state.size))
        self.threads = Threads(threads, lambda: poll(self))
        self.depth, self.low, self.high = 0, -MAX_SCORE, MAX_SCORE  # of the current MTD(f) search

    def deepen(self, limit: int | None = None) -> Iterator[Outcome]:
        """Search deeper and deeper. Each search gives the next a first guess and good moves."""
        score, moves = 0, self.moves(self.state, 2)
        for depth in self.depths(limit):
            score = self.mtdf(moves, depth, score)
            yield Outcome(score, moves[0], depth, depth == count_empty(self.state))

    def depths(self, limit: int | None) -> list[int]:
        """The depths to search in turn, up to a limit or to the end of the game."""
        end = count_empty(self.state)
        last = int(min(end, limit or end))
        return sorted({1, *range(2, min(last, end - SOLVE_WITHIN + 1), 2), last})

    def mtdf(self, moves: list[str], depth: int, guess: int) -> int:
        """The score at this depth. A move that achieves it is moved to the front of `moves`.

        The bounds start at the limits of any score. Without them, a win by 64 would be followed
        by a test for 65, which must refute every move.
        """
        self.depth, self.low, self.high = depth, -MAX_SCORE, MAX_SCORE
        while self.low < self.high:
            beta = guess + 1 if guess == self.low else guess
            guess, good_move = self.test(self.state, moves, depth, beta)
            if good_move:
                self.low = guess
                moves.insert(0, moves.pop(moves.index(good_move)))
            else:
                self.high = guess
        return guess

    def test(
        self, state: OthelloBoard, moves: list[str], depth: int, beta: int
    ) -> tuple[int, str | None]:
        """Test whether the score is at least `beta`. Return a bound, and the move if it is."""
        best = -INFINITY
        for move in moves:
            child = self.game.result(state, move)
            score = -self.compiled_search(child, depth - (move != PASS), 1 - beta)
            if score >= beta:
                return score, move
            best = max(best, score)
        return best, None

    def compiled_search(self, state: OthelloBoard, depth: int, beta: int) -> int:
        """Run one null-window search on the threads."""
        own, other, empty = position(state)
        return self.threads.run(
            lambda worker: search(own, other, empty, depth, beta, worker, self.shared),
            alone=depth < PARALLEL_FROM,
        )

    def moves(self, state: OthelloBoard, depth: int) -> list[str]:
        """The moves, best first. Of moves that are mirror images, only one is kept."""
        own, other, empty = position(state)
        length = self.threads.run(
            lambda worker: order_root_moves(own, other, empty, depth, worker, self.shared),
            alone=True,
        )
        entries = self.threads.workers["moves"][0, count_empty(state), :length].tolist()
        moves = [SQUARES[(entry & 63) - offset(state.size)] for entry in entries] or [PASS]
        distinct: dict[OthelloBoard, str] = {}
        for move in moves:
            distinct.setdefault(canonical(self.game.result(state, move)), move)
        return list(distinct.values())

    def line(self, outcome: Outcome) -> list[str]:
        """Perfect play to the end, after an exact search. Most of it is still in the table."""
        line, score = [outcome.move], -outcome.score
        state = self.game.result(self.state, outcome.move)
        while not self.game.is_terminal(state):
            depth = count_empty(state)
            _, move = self.test(state, self.moves(state, depth), depth, score)
            assert move, "some move achieves a position's value"
            line.append(move)
            state, score = self.game.result(state, move), -score
        return line
