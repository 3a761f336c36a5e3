"""Copying the lessons to a user's folder, and renewing those that the user has not changed.

An *edition* is a lesson as some version of gametree had it, written as a short hash of each cell.
`editions.json` lists every lesson's editions, so a copy can be recognised even after it was run.
"""

import json
from collections.abc import Iterable
from contextlib import suppress
from enum import Enum
from functools import cache
from hashlib import sha256
from pathlib import Path
from typing import Any

from gametree.files import write_atomically
from gametree.text import echo

EDITIONS = Path(__file__).with_name("editions.json")
EARLIER = "earlier"  # the folder for a renewed lesson's old copy, if that holds outputs
# Jupyter writes these by itself. Any other metadata, such as an exercise's answers, is the user's.
JUPYTERS_METADATA = ("collapsed", "execution", "jupyter", "scrolled", "trusted")

Edition = list[str]


class Outcome(Enum):
    COPIED = "copied"
    RENEWED = "renewed"
    KEPT = "kept"
    OUTDATED = "outdated"  # kept, though there is a newer edition


def copy_notebooks(kind: str, notebooks: list[Path], folder: Path) -> None:
    """Copy or renew each notebook, and say what was done. Nothing that a user made is lost."""
    if folder.exists() and not folder.is_dir():
        raise ValueError(f"{folder} is a file. Rename it, or name another folder for the lessons.")
    folder.mkdir(parents=True, exist_ok=True)
    names: dict[Outcome, list[str]] = {outcome: [] for outcome in Outcome}
    for source in notebooks:
        names[_copy_or_renew(source, folder / source.name)].append(source.name)
    copied, renewed, kept, outdated = (len(names[outcome]) for outcome in Outcome)
    counts = f"{copied} copied, {f'{renewed} renewed, ' * bool(renewed)}{kept + outdated} kept"
    echo(f"{kind} in {folder}: {counts}.")
    if any((folder / EARLIER / name).exists() for name in names[Outcome.RENEWED]):
        echo(f"The old copies that you had run are in {folder / EARLIER}.")
    if outdated:
        echo(
            f"Kept, though there is a newer version: {', '.join(names[Outcome.OUTDATED])}. "
            "To get it, rename your file and run this command again."
        )


def edition_of(cells: Iterable[Any]) -> Edition:
    """A hash of each cell that is not empty, without its outputs."""
    hashes = []
    for cell in cells:
        metadata = {key: it for key, it in cell.metadata.items() if key not in JUPYTERS_METADATA}
        if cell.source.strip() or metadata:
            text = json.dumps([cell.cell_type, cell.source, metadata], sort_keys=True)
            hashes.append(sha256(text.encode()).hexdigest()[:8])
    return hashes


def cells_of(notebook: Path) -> list[Any]:
    import nbformat  # here, because importing it takes seconds

    return list(nbformat.read(notebook, as_version=4).cells)


def key_of(notebook: Path) -> str:
    """A lesson's key in `editions.json`, such as `solutions/01-minimax.ipynb`."""
    return f"{notebook.parent.name}/{notebook.name}"


@cache
def known_editions() -> dict[str, list[Edition]]:
    listed = json.loads(EDITIONS.read_bytes())
    return {key: [edition.split() for edition in editions] for key, editions in listed.items()}


def _copy_or_renew(source: Path, target: Path) -> Outcome:
    content = source.read_bytes()
    if _create(target, content):
        return Outcome.COPIED
    try:
        if (old_content := target.read_bytes()) == content:
            return Outcome.KEPT
        cells = cells_of(target)
        theirs = edition_of(cells)
    except Exception:  # nbformat has many errors, and each means that this is not our lesson
        return Outcome.KEPT
    newest, known = edition_of(cells_of(source)), known_editions().get(key_of(source), [])
    if theirs == newest:
        return Outcome.KEPT
    if theirs in known:
        was_run = any(cell.get("outputs") for cell in cells)
        with suppress(PermissionError):  # a course's folder may be read-only
            if not was_run or _create(target.parent / EARLIER / target.name, old_content):
                write_atomically(target, content)
                return Outcome.RENEWED
        return Outcome.OUTDATED
    is_older = any(_likeness(theirs, edition) > _likeness(theirs, newest) for edition in known)
    return Outcome.OUTDATED if is_older else Outcome.KEPT


def _likeness(first: Edition, second: Edition) -> int:
    """How many cells two notebooks share."""
    return len({*first} & {*second})


def _create(target: Path, content: bytes) -> bool:
    """Write a file unless its name is taken, and say whether it was written."""
    try:
        target.parent.mkdir(exist_ok=True)
        file = target.open("xb")
    except FileExistsError:
        return False
    try:
        with file:
            file.write(content)
    except BaseException:
        target.unlink()  # a partial copy would never be replaced, since its name is taken
        raise
    return True
