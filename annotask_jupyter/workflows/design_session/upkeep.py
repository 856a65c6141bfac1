"""What the server mends in the design session by itself."""

from contextlib import suppress
from typing import Any

from annotask_jupyter.core.errors import AnnotaskError
from annotask_jupyter.core.project import Project
from annotask_jupyter.design import wireframe_pictures
from annotask_jupyter.design.revised import SessionFile, WireframeFile
from annotask_jupyter.tasks.archive import Archive
from annotask_jupyter.tasks.store import TaskStore
from annotask_jupyter.workflows.design_session import effects


def install(project: Project) -> None:
    def on_event(name: str, saved: Any) -> None:
        if name in (WireframeFile.event, SessionFile.event) and saved is None:
            with suppress(AnnotaskError, OSError):
                catch_up(project)

    project.events.subscribe(on_event)
    wireframe_pictures.collect(project)


def catch_up(project: Project) -> None:
    """Follow the tasks that were accepted or removed while one of the two files was damaged."""
    items = project.service(SessionFile).read()["entries"]
    for route in project.service(WireframeFile).read()["routes"]:
        items += [*route["instances"], route.get("canvas") or {}]
    store = project.service(TaskStore)
    for task_id in {item["taskId"] for item in items if item.get("taskId")}:
        if task_id not in store.read().entries:
            with store.transaction():
                archived = project.service(Archive).get(task_id)
                if archived and archived.status == "accepted":
                    effects.follow(project, archived.task(), "accepted")
                elif task_id not in store.read().entries:
                    effects.release(project, task_id)
