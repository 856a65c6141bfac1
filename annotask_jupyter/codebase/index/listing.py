"""Which files the index covers, and whether each is as it was."""

import os
import stat
import time
from collections.abc import Iterable
from contextlib import suppress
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
    ignored: frozenset[str] = frozenset()
    """The ignored files in its folders. Like those, they have absolute paths."""
    started_ns: int = 0


def _tick(found: os.stat_result) -> int:
    return _CLOCK_TICK_NS if found.st_ctime_ns % 1_000_000_000 else _COARSE_TICK_NS


def settled(found: os.stat_result) -> Signature | None:
    """None for a file so new that another write could leave its times as they are."""
    if abs(time.time_ns() - found.st_ctime_ns) < _tick(found):
        return None
    return found.st_ino, found.st_size, found.st_mtime_ns, found.st_ctime_ns


def list_files(root: Path, base: Path) -> Listing:
    started = time.time_ns()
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
    ignored = (
        os.path.join(base, name)
        for name, (_, found) in walked.left_out.items()
        if stat.S_ISREG(found.st_mode)
    )
    return Listing(frozenset(files), folders, readable, skipped, frozenset(ignored), started)


def touched_since(known: Listing, root: Path) -> set[str]:
    """What a watch would have seen since the listing began. It takes a fraction of a walk's time."""

    def is_touched(file: str) -> bool:
        try:
            found = os.lstat(file)
        except OSError:
            return True
        return max(found.st_ctime_ns, found.st_mtime_ns) > known.started_ns - _tick(found)

    files = [*known.ignored, *known.folders]
    files += [os.path.join(root, path) for path in (*known.paths, *known.skipped)]
    touched = set(filter(is_touched, files))
    if str(root) in touched:  # usually by the making of the store
        with suppress(OSError):
            entries = {os.path.join(root, name) for name in os.listdir(root)}
            return touched - {str(root)} | set(filter(is_touched, entries))
    return touched


def edited(known: Listing, root: Path, files: Iterable[str]) -> Listing | None:
    """The listing brought up to date, if these files were only edited. Anything else takes a walk."""
    for file in files:
        path = os.path.relpath(file, root).replace(os.sep, "/")
        try:
            is_regular = stat.S_ISREG((found := os.lstat(file)).st_mode)
        except OSError:
            if path in known.paths or path in known.skipped or file in known.folders:
                return None
            continue  # the temporary file of a save
        if path.endswith(".gitignore"):
            return None
        if is_regular and path in known.readable:
            known.readable[path] = settled(found)
        elif not (is_regular and (path in known.paths or file in known.ignored)) and not _is_noise(file):
            return None
    return known


def _is_noise(file: str) -> bool:
    """A new repository brings ignore rules of its own."""
    return walk.is_noise(name := os.path.basename(file)) and name != ".git"
