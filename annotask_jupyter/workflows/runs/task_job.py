"""A task's run: claim, the agent's turns, the project's check, and the hand back for review."""

import threading
from dataclasses import replace
from typing import Any

from annotask_jupyter.agents import settings
from annotask_jupyter.agents.events import Event, Notice, Problem
from annotask_jupyter.agents.model import Run
from annotask_jupyter.agents.provider import Launch, Mode
from annotask_jupyter.core.callers import Caller
from annotask_jupyter.core.jsonio import Json
from annotask_jupyter.core.models import now_ms
from annotask_jupyter.core.project import Project
from annotask_jupyter.core.redaction import redact_text
from annotask_jupyter.tasks.archive import Archive
from annotask_jupyter.tasks.store import TaskStore
from annotask_jupyter.workflows import briefing, checks
from annotask_jupyter.workflows.isolation import places
from annotask_jupyter.workflows.runs import records
from annotask_jupyter.workflows.runs.choosing import Chosen, least
from annotask_jupyter.workflows.runs.handing_back import hand_back, release
from annotask_jupyter.workflows.runs.job import Job
from annotask_jupyter.workflows.runs.records import SavedSession
from annotask_jupyter.workflows.runs.transcript import Transcript

MAX_RESOLUTION = 2000


class RecordedJob(Job):
    """A run that has a task, whose conversation tells how it ended."""

    needs_folder = True

    def __init__(self, project: Project, chosen: Chosen, task: Json, run: Run | None = None) -> None:
        super().__init__(project, chosen, "task", task["id"])
        self.run = run or self.run
        self._stopping = threading.Event()
        self.is_handed_back = False
        """Its agent is done with the task, which the reviewer may already be deciding on."""
        self.task_id: str = task["id"]
        self.record = records.load(project, self.task_id)
        self.record.claimedFrom, self.record.isRaw = None, False
        rights = self.rights  # through `self`, the run's text would stay in memory until a full collection
        self.transcript = Transcript(project, self.task_id, self.run, lambda: rights.secrets)
        self.store = project.service(TaskStore)
        if not run and places.isolation_of(project, self.task_id):
            self.go_in_worktree()

    def stop(self, why: Problem | None = None) -> None:
        super().stop(why)
        self._stopping.set()

    def go_in_worktree(self) -> None:
        self.needs_folder, self.run.inWorktree = False, True

    def enter_place(self) -> None:
        """The task may have been given a worktree while this run was queued."""
        if self.run.inWorktree or places.isolation_of(self.project, self.task_id):
            self.place = places.isolate(self.project, self.task_id, self._stopping)

    def save(self) -> None:
        self.record.run = self.run
        records.save(self.project, self.task_id, self.record)

    def change(self, **fields: Any) -> None:
        super().change(**fields)
        if fields.get("state") == "checking":
            self.save()

    def conclude(self, problem: Problem | None) -> None:
        super().conclude(problem)
        if not self.store.read().entries.get(self.task_id) and not self.project.service(Archive).get(
            self.task_id
        ):
            self.record.claimedFrom = None
            return  # it was deleted
        try:
            if self.record.claimedFrom:
                release(self.project, self.task_id, self.label, self.record.claimedFrom)
                self.record.claimedFrom = None
            self.transcript.store()
            if shown := self.run.problem:
                self.transcript.report(Problem(shown.cause, shown.message))
            elif self.is_stopped and self.run.startedAt:
                self.transcript.add(Notice("The run was stopped."))
        finally:
            self.save()

    def notice_status(self, status: str | None) -> None:
        """Its task has changed, or with None has gone. It must not block."""
        if status is None:
            self.stop()


class RawJob(RecordedJob):
    """The caller wrote the command line, so the agent claims and submits the task itself."""

    def __init__(self, project: Project, chosen: Chosen, task: Json, launch: Launch) -> None:
        super().__init__(project, chosen, task)
        self._launch = launch

    def work(self) -> Problem | None:
        self.enter_place()
        if self.is_stopped:
            return None
        self.record.claimedFrom, self.record.isRaw = "pending", True
        self.save()
        problem = self.execute(self._launch, None).problem
        if not problem and not self.is_stopped and self.chosen.mode != "plan":
            hand_back(self.project, self.task_id, self.label, {"status": "review"})
        return problem


class TaskJob(RecordedJob):
    def __init__(self, project: Project, chosen: Chosen, task: Json) -> None:
        super().__init__(project, chosen, task)
        self.rights.keeps_claim = True
        saved = self.record.sessions.get(chosen.provider)
        # A session that never got as far as an answer has nothing to resume.
        self._session = saved if saved and saved.heardAt else SavedSession()
        self.record.sessions[chosen.provider] = self._session
        self.run.resumed = bool(self._session.id)
        self._queued_as = task.get("status")
        self._holds_claim = False
        self._began_at = 0
        self._guard = threading.Lock()
        self._has_follow_up = False
        self._takes_follow_ups = True

    def follow_up(self, mode: Mode | None) -> bool:
        """Ask for another turn, for a message that is in the conversation. False if it is too late."""
        with self._guard:
            if self.is_stopped or not self._takes_follow_ups:
                return False
            self._has_follow_up = True
            self.chosen = replace(self.chosen, mode=least(self.chosen.mode, mode or "bypass"))
            return True

    def notice_status(self, status: str | None) -> None:
        if status is None and self.is_handed_back:
            return  # it was accepted
        if status is None or (self._holds_claim and status != "in_progress"):
            self.record.claimedFrom = None
            self.stop()

    def work(self) -> Problem | None:
        if self._task().get("status") not in (self._queued_as, "pending", "denied"):
            self.transcript.add(Notice("The task changed while this run was queued, so it did not start."))
            self.stop()
        else:
            self.enter_place()
        failures, failed_check = 0, ""
        while not self.is_stopped:
            if (problem := self._attempt(failed_check)) or self.is_stopped:
                return problem
            is_submitted, failed_check = self._hand_back(), ""
            if is_submitted and not self._has_follow_up:
                failed_check = self._check(failures)
                failures += bool(failed_check)
            with self._guard:
                if not (failed_check or self._has_follow_up):
                    self._takes_follow_ups = False
                    break
            self.is_handed_back = False
            self.change(state="running", resumed=True, mode=self.chosen.mode)
        return None

    def conclude(self, problem: Problem | None) -> None:
        self._takes_follow_ups = self._holds_claim = False
        self.is_handed_back = True
        super().conclude(problem)

    def on_event(self, event: Event) -> None:
        super().on_event(event)
        self.transcript.add(event)
        if event.kind == "session" and event.id != self._session.id:
            self._session.id = event.id
            self.save()
        elif event.kind in ("text", "tool_call") and self._session.heardAt != self._began_at:
            self._session.heardAt, self._session.wasPlanning = self._began_at, self.rights.is_read_only
            self.save()

    def on_tick(self) -> None:
        self.transcript.show()

    def _task(self) -> Json:
        return self.store.get(self.task_id).task()

    def _attempt(self, failed_check: str) -> Problem | None:
        was_resumed = bool(self._session.id)
        problem = self._turn(failed_check)
        if was_resumed and problem and problem.cause == "session_lost" and not self.is_stopped:
            self.transcript.add(
                Notice(f"{self.label} no longer has the earlier session, so it starts afresh.")
            )
            self._session = self.record.sessions[self.chosen.provider] = SavedSession()
            self.change(resumed=False)
            return self._turn(failed_check)
        return problem

    def _turn(self, failed_check: str) -> Problem | None:
        project, session = self.place, self._session
        with self._guard:
            self._has_follow_up, self._began_at = False, now_ms()
        task = self._task()
        if session.id and session.heardAt:
            ends_planning = session.wasPlanning and self.chosen.mode != "plan"
            prompt = briefing.follow_up(project, task, session.heardAt, ends_planning=ends_planning)
        else:
            prompt = briefing.first_prompt(project, task)
        instructions = briefing.instructions(project, task, self.chosen.mode)
        try:
            return self.take_turn(instructions, f"{prompt}\n\n{failed_check}".strip(), session, self._claim)
        finally:
            self.transcript.store()

    def _claim(self) -> None:
        with self.store.holding(self.task_id) as task:
            self.rights.wanted_status, self.rights.has_resolution = None, False
            if not self._holds_claim:
                self.record.claimedFrom = str(task.get("status"))
                self.save()
                if task.get("status") == "in_progress":
                    self.project.on_agent_touch(self.task_id)
                else:
                    self.store.update(self.task_id, {"status": "in_progress"}, Caller("agent", self.label))
                self._holds_claim = True

    def _hand_back(self) -> bool:
        """Whether the task is now in review."""
        status, claimed_from = self.rights.wanted_status or "review", self.record.claimedFrom
        self._holds_claim, self.is_handed_back = False, not self._has_follow_up
        if self.rights.is_read_only and status not in ("needs_info", "blocked"):
            status = ""
            release(self.project, self.task_id, self.label, claimed_from or "pending")
        else:
            changes = {"status": status}
            if status == "review" and not self.rights.has_resolution:
                reply = redact_text(self.reply[: 2 * MAX_RESOLUTION], self.secrets).strip()
                changes["resolution"] = reply[:MAX_RESOLUTION] or f"{self.label} ended without a word."
            hand_back(self.project, self.task_id, self.label, changes)
        self.record.claimedFrom = None
        self.save()
        return status == "review"

    def _check(self, failures: int) -> str:
        """What to tell the agent, if the project's check failed and it may try again."""
        limits = settings.read(self.project)
        if not limits.checkCommand.strip():
            return ""
        self.change(state="checking")
        check = checks.wait_for(self.project, self.task_id)
        entry = self.store.read().entries.get(self.task_id)
        is_untouched = entry and entry.status == "review" and not self.is_stopped
        if not (check and check.failed and is_untouched) or failures >= limits.checkRetries:
            return ""
        attempt = f"{failures + 1} of {limits.checkRetries}"
        self.transcript.add(Notice(f"{check.summary} It goes back to the agent ({attempt})."))
        return "The project's check failed after your change. Mend the cause."
