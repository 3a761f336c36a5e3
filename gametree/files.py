"""Reading text however it was saved, and writing so that a failure costs nothing."""

import codecs
import csv
import json
import os
import re
import shutil
from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from io import StringIO
from os import PathLike
from pathlib import Path
from typing import Any
from uuid import uuid4

MAX_BYTES = 100_000_000
MARKS = {
    codecs.BOM_UTF8: "utf-8-sig",
    codecs.BOM_UTF32_LE: "utf-32",  # it begins like UTF-16's, so it is tried first
    codecs.BOM_UTF32_BE: "utf-32",
    codecs.BOM_UTF16_LE: "utf-16",
    codecs.BOM_UTF16_BE: "utf-16",
}
DOCUMENTS = (b"PK\x03\x04", b"%PDF-", b"{\\rtf", b"\xd0\xcf\x11\xe0", b"\x89PNG", b"\x1f\x8b")


def read_text(path: str | PathLike[str], *, limit: int = MAX_BYTES) -> str:
    """The text of a file of at most `limit` bytes, as `decode` gives it."""
    source = Path(path).expanduser()
    if source.is_dir():
        raise IsADirectoryError(f"Cannot read {path}: it is a folder. Give the name of a file.")
    _check_size(source.stat().st_size, str(path), limit)
    with source.open("rb") as file:
        return decode(file.read(limit + 1), str(path), limit=limit)  # a pipe has no size


def decode(data: bytes, name: str, *, limit: int = MAX_BYTES) -> str:
    """Text from UTF-8, UTF-16, UTF-32 or Windows-1252, with no BOM and with `\\n` line ends.

    `name` is what an error calls the data.
    """
    _check_size(len(data), name, limit)
    for encoding in _encodings(data):
        try:
            text = data.decode(encoding)
        except UnicodeDecodeError:
            continue
        if "\0" not in text:
            return text.lstrip("\ufeff").replace("\r\n", "\n").replace("\r", "\n")
    raise ValueError(f"{name} is not plain text, or is damaged. Save it as text in UTF-8.")


def _encodings(data: bytes) -> list[str]:
    """What the data may be in, likeliest first."""
    if data.startswith(DOCUMENTS):
        return []
    if marked := [encoding for mark, encoding in MARKS.items() if data.startswith(mark)]:
        return marked[:1]
    # In UTF-16 every digit, space and comma has a zero byte, and always on the same side.
    even, odd = data[0::2].count(0), data[1::2].count(0)
    if max(even, odd) > len(data) / 20:
        return ["utf-16-be" if even > odd else "utf-16-le"]
    return ["utf-8", "cp1252"]


def _check_size(size: int, name: str, limit: int) -> None:
    if size > limit:
        raise ValueError(f"{name} has more than {limit:,} bytes, which is the limit.")


@dataclass(frozen=True)
class Format:
    """A kind of JSON file that gametree saves, and the checks that come before reading one."""

    title: str  # what an error calls such a file, as in "a saved learner"
    name: str | None  # the file's "format" field, if it has one
    version: int
    advice: str = ""  # what to do about a file that cannot be read

    @property
    def header(self) -> dict[str, Any]:
        """The fields that a saved file starts with."""
        return ({"format": self.name} if self.name else {}) | {"version": self.version}

    def parse(self, text: str, source: object, **json_options: Any) -> dict[str, Any]:
        """The fields of a file of this format and version. An error calls the file `source`."""
        try:
            data: dict[str, Any] = json.loads(text, **json_options)
        except (ValueError, RecursionError) as error:
            raise ValueError(
                f"{source} is not {self.title}, or is damaged: {error}. {self.advice}".rstrip()
            ) from None
        if problem := self.problem(data):
            raise ValueError(f"{source} {problem}")
        return data

    def problem(self, data: object) -> str:
        """What is wrong with the data's format or version, as the end of a sentence, or ""."""
        if not isinstance(data, Mapping) or (self.name and data.get("format") != self.name):
            return f"is not {self.title}. {self.advice}".rstrip()
        version = data.get("version")
        if version == self.version:
            return ""
        if isinstance(version, int | float) and self.version < version < 1_000_000:
            return (
                f"has version {version:g}, and this gametree reads version {self.version}. "
                "Upgrade gametree."
            )
        return f'cannot be read: its "version" is missing or damaged. {self.advice}'.rstrip()


def destination(path: str | PathLike[str]) -> Path:
    """The file that `path` stands for, with `~` and links followed. Its folder must exist."""
    target = Path(path).expanduser().resolve()
    if target.is_dir():
        raise IsADirectoryError(f"Cannot write {path}: it is a folder. Give the name of a file.")
    if not target.parent.is_dir():
        raise FileNotFoundError(
            f"Cannot write {path}: there is no folder {target.parent}. Create it first."
        )
    return target


def write_atomically(path: str | PathLike[str], data: bytes | str) -> None:
    """Write all of `data` or none of it. Text is written as UTF-8, with its line ends unchanged."""
    target = destination(path)
    draft = target.with_name(f".{uuid4().hex}.tmp")
    try:
        with draft.open("xb") as file:
            file.write(data.encode("utf-8") if isinstance(data, str) else data)
            file.flush()
            os.fsync(file.fileno())
        if target.exists():
            shutil.copymode(target, draft)
        draft.replace(target)
    except OSError as error:
        raise OSError(error.errno, error.strerror, str(path)) from error  # not the draft's name
    finally:
        draft.unlink(missing_ok=True)


def csv_text(rows: Iterable[Iterable[object]]) -> str:
    """A table that a spreadsheet opens with its accents intact, and in which no formula runs."""
    out = StringIO()
    csv.writer(out).writerows([_inert(cell) for cell in row] for row in rows)
    text = out.getvalue()
    return text if text.isascii() else f"\ufeff{text}"  # Excel takes UTF-8 only with this mark


def _inert(cell: object) -> object:
    if not isinstance(cell, str):
        return cell
    is_formula = re.match(r"\s*[=+\-@]|[\t\r]", cell) and not re.fullmatch(r"[+-]\d+", cell)
    return f"'{cell}" if is_formula else cell
