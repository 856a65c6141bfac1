"""Ties worktrees to their tasks' lifecycle, in every process. A project that has none pays nothing."""

from contextlib import AbstractContextManager, nullcontext
from typing import Any

from annotask_jupyter.core.deferred import Deferred
from annotask_jupyter.core.project import Project
from annotask_jupyter.review import isolated
from annotask_jupyter.workflows.isolation import places


class Lifecycle:
    def __init__(self, project: Project) -> None:
        self._project = project
        self._sweeping = Deferred(self._sweep, 0)
        project.events.subscribe(self._on_event)

    def accepting(self, task_id: str) -> AbstractContextManager[None]:
        if not (isolation := places.isolation_of(self._project, task_id)):
            return nullcontext()
        from annotask_jupyter.workflows.isolation import accepting

        return accepting.applied(self._project, isolation)

    def tidy(self) -> None:
        """Soon, remove the worktrees that no task needs any more. It does not block."""
        self._sweeping.request()

    def close(self) -> None:
        self._sweeping.close()

    def _on_event(self, name: str, data: Any) -> None:
        if name == "tasks:changed" and data["removed"]:
            project, removed = self._project, set(data["removed"])
            is_open = any(place.task_id in removed for place in project.service(places.Places).all())
            if is_open or any(isolated.file_of(project, task_id).exists() for task_id in removed):
                self.tidy()

    def _sweep(self) -> None:
        project = self._project
        if project.store.is_dir() and (project.service(places.Places).all() or isolated.listed(project)):
            from annotask_jupyter.workflows.isolation import ending

            ending.sweep(project)
