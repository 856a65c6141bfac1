"""Keeps the index current: it parses only what has changed since it last looked."""

import gc
import marshal
import os
import threading
import time
from contextlib import suppress

from annotask_jupyter.codebase.index import cache, listing
from annotask_jupyter.codebase.index.following import Follower
from annotask_jupyter.codebase.index.view import Code, Facts
from annotask_jupyter.codebase.index.workers import Workers
from annotask_jupyter.codebase.workspace import enclosing_workspace
from annotask_jupyter.core.deferred import Deferred
from annotask_jupyter.core.errors import AnnotaskError
from annotask_jupyter.core.project import Project
from annotask_jupyter.core.watcher import needs_polling

PROGRESS_SECONDS = 0.2
# While a watch is being set, the last look stands for this long.
RECENT_SECONDS = 0.2
_FILES_BETWEEN_FREEZES = 200


class Index:
    is_per_folder = True

    def __init__(self, project: Project) -> None:
        self.follows = False
        """Without a watch, each query looks at the files' times."""
        self.progress: tuple[int, int] | None = None
        """While it parses: how many files are done, and of how many."""
        self.latest: Code | None = None
        self._project = project
        self._entries: cache.Entries = {}
        self._facts: dict[str, Facts] = {}
        self._listing: listing.Listing | None = None
        self._touched: list[set[str] | None] = []
        self._follower: Follower | None = None
        self._asked_at = self._told_at = self._looked_at = 0.0
        self._is_served = self._is_closed = False
        self._refreshing = threading.Lock()
        self._workers = Workers()
        self._background = Deferred(self._refresh_quietly, 0)
        self._saving = Deferred(lambda: cache.save(project, self._entries.copy()), 2)

    def code(self) -> Code:
        """The code as it is now. It blocks until that is known."""
        self._asked_at = time.monotonic()
        return self._refresh()

    def watched_paths(self) -> frozenset[str] | None:
        """The files that are not ignored, if a watch keeps them known. It starts no scan."""
        return self.code().paths if self._follower and self._follower.is_watching else None

    def serve(self) -> None:
        """For a server: follow the files once asked, and warm up when an app starts."""

        def warm(name: str, data: object) -> None:
            if name == "apps:updated":
                unsubscribe()
                self._asked_at = time.monotonic()
                self._background.request()

        self.follows = self._is_served = True
        unsubscribe = self._project.events.subscribe(warm)

    def close(self) -> None:
        self._is_closed = True
        self._workers.close()
        self._background.close()
        if self._follower:
            self._follower.close()
        self._saving.close()

    def _refresh_quietly(self) -> None:
        with suppress(AnnotaskError):  # the next query meets the same error, and has somebody to tell
            if not self._is_closed:
                self._refresh()

    def _on_change(self, files: set[str] | None) -> None:
        if files is None and self._listing:
            files = listing.touched_since(self._listing, self._project.root)
        if files:
            self._touched.append(files)
            self._background.request()

    def _refresh(self) -> Code:
        with self._refreshing:
            is_followed = self._follower is not None and self._follower.is_watching
            touched = [self._touched.pop() for _ in range(len(self._touched))]
            is_recent = self.follows and time.monotonic() - self._looked_at < RECENT_SECONDS
            if self.latest and (is_followed or is_recent) and not touched:
                return self.latest
            try:
                return self._update(touched if is_followed else [None])
            except BaseException:
                self._touched.append(None)
                raise

    def _update(self, touched: list[set[str] | None]) -> Code:
        root, before = self._project.root, self._listing
        if self.latest is None:
            self._project.ensure_store()
            self._entries = cache.load(self._project)
        base = self.latest.base if self.latest and None not in touched else enclosing_workspace(root)
        files = {file for files in touched for file in files or ()}
        found = listing.edited(before, root, files) if before and None not in touched else None
        found = found or listing.list_files(root, base)
        stale = [
            path
            for path, signature in found.readable.items()
            if signature is None or self._entries.get(path, (None,))[0] != signature
        ]
        gone = self._entries.keys() - found.readable.keys()
        if stale:
            self._parse(stale, found)
        for path in gone:
            del self._entries[path]
            self._facts.pop(path, None)
        if stale or gone:
            self._saving.request()
        if before and before.paths == found.paths:
            found.paths = before.paths
        is_same = before and before.paths is found.paths and before.skipped == found.skipped
        if self.latest is None or stale or gone or not is_same:
            self.latest = Code(root, base, found.paths, self._all_facts(found), self.latest)
            self._project.events.emit("components:updated", {"scannedAt": self.latest.scanned_at})
        self._listing, self._looked_at = found, time.monotonic()
        self._follow(found.folders)
        return self.latest

    def _parse(self, stale: list[str], found: listing.Listing) -> None:
        done: list[str] = []

        def keep(path: str, facts: bytes) -> None:
            self._entries[path] = found.readable[path], facts
            self._facts.pop(path, None)
            done.append(path)
            self.progress = len(done), len(stale)
            if time.monotonic() - self._told_at > PROGRESS_SECONDS:
                self._told_at = time.monotonic()
                self._project.events.emit("index:progress", {"done": len(done), "total": len(stale)})

        # The largest go first, so that no worker is left alone with one at the end.
        stale.sort(key=lambda path: -(found.readable[path] or (0, 0))[1])
        self.progress, self._told_at = (0, len(stale)), time.monotonic()
        try:
            self._workers.read([(os.path.join(self._project.root, path), path) for path in stale], keep)
        finally:
            self.progress = None

    def _all_facts(self, found: listing.Listing) -> dict[str, Facts]:
        for count, path in enumerate(self._entries.keys() - self._facts.keys(), 1):
            if self._is_served and not count % _FILES_BETWEEN_FREEZES:
                gc.freeze()  # facts hold no cycles, and the server thaws what is set aside
            data = self._entries[path][1]
            self._facts[path] = marshal.loads(data) if data else {}
        facts = self._facts | {path: {"problem": reason} for path, reason in found.skipped.items()}
        return {path: facts[path] for path in sorted(facts) if facts[path]}

    def _follow(self, folders: frozenset[str]) -> None:
        old = self._follower
        if not self.follows or self._is_closed or (old and old.folders == folders and not old.has_ended):
            return
        if old:
            old.stop()
        if needs_polling(self._project.root):
            self.follows = False
        else:
            self._follower = Follower(folders, self._on_change, lambda: self._asked_at)


def code_of(project: Project) -> Code:
    """What every query starts with."""
    return project.service(Index).code()
