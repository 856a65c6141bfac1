"""Snapshots of the project's files: exact bytes and modes, and a record of what was left out."""

import hashlib
import os
import shutil
import stat
from collections.abc import Container, Set
from contextlib import suppress
from functools import cached_property
from pathlib import Path

from pydantic import Field

from annotask_jupyter.core import documents, git, jsonio
from annotask_jupyter.core.errors import AnnotaskError
from annotask_jupyter.core.models import Model
from annotask_jupyter.core.project import Project
from annotask_jupyter.core.walk import Listing, Reason, TooManyFiles, walk
from annotask_jupyter.review.objects import Batch, Objects, blob_id

MAX_FILES = 20_000
MAX_FILE_BYTES = 8 * 1024 * 1024
MAX_TOTAL_BYTES = 512 * 1024 * 1024
_ALWAYS_FITS_BYTES = 64 * 1024

Version = tuple[str, int]
"""A blob id and the whole st_mode. A folder has no blob."""
Stamp = tuple[int, int, int]


class Unavailable(Exception):
    """No snapshot can be taken of this folder. The message is for the reviewer."""


def covers(paths: Container[str], path: str) -> bool:
    """Whether `path`, or a folder above it, is one of `paths`."""
    while path:
        if path in paths:
            return True
        path = path.rpartition("/")[0]
    return False


def read_content(path: Path | str, mode: int) -> bytes:
    if stat.S_ISLNK(mode):
        return os.fsencode(os.readlink(path))
    with open(path, "rb", buffering=0) as file:
        return file.readall()


class Snapshot(Model):
    id: str = ""
    files: dict[str, Version] = Field(default_factory=dict)
    folders: dict[str, Version] = Field(default_factory=dict)
    left_out: dict[str, tuple[Reason, Stamp | None]] = Field(default_factory=dict)
    repositories: list[str] = Field(default_factory=list)
    missing: list[str] = Field(default_factory=list)
    """Tracked files that were looked for in a folder that is left out, and were not there."""

    @cached_property
    def _missing(self) -> set[str]:
        return set(self.missing)

    def knows(self, path: str) -> bool:
        """Whether it holds the path, or proves that there was nothing there."""
        return path in self.files or not covers(self.left_out, path) or path in self._missing


class _Latest(Model):
    """A disposable cache: the last snapshot, and how each path looked when it was read."""

    snapshot: Snapshot = Field(default_factory=lambda: Snapshot())
    stamps: dict[str, Stamp | None] = Field(default_factory=dict)
    holds_ignored: bool = False


def _stamp(found: os.stat_result) -> Stamp:
    return found.st_ctime_ns, found.st_mtime_ns, found.st_size


def _is_missing(path: Path) -> bool:
    try:
        path.lstat()
    except OSError as error:
        return isinstance(error, FileNotFoundError | NotADirectoryError)
    return False


def size_limit(listing: Listing) -> int:
    """The size of the largest file to keep, lowered until a folder full of data fits."""
    sizes = [found.st_size for found in listing.files.values()]
    limit = MAX_FILE_BYTES
    while limit > _ALWAYS_FITS_BYTES and sum(size for size in sizes if size <= limit) > MAX_TOTAL_BYTES:
        limit //= 2
    return limit


class Snapshots:
    """Callers that take or drop snapshots hold the project's lock."""

    is_per_folder = True

    def __init__(self, project: Project) -> None:
        self._root = project.root
        self._main = None if project is project.main else project.main
        self.objects = Objects(project.store / "snapshots")
        self._cache_file = (self.objects.folder if project is project.main else project.state) / "latest.json"
        self._cache_seen: documents.Signature | None = None
        self._forced: tuple[set[str], documents.Signature | None, list[str]] = set(), None, []
        self._latest = _Latest()
        self._previous = self._read_last = Snapshot()

    def survey(self) -> Listing:
        if not shutil.which("git"):
            raise Unavailable("The git program is not on PATH, so changes cannot be shown or undone.")
        if not self._root.is_dir():
            raise Unavailable(f"{self._root} has been removed.")
        try:
            listing = walk(self._root, MAX_FILES)
        except TooManyFiles:
            raise Unavailable(
                f"{self._root} has more than {MAX_FILES:,} files, so it is not snapshotted: an agent's"
                " changes cannot be shown or undone. List the bulky folders in .gitignore, or make a"
                " smaller folder the project with `git init` there."
            ) from None
        self._add_left_out(listing, self._forced_into_git(listing))
        return listing

    def take(self, *, keep_tracked: bool = False) -> Snapshot:
        """With `keep_tracked`, a file does not slip out of view by becoming ignored."""
        latest = self._load_latest()
        if latest.stamps and (keep_tracked or not latest.holds_ignored) and self._is_unchanged(latest):
            return latest.snapshot
        began = self._file_system_time()
        listing = self.survey()
        tracked = {*latest.snapshot.files, *latest.snapshot.missing} if keep_tracked else set()
        holds_ignored = self._add_left_out(listing, tracked)
        unseen = tracked.union(self._forced[2]) - listing.files.keys()
        missing = [
            path for path in unseen if covers(listing.left_out, path) and _is_missing(self._root / path)
        ]
        with self.objects.batch() as batch:
            snapshot = self._read_files(listing, latest, batch)
            snapshot.missing = sorted(missing)
            # The same files keep the id that stores already have for them.
            manifest = snapshot.model_dump_json(exclude={"id"} if missing else {"id", "missing"}).encode()
            snapshot.id = hashlib.sha256(manifest).hexdigest()[:20]
            if not self.objects.has(snapshot.id):
                batch.hold(snapshot.id, manifest, {blob for blob, _ in snapshot.files.values()})
        left_out_files = {path: found for path, (_, found) in listing.left_out.items()}
        watched = listing.folders | listing.files | left_out_files
        # A path that changed in the tick in which we read it could change again and look the same.
        stamps = {
            path: _stamp(found) if max(found.st_ctime_ns, found.st_mtime_ns) < began else None
            for path, found in watched.items()
            if path not in listing.left_out or stat.S_ISREG(found.st_mode)
        }
        holds_ignored |= not set(missing).issubset(self._forced[2])
        self._previous = latest.snapshot
        self._latest = _Latest.model_construct(snapshot=snapshot, stamps=stamps, holds_ignored=holds_ignored)
        documents.write_bytes(self._cache_file, jsonio.encode(self._latest))
        self._cache_seen = documents.signature(self._cache_file)
        return snapshot

    def get(self, snapshot_id: str) -> Snapshot:
        for snapshot in (self._latest.snapshot, self._previous, self._read_last):
            if snapshot.id == snapshot_id:
                return snapshot
        snapshot = Snapshot.model_validate_json(self.objects.manifest(snapshot_id))
        snapshot.id, self._read_last = snapshot_id, snapshot
        return snapshot

    def close(self) -> None:
        """A worktree's services wait for a full collection, and these are large."""
        self._latest, self._cache_seen = _Latest(), None
        self._previous = self._read_last = Snapshot()

    def _load_latest(self) -> _Latest:
        signature = documents.signature(self._cache_file)
        if signature != self._cache_seen:
            self._latest, self._cache_seen = _Latest(), signature
            with suppress(AnnotaskError):
                self._latest = documents.read_model(self._cache_file, _Latest)
        if not self.objects.has(self._latest.snapshot.id):
            self._latest = _Latest()
        return self._latest

    def _is_unchanged(self, latest: _Latest) -> bool:
        """A new or removed entry changes its folder's stamp, so this needs no walk."""
        prefix = f"{self._root}/"
        if any(os.path.lexists(prefix + path) for path in latest.snapshot.missing):
            return False
        try:
            return all(_stamp(os.lstat(prefix + path)) == stamp for path, stamp in latest.stamps.items())
        except OSError:
            return False

    def _file_system_time(self) -> int:
        """On a network mount, files are stamped by another machine's clock."""
        marker = self.objects.folder.with_name("store.lock")
        marker.touch()
        return marker.stat().st_mtime_ns

    def _forced_into_git(self, listing: Listing) -> set[str]:
        """No ignore rule applies to a file that git already tracks."""
        ignored = {path for path, (reason, _) in listing.left_out.items() if reason == "ignored"}
        index = documents.signature(self._root / ".git/index")
        if ignored and not (index and self._forced[:2] == (ignored, index)):
            options = ("-z", "--cached", "--ignored", "--exclude-standard")
            found = git.run("-c", "core.fsmonitor=false", "ls-files", *options, cwd=self._root).stdout
            self._forced = ignored, index, found.decode(errors="replace").split("\0")
        files = {path for path in self._forced[2] if covers(ignored, path)}
        if len(files) + len(listing.files) > MAX_FILES:
            return set()
        return {path for path in files if (self._root / path).resolve() == self._root / path}

    def _add_left_out(self, listing: Listing, wanted: Set[str]) -> bool:
        count = len(listing.files)
        for path in wanted - listing.files.keys():
            with suppress(OSError):
                if covers(listing.left_out, path) and stat.S_ISREG(
                    (found := os.lstat(self._root / path)).st_mode
                ):
                    listing.files[path] = found
                    listing.left_out.pop(path, None)
        return len(listing.files) > count

    def _read_files(self, listing: Listing, latest: _Latest, batch: Batch) -> Snapshot:
        known, limit = latest.snapshot.files, size_limit(listing)
        # A new worktree holds much the same as the user's folder.
        like = (
            self._main.service(Snapshots)._load_latest().snapshot.files if self._main and not known else known
        )
        stored = {blob for blob, _ in like.values()}
        files = {}
        for path, found in sorted(listing.files.items()):
            if found.st_size > limit and not path.lower().endswith(".ipynb"):
                listing.left_out[path] = "too_large", found
            elif path in known and latest.stamps.get(path) == _stamp(found):
                files[path] = known[path]
            else:
                try:
                    data = read_content(f"{self._root}/{path}", found.st_mode)
                except OSError:
                    listing.left_out[path] = "unreadable", found
                    continue
                files[path] = (blob := blob_id(data), found.st_mode)
                if blob not in stored:
                    stored.add(blob)
                    batch.add(data)
        return Snapshot.model_construct(
            files=files,
            folders={path: ("", found.st_mode) for path, found in sorted(listing.folders.items()) if path},
            left_out={
                path: (reason, _stamp(found) if stat.S_ISREG(found.st_mode) else None)
                for path, (reason, found) in sorted(listing.left_out.items())
            },
            repositories=sorted(listing.repositories),
        )
