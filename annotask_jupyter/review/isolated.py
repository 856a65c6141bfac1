"""What ties a task to its worktree, in `places/<task id>.json`, and what that worktree should hold."""

from collections.abc import Iterable
from pathlib import Path
from typing import Literal

from pydantic import Field

from annotask_jupyter.core import documents
from annotask_jupyter.core.models import Model
from annotask_jupyter.core.place import PLACES
from annotask_jupyter.core.project import Project
from annotask_jupyter.review import merge
from annotask_jupyter.review.changes import Change, compose
from annotask_jupyter.review.history import History, Step
from annotask_jupyter.review.merge import Conflict, Content
from annotask_jupyter.review.objects import Objects, blob_id
from annotask_jupyter.review.snapshots import Snapshot, Snapshots, Version
from annotask_jupyter.tasks.files import task_file

Versions = dict[str, Version | None]


class Landing(Model):
    """An Accept that has begun to write. It is finished or taken back, even after a crash."""

    steps: list[Step]
    """Each file of the user's, as it was and as it will be."""
    folders: list[Step]
    held_by: str
    """The ref that keeps the steps' contents."""


class Isolation(Model):
    task_id: str
    id: str = Field(pattern=r"^[a-z0-9][a-z0-9-]*$")
    """The worktree's."""
    origin: str
    """The snapshot of the user's folder that it was filled from."""
    known: Versions = Field(default_factory=dict)
    """Where it differs from that through nobody's work: by the set-up, or by changes that have landed."""
    earlier: list[str] = Field(default_factory=list)
    """The snapshots that hold those contents."""
    state: Literal["open", "closing"] = "open"
    landing: Landing | None = None


def file_of(project: Project, task_id: str) -> Path:
    return project.store / PLACES / task_file(project, "reviews", task_id).name


def load(project: Project, task_id: str) -> Isolation | None:
    file = file_of(project, task_id)
    return documents.read_model(file, Isolation) if file.exists() else None


def listed(project: Project) -> list[Isolation]:
    found = (project.store / PLACES).glob("[!.]*.json")
    return [documents.read_model(file, Isolation) for file in found]


def save(project: Project, isolation: Isolation) -> None:
    """The caller holds the project's lock."""
    with project.changing(file := file_of(project, isolation.task_id)):
        documents.write_json(file, isolation)


def version_of(content: Content | None) -> Version | None:
    return content and (blob_id(content.data), content.mode)


def contents(objects: Objects, versions: Versions) -> dict[str, Content | None]:
    blobs = objects.read(version[0] for version in versions.values() if version)
    return {path: version and Content(blobs[version[0]], version[1]) for path, version in versions.items()}


def differing(one: Versions | dict[str, Version], other: Versions | dict[str, Version]) -> list[str]:
    return sorted(path for path in one.keys() | other.keys() if one.get(path) != other.get(path))


def own_steps(history: History) -> list[Step]:
    return [step for step in history.standing() if not step.doubt]


def carried(change: Change, current: Content | None) -> Content | None:
    """`current` with the change made in it."""
    for before, after in change.edits:
        current = merge.apply(change.path, current, before, after, brings_runs=True)
    return current


def changed(project: Project, isolation: Isolation, steps: Iterable[Step]) -> dict[str, Content | None]:
    """The files that `steps` change, as those leave them in the worktree."""
    objects, files = project.service(Snapshots).objects, _untouched(project, isolation)
    changes = compose(objects, list(steps))
    found = contents(objects, {change.path: files.get(change.path) for change in changes})
    for change in changes:
        try:
            found[change.path] = carried(change, found[change.path])
        except Conflict:
            found[change.path] = change.edits[-1][1]
    return found


def expected(project: Project, isolation: Isolation, steps: Iterable[Step]) -> Versions:
    """The worktree's files, if nothing but `steps` has happened to them."""
    versions = {path: version_of(content) for path, content in changed(project, isolation, steps).items()}
    return _untouched(project, isolation) | versions


def _untouched(project: Project, isolation: Isolation) -> Versions:
    return {**project.service(Snapshots).get(isolation.origin).files, **isolation.known}


def strays(wanted: Versions, now: Snapshot) -> list[str]:
    """Files that changed outside the rounds: by a check, by the app, or by hand."""
    return [path for path in differing(wanted, now.files) if now.knows(path)]
