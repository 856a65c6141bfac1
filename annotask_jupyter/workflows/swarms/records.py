"""The workers' records. They decide what is started and with which rights, so they are private."""

from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any, Literal

from annotask_jupyter.core import documents
from annotask_jupyter.core.models import Model
from annotask_jupyter.core.names import MAX_NAME_BYTES
from annotask_jupyter.core.project import Project
from annotask_jupyter.terminals.model import WorkspaceMode
from annotask_jupyter.workflows.swarms.model import AgentChoice, Assignment

FILE = "swarms.json"
_SUFFIX_BYTES = 30

Phase = Literal["queued", "working", "handed_back", "paused", "accepted"]


class Worker(Assignment, AgentChoice):
    tentacleId: str
    workspaceMode: WorkspaceMode
    limit: int | None
    """How many of its swarm may work at once. None for a todo that is solved on its own."""
    phase: Phase = "queued"
    wantedFrom: str | None = None
    """The status from which the reviewer has asked it to take the task up."""
    claimedFrom: str = "pending"
    claimedAt: int = 0
    heardAt: int = 0
    """It has acted on what happened to the task until then. Later feedback is told again after a pause."""
    problem: str = ""
    failedChecks: int = 0
    """How many have gone back to it since the reviewer last spoke."""

    @property
    def is_active(self) -> bool:
        return self.phase in ("queued", "working")


class _Document(Model):
    version: int = 1
    workers: list[Worker] = []  # noqa: RUF012


def name_in(tentacle_id: str, suffix: str) -> str:
    """A terminal's or a channel's name, which is never too long for one."""
    return f"{tentacle_id.encode()[: MAX_NAME_BYTES - _SUFFIX_BYTES].decode(errors='ignore')}-{suffix}"


def coordinator_of(tentacle_id: str) -> str:
    return name_in(tentacle_id, "swarm-parent")


def read(project: Project) -> dict[str, Worker]:
    """By task, in the order of the queue."""
    return {one.taskId: one for one in documents.read_model(project.private / FILE, _Document).workers}


@contextmanager
def editing(project: Project) -> Iterator[dict[str, Worker]]:
    with project.lock():
        yield (workers := read(project))
        project.write_private(FILE, _Document(workers=list(workers.values())))


def update(project: Project, task_id: str, **changes: Any) -> None:
    with editing(project) as workers:
        if task_id in workers:
            workers[task_id] = workers[task_id].model_copy(update=changes)


def send_back(project: Project, task_id: str, status: str) -> bool:
    """For the reviewer's own denial or answer, in any process. False if no worker takes it up."""
    worker = read(project).get(task_id)
    if not worker or worker.phase in ("paused", "accepted"):
        return False
    phase = "working" if worker.phase == "working" else "queued"
    update(project, task_id, wantedFrom=status, phase=phase, failedChecks=0)
    return True
