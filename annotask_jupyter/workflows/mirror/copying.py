"""Copies the store's files. A copy has its original's size and time, which is how it is known as current."""

import os
import secrets
import shutil
import stat
import time
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path
from typing import IO

from annotask_jupyter.core import documents
from annotask_jupyter.notebooks.grant import REQUEST_FILE
from annotask_jupyter.tasks import unfinished

ID_FILE = "store.id"
SNAPSHOTS = "snapshots"
# These come back by themselves, or are only true for the moment.
_UNKEPT = {".gitignore", ".session-reset", "server.json", "tasks.json", "usage-totals.json"}
_UNKEPT |= {ID_FILE, REQUEST_FILE, unfinished.FILE, "checks"}
_UNKEPT |= {f"{SNAPSHOTS}/{name}" for name in ("info", "objects/info")}
_UNKEPT_STARTS = (documents.TEMP_PREFIX, "tmp_")
_UNKEPT_ENDS = (".lock", ".keep", ".draft.json", "latest.json")
# A file in these never changes, so a hard link is as good as a copy, and takes no time or room.
_NEVER_CHANGED = (f"{SNAPSHOTS}/", "screenshots/")
# A folder that changed this lately could change again and keep its time.
_SETTLED_NS = 3 * 10**9
_ATTEMPTS = 3

Stamp = tuple[int, int]


def stamp(path: str | Path) -> Stamp | None:
    found = documents.signature(path)
    return found and found[1:3]


def _kept(folder: Path, prefix: str) -> Iterator[os.DirEntry[str]]:
    with suppress(FileNotFoundError, NotADirectoryError), os.scandir(folder) as entries:
        for entry in entries:
            passing = entry.name.startswith(_UNKEPT_STARTS) or entry.name.endswith(_UNKEPT_ENDS)
            if not passing and prefix + entry.name not in _UNKEPT and not entry.is_symlink():
                yield entry


def names(folder: Path, prefix: str = "") -> Iterator[str]:
    """Every file that is worth keeping, by its path in the store."""
    for entry in _kept(folder / prefix, prefix):
        yield from names(folder, f"{prefix}{entry.name}/") if entry.is_dir() else [prefix + entry.name]


def copy(source: Path, target: Path, name: str) -> None:
    """Copy the file `name` between two folders. It takes no lock, so it looks again when it is done."""
    old, new = source / name, target / name
    new.parent.mkdir(parents=True, exist_ok=True)
    if name.startswith(_NEVER_CHANGED):
        with suppress(OSError):
            return os.link(old, new)
    temp = new.with_name(documents.TEMP_PREFIX + secrets.token_hex(6))
    try:
        for _ in range(_ATTEMPTS):
            found = old.stat()
            shutil.copyfile(old, temp)
            temp.chmod(stat.S_IMODE(found.st_mode))
            os.utime(temp, ns=(found.st_atime_ns, found.st_mtime_ns))
            documents.sync(temp)  # or a power cut could leave an empty copy that looks current
            temp.replace(new)
            if stamp(old) == (found.st_size, found.st_mtime_ns):
                break
    finally:
        temp.unlink(missing_ok=True)


def copy_end(source: IO[bytes], target: Path, at: int) -> None:
    """For a copy that was current before its original was changed from byte `at` on."""
    found = os.fstat(source.fileno())
    with open(target, "r+b") as file:
        file.seek(source.seek(at))
        file.write(source.read())
        file.truncate()
    os.utime(target, ns=(found.st_atime_ns, found.st_mtime_ns))


def copy_folder(source: Path, target: Path, prefix: str, *, only_new: bool) -> None:
    """Bring the folder `prefix` up to date. What has gone from it stays: it may be in the midst of removal.

    A current copy of a folder of files has that folder's time, and is not read at all.
    """
    old, new = source / prefix, target / prefix
    if not (found := stamp(old)) or found[1] == (stamp(new) or (0, 0))[1]:
        return
    new.mkdir(parents=True, exist_ok=True)
    held, never_changed, has_folders = set(os.listdir(new)), prefix.startswith(_NEVER_CHANGED), False
    # In this order, git's objects come before the refs that name them.
    for entry in sorted(_kept(old, prefix), key=lambda entry: entry.name):
        if entry.is_dir():
            has_folders = True
            if prefix or entry.name != SNAPSHOTS:
                copy_folder(source, target, f"{prefix}{entry.name}/", only_new=only_new)
        elif entry.is_file() and (
            entry.name not in held
            or not (
                never_changed or (only_new and prefix) or stamp(entry.path) == stamp(f"{new}/{entry.name}")
            )
        ):
            with suppress(FileNotFoundError):
                copy(source, target, prefix + entry.name)
    is_checked = prefix and not has_folders and (never_changed or not only_new)
    if is_checked and time.time_ns() - found[1] > _SETTLED_NS:
        os.utime(new, ns=(found[1], found[1]))
