"""What every search shares: its result, the hook that lets it be recorded, and its first call."""

from collections.abc import Callable, Iterator
from contextvars import ContextVar
from dataclasses import dataclass
from enum import Enum
from math import inf
from numbers import Integral
from typing import Any, Protocol

from gametree.games.diagnosis import Diagnosing, initial_state
from gametree.games.faults import BrokenGame
from gametree.games.game import CHANCE, MAX, MIN, AnyGame, Game, NoEstimate
from gametree.games.players import refuse_players_0_and_1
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


Search = Callable[..., Result]
"""A search as users call it, with a game, a state and options."""

ValueAndMove = tuple[float, Any]
"""What a search finds at each node. It is a plain pair, which is quicker to make than a Result."""

NO_MOVE: Any = object()
"""The best move before any move has been tried. `None` will not do, since it may be a move."""

Recursion = Callable[..., ValueAndMove]
"""The recursive function inside a search, of `(state, last_move, depth)`.

A search with a window takes `alpha` and `beta` too. Keep these names, because `timeouts.py` finds
the function by them when it explains a game that never ends.
"""

Decorator = Callable[[Recursion], Recursion]
Evaluate = Callable[[Any], float]


# The hook. A search never mentions steps or pictures. It only decorates its recursive function
# with `@recorded`, and `trace/record.py` does the rest.


def recorded(algorithm: str, rule: Convention | None = None) -> Decorator:
    """Let `record` see each call of a recursive function.

    `algorithm` chooses the sentences that the stepper shows. `rule` is `None` for a search that
    has no α and β. When nobody is recording, the function is left as it is and so costs nothing.
    """
    current = recorder()
    return lambda search: search if current is None else current.wrap(search, algorithm, rule)


class Recording(Protocol):
    """What a search may ask of the recorder. Only `wrap` matters on a first reading."""

    @property
    def busy(self) -> bool:
        """Whether a call of the recursive function is in progress."""

    def wrap(self, search: Recursion, algorithm: str, rule: Convention | None) -> Recursion:
        """The same function, but with each call written down."""

    def note(self, fact: object) -> None:
        """Keep a fact that the calls alone do not show, such as an answer from a table."""

    def here(self) -> object:
        """A bookmark for the call in progress or, if there is none, for the next call."""

    def rewind(self, bookmark: object) -> None:
        """Forget every call from a bookmark onwards, because that search was given up."""


# A context variable is like a global variable, except that each thread has its own.
current_recorder: ContextVar[Recording | None] = ContextVar("current_recorder", default=None)


def recorder() -> Recording | None:
    """Who records a search that starts now.

    A search inside a recorded one, such as one that `evaluate` runs, is not recorded.
    """
    current = current_recorder.get()
    return None if current is None or current.busy else current


class Probe(Enum):
    """ProbCut passes `PROBE` in place of a move when it searches a state again, less deeply."""

    PROBE = "probe"


PROBE = Probe.PROBE


# The first call.


def start(
    search: Recursion, game: AnyGame, state: Any, depth: int | None, *window: float
) -> Result:
    """Check the options, and call the recursive function at the root."""
    if window and not (len(window) == 2 and window[0] < window[1]):
        raise ValueError(f"window={window!r} must be (alpha, beta), with alpha below beta.")
    state, limit = root_state(game, state), plies(depth)
    with supervised(depth), Diagnosing(game, state):
        value, move = search(state, None, limit, *window)
        if value is None or isinstance(value, str):
            raise BrokenGame(f"The value of {state!r} is {value!r}, which is no number.")
    return Result(value, move)


def root_state(game: AnyGame, state: Any) -> Any:
    """The state to search from: the one given, a typed position, or else the start of the game."""
    check_instance(game, "a game")
    if not isinstance(game, Game) and not hasattr(game, "actions"):
        raise TypeError(f"Expected a game, not {game!r:.40}. For nested lists, use gt.Tree(...).")
    if state is None:
        return initial_state(game)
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


# Values at the depth limit, and errors.


def estimate(game: AnyGame, state: Any, evaluate: Evaluate | None) -> float:
    """The value of an unfinished game at the depth limit."""
    value = evaluate(state) if evaluate else game.evaluate(state)
    if value is None or value != value or isinstance(value, str):  # only NaN differs from itself
        is_the_games = getattr(evaluate, "wraps_evaluate", evaluate) is None
        raise (BrokenGame if is_the_games else ValueError)(
            f"evaluate gave {value!r}, which cannot be compared, for {state!r}."
        )
    return value


def estimate_or_zero(game: AnyGame, state: Any, evaluate: Evaluate | None) -> float:
    """The estimate if there is one. Otherwise the game counts as even."""
    try:
        return estimate(game, state, evaluate)
    except NoEstimate:
        return 0


def python_number(value: float) -> float:
    """Turn a numpy number into a Python one. numpy's small types would round or overflow."""
    return value.item() if hasattr(value, "item") else value


class MetChance(ValueError):
    """A search for two players has come to a node where CHANCE moves."""


def no_move_error(game: AnyGame, state: Any) -> ValueError:
    """The error for an unfinished game in which neither MAX nor MIN has a move to choose."""
    player = game.to_move(state)
    if player in (MAX, MIN):
        return BrokenGame(f"{state!r} has no moves, yet is_terminal says that the game goes on.")
    if player == CHANCE:
        if player is not CHANCE:  # a plain 0, which may be a mistake
            refuse_players_0_and_1(game, state)
            game.chances(state)  # if this fails, expectiminimax would be of no help
        return MetChance(
            f"CHANCE moves at {state!r}, and this search cannot handle chance. Use expectiminimax."
        )
    return BrokenGame(f"to_move gave {player!r} for {state!r}. It must give gt.MAX or gt.MIN.")
