"""A batch is one applied task. Its files and its state are read from that task's rounds."""

import hashlib
from contextlib import AbstractContextManager, suppress
from dataclasses import dataclass

from pydantic import Field

from annotask_jupyter.core import documents
from annotask_jupyter.core.errors import AnnotaskError
from annotask_jupyter.core.jsonio import Json
from annotask_jupyter.core.models import Model
from annotask_jupyter.core.project import Project
from annotask_jupyter.design.revised import BATCHES_EVENT, BATCHES_FILE
from annotask_jupyter.design.session_model import BatchFile, SessionBatch, SessionSnapshots
from annotask_jupyter.review.changes import Change, compose
from annotask_jupyter.review.history import Histories, History
from annotask_jupyter.review.merge import Content
from annotask_jupyter.review.snapshots import Snapshots, read_content
from annotask_jupyter.tasks.store import TaskStore


class Record(Model):
    id: str
    taskId: str
    detached: list[str] = Field(default_factory=list)


class Journal(Model):
    batches: list[Record] = Field(default_factory=list)

    def forget(self, task_id: str) -> None:
        self.batches = [record for record in self.batches if record.taskId != task_id]


def editing(project: Project) -> AbstractContextManager[Journal]:
    return project.editing(project.store / BATCHES_FILE, Journal, BATCHES_EVENT)


def own_changes(project: Project, history: History) -> list[Change]:
    """What a task changed that has not been undone."""
    steps = [step for step in history.standing() if not step.doubt]
    return compose(project.service(Snapshots).objects, steps) if steps else []


@dataclass
class Batch:
    record: Record
    task: Json
    history: History
    changes: list[Change]
    """Without the detached files."""

    @property
    def is_running(self) -> bool:
        is_unclaimed = self.task["status"] == "pending" and not self.history.rounds
        return "archivedAt" not in self.task and (is_unclaimed or self.task["status"] == "in_progress")

    def described(self) -> SessionBatch:
        last = self.history.rounds[-1] if self.history.rounds else None
        is_done = last and last.outcome in ("review", "applied")
        return SessionBatch(
            id=self.record.id,
            taskId=self.record.taskId,
            files=[change.path for change in self.changes],
            created=[change.path for change in self.changes if change.edits[0][0] is None],
            startedAt=self.task["createdAt"],
            finishedAt=last.endedAt if last else None,
            status="running" if self.is_running else "done" if is_done else "failed",
            coverage="full",
        )


def load(project: Project) -> list[Batch]:
    """Oldest first."""
    found = []
    for record in documents.read_model(project.store / BATCHES_FILE, Journal).batches:
        try:
            task = project.service(TaskStore).get(record.taskId, archived=True).task()
        except AnnotaskError as error:
            if error.code != "not_found":
                raise
            continue  # its rounds were destroyed with it
        if task["status"] == "accepted":
            continue  # a damaged file kept it in the journal, and Discard must not undo it
        history = project.service(Histories).load(record.taskId)
        changes = [change for change in own_changes(project, history) if change.path not in record.detached]
        batch = Batch(record, task, history, changes)
        if batch.is_running or changes or not (record.detached or "archivedAt" in task):
            found.append(batch)
    return found


def _digest(content: Content | None) -> str:
    return hashlib.sha256(content.data if content else b"").hexdigest()


def _on_disk(project: Project, path: str, like: Content | None) -> Content | None:
    with suppress(OSError):
        mode = (project.root / path).lstat().st_mode
        # Only a file of the expected kind is read: it may have become a pipe.
        return Content(read_content(project.root / path, mode) if like and like.mode == mode else b"", mode)
    return None


def snapshots(project: Project) -> SessionSnapshots:
    found = load(project)
    ends: dict[str, tuple[Content | None, Content | None]] = {}
    for change in (change for batch in found for change in batch.changes):
        ends[change.path] = ends.get(change.path, change.edits[0])[0], change.edits[-1][1]
    is_at_work = any(batch.task["status"] == "in_progress" and batch.is_running for batch in found)
    files = {
        path: BatchFile(
            status="clean" if is_at_work or _on_disk(project, path, last) == last else "diverged",
            baseHash=_digest(first),
            lastAppliedHash=_digest(last),
        )
        for path, (first, last) in ends.items()
    }
    return SessionSnapshots(files=files, batches=[batch.described() for batch in found])
