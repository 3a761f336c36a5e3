"""The top of the search, in plain Python: MTD(f) as in `search/mtdf.py`, and deepening.

Scores here are the mover's lead, as in the compiled code.
"""

from collections.abc import Callable, Iterator
from typing import NamedTuple

import numpy as np

from gametree.engine.bitboards import BEYOND, offset, position
from gametree.engine.patterns import shipped
from gametree.engine.search import Shared, rank, search
from gametree.engine.table import new_table
from gametree.engine.threads import Team
from gametree.games.notation import PASS
from gametree.games.othello import SQUARES, Othello, OthelloBoard, canonical, count_empty

LEAP = 14  # this near the end, searching to it costs little more than one more estimate
TOGETHER = 10  # a shallower search is over before a second thread can help


class Verdict(NamedTuple):
    score: int
    move: str
    depth: int
    exact: bool


class Solver:
    """Searches one unfinished position. `watch` is called often, and may raise to stop it."""

    def __init__(
        self,
        state: OthelloBoard,
        *,
        threads: int,
        megabytes: int,
        watch: Callable[["Solver"], None],
    ) -> None:
        self.game, self.state = Othello(state.size), state
        useful = 2 ** (count_empty(state) + 5)  # bytes. A bigger table would stay mostly empty.
        table = new_table(min(megabytes * 10**6, useful))
        self.shared = Shared(table, np.zeros(2**16, np.bool_), shipped(state.size))
        self.team = Team(threads, lambda: watch(self))
        self.depth, self.low, self.high = 0, -BEYOND, BEYOND  # how far it has got

    def deepen(self, limit: int | None = None) -> Iterator[Verdict]:
        """Ever deeper searches. Each leaves the next a first guess, and good moves in the table."""
        end = count_empty(self.state)
        last = int(min(end, limit or end))
        score, moves = 0, self.moves(self.state, 2)
        for depth in sorted({1, *range(2, min(last, end - LEAP + 1), 2), last}):
            score = self.mtdf(moves, depth, score)
            yield Verdict(score, moves[0], depth, depth == end)

    def mtdf(self, moves: list[str], depth: int, guess: int) -> int:
        """The score. A move that achieves it is left at the front of `moves`."""
        self.depth, self.low, self.high = depth, -BEYOND, BEYOND
        while self.low < self.high:
            beta = guess + 1 if guess == self.low else guess
            guess, proof = self.test(self.state, moves, depth, beta)
            if proof:
                self.low = guess
                moves.insert(0, moves.pop(moves.index(proof)))
            else:
                self.high = guess
        return guess

    def test(
        self, state: OthelloBoard, moves: list[str], depth: int, beta: int
    ) -> tuple[int, str | None]:
        """Is the score at least `beta`? Returns a bound, and if it is, the move that proves it."""
        best = -BEYOND
        for move in moves:
            score = -self.ask(self.game.result(state, move), depth - (move != PASS), 1 - beta)
            if score >= beta:
                return score, move
            best = max(best, score)
        return best, None

    def ask(self, state: OthelloBoard, depth: int, beta: int) -> int:
        """One compiled null-window search."""
        own, other, empty = position(state)
        return self.team.race(
            lambda worker: search(own, other, empty, depth, beta, worker, self.shared),
            alone=depth < TOGETHER,
        )

    def moves(self, state: OthelloBoard, depth: int) -> list[str]:
        """The moves, best first, less any that mirrors another: three of the four at the start."""
        own, other, empty = position(state)
        ranked = self.team.race(
            lambda worker: rank(own, other, empty, depth, worker, self.shared), alone=True
        )
        listed = self.team.workers["moves"][0, count_empty(state), :ranked].tolist()
        moves = [SQUARES[(entry & 63) - offset(state.size)] for entry in listed] or [PASS]
        distinct: dict[OthelloBoard, str] = {}
        for move in moves:
            distinct.setdefault(canonical(self.game.result(state, move)), move)
        return list(distinct.values())

    def line(self, verdict: Verdict) -> list[str]:
        """Perfect play to the end, after an exact verdict. The table still holds most of it."""
        line, score = [verdict.move], -verdict.score
        state = self.game.result(self.state, verdict.move)
        while not self.game.is_terminal(state):
            depth = count_empty(state)
            _, move = self.test(state, self.moves(state, depth), depth, score)
            assert move, "some move achieves a position's value"
            line.append(move)
            state, score = self.game.result(state, move), -score
        return line
