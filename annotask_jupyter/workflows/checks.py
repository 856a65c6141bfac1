"""Runs the project's own check after each round, at a time when no agent is at work."""

import logging
import threading
from contextlib import suppress
from dataclasses import dataclass, field
from typing import Any

from annotask_jupyter.agents import settings
from annotask_jupyter.core import documents, redirection
from annotask_jupyter.core.deferred import Deferred
from annotask_jupyter.core.errors import AnnotaskError
from annotask_jupyter.core.locking import Hold
from annotask_jupyter.core.models import Model, Ok, now_ms
from annotask_jupyter.core.operations import Call, Command, Route, operation
from annotask_jupyter.core.project import Project
from annotask_jupyter.core.redaction import redact_text
from annotask_jupyter.review import check, check_locks
from annotask_jupyter.review.history import Check, Histories
from annotask_jupyter.review.rounds import Rounds
from annotask_jupyter.review.snapshots import Snapshot
from annotask_jupyter.tasks.files import task_file
from annotask_jupyter.tasks.model import TaskRef
from annotask_jupyter.tasks.store import TaskStore
from annotask_jupyter.workflows.redacting import known_secrets
from annotask_jupyter.workflows.runs import records

_POLL_SECONDS = 0.1
SILENT_MS = 30 * 60_000


@dataclass(eq=False)
class _Job:
    task_id: str
    round: int
    hold: Hold
    shown: Check
    over: threading.Event = field(default_factory=threading.Event)


class Checks:
    """One runs at a time, and serves every task that is waiting. Jobs change under the project's lock."""

    is_per_folder = True

    def __init__(self, project: Project) -> None:
        self._project = project
        self._jobs: dict[str, _Job] = {}
        self._worker: threading.Thread | None = None
        self._closing = threading.Event()
        self._since: int = now_ms() if project is project.main else project.main.service(Checks)._since
        self._noticed: set[str] = set()
        self._look = Deferred(self._consider_noticed, 0)

    def follow_rounds(self) -> None:
        """From now on, check each round that is submitted, by any process."""

        def notice(name: str, data: Any) -> None:
            if name == "review:updated":
                self._noticed.add(data["taskId"])
                self._look.request()
            elif name == "tasks:changed" and (removed := self._jobs.keys() & data["removed"]):
                self._noticed.update(removed)
                self._look.request()

        self._project.events.subscribe(notice)

    def consider(self, task_id: str) -> None:
        if not self._project.store.is_dir() or not (task_id in self._jobs or self._command()):
            return
        if task_id not in self._jobs and (place := self._project.place_of(task_id)) is not self._project:
            place.service(Checks).consider(task_id)
            return
        with self._project.lock():
            rounds = self._project.service(Histories).load(task_id).rounds
            if (job := self._jobs.get(task_id)) and job.round != len(rounds):
                self.stop(task_id, "The next round began before it was over.")
            if not rounds or rounds[-1].check or rounds[-1].outcome not in ("review", "applied"):
                return
            if (rounds[-1].endedAt or 0) >= self._since:
                self.request(task_id, len(rounds))

    def request(self, task_id: str, number: int) -> None:
        with self._project.lock():
            hold, command = check_locks.pending(self._project, task_id), self._command()
            if not command or self._closing.is_set() or task_id in self._jobs or not hold.take():
                return
            waiting = Check(command=redact_text(command, known_secrets(self._project)), state="waiting")
            self._jobs[task_id] = job = _Job(task_id, number, hold, waiting)
            if self._worker is None:
                self._worker = threading.Thread(target=self._work, name="annotask-check", daemon=True)
                self._worker.start()
            self._show(job, waiting)

    def stop(self, task_id: str, why: str | None = None) -> None:
        if task_id in self._jobs:
            with self._project.lock():
                if job := self._jobs.get(task_id):
                    self._finish(job, Check(command=job.shown.command, state="stopped", message=why))

    def wait(self, task_id: str) -> Check | None:
        """The last round's check, once it is over or has to wait for an agent."""
        job = self._jobs.get(task_id)
        while job and not job.over.wait(_POLL_SECONDS) and not self._working():
            pass
        history = check.load(self._project, task_id, compare=False)
        return history.rounds[-1].check if history.rounds else None

    def close(self) -> None:
        self._closing.set()
        self._look.close()
        if worker := self._worker:
            worker.join()

    def _command(self) -> str:
        return settings.read(self._project).checkCommand.strip()

    def _consider_noticed(self) -> None:
        while self._noticed:
            task_id = self._noticed.pop()
            try:
                self.consider(task_id)
            except (AnnotaskError, OSError) as error:
                logging.getLogger(__name__).warning("%s is not checked: %s", task_id, error)

    def _work(self) -> None:
        try:
            while not self._closing.is_set():
                if not self._jobs:
                    with self._project.lock():
                        if not self._jobs:
                            self._worker = None
                            return
                if not self._take_turn():
                    self._closing.wait(_POLL_SECONDS)
        except Exception as error:
            logging.getLogger(__name__).exception("The check failed to run")
            with suppress(AnnotaskError, OSError), self._project.lock():
                for job in self._jobs.copy().values():
                    self._finish(job, Check(command=job.shown.command, state="not_run", message=str(error)))
        # What is left reads as cut short, since nobody holds it.
        jobs, self._jobs, self._worker = self._jobs, {}, None
        for job in jobs.values():
            job.hold.release()
            job.over.set()

    def _take_turn(self) -> bool:
        """Run the check once, unless something is in its way."""
        from annotask_jupyter.review import check_command

        project, turn = self._project, check_locks.Turn(self._project)
        if self._is_blocked():
            return False
        chosen, secrets, rounds = settings.read(project), known_secrets(project), project.service(Rounds)
        command = chosen.checkCommand.strip()
        try:
            with project.lock():
                if self._is_blocked() or not (jobs := list(self._jobs.values())) or not turn.begin():
                    return False
                if not command:
                    for job in jobs:
                        self.stop(job.task_id, "The check command was removed.")
                    return True
                rounds.doubt_until_touched(silent := rounds.at_work())
                before = check.snapshot_now(project)
                running = Check(command=redact_text(command, secrets), state="running", startedAt=now_ms())
                for job in jobs:
                    self._show(job, running)

            def should_stop() -> bool:
                return turn.is_wanted() or self._closing.is_set() or all(job.over.is_set() for job in jobs)

            result = check_command.run(
                command,
                project.root,
                chosen.checkSeconds,
                secrets,
                should_stop,
                redirection.variables(project),
            )
        finally:
            turn.release()
        result.startedAt, result.endedAt = running.startedAt, now_ms()
        with project.lock():
            if result.state != "stopped":
                # Once an agent has the folder, a snapshot would show its work as well.
                after = before if turn.is_wanted() else check.snapshot_now(project)
                result = check.with_files(result, before, after)
            for job in (job for job in jobs if not job.over.is_set()):
                if result.state == "stopped":
                    self._show(job, Check(command=result.command, state="waiting"))
                else:
                    self._finish(job, result, before)
            if not turn.is_taken():
                turn.remove()
            for task_id in silent:
                rounds.agent_touched(task_id)
        return True

    def _is_blocked(self) -> bool:
        """Also tells each waiting task whom it waits for."""
        working = self._working()
        if working and any(job.shown.waitsFor != working[0] for job in self._jobs.copy().values()):
            with self._project.lock():
                for job in self._jobs.values():
                    self._show(job, Check(command=job.shown.command, state="waiting", waitsFor=working[0]))
        return bool(working)

    def _working(self) -> list[str]:
        return [key for key in self._project.service(Rounds).at_work() if not self._is_silent(key)]

    def _is_silent(self, task_id: str) -> bool:
        """An outside agent that has died leaves its task in progress for good."""
        entry = self._project.service(TaskStore).read().entries.get(task_id)
        thread = documents.signature(task_file(self._project, "conversations", task_id))
        heard = max(entry.task().get("updatedAt", 0) if entry else 0, thread[2] // 10**6 if thread else 0)
        return now_ms() - heard > SILENT_MS and not records.is_running(self._project, task_id)

    def _show(self, job: _Job, shown: Check, began_on: Snapshot | None = None) -> None:
        job.shown = shown
        check.attach(self._project, job.task_id, job.round, shown, began_on)

    def _finish(self, job: _Job, result: Check, began_on: Snapshot | None = None) -> None:
        del self._jobs[job.task_id]
        try:
            self._show(job, result, began_on)
        finally:
            job.hold.remove()
            job.over.set()


def install(project: Project) -> None:
    project.service(Checks).follow_rounds()


def wait_for(project: Project, task_id: str) -> Check | None:
    """Blocks until the last round's check is over. None if it has none, or it waits for another agent."""
    checks = project.place_of(task_id).service(Checks)
    checks.consider(task_id)
    found = checks.wait(task_id)
    return None if found and found.is_pending else found


def stop(project: Project, task_id: str) -> None:
    project.place_of(task_id).service(Checks).stop(task_id)


class RunCheck(TaskRef):
    wait: bool = True
    """Without it, the call returns at once; `review:updated` tells the rest."""


class Checked(Model):
    check: Check | None


@operation(
    "review.check",
    access="user",
    runs_code=True,
    route=Route("POST", "tasks/{task_id}/check"),
    command=Command("check", positional=("task_id",), fields=("task_id",)),
)
def run_check(call: Call, args: RunCheck) -> Checked:
    """Run the project's check command on the files as they are, and attach the result to the last round."""
    project = call.about(args.task_id).project
    checks = project.service(Checks)
    with project.service(TaskStore).holding(args.task_id, archived=True):
        last = project.service(Histories).load(args.task_id).finished_round("check")
        if not settings.read(project).checkCommand.strip():
            raise AnnotaskError("conflict", "This project has no check command. Set one in Settings.")
        checks.consider(args.task_id)
        checks.request(args.task_id, last.number)
    return Checked(check=checks.wait(args.task_id) if args.wait else None)


@operation("review.stop_check", access="user", runs_code=True, route=Route("DELETE", "tasks/{task_id}/check"))
def stop_check(call: Call, args: TaskRef) -> Ok:
    """Stop a check that is waiting or running."""
    stop(call.project, args.task_id)
    return Ok()
