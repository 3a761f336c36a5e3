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


class Listener(Protocol):
    def wrap(self, search: Recursion, algorithm: str, rule: Convention | None) -> Recursion: ...


listener: ContextVar[Listener | None] = ContextVar("listener", default=None)


def recorded(algorithm: str, rule: Convention | None = None) -> Callable[[Recursion], Recursion]:
    """Let `record` see each call of a recursive function. When nobody records, do nothing."""

    def decorate(search: Recursion) -> Recursion:
        recorder = listener.get()
        return search if recorder is None else recorder.wrap(search, algorithm, rule)

    return decorate
