"""Writing a file so that a failure never costs what was there before."""

import os
import shutil
from os import PathLike
from pathlib import Path
from uuid import uuid4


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
