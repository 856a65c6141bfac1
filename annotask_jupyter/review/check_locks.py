"""Tells every process which checks are alive, and keeps a running check out of an agent's round.

These are file locks, so a crash leaves nothing behind that looks alive. Callers hold the project's lock.
"""

import os
import time
from pathlib import Path

from annotask_jupyter.core.project import Project
from annotask_jupyter.tasks.files import task_file

_YIELD_SECONDS = 15


class Hold:
    """A lock that one thread may take and another release."""

    def __init__(self, path: Path) -> None:
        self._path = path
        self._descriptor: int | None = None

    def take(self) -> bool:
        from filelock import lock_descriptor

        self._path.parent.mkdir(exist_ok=True)
        descriptor = os.open(self._path, os.O_RDWR | os.O_CREAT, 0o666)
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


def pending(project: Project, task_id: str) -> Hold:
    """Held while the task's check waits or runs."""
    return Hold(project.store / "checks" / task_file(project, "reviews", task_id).with_suffix(".lock").name)


class Turn(Hold):
    """Held while a check's processes are alive."""

    def __init__(self, project: Project) -> None:
        super().__init__(project.store / "checks" / "running.lock")
        self._request = project.store / "checks" / "wanted"

    def begin(self) -> bool:
        if taken := self.take():
            self._request.unlink(missing_ok=True)
        return taken

    def is_wanted(self) -> bool:
        """It needs no lock: whoever wants the turn has the project's."""
        return self._request.exists()

    def wrest(self) -> None:
        """Make a running check end, so that no file of its making can pass for an agent's."""
        if self.exists():
            self._request.touch()
            deadline = time.monotonic() + _YIELD_SECONDS
            while self.is_taken() and time.monotonic() < deadline:
                time.sleep(0.005)
