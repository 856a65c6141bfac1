"""One writer at a time, among threads and among processes."""

import os
import sys
import threading
import time
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path

from annotask_jupyter.core.errors import AnnotaskError

WAIT_SECONDS = 60
_POLL_SECONDS = 0.002


def _open(path: Path) -> int:
    """Readers lock too, and a folder that is read-only can still be read."""
    try:
        return os.open(path, os.O_RDWR | os.O_CREAT, 0o666)
    except OSError:
        if not path.exists():
            raise
        return os.open(path, os.O_RDONLY)


class WriteLock:
    """Re-entrant. The system releases it if its holder dies, so it can never be left stale."""

    def __init__(self, path: Path, prepare: Callable[[], None]) -> None:
        self._path = path
        self._prepare = prepare
        self._threads = threading.RLock()
        self._depth = 0
        self._descriptor = -1

    def __enter__(self) -> None:
        self._threads.acquire()
        try:
            if not self._depth:
                self._descriptor = self._acquire()
        except BaseException:
            self._threads.release()
            raise
        self._depth += 1

    def __exit__(self, *exc_info: object) -> None:
        from filelock import unlock_descriptor

        self._depth -= 1
        try:
            if not self._depth:
                # Closing is not enough: a child that was forked meanwhile holds the descriptor too.
                unlock_descriptor(self._descriptor)
                os.close(self._descriptor)
        finally:
            self._threads.release()

    def is_free(self) -> bool:
        return not Hold(self._path).is_taken()

    def _acquire(self) -> int:
        """A lock on a file that was removed while we waited would keep nobody out."""
        while True:
            self._prepare()
            descriptor = self._wait()
            with suppress(FileNotFoundError):
                if os.path.samestat(os.fstat(descriptor), os.stat(self._path)):
                    return descriptor
            os.close(descriptor)

    def _wait(self) -> int:
        from filelock import lock_descriptor

        descriptor = _open(self._path)
        deadline = time.monotonic() + WAIT_SECONDS
        try:
            while not lock_descriptor(descriptor, blocking=False):
                if time.monotonic() > deadline:
                    raise AnnotaskError(
                        "conflict", f"Another process has held {self._path} for {WAIT_SECONDS} s."
                    )
                time.sleep(_POLL_SECONDS)
        except BaseException:
            os.close(descriptor)
            raise
        return descriptor


class Hold:
    """A lock that one thread may take and another release."""

    def __init__(self, path: Path) -> None:
        self._path = path
        self._descriptor: int | None = None

    def take(self) -> bool:
        from filelock import lock_descriptor

        self._path.parent.mkdir(exist_ok=True)
        descriptor = _open(self._path)
        if lock_descriptor(descriptor, blocking=False):
            self._descriptor = descriptor
            return True
        os.close(descriptor)
        return False

    def release(self) -> None:
        from filelock import unlock_descriptor

        descriptor, self._descriptor = self._descriptor, None
        if descriptor is not None:
            unlock_descriptor(descriptor)
            os.close(descriptor)

    def remove(self) -> None:
        if sys.platform == "win32":  # it removes no file that is open, and then another holds this one
            self.release()
            with suppress(PermissionError):
                self._path.unlink(missing_ok=True)
        else:
            self._path.unlink(missing_ok=True)
            self.release()

    def exists(self) -> bool:
        return self._path.exists()

    def is_taken(self) -> bool:
        if not self.exists():
            return False
        was_free = self.take()
        self.release()
        return not was_free
