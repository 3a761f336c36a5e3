"""Finding the value and the move in whatever a student's function returned."""

from collections.abc import Mapping
from dataclasses import dataclass
from numbers import Real
from typing import Any

from gametree.games.game import MIN, AnyGame
from gametree.usercode.spy import SeenNode


@dataclass(frozen=True)
class Answer:
    value: Any = None  # None if no number was returned
    move: Any = None
    has_move: bool = False  # whether there was a place for a move, even if it held None


def is_number(thing: Any) -> bool:
    return isinstance(thing, Real) and not isinstance(thing, bool)


def read_answer(returned: Any, game: AnyGame, spot: SeenNode) -> Answer:
    """A value alone, a move alone, a pair in either order, or something with both by name."""
    if is_number(returned):
        return Answer(returned)
    if isinstance(returned, Mapping) and {"value", "move"} <= returned.keys():
        return _answer(returned["value"], returned["move"])
    if hasattr(returned, "value") and hasattr(returned, "move"):
        return _answer(returned.value, returned.move)
    moves = [] if game.is_terminal(spot.state) else list(game.actions(spot.state))
    if not isinstance(returned, tuple | list) or len(returned) != 2:
        is_move = any(type(move) is type(returned) and move == returned for move in moves)
        return Answer(None, returned, True) if is_move else Answer()

    def form(pair: tuple[Any, Any]) -> tuple[bool, bool]:
        return is_number(pair[0]), pair[1] is None or pair[1] in moves

    def sense(pair: tuple[Any, Any]) -> tuple[bool, ...]:
        (value, move), backed = pair, _backed_up(game, spot)
        chosen = [_backed_up(game, child) for child in spot.children if child.path[-1] == move]
        read = _values_below(spot)
        return value == backed, -value == backed, value in chosen, value in read, -value in read

    first, second = orders = (returned[0], returned[1]), (returned[1], returned[0])
    both_fit = form(first) == form(second) and is_number(first[0])
    return _answer(*max(orders, key=sense if both_fit else form))


def _answer(value: Any, move: Any) -> Answer:
    return Answer(value if is_number(value) else None, move, True)


def _backed_up(game: AnyGame, spot: SeenNode) -> Any:
    """Minimax over the leaves that were read."""
    values = [v for child in spot.children if (v := _backed_up(game, child)) is not None]
    if not values:
        return spot.value if is_number(spot.value) else None
    return min(values) if game.to_move(spot.state) == MIN else max(values)


def _values_below(spot: SeenNode) -> list[Any]:
    return [spot.value, *(value for child in spot.children for value in _values_below(child))]
