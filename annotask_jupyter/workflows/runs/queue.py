"""A project's runs, from the time they are asked for until they end."""

import logging
import os
import threading
from collections.abc import Callable
from contextlib import suppress

from annotask_jupyter.agents import settings
from annotask_jupyter.agents.events import Problem
from annotask_jupyter.core.deferred import Deferred
from annotask_jupyter.core.errors import AnnotaskError
from annotask_jupyter.core.locking import Hold
from annotask_jupyter.core.project import Project
from annotask_jupyter.workflows.runs import records
from annotask_jupyter.workflows.runs.job import Job
from annotask_jupyter.workflows.runs.task_job import RecordedJob

MAX_QUEUED, MAX_RUNNING, MAX_IN_WORKTREES = 100, 4, 5
INTERRUPTED = Problem("interrupted", "Jupyter's server stopped during this run. Retry to go on.")
_OTHER_SERVER_SECONDS = 0.5


class RunQueue:
    """Tasks and turns in the folder are held by file locks, so two servers on one project keep the rules."""

    def __init__(self, project: Project) -> None:
        self.before_start: Callable[[], None] = lambda: None
        self.on_end: Callable[[], None] = lambda: None
        self._project = project
        self._jobs: dict[Job, list[Hold]] = {}
        self._started: set[Job] = set()
        self._guard = threading.Lock()
        self._is_closed = False
        self._look_again = Deferred(self.advance, _OTHER_SERVER_SECONDS)

    @property
    def jobs(self) -> list[Job]:
        return list(self._jobs.copy())

    def of_task(self, task_id: str) -> RecordedJob | None:
        return next(
            (job for job in self.jobs if isinstance(job, RecordedJob) and job.task_id == task_id), None
        )

    def add(self, job: Job) -> None:
        if os.name != "posix":
            advice = "Connect your own with `annotask init-mcp`, or start Jupyter in WSL."
            raise AnnotaskError("agent_not_ready", f"On Windows the server cannot run agents. {advice}")
        with self._project.lock():
            if len(self._jobs) >= MAX_QUEUED or self._is_closed:
                message = f"{MAX_QUEUED} runs are queued. Wait for some to end, or stop them."
                raise AnnotaskError(
                    "too_many_agents", "The server is stopping." if self._is_closed else message
                )
            holds = []
            if isinstance(job, RecordedJob):
                self._project.private.mkdir(mode=0o700, parents=True, exist_ok=True)
                holds = [records.hold(self._project, job.task_id)]
                if not holds[0].take():
                    message = "task_id: an agent is already running this task. Stop it, or send it a message."
                    raise AnnotaskError("task_already_running", message)
                try:
                    job.save()
                except OSError:
                    holds[0].remove()
                    raise
            job.on_stop = self.advance
            job.announce()
            self._jobs[job] = holds
        self.advance()

    def advance(self) -> None:
        """Start what may start, in order. It does not wait for the project's lock."""
        with self._guard:
            is_folder_busy = False
            for job in (job for job in self.jobs if job not in self._started):
                if not job.is_stopped:
                    alike = (one for one in self._started if one.run.inWorktree == job.run.inWorktree)
                    limit = MAX_IN_WORKTREES if job.run.inWorktree else MAX_RUNNING
                    if sum(not one.is_stopped for one in alike) >= limit:
                        continue
                    if job.needs_folder and (is_folder_busy := is_folder_busy or not self._take_place(job)):
                        continue
                self._started.add(job)
                threading.Thread(target=self._serve, args=(job,), name="annotask-run", daemon=True).start()
            if is_folder_busy and not self._is_closed and not any(job.needs_folder for job in self._started):
                self._look_again.request()

    def close(self) -> None:
        self._is_closed = True
        for job in reversed(jobs := self.jobs):
            job.stop(None if job.run.state == "checking" else INTERRUPTED)
        for job in jobs:
            job.wait()
        self._look_again.close()

    def _take_place(self, job: Job) -> bool:
        try:
            places = settings.read(self._project).sideBySide
            self._project.private.mkdir(mode=0o700, parents=True, exist_ok=True)
            holds = (Hold(records.folder(self._project) / f"place-{number}") for number in range(places))
            place = next((hold for hold in holds if hold.take()), None)
        except (AnnotaskError, OSError) as error:
            job.interruption, job.is_stopped = Problem("crashed", str(error)), True
            return True
        self._jobs[job] += [place] if place else []
        return place is not None

    def _serve(self, job: Job) -> None:
        try:
            with suppress(AnnotaskError, OSError):
                self.before_start()
            job.conclude(None if job.is_stopped else job.carry_out())
        except Exception:
            logging.getLogger(__name__).exception("%s could not be closed out", job.run.id)
        finally:
            self._let_go(job)
        job.announce()
        job.is_over.set()
        job.end_listener()
        self.advance()
        self.on_end()

    def _let_go(self, job: Job) -> None:
        with self._guard:
            holds = self._jobs.pop(job)
            self._started.discard(job)
            # The file stays if the task could not be handed back, so that recovery tries again.
            if isinstance(job, RecordedJob) and not job.record.claimedFrom:
                holds.pop(0).remove()
            for hold in holds:
                hold.release()
