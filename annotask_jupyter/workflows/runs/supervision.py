"""What a server does for runs unasked: it follows their tasks, runs by itself, and tidies after a crash."""

import signal
from contextlib import suppress
from typing import Any

from annotask_jupyter.agents import settings
from annotask_jupyter.agents.model import Choices
from annotask_jupyter.agents.process import RUN_VARIABLE
from annotask_jupyter.core import documents
from annotask_jupyter.core.deferred import Deferred
from annotask_jupyter.core.errors import AnnotaskError
from annotask_jupyter.core.locking import Hold
from annotask_jupyter.core.models import now_ms
from annotask_jupyter.core.processes import signal_marked
from annotask_jupyter.core.project import Project
from annotask_jupyter.tasks.store import TaskStore
from annotask_jupyter.tasks.threads import Threads
from annotask_jupyter.workflows.runs import records, starting
from annotask_jupyter.workflows.runs.choosing import Chosen
from annotask_jupyter.workflows.runs.consent import Wish
from annotask_jupyter.workflows.runs.queue import INTERRUPTED, RunQueue
from annotask_jupyter.workflows.runs.task_job import RecordedJob

# A task that was made while no server ran is not run behind the reviewer's back days later.
_WISH_MS = 60_000


def close_abandoned(project: Project) -> None:
    """End the runs whose server has died, and give their tasks back."""
    jobs = [job for job in project.service(RunQueue).jobs if isinstance(job, RecordedJob)]
    ours = {records.file_of(project, job.task_id, ".lock") for job in jobs}
    if not (others := set(records.held_files(project)) - ours):
        return
    with project.lock():
        for file in others:
            hold = Hold(file)
            if not hold.exists() or not hold.take():
                continue
            try:
                _close_out(project, records.read(file.with_suffix(".json")))
                hold.remove()
            finally:
                hold.release()


def _close_out(project: Project, record: records.Record) -> None:
    if not (run := record.run) or not run.taskId or (run.is_over and not record.claimedFrom):
        return
    signal_marked(RUN_VARIABLE, run.id, signal.SIGKILL)
    job = RecordedJob(project, Chosen(run.providerId, run.model, "auto", run.mode), {"id": run.taskId}, run)
    job.record = record
    job.conclude(None if run.state == "checking" else INTERRUPTED)
    job.announce()


class Supervisor:
    def __init__(self, project: Project) -> None:
        self._project = project
        self._queue = project.service(RunQueue)
        self._wishes = Deferred(self._grant_wishes, 0)
        self._recovery = Deferred(lambda: close_abandoned(project), 0)
        # The agent of a server that was killed may still be editing the folder.
        self._queue.before_start = lambda: close_abandoned(project)
        self._queue.on_end = self._wishes.request
        project.events.subscribe(self._on_event)
        if records.held_files(project):
            self._recovery.request()

    def close(self) -> None:
        self._recovery.close()
        self._wishes.close()

    def _on_event(self, name: str, data: Any) -> None:
        if name == "settings:updated":
            self._queue.advance()
        elif name == "tasks:changed":
            statuses = {task["id"]: task.get("status") for task in data["tasks"]}
            for task_id, status in (statuses | dict.fromkeys(data["removed"])).items():
                if job := self._queue.of_task(task_id):
                    job.notice_status(status)
            if records.folder(self._project).is_dir():
                self._wishes.request()

    def _grant_wishes(self) -> None:
        for file in sorted(records.folder(self._project).glob("*.wish")):
            # The lock also waits for the write that made the wish, and for an undo that goes with it.
            with self._project.lock(), suppress(FileNotFoundError):
                try:
                    wish = documents.read_model(file, Wish)
                except AnnotaskError:
                    wish = Wish()
                current = self._queue.of_task(wish.taskId)
                if current and current.run.state == "checking":
                    starting.stop(self._project, current.run.id)
                if not (current and (current.is_stopped or current.is_handed_back)):
                    file.unlink()
                    self._grant(wish)

    def _grant(self, wish: Wish) -> None:
        project = self._project
        entry = project.service(TaskStore).read().entries.get(wish.taskId)
        is_due = entry and entry.status == wish.status and now_ms() - wish.at < _WISH_MS
        if not is_due or records.is_running(project, wish.taskId) or not settings.read(project).autoRun:
            return
        try:
            self._queue.add(starting.job_for(project, wish.taskId, Choices(), goes_on=True))
        except AnnotaskError as error:
            text = f"This task was not run automatically. {error.message}"
            project.service(Threads).append(wish.taskId, {"role": "system", "content": text, "notice": True})
