"""Running one search on several threads.

Compiled code does not notice Ctrl-C. So the main thread never searches. It waits, and tells the
other threads to stop when it is interrupted.
"""

from collections.abc import Callable
from concurrent.futures import FIRST_COMPLETED, ThreadPoolExecutor, wait
from typing import Any, TypeVar

import numpy as np

# Each thread has one of these records, which compiled code receives as `worker`.
WORKER = np.dtype(
    [
        ("nodes", np.int64),  # how many positions it has visited
        ("stop", np.int64),  # set by the main thread, to end the search
        # A list of moves for each number of empty squares, so one for each node on the path.
        # A move that is postponed is listed twice.
        ("moves", np.int32, (65, 128)),
    ]
)


Answer = TypeVar("Answer")

POLL_SECONDS = 0.05


class Threads:
    """Runs a job on several threads. It calls `poll` meanwhile, which may raise to stop them."""

    def __init__(self, threads: int, poll: Callable[[], None]) -> None:
        self.workers = np.zeros(threads, WORKER)
        self.poll = poll
        self.pool = ThreadPoolExecutor(threads, "gametree-engine")

    @property
    def nodes(self) -> int:
        return int(self.workers["nodes"].sum())

    def run(self, job: Callable[[Any], Answer], *, alone: bool = False) -> Answer:
        """Run the job on every thread, or on one if `alone`, and return the first answer."""
        self.poll()
        self.workers["stop"] = False
        workers = self.workers[:1] if alone else self.workers
        try:
            futures = [self.pool.submit(job, worker) for worker in workers]
            while not (done := wait(futures, POLL_SECONDS, FIRST_COMPLETED).done):
                self.poll()
        finally:
            self.workers["stop"] = True
        wait(futures)
        return done.pop().result()

    def close(self) -> None:
        """Stop the threads. One that is compiling cannot be stopped, so do not wait for it."""
        self.workers["stop"] = True
        self.pool.shutdown(wait=False, cancel_futures=True)
        # `poll` refers to the solver, which refers to this object. Python frees such a cycle late,
        # so a series of solves would hold several tables at once.
        self.poll = lambda: None
