"""Progress bars, and other lines that are shown only while some work goes on."""

import sys
from threading import Lock
from time import monotonic
from typing import Any

from gametree.environment import IN_BROWSER

BAR_COLUMNS = 90
LOG_GROWTH = 4  # each line in a log comes this many times as long after the start as the last


def in_notebook() -> bool:
    ipython = sys.modules.get("IPython")
    return ipython is not None and hasattr(ipython.get_ipython(), "kernel")


def in_terminal() -> bool:
    return hasattr(sys.stderr, "isatty") and sys.stderr.isatty()


class StatusLine:
    """One line in a notebook cell's output, which can be replaced and removed.

    It is plain text. A widget would reopen from a saved notebook as an error, and Jupyter shows
    anything that is printed to `sys.stderr` in red.
    """

    encoding = "utf-8"  # tqdm takes this object for a file

    def __init__(self) -> None:
        self._output: Any = None
        self._removed = False
        self._lock = Lock()

    def show(self, text: str) -> None:
        """Replace the line. With no text, it takes up no room."""
        from IPython.display import DisplayHandle

        data = {"text/plain": text} if text else {}
        with self._lock:
            if self._output is not None:
                self._output.update(data, raw=True)
            elif text and not self._removed:
                self._output = DisplayHandle()  # type: ignore[no-untyped-call]
                self._output.display(data, raw=True)

    def remove(self) -> None:
        """Take the line away, even if another thread is about to show it."""
        with self._lock:
            self._removed = True
        if self._output is not None:
            self.show("")

    def write(self, text: str) -> None:
        """Show what tqdm writes. It clears a bar by writing spaces."""
        if line := text.strip("\r\n"):
            self.show(line.rstrip())

    def flush(self) -> None:
        pass


class LogLines:
    """Takes what tqdm writes, and prints a few whole lines of it to `sys.stderr`.

    A file or a pipe cannot replace a line, so it would keep every redrawn bar. The lines come
    further and further apart, after about 1, 4, 16 and 64 seconds, and there is one at the end.
    """

    encoding = "utf-8"  # tqdm takes this object for a file

    def __init__(self) -> None:
        self._started = monotonic()
        self._due = 0.0  # seconds after the start
        self._waiting = ""  # the latest line, if it has not been printed

    def write(self, text: str) -> None:
        """Print the latest line if one is due. tqdm writes a line break after its last bar."""
        self._waiting = text.strip() or self._waiting
        elapsed = monotonic() - self._started
        if self._waiting and (elapsed >= self._due or text == "\n"):
            print(self._waiting, file=sys.stderr, flush=True)
            self._waiting, self._due = "", LOG_GROWTH * max(elapsed, 1)

    def flush(self) -> None:
        pass


def progress_bar(*, leave: bool = False, disable: bool | None = None, **options: Any) -> Any:
    """A tqdm bar, for a notebook or a terminal.

    Anywhere else, it shows nothing with `disable=None`, and a few lines with `disable=False`.
    """
    from tqdm import tqdm

    if IN_BROWSER:
        tqdm.monitor_interval = 0  # or it would warn that it cannot start its thread
    if in_notebook():
        columns = BAR_COLUMNS if options.get("total") else None
        options |= {"file": StatusLine(), "position": 0, "ncols": columns}
    elif disable is False and not in_terminal():
        options |= {"file": LogLines(), "position": 0}
    return tqdm(leave=leave, disable=disable, **options)
