"""The value of every move, for a person who is stuck."""

from dataclasses import dataclass
from functools import partial
from typing import Any

from gametree.agents.basic import choices
from gametree.games.game import MAX, AnyGame
from gametree.othello.player import Report
from gametree.search.alphabeta import alphabeta
from gametree.search.base import Evaluate, Result
from gametree.search.deepening import Pass, passes
from gametree.search.deepening import Search as SearchFunction
from gametree.search.expectiminimax import allowing_chance
from gametree.text import show_count, show_number

SECONDS = 1.5


@dataclass(frozen=True)
class Hint:
    values: list[float]  # from MAX's side, in the order of the game's moves
    best: float | None  # `None` if no move is better than another
    meaning: str


def hint(game: AnyGame, state: Any, *, seconds: float = SECONDS) -> Hint:
    """Every move's value, all to one depth: the deepest that there is time for."""
    moves, mover = choices(game, state), game.to_move(state)
    values: dict[int, list[float]] = {}

    def every_move(
        search: SearchFunction, rules: AnyGame, state: Any, *, depth: int, evaluate: Evaluate
    ) -> Result:
        # One alpha-beta search would give only bounds for the worse moves, so each gets its own.
        values[depth] = [
            search(rules, rules.result(state, move), depth=depth - 1, evaluate=evaluate).value
            for move in moves
        ]
        best = (max if mover == MAX else min)(values[depth])
        return Result(best, moves[values[depth].index(best)])

    def deepen(search: SearchFunction) -> list[Pass]:
        return list(passes(game, state, search=partial(every_move, search), seconds=seconds))

    last = allowing_chance(deepen, alphabeta)[-1]
    side = f"Values are from {game._player_name(MAX)}'s side"
    wish = f"{game._player_name(mover)} wants the {'highest' if mover == MAX else 'lowest'}"
    meaning = f"{side}, so {wish}. The search looked {reach(last)}."
    found = values[last.depth]
    return Hint(found, last.result.value if len(set(found)) > 1 else None, meaning)


def reach(last: Pass | Report) -> str:
    """How far a pass looked."""
    ahead = f"{show_count(last.depth, 'ply', 'plies')} ahead"
    return "to the end of the game" if last.exact else f"{ahead} and estimated the rest"


def signed(value: float) -> str:
    """`+3`, `0` or `−0.117`. A near win is not rounded to a win."""
    short = round(value, 3)
    text = show_number(short if short % 1 else value)
    return f"+{text}" if value > 0 and text[0] != "+" else text
