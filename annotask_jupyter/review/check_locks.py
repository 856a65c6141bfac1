"""Tells every process which checks are alive, and keeps a running check out of an agent's round.

These are file locks, so a crash leaves nothing behind that looks alive. Callers hold the project's lock.
"""

import time

from annotask_jupyter.core.locking import Hold
from annotask_jupyter.core.project import Project
from annotask_jupyter.tasks.files import task_file

_YIELD_SECONDS = 15


def pending(project: Project, task_id: str) -> Hold:
    """Held while the task's check waits or runs."""
    return Hold(project.store / "checks" / task_file(project, "reviews", task_id).with_suffix(".lock").name)


class Turn(Hold):
    """Held while a check's processes are alive."""

    def __init__(self, project: Project) -> None:
        super().__init__(project.state / "checks" / "running.lock")
        self._request = project.state / "checks" / "wanted"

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
