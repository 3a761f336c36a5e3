"""Where the games are played: in this process, on all cores, or on somebody's executor."""

import signal
from collections import deque
from collections.abc import Iterator, Sequence
from concurrent.futures import FIRST_COMPLETED, Future, wait
from pickle import loads
from time import perf_counter
from typing import Any

import cloudpickle
import loky

from gametree.matches.booth import referee_in_process
from gametree.matches.referee import PickledAgents, Played, referee
from gametree.matches.schedule import Fixture

TRIAL = 0.3  # seconds of play in this process, to see how long the whole will take
WORTH_SPREADING = 2.0  # seconds; starting the workers takes a good part of one
BATCH = 0.2  # seconds of play that are sent to a worker at once


class TooSlowHere(BaseException):
    """Leaves a game in this process, to be played again by a worker."""


class WorkerPool:
    """Plays `total` games, in one or more calls of `play`."""

    def __init__(self, total: int, executor: Any, workers: int | None) -> None:
        self.total, self.done, self.seconds = total, 0, 0.0
        self.workers = workers or min(loky.cpu_count(), total)
        self.executor, self.pool = executor, None
        self.must_spread = bool(executor is not None or (workers and workers > 1))
        self.is_dask = hasattr(executor, "get_executor")
        if self.is_dask:
            self.workers = workers or max(1, sum(executor.nthreads().values()))
            self.executor = executor.get_executor(pure=False)
        elif executor is not None:
            self.workers = workers or getattr(executor, "_max_workers", self.workers)

    def play(self, kit: PickledAgents, fixtures: Sequence[Fixture]) -> Iterator[Played]:
        """Each game, as it finishes."""
        waiting = deque(fixtures)
        if not (self.must_spread or kit.seconds):
            yield from self._here(kit, waiting)
        if waiting:
            self.must_spread = True
            yield from self._elsewhere(kit, waiting)

    def close(self) -> None:
        if self.pool:
            self.pool.shutdown(kill_workers=True)

    def _here(self, kit: PickledAgents, waiting: deque[Fixture]) -> Iterator[Played]:
        """Play for as long as that is quicker than starting workers."""

        def check_pace(_: Played) -> None:
            spent = self.seconds + perf_counter() - start
            if spent > TRIAL and spent * self.total > WORTH_SPREADING * self.done:
                raise TooSlowHere

        while waiting:
            start = perf_counter()
            try:
                played = referee(kit, waiting[0], check_pace if self.workers > 1 else None)
            except TooSlowHere:
                return
            waiting.popleft()
            self.done += 1
            self.seconds += perf_counter() - start
            yield played

    def _elsewhere(self, kit: PickledAgents, waiting: deque[Fixture]) -> Iterator[Played]:
        if self.executor is None:
            # New workers each time: old ones would not see a module that has since been edited.
            self.executor = self.pool = loky.ProcessPoolExecutor(self.workers, initializer=_start)
        # A Dask worker's own threads draw from `random`, which would change a seeded game.
        judge = referee_in_process if kit.seconds or self.is_dask else referee
        running: set[Future[tuple[bytes, float]]] = set()
        try:
            while waiting or running:
                while waiting and len(running) < 2 * self.workers:
                    batch = [waiting.popleft() for _ in range(self._batch_size(len(waiting)))]
                    packed = cloudpickle.dumps((judge, kit.only(batch), batch))
                    running.add(self.executor.submit(play_batch, packed))
                # Windows cannot interrupt a wait that has no timeout.
                finished, running = wait(running, timeout=0.5, return_when=FIRST_COMPLETED)
                for future in finished:
                    packed, seconds = future.result()
                    games = loads(packed)
                    self.done += len(games)
                    self.seconds += seconds
                    yield from games
        finally:
            for future in () if self.pool else running:  # our own workers are about to be ended
                future.cancel()

    def _batch_size(self, left: int) -> int:
        fits = int(BATCH * self.done / self.seconds) if self.seconds else 1
        return max(1, min(fits, left // (2 * self.workers)))


def play_batch(packed: bytes) -> tuple[bytes, float]:
    """A worker's task. It takes and gives bytes, so that any executor can carry it."""
    start = perf_counter()
    judge, kit, fixtures = loads(packed)
    games = [judge(kit, each) for each in fixtures]
    return cloudpickle.dumps(games), perf_counter() - start


def _start() -> None:
    """Ctrl-C reaches the workers too, but it is for the tournament to stop them."""
    signal.signal(signal.SIGINT, signal.SIG_IGN)
