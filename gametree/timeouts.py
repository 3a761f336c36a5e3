"""Speaking up about a search that may never end. This costs nothing at the nodes."""

import sys
from collections import defaultdict
from collections.abc import Iterator
from contextlib import contextmanager
from contextvars import ContextVar, copy_context
from time import monotonic
from traceback import walk_tb
from types import CodeType
from typing import Any

from gametree.patrol import Poller

PATIENCE = 4.0  # seconds
PAUSE = 60.0  # between remarks, so that a loop of slow searches does not fill the page
DEEP = 50  # plies; a search with fewer is not what used up the stack

supervising = ContextVar("supervising", default=False)


class Watchdog(Poller):
    def __init__(self) -> None:
        super().__init__(0.5)
        self.silent_until = 0.0

    def watch(self, key: object, depth: float | None) -> None:
        if self.thread is None:  # a new run of searches
            self.silent_until = 0.0
        deadline, context = monotonic() + PATIENCE, copy_context()

        def check() -> None:
            if monotonic() > max(deadline, self.silent_until):
                self.remove(key)
                self.silent_until = monotonic() + PAUSE
                context.run(_remark, depth)  # the context tells Jupyter under which cell to print

        self.add(key, check)


watchdog = Watchdog()


@contextmanager
def supervised(depth: float | None, *, quiet: bool = False) -> Iterator[None]:
    """Say so if the search is slow, and explain one that runs out of stack.

    A search within a supervised one is left alone. `quiet` is for one that limits its own time.
    """
    if supervising.get():
        yield
        return
    token, key = supervising.set(True), object()
    try:
        if not quiet:
            watchdog.watch(key, depth)
        yield
    except RecursionError as error:
        if (explanation := _explain(error)) is None:
            raise
        raise ValueError(explanation) from None
    finally:
        watchdog.remove(key)
        supervising.reset(token)


def _remark(depth: float | None) -> None:
    advice = f"Each ply multiplies the work, so try a depth below {depth}."
    if depth is None or depth == float("inf"):
        advice = (
            "Most games are far too big to search to the end. Start from a later position, "
            "or pass depth= to a search that takes it, as in gt.alphabeta(game, depth=4)."
        )
    print(
        f"Still searching after {PATIENCE:g} seconds. {advice} "
        "To stop, interrupt the kernel or press Ctrl-C.",
        file=sys.stderr,
        flush=True,
    )


def _states_on_stack(error: RecursionError) -> list[Any]:
    """The state at each ply when the error was raised; empty if no search had gone deep.

    A search's recursive function is known by its first parameters. Its wrappers have the same
    ones, and may be called twice a ply, so the function with the fewest calls is taken.
    """
    calls: dict[CodeType, list[Any]] = defaultdict(list)
    for frame, _ in walk_tb(error.__traceback__):
        if frame.f_code.co_varnames[:3] == ("state", "move", "depth"):
            calls[frame.f_code].append(frame.f_locals["state"])
    return min((line for line in calls.values() if len(line) >= DEEP), key=len, default=[])


def _explain(error: RecursionError) -> str | None:
    """Why the search went so deep; `None` if it was some other code that did."""
    if not (line := _states_on_stack(error)):
        return None
    advice = "Pass depth= to stop the search, or give the game a rule that ends it."
    for ply, state in enumerate(line):
        if state in line[:ply]:
            return (
                f"The game goes round in a circle: {state!r} comes up at ply {line.index(state)} "
                f"and again at ply {ply}. {advice}"
            )
    return f"The game is still going after {len(line)} plies, too deep for Python. {advice}"
