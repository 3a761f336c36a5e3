"""Writing into an instructor's folder again and again, without losing what they changed there."""

import json
import re
from hashlib import sha256
from itertools import count
from os import PathLike
from pathlib import Path, PurePosixPath
from typing import Self

from gametree.files import Format, read_text, write_atomically

LEDGER = ".gametree.json"
FORMAT = Format("a list of checksums", None, version=1)
PLAIN = re.compile(r"[A-Za-z0-9][\w.@-]{0,63}", re.ASCII)
RESERVED = re.compile(r"(con|prn|aux|nul|com\d|lpt\d)(\..*)?|.*\.(new\d*)?", re.IGNORECASE)


class Outbox:
    """A folder with a ledger of what was written to it. Use it in a `with`.

    A file that is not as the ledger has it is somebody's work. It stays, the new text goes beside
    it (`grades.new.csv`), and `notes` says so. With `force` it is replaced.
    """

    def __init__(self, folder: str | PathLike[str], *, force: bool = False) -> None:
        self.folder, self.force = Path(folder).expanduser(), force
        if self.folder.exists() and not self.folder.is_dir():
            raise ValueError(f"{folder} is a file. Name a folder.")
        self.notes: list[str] = []
        self._ledger = _read_ledger(self.folder / LEDGER)
        self._written: set[str] = set()

    def __enter__(self) -> Self:
        self.folder.mkdir(parents=True, exist_ok=True)
        return self

    def __exit__(self, *_: object) -> None:
        ledger = FORMAT.header | {"files": self._ledger}
        write_atomically(self.folder / LEDGER, json.dumps(ledger, indent=1, sort_keys=True))

    def write(self, name: str, content: str | bytes) -> Path:
        """Write a file, whose name may have `/` in it, and return where the content now is."""
        data = content.encode("utf-8", "replace") if isinstance(content, str) else content
        wanted, free = PurePosixPath(name), name
        for attempt in count(1):
            found = self._found(free)
            if self.force or found in (None, _digest(data), self._ledger.get(free)):
                break
            free = str(wanted.with_stem(f"{wanted.stem}.new{attempt if attempt > 1 else ''}"))
        path = self.folder / free
        if found != _digest(data):
            path.parent.mkdir(parents=True, exist_ok=True)
            write_atomically(path, data)
        self._ledger[free] = _digest(data)
        self._written.add(free)
        if free != name:
            self.notes.append(
                f"{self.folder / name} was edited, so it is kept. The new one is {path.name}; "
                "--force replaces yours."
            )
        return path

    def sweep(self, *patterns: str) -> None:
        """Remove the files that only an earlier run wrote, unless they were edited."""
        for path in [path for pattern in patterns for path in self.folder.glob(pattern)]:
            name = path.relative_to(self.folder).as_posix()
            is_old = name in self._ledger and name not in self._written
            if is_old and self._found(name) == self._ledger[name]:
                path.unlink()
                del self._ledger[name]

    def _found(self, name: str) -> str | None:
        path = self.folder / name
        return _digest(path.read_bytes()) if path.exists() else None


def file_stem(student: str) -> str:
    """A file name for an id that is safe on every system: the id itself, if that is."""
    if PLAIN.fullmatch(student) and not RESERVED.fullmatch(student):
        return student
    return tagged_stem(student)


def tagged_stem(student: str) -> str:
    """What is harmless in an id, and a tag that tells it from every other."""
    letters = "-".join(re.findall(r"[^\W_]+", student))[:40] or "student"
    return f"{letters}+{_digest(student.encode('utf-8', 'backslashreplace'))[:8]}"


def _digest(data: bytes) -> str:
    return sha256(data).hexdigest()


def _read_ledger(path: Path) -> dict[str, str]:
    """With no ledger that can be read, every file counts as edited."""
    try:
        return dict(FORMAT.parse(read_text(path), path)["files"])
    except (OSError, ValueError, KeyError, TypeError):
        return {}
