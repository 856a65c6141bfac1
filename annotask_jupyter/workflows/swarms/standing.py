"""Where each worker stands, from its record, its task and its terminal."""

from dataclasses import dataclass

from annotask_jupyter.core.project import Project
from annotask_jupyter.tasks.log import Entry
from annotask_jupyter.tasks.store import TaskStore
from annotask_jupyter.terminals import records as terminal_records
from annotask_jupyter.terminals.live import LiveTerminal
from annotask_jupyter.terminals.model import Record
from annotask_jupyter.workflows.swarms import records
from annotask_jupyter.workflows.swarms.model import Assignment, ShownWorker, WorkerState
from annotask_jupyter.workflows.swarms.records import Worker

_WAITS = {
    "waiting_for_permission": "It asks for a permission in its terminal.",
    "waiting_for_user": "It asks a question in its terminal.",
    "idle": "It has ended its turn without a report.",
}


@dataclass(frozen=True)
class Standing:
    worker: Worker
    task: Entry | None
    """None once it is accepted or deleted."""
    terminal: Record | None

    @property
    def status(self) -> str | None:
        return self.task.status if self.task else None

    def needs_task(self, running: set[str]) -> bool:
        """Whether nobody else may work on it, given the terminals that run."""
        return self.worker.is_active or bool(self.terminal and self.terminal.terminalId in running)

    def shown(self, live: LiveTerminal | None, *, is_starting: bool, has_reported: bool) -> ShownWorker:
        state, detail = self._state(live, is_starting, has_reported)
        return ShownWorker(
            **self.worker.model_dump(include={*Assignment.model_fields, "tentacleId"}),
            state=state,
            detail=detail,
            hasTerminal=self.terminal is not None,
            takesFeedback=self.worker.phase not in ("paused", "accepted"),
        )

    def _state(
        self, live: LiveTerminal | None, is_starting: bool, has_reported: bool
    ) -> tuple[WorkerState, str]:
        phase = self.worker.phase
        if phase == "accepted":
            return "accepted", ""
        if is_starting:
            return "starting", ""
        if phase == "queued" or (phase == "working" and self.worker.wantedFrom):
            return "queued", ""
        if self.task is None or self.status == "review":
            return "review", ""
        if self.status == "needs_info":
            return "blocked", "It has a question for you."
        if self.status == "blocked":
            return "blocked", str(self.task.task().get("blocked_reason") or "")
        if phase == "working":
            waits_for = _WAITS.get(live.state or "") if live and not has_reported else None
            return ("waiting", waits_for) if waits_for else ("working", "")
        return ("paused", self.worker.problem) if self.status in ("pending", "denied") else ("elsewhere", "")


def read(project: Project) -> dict[str, Standing]:
    """By task. It blocks."""
    if not (workers := records.read(project)):
        return {}
    entries, terminals = project.service(TaskStore).read().entries, terminal_records.read(project)
    # The user may have deleted a worker's terminal, and given its id to another.
    own = {(one.terminalId, one.taskId): one for one in terminals.values()}
    return {
        task_id: Standing(worker, entries.get(task_id), own.get((worker.terminalId, task_id)))
        for task_id, worker in workers.items()
    }
