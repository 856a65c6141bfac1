"""The one walk of a project's files. It honours ignore files and says what it left out."""

import os
import stat
from dataclasses import dataclass, field
from pathlib import Path
from typing import Literal

from annotask_jupyter.core import git, paths
from annotask_jupyter.core.documents import TEMP_PREFIX
from annotask_jupyter.core.project import STORE_NAME

Reason = Literal["ignored", "environment", "private", "too_large", "unreadable"]

# Never part of a project, and not worth a mention.
_NOISE = frozenset(
    {".git", ".hg", ".svn", STORE_NAME, ".DS_Store", "__pycache__", ".ipynb_checkpoints"}
    | {".virtual_documents", ".jupyter_ystore.db", ".mypy_cache", ".pytest_cache", ".ruff_cache"}
)
_NOISE_PREFIXES = (TEMP_PREFIX, ".~", ".nfs")
_ENVIRONMENTS = ("node_modules", "site-packages", ".tox", ".nox", ".pixi")
_ENVIRONMENT_MARKS = ("pyvenv.cfg", "conda-meta")


class TooManyFiles(Exception):
    pass


@dataclass
class Listing:
    """Keys are paths relative to the root, with forward slashes. The root itself is ""."""

    files: dict[str, os.stat_result] = field(default_factory=dict)
    """Regular files and symlinks, which are not followed."""
    folders: dict[str, os.stat_result] = field(default_factory=dict)
    left_out: dict[str, tuple[Reason, os.stat_result]] = field(default_factory=dict)
    """A folder stands for all that is under it."""
    repositories: list[str] = field(default_factory=list)


def is_noise(name: str) -> bool:
    return name in _NOISE or name.startswith(_NOISE_PREFIXES)


def is_environment(folder: str) -> bool:
    marked = any(os.access(f"{folder}/{mark}", os.F_OK) for mark in _ENVIRONMENT_MARKS)
    return marked or os.path.basename(folder) in _ENVIRONMENTS


def _reason_to_skip(path: str, logins: tuple[str, ...]) -> Reason | None:
    if (path + os.sep).startswith(logins):
        return "private"
    if os.path.isdir(path) and not os.path.islink(path):
        if not os.access(path, os.R_OK | os.X_OK):
            return "unreadable"
        if is_environment(path):
            return "environment"
    return None


def _obeys_parents(root: Path) -> bool:
    """A package of a larger repository obeys that repository's rules, unless they ignore all of it."""
    if (root / ".git").exists() or not any((folder / ".git").exists() for folder in root.parents):
        return False
    return git.run("-c", "core.fsmonitor=false", "check-ignore", "-q", ".", cwd=root).returncode == 1


def _not_ignored(root: Path, limit: int, logins: tuple[str, ...]) -> set[str]:
    import rignore

    kept, top, folders = set(), str(root), 0

    # It sees each entry that no rule ignores, so the entries are gathered here, where their kind is known.
    def prune(entry: Path) -> bool:
        nonlocal folders
        if (path := str(entry)) != top:
            is_folder = os.path.isdir(path)
            may_skip = is_folder or logins
            if is_noise(os.path.basename(path)) or (may_skip and _reason_to_skip(path, logins)):
                return True
            kept.add(path)
            folders += is_folder
            # A file need not come out of the walker too, until the limit has to be watched.
            return not is_folder and len(kept) <= limit
        return False

    walker = rignore.walk(
        root,
        ignore_hidden=False,
        read_ignore_files=False,  # .ignore files are for search tools; git still tracks what they name
        read_parents_ignores=_obeys_parents(root),
        require_git=False,
        should_exclude_entry=prune,
    )
    for _ in walker:
        if len(kept) - folders > limit or len(kept) > 4 * limit:
            raise TooManyFiles
    return kept


def walk(root: Path, limit: int) -> Listing:
    """List the project. Raises TooManyFiles as soon as it has seen more than `limit`."""
    logins = paths.logins_under(root)
    kept = _not_ignored(root, limit, logins)
    listing = Listing(folders={"": root.stat()})
    pending = [("", str(root))]
    while pending:
        folder, place = pending.pop()
        try:
            entries = list(os.scandir(place))
        except (FileNotFoundError, NotADirectoryError):
            continue
        for entry in entries:
            if entry.name == ".git":
                listing.repositories.append(folder)
            if is_noise(entry.name):
                continue
            try:
                found = entry.stat(follow_symlinks=False)
            except FileNotFoundError:
                continue
            # A name that is not UTF-8 cannot be put in JSON, so it is listed under a readable one.
            name = entry.name if entry.name.isascii() else os.fsencode(entry.name).decode(errors="replace")
            path = f"{folder}/{name}" if folder else name
            if name != entry.name:
                listing.left_out[path] = "unreadable", found
            elif entry.path not in kept:
                listing.left_out[path] = _reason_to_skip(entry.path, logins) or "ignored", found
            elif stat.S_ISDIR(found.st_mode):
                listing.folders[path] = found
                pending.append((path, entry.path))  # spelled as in `kept`, on Windows too
            elif stat.S_ISREG(found.st_mode) or stat.S_ISLNK(found.st_mode):
                listing.files[path] = found
            else:
                listing.left_out[path] = "unreadable", found
    return listing
