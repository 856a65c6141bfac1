"""Keeps the mirror current, and restores a store that vanishes during a round.

`mirror/current/` follows the store whose `store.id` it has. When another store takes that one's place,
the folder is renamed and waits for the user's choice, so a fresh store never writes over it.
"""

import logging
import os
import secrets
import shutil
import threading
import time
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from functools import cached_property
from pathlib import Path
from typing import Any

from annotask_jupyter.core import documents
from annotask_jupyter.core.deferred import Deferred
from annotask_jupyter.core.errors import AnnotaskError
from annotask_jupyter.core.models import now_ms
from annotask_jupyter.core.project import Change, Project
from annotask_jupyter.review.rounds import OPEN_ROUNDS
from annotask_jupyter.tasks.store import LOG_FILE
from annotask_jupyter.workflows.mirror import copying, merging, witnesses
from annotask_jupyter.workflows.mirror.copying import ID_FILE, SNAPSHOTS

FILES = "files"
ROOT_FILE = "root.json"
DELAY_SECONDS = 1.0
_WITNESSES = "witnesses.json"
_TIMELINES = OPEN_ROUNDS.removesuffix(".json")
_STILL_SECONDS = 0.25
_PATIENCE_SECONDS = 30

_log = logging.getLogger(__name__)


def id_of(folder: Path) -> bytes | None:
    return documents.read_bytes(folder / ID_FILE)


class Mirror:
    def __init__(self, project: Project) -> None:
        self._project, self._store = project, project.store
        self._id_file, self._log_file = str(project.store / ID_FILE), str(project.store / LOG_FILE)
        self._background = Deferred(self._update_if_changed, DELAY_SECONDS)
        self._mending: set[int] = set()
        self._unsynced: set[Path] = set()
        self._ids_seen: object = None
        self._refs_seen: object = None
        self._folders_seen: object = None
        self._is_stale = self._has_warned = False
        project.recover, project.before_change = self.recover, self._before_change
        project.recover_file = self.recover_file
        project.events.subscribe(self._on_event)

    @cached_property
    def home(self) -> Path:
        return self._project.private / "mirror"

    @cached_property
    def _current(self) -> Path:
        return self.home / "current"

    @cached_property
    def _files(self) -> Path:
        return self._current / FILES

    def recover(self) -> None:
        """Restore the store, if it vanished during a round. Otherwise nothing is written."""
        if self._is_lost() and self._was_in_round():
            self._mend()

    def recover_file(self, path: Path) -> None:
        kept = self._files / path.relative_to(self._store)
        if not path.exists() and kept.exists() and self._was_in_round():
            self._mark_lost()
        self.recover()

    def others(self) -> list[Path]:
        """The mirrors of stores that are not here any more."""
        found = [path.parent for path in self.home.glob(f"*/{ID_FILE}")]
        live = None if self._is_lost() else id_of(self._store)
        return [folder for folder in found if id_of(folder) != live]

    def update(self) -> bool:
        """Copy all that has changed. False if there is no store to copy."""
        if self._is_lost() or not self._follow():
            return False
        self._update_snapshots()
        copying.copy_folder(self._store, self._files, "", only_new=False)
        return True

    def trim(self) -> None:
        """Remove all that the store no longer has. The caller holds the project's lock."""
        self._refs_seen = None
        if self.update():
            for name in set(copying.names(self._files)) - set(copying.names(self._store)):
                (self._files / name).unlink(missing_ok=True)

    def close(self) -> None:
        self._background.close()

    def _is_lost(self) -> bool:
        """Whether the store lacks what a whole one has. Removal goes file by file, in any order."""
        if not os.path.exists(self._id_file):
            return True
        if os.path.exists(self._log_file) or not os.path.exists(self._files / LOG_FILE):
            return False
        return id_of(self._store) == id_of(self._current)

    def _was_in_round(self) -> bool:
        with suppress(AnnotaskError, OSError, KeyError, TypeError):
            if any(documents.read_json(file)["rounds"] for file in self._files.glob(f"{_TIMELINES}*.json")):
                return witnesses.recognise(
                    self._project.root, documents.read_json(self._current / _WITNESSES) or {}
                )
        return False

    def _before_change(self) -> None:
        if self._is_lost():
            self._mend()
        self._folders_seen = self._folders_seen or self._folder_times()
        self._background.request()

    def _mend(self) -> None:
        """Make the store whole: the old one again during a round, else a new one."""
        if (thread := threading.get_ident()) in self._mending:
            return  # taking the lock leads here again
        self._mending.add(thread)
        try:
            if os.path.exists(self._current):
                self._wait_for_removal()
            with self._project.lock():
                if not self._is_lost():
                    return
                # Until the new id is there, every other process takes the store as lost, and waits.
                self._mark_lost()
                store_id = None
                if self._was_in_round():
                    merging.merge(self._files, self._store)
                    store_id = id_of(self._current)
                    _log.warning("%s was removed during a round, and has been restored.", self._store)
                documents.write_bytes(
                    self._store / ID_FILE, store_id or f"{secrets.token_hex(16)}\n".encode()
                )
                self._is_stale = True
        finally:
            self._mending.discard(thread)

    def _wait_for_removal(self) -> None:
        """A removal that is still under way would take what we put back."""
        deadline, seen = time.monotonic() + _PATIENCE_SECONDS, None
        while self._store.is_dir() and self._is_lost() and time.monotonic() < deadline:
            before, seen = seen, sum(len(folders) + len(files) for _, folders, files in os.walk(self._store))
            if seen == before:
                return
            time.sleep(_STILL_SECONDS)

    def _follow(self) -> bool:
        """Make `current` the mirror of the store that is there. False if there is none."""
        ids = documents.signature(self._id_file), documents.signature(self._current / ID_FILE)
        if ids != self._ids_seen:
            if (live := id_of(self._store)) is None:
                return False
            if (kept := id_of(self._current)) != live:
                if kept is not None:
                    self._current.rename(self.home / f"lost-{now_ms()}-{secrets.token_hex(3)}")
                self._project.private.mkdir(mode=0o700, parents=True, exist_ok=True)
                self.home.mkdir(mode=0o700, exist_ok=True)
                documents.write_json(self.home / ROOT_FILE, str(self._project.root))
                documents.write_bytes(self._current / ID_FILE, live)
            self._ids_seen, self._refs_seen = ids, None
        return True

    def _update_snapshots(self) -> None:
        refs = documents.signature(self._store / SNAPSHOTS / "refs" / "snapshots")
        if refs != self._refs_seen:
            copying.copy_folder(self._store, self._files, f"{SNAPSHOTS}/", only_new=True)
            self._refs_seen = refs

    def _folder_times(self) -> object:
        with suppress(OSError), os.scandir(self._store) as entries:
            return [copying.stamp(self._store), *(copying.stamp(one.path) for one in entries if one.is_dir())]
        return None

    def _update_if_changed(self) -> None:
        """Readers take the lock too, and a command that only reads must not pay for the mirror."""
        self.recover()
        before, self._folders_seen = self._folders_seen, self._folder_times()
        if self._is_stale or before != self._folders_seen:
            self._is_stale = False
            with self._harmless():
                self.update()
        while self._unsynced:
            with suppress(OSError):
                documents.sync(self._unsynced.pop())

    def _on_event(self, name: str, data: Any) -> None:
        if name == "store:changed":
            with self._harmless():
                self._keep(data)
            self._unsynced.update((kept := self._files / data.name, kept.parent))
        elif name == "store:removed":
            with self._harmless():
                if self._follow():
                    (self._files / data).unlink(missing_ok=True)
        if name in ("store:changed", "file:changed"):
            self._is_stale = True
            self._background.request()

    def _keep(self, change: Change) -> None:
        """What a task or a round cannot do without is copied before its write is acknowledged."""
        name, kept = change.name, self._files / change.name
        if change.file and change.before and copying.stamp(kept) == change.before[1:3]:
            copying.copy_end(change.file, kept, change.at)
        elif not self._follow():
            return
        elif change.before is None and kept.exists() and self._must_not_begin_again(name):
            self._mark_lost()
        else:
            if name.startswith(("reviews/", "places/")):
                self._update_snapshots()
            if name.startswith(_TIMELINES):
                copying.copy_folder(self._store, self._files, "", only_new=True)
                documents.write_json(self._current / _WITNESSES, witnesses.of(self._project.root))
            copying.copy(self._store, self._files, name)

    def _must_not_begin_again(self, name: str) -> bool:
        return name == LOG_FILE or (name.endswith(".jsonl") and self._was_in_round())

    def _mark_lost(self) -> None:
        Path(self._id_file).unlink(missing_ok=True)

    @contextmanager
    def _harmless(self) -> Iterator[None]:
        """The store's own write has landed, whatever becomes of its copy."""
        try:
            yield
        except OSError as error:
            if not self._has_warned and os.path.exists(self._id_file):
                self._has_warned = True
                _log.warning("The store's mirror in %s is not current: %s", self.home, error)


def discard(folder: Path) -> None:
    """Its id goes first, so that half a mirror is never offered."""
    doomed = folder.rename(folder.with_name(f"discarded-{secrets.token_hex(6)}"))
    (doomed / ID_FILE).unlink()
    shutil.rmtree(doomed)
