"""A process for a game: it can be stopped whatever it is doing, and has `random` to itself.

It is a plain subprocess, since a Dask worker may not start one with `multiprocessing`.
"""

import os
import pickle
import subprocess
import sys
import weakref
from contextlib import suppress
from dataclasses import replace
from queue import Empty, SimpleQueue
from threading import Thread, local
from traceback import format_exc
from typing import IO, Any

import cloudpickle

from gametree.matches.referee import PickledAgents, Played, overran, referee
from gametree.matches.schedule import Fixture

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
