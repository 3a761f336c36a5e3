"""A thread that looks in on running searches. Starting one for each would outlast a small one."""

from collections.abc import Callable
from contextlib import suppress
from threading import Lock, Thread
from time import sleep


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
