"""Searches that run too long: warning about a slow one, and stopping one that never ends."""

import sys
from collections import defaultdict
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from contextvars import ContextVar, copy_context
from threading import Lock, Thread, get_ident
from time import monotonic, sleep
from traceback import walk_tb
from types import CodeType
from typing import Any, NoReturn


class Poller:
    """Calls each of its `checks` every so many `seconds`, and ends when it has had none to call."""

    def __init__(self, seconds: float) -> None:
        self.seconds = seconds
        self.checks: dict[object, Callable[[], None]] = {}
        self.lock = Lock()
        self.thread: Thread | None = None
        self.idle = True  # nothing was added since the last round

    def add(self, key: object, check: Callable[[], None]) -> None:
        with self.lock, suppress(RuntimeError):  # Python in a browser has no threads
            self.checks[key], self.idle = check, False
            if self.thread is None or not self.thread.is_alive():
                self.thread = Thread(target=self._rounds, daemon=True)
                self.thread.start()

    def remove(self, key: object) -> None:
        self.checks.pop(key, None)

    def _rounds(self) -> None:
        while True:
            sleep(self.seconds)
            for check in self.checks.copy().values():
                check()
            with self.lock:
                if self.idle and not self.checks:
                    self.thread = None
                    return
                self.idle = True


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


DEEPEST = 3000  # Python frames; under a much higher limit, endless recursion kills the process

limit_poller = Poller(0.02)


class Stopped(BaseException):
    """Raised inside a runaway function. It is no `Exception`, so that it is not caught there."""


class TimeLimit:
    """Runs one call. `reason` says why the call was stopped, if it was."""

    def __init__(self, seconds: float) -> None:
        self.seconds = seconds
        self.reason = ""
        self.enforced = False
        self._lock = Lock()

    def stop(self, reason: str) -> NoReturn:
        """Stop the call from within."""
        self.reason = self.reason or reason
        raise Stopped

    def run(self, call: Callable[[], Any]) -> tuple[Any, BaseException | None]:
        """What the call returned, and what it raised. Only Ctrl-C gets through."""
        self._thread, self._deadline = get_ident(), monotonic() + self.seconds
        if (limit := sys.getrecursionlimit()) > DEEPEST:
            sys.setrecursionlimit(DEEPEST)
        try:
            try:
                limit_poller.add(self, self.interrupt)
                self.enforced = True
                return call(), None
            finally:
                self.enforced = False
                self._settle()
        except KeyboardInterrupt:
            raise
        except BaseException as error:
            return None, error
        finally:
            limit_poller.remove(self)
            if limit > DEEPEST:
                sys.setrecursionlimit(limit)

    def _settle(self) -> None:
        """Let a tug that is under way arrive here, and not in the caller's code."""
        with self._lock:
            monotonic()  # Python looks for such an exception after a call

    def interrupt(self) -> None:
        """From another thread: raise `Stopped` in an overdue call, again if it was caught."""
        with self._lock:
            if self.enforced and (self.reason or monotonic() > self._deadline):
                from ctypes import c_ulong, py_object, pythonapi

                self.reason = self.reason or f"was still running after {self.seconds:g} s"
                pythonapi.PyThreadState_SetAsyncExc(c_ulong(self._thread), py_object(Stopped))
