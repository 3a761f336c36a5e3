"""The threads. Compiled code cannot hear an interrupt, so the main thread waits and listens."""

from collections.abc import Callable
from concurrent.futures import FIRST_COMPLETED, ThreadPoolExecutor, wait
from typing import Any, TypeVar

import numpy as np

WORKER = np.dtype(
    [
        ("nodes", np.int64),  # how many positions it has visited
        ("stop", np.int64),  # set from outside, to make it give up
        # A list of moves for each number of empty squares, so one for each node on the path.
        # A move that is put off is listed twice.
        ("moves", np.int32, (65, 128)),
    ]
)


Answer = TypeVar("Answer")

TICK = 0.05  # seconds


class Team:
    """Runs a job on several threads. `tick` is called while they work, and may raise to end it."""

    def __init__(self, threads: int, tick: Callable[[], None]) -> None:
        self.workers = np.zeros(threads, WORKER)
        self.tick = tick
        self.pool = ThreadPoolExecutor(threads, "gametree-engine")

    @property
    def nodes(self) -> int:
        return int(self.workers["nodes"].sum())

    def race(self, job: Callable[[Any], Answer], *, alone: bool = False) -> Answer:
        """Give each thread the same job and its own worker, and return the first answer."""
        self.tick()
        self.workers["stop"] = False
        workers = self.workers[:1] if alone else self.workers
        try:
            runs = [self.pool.submit(job, worker) for worker in workers]
            while not (done := wait(runs, TICK, FIRST_COMPLETED).done):
                self.tick()
        finally:
            self.workers["stop"] = True
        wait(runs)
        return done.pop().result()

    def close(self) -> None:
        """Let the threads go. One that is compiling cannot be stopped, so do not wait for it."""
        self.workers["stop"] = True
        self.pool.shutdown(wait=False, cancel_futures=True)
