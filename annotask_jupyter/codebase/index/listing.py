"""Which files the index covers, and whether each is as it was."""

import os
import stat
import time
from dataclasses import dataclass, field
from pathlib import Path

from annotask_jupyter.codebase.facts.kinds import KINDS
from annotask_jupyter.core import paths, walk
from annotask_jupyter.core.documents import Signature
from annotask_jupyter.core.errors import AnnotaskError

MAX_FILES = 200_000
_ENDINGS = tuple({ending for endings in KINDS.values() for ending in endings})
_CLOCK_TICK_NS, _COARSE_TICK_NS = 20_000_000, 2_000_000_000


@dataclass
class Listing:
    paths: frozenset[str]
    folders: frozenset[str]
    readable: dict[str, Signature | None] = field(default_factory=dict)
    """The files that some extractor reads."""
    skipped: dict[str, str] = field(default_factory=dict)


def settled(found: os.stat_result) -> Signature | None:
    """None for a file so new that another write could leave its times as they are."""
    tick = _CLOCK_TICK_NS if found.st_ctime_ns % 1_000_000_000 else _COARSE_TICK_NS
    if abs(time.time_ns() - found.st_ctime_ns) < tick:
        return None
    return found.st_ino, found.st_size, found.st_mtime_ns, found.st_ctime_ns


def list_files(root: Path, base: Path) -> Listing:
    try:
        walked = walk.walk(base, MAX_FILES)
    except walk.TooManyFiles:
        message = f"{base} has over {MAX_FILES:,} files. Open a smaller folder, or add to its .gitignore."
        raise AnnotaskError("validation_failed", message) from None
    readable, skipped, files, is_top = {}, {}, [], base == root
    for name, found in walked.files.items():
        path = name if is_top else os.path.relpath(base / name, root).replace(os.sep, "/")
        is_read = f"/{path.lower()}".endswith(_ENDINGS)
        if "env" in path.lower() and paths.is_secret(path):
            continue
        if stat.S_ISREG(found.st_mode):
            files.append(path)
            if is_read:
                readable[path] = settled(found)
        elif is_read or os.path.isdir(root / path) or not os.path.exists(root / path):
            skipped[path] = "a symbolic link, which is not followed"
    folders = frozenset(os.path.normpath(os.path.join(base, folder)) for folder in walked.folders)
    return Listing(frozenset(files), folders, readable, skipped)
