"""Tasks that were accepted, or removed by anyone but the reviewer: one file each."""

from pathlib import Path

from annotask_jupyter.core import documents, jsonio
from annotask_jupyter.core.jsonio import Json
from annotask_jupyter.core.models import now_ms
from annotask_jupyter.core.project import Project
from annotask_jupyter.tasks.files import task_file
from annotask_jupyter.tasks.log import Entry


class Archive:
    def __init__(self, project: Project) -> None:
        self._project = project

    def add(self, task: Json) -> Entry:
        return self.write(task | {"archivedAt": now_ms()})

    def write(self, task: Json) -> Entry:
        with self._project.changing(path := task_file(self._project, "archive", task["id"])):
            documents.write_json(path, task)
        return Entry(task, jsonio.encode(task))

    def get(self, task_id: str) -> Entry | None:
        task = self._read(task_file(self._project, "archive", task_id))
        return Entry(task, jsonio.encode(task)) if task else None

    def discard(self, task_id: str) -> None:
        self._project.remove(task_file(self._project, "archive", task_id))

    def tasks(self) -> list[Json]:
        """Oldest first."""
        found = map(self._read, (self._project.store / "archive").glob("[!.]*.json"))
        return sorted(filter(None, found), key=lambda task: task["archivedAt"])

    @staticmethod
    def _read(path: Path) -> Json | None:
        task = documents.read_json(path)
        if task is None:
            return None
        if not (isinstance(task, dict) and "id" in task and isinstance(task.get("archivedAt"), int)):
            raise documents.damaged(path, "it is not a task with an id and archivedAt")
        return task
