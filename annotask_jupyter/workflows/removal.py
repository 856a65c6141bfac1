"""The only two ways in which anything is destroyed: the user's delete, and prune."""

import shutil
from contextlib import suppress

from pydantic import Field

from annotask_jupyter.core import documents, jsonio
from annotask_jupyter.core.jsonio import Json
from annotask_jupyter.core.models import Model, now_ms
from annotask_jupyter.core.operations import Call, Command, Route, Tool, operation
from annotask_jupyter.core.project import Project
from annotask_jupyter.review import isolated
from annotask_jupyter.review.history import Histories
from annotask_jupyter.review.snapshots import Snapshots
from annotask_jupyter.tasks import screenshots
from annotask_jupyter.tasks.archive import Archive
from annotask_jupyter.tasks.files import SUFFIXES, task_file
from annotask_jupyter.tasks.model import Deleted, TaskRef
from annotask_jupyter.tasks.store import TaskStore
from annotask_jupyter.workflows.isolation.lifecycle import Lifecycle
from annotask_jupyter.workflows.mirror import operations as mirror
from annotask_jupyter.workflows.runs import records

_DAY_MS = 86_400_000
DRAFT_AGE_MS = 3_600_000


class Prune(Model):
    days: int = Field(default=30, ge=0, le=100_000)
    """Take tasks that have been in the archive for this many days or more."""
    remove: bool = False
    """Without it, nothing is removed: the result lists what would be."""
    only: list[str] | None = None
    """The task ids and mirrors from a listing, so that nothing unlisted goes. A mirror must be named."""


class PrunedTask(Model):
    id: str
    description: str
    archivedAt: int


class Pruned(Model):
    tasks: list[PrunedTask]
    snapshots: list[str]
    """Snapshots that no remaining round needs."""
    mirrors: list[str] = Field(default_factory=list)
    """Folders that have been moved or deleted, whose stores' mirrors have not been written for `days`."""
    removed: bool


def _destroy(project: Project, tasks: list[Json]) -> None:
    """Remove the files of tasks that are no longer in the log."""
    pictures = {str(task["screenshot"]) for task in tasks if task.get("screenshot")}
    for task in tasks:
        rounds = project.service(Histories).load(task["id"]).rounds
        pictures |= {round_.picture.filename for round_ in rounds if round_.picture}
        for folder in SUFFIXES:
            project.remove(task_file(project, folder, task["id"]))
        records.forget(project, task["id"])
    project.service(Lifecycle).tidy()
    if pictures:
        remaining = [entry.data for entry in project.service(TaskStore).read().entries.values()]
        remaining += [jsonio.encode(task.get("screenshot")) for task in project.service(Archive).tasks()]
        in_use = b"".join(remaining)
        for path in screenshots.folder(project).glob("*.png"):
            if path.name in pictures and path.name.encode() not in in_use:
                project.remove(path)


def _clear_drafts(project: Project) -> None:
    """A writer that is killed leaves its temporary file. A young one may be a living writer's."""
    for draft in project.store.rglob(documents.TEMP_PREFIX + "[0-9a-f]" * 12):
        with suppress(OSError):
            if now_ms() - draft.stat().st_ctime_ns // 10**6 > DRAFT_AGE_MS:
                draft.unlink()


@operation(
    "tasks.delete",
    access="agent",
    route=Route("DELETE", "tasks/{task_id}"),
    tool=Tool("annotask_delete_task", in_runs=False),
    command=Command("delete-task", positional=("task_id",)),
)
def delete_task(call: Call, args: TaskRef) -> Deleted:
    """Remove a task. An agent's delete moves it to the archive; the reviewer's destroys it.

    A task that is being run is stopped and archived, so that the edits so far can still be undone.
    """
    store, destroys = call.project.service(TaskStore), call.caller.role == "user"
    with store.holding(args.task_id, archived=destroys) as task:
        if not destroys or ("archivedAt" not in task and records.is_running(call.project, args.task_id)):
            store.archive(args.task_id, call.caller)
        else:
            if args.task_id in store.read().entries:
                store.remove(args.task_id, call.caller)
            _destroy(call.project, [task])
    return Deleted(deleted=args.task_id)


@operation("store.prune", access="user", route=Route("POST", "prune"))
def prune(call: Call, args: Prune) -> Pruned:
    """List old archived tasks and the snapshots that nothing needs; with `remove`, destroy them."""
    project, store = call.project, call.project.service(TaskStore)
    cutoff = now_ms() - args.days * _DAY_MS
    vanished = mirror.of_vanished_projects(cutoff)
    if args.remove:
        vanished = {root: home for root, home in vanished.items() if root in (args.only or ())}
        for home in vanished.values():
            shutil.rmtree(home)
    if not project.store.is_dir():
        return Pruned(tasks=[], snapshots=[], mirrors=list(vanished), removed=args.remove)
    with store.transaction():
        open_ids = store.read().entries.keys()
        archived = {
            task["id"]: task for task in project.service(Archive).tasks() if task["id"] not in open_ids
        }
        chosen = archived.keys() if args.only is None else set(args.only)
        old = {key: task for key, task in archived.items() if key in chosen and task["archivedAt"] <= cutoff}
        needed = {
            snapshot
            for task_id in open_ids | archived.keys() - old.keys()
            for round_ in project.service(Histories).load(task_id).rounds
            for snapshot in (round_.before, round_.after, *round_.between)
        }
        for isolation in isolated.listed(project):
            needed |= {
                isolation.origin,
                *isolation.earlier,
                isolation.landing.held_by if isolation.landing else None,
            }
        objects = project.service(Snapshots).objects
        unneeded = sorted(objects.names() - needed)
        if args.remove:
            _destroy(project, list(old.values()))
            if unneeded:
                objects.drop(unneeded)
            _clear_drafts(project)
            mirror.prune(project)
    listed = [
        PrunedTask(id=key, description=str(task.get("description", "")), archivedAt=task["archivedAt"])
        for key, task in old.items()
    ]
    return Pruned(tasks=listed, snapshots=unneeded, mirrors=list(vanished), removed=args.remove)
