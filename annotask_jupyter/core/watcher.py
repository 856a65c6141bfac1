"""Learns of writes to the store, whoever makes them, and emits `file:changed` for each file."""

import atexit
import logging
import os
import threading
from pathlib import Path
from typing import TYPE_CHECKING

from annotask_jupyter.core.documents import TEMP_PREFIX

if TYPE_CHECKING:
    from annotask_jupyter.core.project import Project

# These do not report what other machines write.
_NETWORK_FILE_SYSTEMS = ("nfs", "cifs", "smb", "fuse", "9p", "lustre", "gpfs", "ceph", "virtiofs")
_UNWATCHED = ("snapshots", "screenshots", "wireframe-snapshots", "store.lock")


def needs_polling(folder: Path) -> bool:
    import psutil

    mounts = [mount for mount in psutil.disk_partitions(all=True) if folder.is_relative_to(mount.mountpoint)]
    nearest = max(mounts, key=lambda mount: len(mount.mountpoint), default=None)
    return nearest is not None and nearest.fstype.startswith(_NETWORK_FILE_SYSTEMS)


class StoreWatcher:
    """The event's data is the file's path inside the store, or "" when any file may have changed."""

    def __init__(self, project: "Project") -> None:
        self._project = project
        self._stop = threading.Event()
        self._thread = threading.Thread(target=self._run, name="annotask-watch", daemon=True)
        self._thread.start()
        # A thread that is still in the watcher's native code can abort the interpreter's exit.
        atexit.register(self.close)

    def close(self) -> None:
        atexit.unregister(self.close)
        self._stop.set()
        self._thread.join()

    def _run(self) -> None:
        store = self._project.store
        poll = needs_polling(store)
        while True:
            if store.is_dir():
                try:
                    self._follow(poll)
                except (OSError, RuntimeError) as error:
                    # The system's limit on watches is the usual cause, and polling has none.
                    logging.getLogger(__name__).debug("Cannot watch %s: %s", store, error)
                    poll = poll or store.is_dir()
            if self._stop.wait(0.3):
                return

    def _follow(self, poll: bool) -> None:
        """Watch until the store is removed or replaced."""
        import watchfiles

        store = self._project.store
        identity = store.stat().st_ino
        changes = watchfiles.watch(
            store,
            watch_filter=None,
            debounce=200,
            step=30,
            rust_timeout=300,
            yield_on_timeout=True,
            force_polling=poll or None,
            stop_event=self._stop,
            raise_interrupt=False,
        )
        for count, batch in enumerate(changes):
            removed = (watchfiles.Change.deleted, str(store)) in batch
            gone = removed or not store.is_dir() or store.stat().st_ino != identity
            # The first batch proves that the watch is set; what happened before it was not seen.
            names = {""} if gone or count == 0 else set()
            names |= {os.path.relpath(path, store).replace(os.sep, "/") for _, path in batch}
            for name in sorted(names):
                if not name.startswith(_UNWATCHED) and TEMP_PREFIX not in name:
                    self._project.events.emit("file:changed", name)
            if gone:
                return
