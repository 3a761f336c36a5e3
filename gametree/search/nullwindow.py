"""A search with a window so narrow that it can only answer yes or no."""

from dataclasses import dataclass
from math import inf, nextafter
from typing import Any

from gametree.games.game import MAX, AnyGame
from gametree.search.alphabeta import alphabeta
from gametree.search.base import Evaluate, Result, recorder, root_state
from gametree.search.ordering import Order, as_ordering
from gametree.search.table import Table, as_table

MOST_EXACT = 2**53  # past this, floats are further apart than whole numbers


def above(value: float) -> float:
    """The very next number. Books write `value + 1`, which skips values that are not whole."""
    return value + 1 if abs(value) >= MOST_EXACT and type(value) is int else nextafter(value, inf)


def below(value: float) -> float:
    """The number just before `value`."""
    return -above(-value)


@dataclass(frozen=True)
class NullWindowPass:
    """A note for the recorder: a pass begins, with the value known to lie from `low` to `high`."""

    driver: str  # the name of the search that makes the passes
    low: float
    high: float


class RootBounds:
    """Bounds on a position's value, which each null-window search draws closer together."""

    def __init__(
        self,
        driver: str,
        game: AnyGame,
        state: Any,
        depth: int | None,
        evaluate: Evaluate | None,
        order: Order,
        table: Table | bool | None,
    ) -> None:
        self.driver, self.game, self.state = driver, game, root_state(game, state)
        self.options: dict[str, Any] = {"depth": depth, "evaluate": evaluate}
        self.options |= {"order": as_ordering(order, game, evaluate), "table": as_table(table)}
        self.low, self.high = -inf, inf
        self.move: Any = None

    def test(self, bound: float) -> float:
        """Is the value at least `bound`? Fail-soft alpha-beta's answer is itself a new bound."""
        if recording := recorder():
            recording.note(NullWindowPass(self.driver, self.low, self.high))
        value, move = alphabeta(self.game, self.state, window=(below(bound), bound), **self.options)
        is_first = (self.low, self.high) == (-inf, inf)
        if yes := value >= bound:
            self.low = value
        else:
            self.high = value
        # The move is reliable only if the answer is good for the mover, since that move proves it.
        if is_first or yes == (self.game.to_move(self.state) == MAX):
            self.move = move
        return self.low if yes else self.high

    @property
    def result(self) -> Result:
        return Result(self.low, self.move)
