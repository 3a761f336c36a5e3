"""Stopping code that does not stop by itself, with no signals and no tracing."""

import sys
from collections.abc import Callable
from threading import Lock, get_ident
from time import monotonic
from typing import Any, NoReturn

from gametree.patrol import Poller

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
