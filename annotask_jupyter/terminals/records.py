"""The terminals' records. They name folders, modes and processes, so they live in the private folder."""

from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

import psutil

from annotask_jupyter.core import documents
from annotask_jupyter.core.errors import AnnotaskError
from annotask_jupyter.core.models import Model
from annotask_jupyter.core.project import Project
from annotask_jupyter.terminals.model import Lifecycle, ProcessId, Reason, Record, timestamp

FILE = "terminals.json"
# The kernel gives a start as ticks since boot, and the time of boot moves as the clock is adjusted.
_CLOCK_DRIFT_SECONDS = 2


class _Document(Model):
    version: int = 1
    terminals: list[Record] = []  # noqa: RUF012


def identify(pid: int | None = None) -> ProcessId | None:
    try:
        process = psutil.Process(pid)
        is_dead = process.status() == psutil.STATUS_ZOMBIE
        return None if is_dead else ProcessId(pid=process.pid, created=process.create_time())
    except psutil.Error:
        return None


def is_alive(process: ProcessId | None) -> bool:
    found = process and identify(process.pid)
    return bool(process and found and abs(found.created - process.created) < _CLOCK_DRIFT_SECONDS)


def entering(state: Lifecycle, reason: Reason | None = None) -> dict[str, Any]:
    return {"lifecycleState": state, "lifecycleReason": reason, "lifecycleUpdatedAt": timestamp()}


def read(project: Project) -> dict[str, Record]:
    """By id, oldest first. A running terminal whose server has died is stale."""
    records = documents.read_model(project.private / FILE, _Document).terminals
    for record in records:
        if record.lifecycleState == "stale" or (
            record.lifecycleState == "running" and not is_alive(record.server)
        ):
            record.lifecycleState = "stale"
            record.lifecycleReason = "orphaned_process" if is_alive(record.leader) else "missing_process"
    return {record.terminalId: record for record in records}


def find(records: dict[str, Record], terminal_id: str, field: str = "terminal_id") -> Record:
    if terminal_id not in records:
        raise AnnotaskError("not_found", f"{field}: there is no terminal {terminal_id}")
    return records[terminal_id]


def get(project: Project, terminal_id: str) -> Record:
    return find(read(project), terminal_id)


def with_descendants(records: dict[str, Record], terminal_id: str) -> list[Record]:
    """Parents first."""
    found = [records[terminal_id]] if terminal_id in records else []
    for parent in found:
        found += [
            one for one in records.values() if one.parentTerminalId == parent.terminalId and one not in found
        ]
    return found


@contextmanager
def editing(project: Project) -> Iterator[dict[str, Record]]:
    with project.lock():
        records = read(project)
        yield records
        project.write_private(FILE, _Document(terminals=list(records.values())))


def update(project: Project, terminal_id: str, changes: dict[str, Any]) -> Record:
    with editing(project) as records:
        records[terminal_id] = find(records, terminal_id).model_copy(update=changes)
    return records[terminal_id]
