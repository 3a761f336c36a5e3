"""The files that a class handed in, from a folder or a zip. Nothing is unpacked to disk or run."""

import os
import stat
import zlib
from collections.abc import Iterator
from dataclasses import dataclass
from io import BytesIO
from os import PathLike
from pathlib import Path
from zipfile import ZIP_DEFLATED, ZIP_STORED, BadZipFile, ZipFile, ZipInfo

MAX_FILE = 20_000_000  # bytes; a notebook may carry pictures
MAX_TOTAL = 2_000_000_000
MAX_FILES = 20_000

# What systems and editors leave behind, in lower case.
LITTER = {
    "__macosx", "__pycache__", ".ds_store", ".git", ".ipynb_checkpoints", "desktop.ini",
    "thumbs.db",
}  # fmt: skip
DAMAGED = (BadZipFile, EOFError, NotImplementedError, OSError, ValueError, zlib.error)
TOO_BIG = f"It has more than {MAX_FILE:,} bytes, which is the limit."


@dataclass(frozen=True)
class Upload:
    """One file. Its `name` is for showing, with `/` between folders: never open or write it."""

    name: str
    data: bytes = b""
    error: str = ""  # why there is no data, as a sentence


def uploads(source: str | PathLike[str]) -> Iterator[Upload]:
    """Each file in a folder or a zip, or one lone file, in order of name and one at a time.

    A zip among the files is opened too. A file that cannot be read comes with its `error`.
    A `ValueError` says that the whole is damaged or past the limits.
    """
    path = Path(source).expanduser()
    if not path.exists():
        raise ValueError(f"There is no {source}. Give a folder or a zip of submissions.")
    total = 0
    for count, upload in enumerate(_all(path), 1):
        total += len(upload.data)
        _check_totals(path, count, total)
        yield upload


def _check_totals(path: Path, count: int, size: int) -> None:
    if count > MAX_FILES or size > MAX_TOTAL:
        raise ValueError(
            f"{path} holds more than {MAX_FILES:,} files or {MAX_TOTAL:,} bytes, which are the "
            "limits. Give a folder or a zip with only the submissions."
        )


def _all(path: Path) -> Iterator[Upload]:
    if path.is_dir():
        for file in _walk(path):
            yield from _unzipped(_from_disk(file, file.relative_to(path).as_posix()))
    elif path.is_file() and _is_zip(path.name, _start(path)):
        try:
            archive = ZipFile(path)
        except DAMAGED:
            raise ValueError(f"{path} is a damaged zip. Download it again.") from None
        with archive:
            members = _members(archive)
            sizes = (member.file_size for member in members if member.file_size <= MAX_FILE)
            _check_totals(path, len(members), sum(sizes))
            for member in members:
                yield from _unzipped(_from_zip(archive, member, ""))
    else:
        yield _from_disk(path.resolve(), path.name)


def _start(path: Path) -> bytes:
    with path.open("rb") as file:
        return file.read(4)


def _is_zip(name: str, data: bytes) -> bool:
    """Office documents are zips as well, but hold nothing to grade."""
    office = name.lower().endswith((".docx", ".xlsx", ".pptx", ".odt", ".ods", ".pages"))
    return name.lower().endswith(".zip") or (data.startswith(b"PK\x03\x04") and not office)


def _is_litter(name: str) -> bool:
    return name.lower() in LITTER or name.startswith("._")


def _walk(folder: Path) -> list[Path]:
    """Files, and also the links and closed folders that are to be reported."""
    found: list[Path] = []

    def closed(error: OSError) -> None:
        found.append(Path(error.filename))

    for parent, folders, files in os.walk(folder, onerror=closed):
        folders[:] = [name for name in folders if not _is_litter(name)]
        links = [name for name in folders if Path(parent, name).is_symlink()]
        found += [Path(parent, name) for name in files + links if not _is_litter(name)]
        _check_totals(folder, len(found), 0)
    return sorted(found)


def _from_disk(path: Path, name: str) -> Upload:
    try:
        facts = path.lstat()
        if not stat.S_ISREG(facts.st_mode):
            return Upload(name, error="It is a link, or something else that is not a plain file.")
        if facts.st_size > MAX_FILE:
            return Upload(name, error=TOO_BIG)
        return Upload(name, path.read_bytes())
    except OSError as error:
        return Upload(name, error=f"It cannot be read: {error.strerror}.")


def _members(archive: ZipFile) -> list[ZipInfo]:
    def is_wanted(member: ZipInfo) -> bool:
        parts = member.filename.replace("\\", "/").split("/")
        return bool(parts[-1]) and not any(map(_is_litter, parts))

    return sorted(filter(is_wanted, archive.infolist()), key=lambda member: member.filename)


def _from_zip(archive: ZipFile, member: ZipInfo, prefix: str) -> Upload:
    name = prefix + member.filename.replace("\\", "/")
    if member.file_size > MAX_FILE:
        return Upload(name, error=TOO_BIG)
    if member.flag_bits & 1:
        return Upload(name, error="It is locked with a password.")
    if member.compress_type not in (ZIP_STORED, ZIP_DEFLATED):  # the others unpack without bound
        return Upload(name, error="It is compressed in an unusual way. Unpack the zip first.")
    try:
        with archive.open(member) as file:
            return Upload(name, file.read(member.file_size + 1))
    except DAMAGED:
        return Upload(name, error="It is damaged in the zip.")


def _unzipped(upload: Upload) -> Iterator[Upload]:
    """The files in a student's own zip, which together count as one file. Or the file itself."""
    if upload.error or not _is_zip(upload.name, upload.data):
        yield upload
        return
    try:
        archive = ZipFile(BytesIO(upload.data))
    except DAMAGED:
        yield Upload(upload.name, error="It is a damaged zip.")
        return
    members = _members(archive)
    if not members:
        yield Upload(upload.name, error="It is an empty zip.")
    elif len(members) > 100 or sum(member.file_size for member in members) > MAX_FILE:
        limits = f"100 files or {MAX_FILE:,} bytes, which are the limits"
        yield Upload(upload.name, error=f"It is a zip of more than {limits}.")
    else:
        yield from (_from_zip(archive, member, f"{upload.name}/") for member in members)
