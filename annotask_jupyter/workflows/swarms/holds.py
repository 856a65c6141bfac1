"""Which tasks this server's workers have. It is a run's own lock, so runs and other servers keep off."""

from annotask_jupyter.core.locking import Hold
from annotask_jupyter.core.project import Project
from annotask_jupyter.workflows.runs import records


class Holds:
    """Take and release under the project's lock."""

    def __init__(self, project: Project) -> None:
        self._project = project
        self._held: dict[str, Hold] = {}

    @property
    def tasks(self) -> set[str]:
        return set(self._held.copy())

    def take(self, task_id: str) -> bool:
        if task_id not in self._held and (hold := records.hold(self._project, task_id)).take():
            self._held[task_id] = hold
        return task_id in self._held

    def release(self, task_id: str) -> None:
        if hold := self._held.pop(task_id, None):
            hold.remove()

    def close(self) -> None:
        """The files stay, so that the next server looks at the project."""
        while self._held:
            self._held.popitem()[1].release()
