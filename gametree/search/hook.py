"""The one point at which a search can be recorded."""

from collections.abc import Callable
from contextvars import ContextVar
from typing import Protocol

from gametree.search.convention import Convention
from gametree.search.result import Result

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
