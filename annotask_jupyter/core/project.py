"""A project: one folder, its `.annotask/` store, and all the state that hangs off them."""

import hashlib
import os
import stat
import threading
from collections.abc import Callable, Iterator
from contextlib import contextmanager, nullcontext, suppress
from functools import cached_property, partial
from pathlib import Path
from typing import IO, Any, NamedTuple, TypeVar, cast

from annotask_jupyter.core import documents
from annotask_jupyter.core.documents import M
from annotask_jupyter.core.errors import AnnotaskError
from annotask_jupyter.core.events import Events
from annotask_jupyter.core.folders import STORE_NAME as STORE_NAME
from annotask_jupyter.core.folders import private_folders as private_folders
from annotask_jupyter.core.locking import WriteLock
from annotask_jupyter.core.watcher import StoreWatcher

T = TypeVar("T")


def _is_for_all_users(folder: Path) -> bool:
    shared = stat.S_ISVTX | stat.S_IWOTH
    with suppress(OSError):
        return folder.stat().st_mode & shared == shared
    return False


def nearest_project(start: Path, stop: Path | None = None) -> Path | None:
    """The closest folder from `start` up to `stop` that has a store or is a git repository."""
    for folder in (start, *start.parents):
        # Anybody can put either in /tmp, and Codex's sandbox does for a moment.
        if folder not in (start, stop) and _is_for_all_users(folder):
            break
        if os.path.isdir(folder / STORE_NAME) or os.path.exists(folder / ".git"):
            return folder
        if folder == stop:
            break
    return None


def private_folder(project_id: str) -> Path:
    return private_folders() / project_id


class Change(NamedTuple):
    name: str
    before: documents.Signature | None
    file: IO[bytes] | None
    at: int


class Project:
    """Making one reads and writes nothing. The store appears with the first write."""

    def __init__(self, root: Path) -> None:
        self.root = root.resolve()
        self.store = self.root / STORE_NAME
        self.main = self
        """The project in the user's own folder. For a task's worktree, that is another one."""
        self.host = self
        """The project whose services hold what is the user's, not a folder's. A server has one for all."""
        self.worktree_id = ""
        self.state = self.store
        """Where the store keeps what holds for this folder alone."""
        self.place_of: Callable[[str], Project] = lambda task_id: self
        """Where a task's files are."""
        self.id = hashlib.sha256(os.fsencode(self.root)).hexdigest()[:16]
        self.events = Events()
        self.on_agent_touch: Callable[[str], None] = lambda task_id: None
        """Called before an agent's operation on a task."""
        self.recover: Callable[[], None] = lambda: None
        """Call it before reading: it brings back a store that vanished during a round."""
        self.recover_file: Callable[[Path], None] = lambda path: None
        """Call it on missing a file that was there: the store's removal may have just begun."""
        self.known_secrets: Callable[[], tuple[str, ...]] = tuple
        self.before_change: Callable[[], None] = lambda: None
        """Called before anything is written to the store."""
        self._ignore_file = self.store / ".gitignore"
        self._services: dict[Callable[[Project], Any], Any] = {}
        self._services_guard = threading.RLock()
        self._lock = WriteLock(self.store / "store.lock", self.ensure_store)

    @cached_property
    def private(self) -> Path:
        return private_folder(self.id)

    def write_private(self, name: str, value: Any) -> None:
        self.private.mkdir(mode=0o700, parents=True, exist_ok=True)
        documents.write_json(self.private / name, value, mode=0o600)

    def service(self, kind: Callable[["Project"], T]) -> T:
        """This project's one `kind(project)`. Its `close()`, if it has one, runs when the project closes."""
        if kind not in self._services:
            with self._services_guard:
                if kind not in self._services:
                    self._services[kind] = kind(self)
        return cast(T, self._services[kind])

    def ensure_store(self) -> None:
        self.before_change()
        if os.path.exists(self._ignore_file):
            return
        if not self.root.is_dir():
            raise AnnotaskError("not_found", f"The project folder {self.root} does not exist.")
        documents.write_bytes(self._ignore_file, b"*\n")
        # It will hold pictures of logged-in pages, and conversations. Some mounts have no modes.
        with suppress(OSError):
            folder = self.root.stat().st_mode
            is_a_teams = folder & stat.S_IWGRP
            self.store.chmod(0o700 | (folder & (stat.S_ISGID | stat.S_IRWXG) if is_a_teams else 0))
        self.events.emit("store:created")

    @contextmanager
    def changing(self, path: Path, at: int | None = None) -> Iterator[None]:
        """Around a write, under the lock, that the mirror must have at once.

        With `at`, the file is changed in place from that byte on. Without, it is replaced.
        """
        # An open file can still be read if the store is removed in the midst of the write.
        with nullcontext() if at is None else open(path, "rb", buffering=0) as file:
            before = documents.signature(path)
            yield
            self.events.emit("store:changed", Change(self._name_in_store(path), before, file, at or 0))

    @contextmanager
    def editing(self, path: Path, model: type[M], event: str | None = None) -> Iterator[M]:
        """A small document of the store, under the lock. A change to it is written, and then announced."""
        with self.lock():
            document = documents.read_model(path, model)
            before = document.model_dump()
            yield document
            if document.model_dump() != before:
                with self.changing(path):
                    documents.write_json(path, document)
                if event:
                    self.events.emit(event)

    def remove(self, path: Path) -> None:
        """Remove a file of the store for good. One that just goes missing stays in the mirror."""
        path.unlink(missing_ok=True)
        self.events.emit("store:removed", self._name_in_store(path))

    def _name_in_store(self, path: Path) -> str:
        return "/".join(path.parts[len(self.store.parts) :])

    def lock(self) -> WriteLock:
        """Keep out every other writer of this store, in this process and in others. Re-entrant."""
        return self._lock

    def watch(self) -> None:
        """From now on, announce other processes' writes too. It does not block."""
        self.service(StoreWatcher)

    async def in_thread(self, work: Callable[..., T], *args: Any) -> T:
        """Run blocking work on this project's own threads, so a slow disk holds up nobody else's."""
        from annotask_jupyter.core.workers import Workers  # the CLI has no use for asyncio

        return await self.service(Workers).run(partial(work, *args))

    def close(self) -> None:
        for service in reversed(self._services.copy().values()):
            if hasattr(service, "close"):
                service.close()
