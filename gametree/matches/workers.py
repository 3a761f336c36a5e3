"""Where the games are played: in this process, on all cores, or on somebody's executor.

It is a plain subprocess, since a Dask worker may not start one with `multiprocessing`.
"""

import os
import pickle
import signal
import subprocess
import sys
import weakref
from collections import deque
from collections.abc import Iterator, Sequence
from concurrent.futures import FIRST_COMPLETED, Future, wait
from contextlib import suppress
from dataclasses import replace
from pickle import loads
from queue import Empty, SimpleQueue
from threading import Thread, local
from time import perf_counter
from traceback import format_exc
from typing import IO, Any

import cloudpickle
import loky

from gametree.matches.referee import Fixture, PickledAgents, Played, overran, referee

GRACE = 0.5  # seconds for an answer to reach us; the booth's own clock judges a close call
START = f"import sys; sys.path[:] = sys.argv[1:]; from {__name__} import serve; serve()"

_this_thread = local()


def referee_in_process(kit: PickledAgents, fixture: Fixture) -> Played:
    """Like `referee`, but an agent that hangs or ends its process forfeits too."""
    booth: GameProcess | None = getattr(_this_thread, "booth", None)
    if booth is None or not booth.close.alive:
        booth = _this_thread.booth = GameProcess()
    try:
        return booth.play(kit.only([fixture]), fixture)
    except BaseException:
        booth.close()
        raise


class GameProcess:
    """A process that plays one game after another, and reports before each move."""

    def __init__(self) -> None:
        command = [sys.executable, "-c", START, *map(str, sys.path)]
        self.process = subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE)
        self.reports: SimpleQueue[bytes | None] = SimpleQueue()
        self.close = weakref.finalize(self, _end, self.process)
        Thread(target=_listen, args=(self.process.stdout, self.reports), daemon=True).start()

    def play(self, kit: PickledAgents, fixture: Fixture) -> Played:
        assert self.process.stdin
        _send(self.process.stdin, (kit, fixture))
        if_silent: Played | None = None
        patience = kit.seconds and kit.seconds + GRACE
        while True:
            try:
                report = self.reports.get(timeout=patience if if_silent else None)
            except Empty:
                assert kit.seconds
                reason = overran(kit.seconds)
                break
            if report is None:
                reason = "ended its process"
                break
            kind, content = pickle.loads(report)
            if kind == "error":
                raise RuntimeError(f"Game {fixture.number} could not be played.\n{content}")
            if kind == "over":
                played: Played = content
                return played
            if_silent = content
        self.close()
        if if_silent is None:
            raise RuntimeError(f"The process for game {fixture.number} ended before any move.")
        return replace(if_silent, forfeit=reason)


def serve() -> None:
    """The booth's side. What an agent prints or reads must not reach the two pipes."""
    source, sink = os.fdopen(os.dup(0), "rb"), os.fdopen(os.dup(1), "wb")
    os.dup2(os.open(os.devnull, os.O_RDONLY), 0)
    os.dup2(2, 1)
    orders: SimpleQueue[bytes | None] = SimpleQueue()

    def listen() -> None:
        _listen(source, orders)
        os._exit(0)  # the tournament has gone, perhaps in the middle of a move

    Thread(target=listen, daemon=True).start()
    while order := orders.get():
        try:
            kit, fixture = pickle.loads(order)
            _send(sink, ("over", referee(kit, fixture, lambda game: _send(sink, ("move", game)))))
        except Exception:
            _send(sink, ("error", format_exc()))


def _send(pipe: IO[bytes], message: Any) -> None:
    pickle.dump(cloudpickle.dumps(message), pipe)
    pipe.flush()


def _listen(pipe: IO[bytes], messages: "SimpleQueue[bytes | None]") -> None:
    with pipe, suppress(EOFError, OSError, pickle.UnpicklingError):
        while True:
            messages.put(pickle.load(pipe))
    messages.put(None)


def _end(process: "subprocess.Popen[bytes]") -> None:
    process.kill()
    process.wait()
    with suppress(OSError):
        assert process.stdin
        process.stdin.close()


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
