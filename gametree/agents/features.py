"""How a learner sees a state: as a few facts, each of which is the number of a weight."""

from dataclasses import dataclass
from typing import Any, Protocol

from gametree.agents.offers import best_capture, mancala_board, rows
from gametree.games.game import MAX, AnyGame
from gametree.games.mancala import MancalaBoard

COUNTS = 16  # 0 to 14 seeds, and "15 or more"
LEAD = 20  # larger leads are all alike
MOST_POSITIONS = 100_000


@dataclass(frozen=True)
class Pace:
    """How best to learn one kind of weights."""

    explore: float  # the share of moves that go where it knows least
    carry: float  # TD's λ: how much of a surprise is passed back to the move before
    first_step: float  # the share of an error that is corrected, in the first game
    last_step: float  # and in the last


class Features(Protocol):
    size: int
    pace: Pace

    def of(self, state: Any) -> list[int]:
        """The facts that hold in a state: different numbers, all below `size`."""


def features_for(game: AnyGame) -> Features:
    if isinstance(game.initial, MancalaBoard):
        return PitCounts(game.initial.size)
    return Positions(game)


class PitCounts:
    """Mancala's facts: the count in each pit, the mover's best capture, and the mover's lead.

    "Pit 3 holds 4" and "pit 3 holds 5" have a weight each. One weight times the count could not
    say that 4 earns an extra turn while 3 and 5 do not. South's turns and North's have weights
    of their own, since a reward need not treat the two alike.
    """

    pace = Pace(explore=0.1, carry=0.7, first_step=0.2, last_step=0.0)

    def __init__(self, pits: int) -> None:
        self.pits = pits
        self.size = 2 * ((2 * pits + 1) * COUNTS + 2 * LEAD + 1)

    def of(self, state: Any) -> list[int]:
        board = mancala_board(state, "This learner", "Train another with gt.agents.learn(game).")
        if board.size != self.pits:
            raise ValueError(
                f"This learner knows Mancala with {self.pits} pits a side, not {board.size}. "
                "Train another with gt.agents.learn(game)."
            )
        mover, (mine, theirs) = board.mover, rows(board)
        facts, start = [], 0 if mover == MAX else self.size // 2
        for count in (*mine, *theirs, best_capture(mine, theirs)):
            facts.append(start + (count if count < COUNTS else COUNTS - 1))
            start += COUNTS
        return [*facts, start + LEAD + max(-LEAD, min(LEAD, mover * board.lead))]


class Positions:
    """A table for any small game. Each position is a fact, numbered breadth first.

    Nothing learned about one position carries over to another, so the learner has to wander
    widely. In return no weight disturbs another, and each error can be corrected in full.
    """

    pace = Pace(explore=0.9, carry=0.0, first_step=1.0, last_step=1.0)

    def __init__(self, game: AnyGame) -> None:
        found = [game.initial]
        self.numbers = {game.initial: 0}
        for state in found:
            for move in () if game.is_terminal(state) else game.actions(state):
                if (child := game.result(state, move)) not in self.numbers:
                    self.numbers[child] = len(found)
                    found.append(child)
            if len(found) > MOST_POSITIONS:
                raise ValueError(
                    f"{type(game).__name__} has more than {MOST_POSITIONS:,} positions, and "
                    "outside Mancala a learner keeps a value for each. Use a smaller game, such as "
                    "gt.TicTacToe() or gt.Othello(4), or play this one with gt.agents.Search."
                )
        self.size = len(found)

    def of(self, state: Any) -> list[int]:
        if state not in self.numbers:
            raise ValueError(
                f"{state!r:.80} is not a position of the game that this learner was trained on. "
                "Train another with gt.agents.learn(game)."
            )
        return [self.numbers[state]]
