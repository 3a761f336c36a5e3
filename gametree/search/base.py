"""What every search shares: its result, its first call, and the hook that lets it be recorded."""

from collections.abc import Callable, Iterator
from contextvars import ContextVar
from dataclasses import dataclass
from math import inf
from numbers import Integral
from typing import Any, Protocol

from gametree.games.game import MAX, MIN, AnyGame, Game, NoEstimate
from gametree.options import check_instance
from gametree.search.convention import Convention
from gametree.timeouts import supervised


@dataclass(slots=True)
class Result:
    """A position's value for MAX, and the move that achieves it (`None` at a leaf).

    >>> value, move = Result(value=3, move=0)
    >>> value
    3
    """

    value: float
    move: Any = None

    def __iter__(self) -> Iterator[Any]:
        return iter((self.value, self.move))


Recursion = Callable[..., Result]
"""A search's recursive function, of `(state, move, depth)` and, if it prunes, `alpha, beta`.

`move` is the move that led to `state`. Only the recorder needs it.
"""

PROBE = object()
"""In place of a move: a second, shallower search of the state that is already being searched."""

Decorator = Callable[[Recursion], Recursion]


class Listener(Protocol):
    @property
    def busy(self) -> bool:
        """Whether a visit is in progress."""

    def wrap(self, search: Recursion, algorithm: str, rule: Convention | None) -> Recursion: ...

    def note(self, fact: object) -> None:
        """Keep what no row can tell: about the visit in progress, or else about the next one."""

    def here(self) -> object:
        """A mark for the visit in progress or, between passes, for the next one."""

    def rewind(self, mark: object) -> None:
        """Drop a search that was given up, from a mark made before it."""


listener: ContextVar[Listener | None] = ContextVar("listener", default=None)


def recorder() -> Listener | None:
    """Who records a search that starts now: nobody, if it is inside a visit, as in `evaluate`."""
    current = listener.get()
    return None if current is None or current.busy else current


def recorded(algorithm: str, rule: Convention | None = None) -> Decorator:
    """Let `record` see each call of a recursive function. When nobody records, do nothing."""
    current = recorder()
    return lambda search: search if current is None else current.wrap(search, algorithm, rule)


Search = Callable[..., Result]
Evaluate = Callable[[Any], float]


class MetChance(ValueError):
    """A search for two players has come to a node where CHANCE moves."""


def start(
    search: Recursion, game: AnyGame, state: Any, depth: int | None, *window: float
) -> Result:
    """Make the outermost call of a recursive search."""
    if window and not (len(window) == 2 and window[0] < window[1]):
        raise ValueError(f"window={window!r} must be (alpha, beta), with alpha below beta.")
    with supervised(depth):
        return search(root_state(game, state), None, plies(depth), *window)


def root_state(game: AnyGame, state: Any) -> Any:
    """The state to search from: the one given, a typed position, or else the start of the game."""
    check_instance(game, "a game")
    if not isinstance(game, Game) and not hasattr(game, "actions"):
        raise TypeError(f"Expected a game, not {game!r:.40}. For nested lists, use gt.Tree(...).")
    if state is None:
        return game.initial
    if type(state) is str and type(game.initial) is not str:
        return game.parse(state)
    return state


def plies(depth: int | None) -> float:
    """A depth limit as a number to count down. No limit is infinity, which never reaches 0."""
    if depth is None or depth == inf:
        return inf
    if isinstance(depth, bool) or not isinstance(depth, Integral) or depth < 0:
        raise ValueError(f"depth={depth!r} must be a whole number of plies from 0, or None.")
    return int(depth)


def estimate(game: AnyGame, state: Any, evaluate: Evaluate | None) -> float:
    """The value of an unfinished game at the depth limit."""
    value = evaluate(state) if evaluate else game.evaluate(state)
    if value is None or value != value:
        raise ValueError(f"evaluate gave {value}, which cannot be compared, for {state!r}.")
    return value


def python_number(value: float) -> float:
    """One of numpy's numbers as Python's own. Its small types round bounds, and wrap if negated."""
    return value.item() if hasattr(value, "item") else value


def estimate_or_zero(game: AnyGame, state: Any, evaluate: Evaluate | None) -> float:
    """The estimate if there is one, and otherwise 0: an even game."""
    try:
        return estimate(game, state, evaluate)
    except NoEstimate:
        return 0


def no_move_error(game: AnyGame, state: Any) -> ValueError:
    """The error for an unfinished game in which neither MAX nor MIN has a move to choose."""
    player = game.to_move(state)
    if player in (MAX, MIN):
        return ValueError(f"{state!r} has no moves, yet is_terminal says that the game goes on.")
    if player == 0:
        return MetChance(
            f"CHANCE moves at {state!r}, and this search cannot handle chance. Use expectiminimax."
        )
    return ValueError(f"to_move gave {player!r} for {state!r}. It must give gt.MAX or gt.MIN.")
