"""Tells a project from another that was later put at its path.

The folder's own inode cannot: the system hands a freed one out again. An entry that still has both its
inode and its change time can, since no copy or clone has those.
"""

import os
from contextlib import suppress
from itertools import islice
from pathlib import Path

from annotask_jupyter.core.project import STORE_NAME

Witnesses = dict[str, list[int]]
_ENOUGH = 64


def _identity(path: Path) -> list[int]:
    with suppress(OSError):
        found = path.lstat()
        return [found.st_ino, found.st_ctime_ns]
    return []


def of(root: Path) -> Witnesses:
    """A repository's own files are the best: neither an edit nor `git clean` touches all of them."""
    prefix = ".git/" if (root / ".git").is_dir() else ""
    with os.scandir(root / prefix) as entries:
        names = [prefix + entry.name for entry in islice(entries, _ENOUGH) if entry.name != STORE_NAME]
    return {name: identity for name in names if (identity := _identity(root / name))}


def recognise(root: Path, witnesses: Witnesses) -> bool:
    return any(_identity(root / name) == identity for name, identity in witnesses.items())
