"""When the user's own cells ran, so that what they wrote is not taken for an agent's work.

The server keeps the times in the private folder, since any process may take the next snapshot.
"""

import os
from contextlib import suppress
from functools import cached_property
from pathlib import PurePosixPath

from pydantic import Field

from annotask_jupyter.core import documents
from annotask_jupyter.core.deferred import Deferred
from annotask_jupyter.core.errors import AnnotaskError
from annotask_jupyter.core.models import Model, now_ms
from annotask_jupyter.core.project import Project
from annotask_jupyter.tasks.store import TaskStore

_FILE = "kernel-times.json"
_SPANS_KEPT = 200
# The server hears that a cell has begun only after it has.
_HEARD_WITHIN_MS = 2000
# Cells write results, not these. So a long cell does not put all of an agent's work in doubt.
_SOURCE = frozenset(
    {".py", ".pyi", ".ipynb", ".r", ".jl", ".sql", ".sh", ".toml", ".j2", ".jinja", ".css", ".scss", ".less"}
    | {".js", ".jsx", ".mjs", ".cjs", ".ts", ".tsx", ".vue", ".svelte", ".astro"}
)


class _Times(Model):
    spans: list[tuple[int, int]] = Field(default_factory=list)
    busy_since: dict[int, int] = Field(default_factory=dict)
    """By the process id of each server that has a cell running."""


def _was_running(pid: int, at_ms: int) -> bool:
    """In a container, the next server has the same process id."""
    import psutil

    with suppress(psutil.Error):
        return bool(psutil.Process(pid).create_time() * 1000 <= at_ms + _HEARD_WITHIN_MS)
    return False


def _read(project: Project) -> _Times:
    with suppress(AnnotaskError):
        times = documents.read_model(project.private / _FILE, _Times)
        times.busy_since = {pid: at for pid, at in times.busy_since.items() if _was_running(pid, at)}
        return times
    return _Times()


class KernelClock:
    """The server's side. Its calls do not block."""

    def __init__(self, project: Project) -> None:
        self._project = project
        self._busy: dict[str, int] = {}
        self._ended: list[tuple[int, int]] = []
        self._saving = Deferred(self._save, 0.02)
        project.events.subscribe(self._on_event)

    def note(self, kernel_id: str, *, is_busy: bool) -> None:
        if is_busy:
            self._busy.setdefault(kernel_id, now_ms())
        elif kernel_id in self._busy:
            self._ended.append((self._busy[kernel_id], now_ms()))
            del self._busy[kernel_id]
        else:
            return
        self._saving.request()

    def close(self) -> None:
        self._saving.close()

    def _on_event(self, name: str, data: object) -> None:
        # The folder may have become a project only after the cell began.
        if name == "tasks:changed" and self._busy:
            self._saving.request()

    def _save(self) -> None:
        starts = list(self._busy.values())
        ended = [self._ended.pop(0) for _ in range(len(self._ended))]
        if not self._project.store.is_dir():
            return
        times = _read(self._project)
        times.busy_since.pop(os.getpid(), None)
        times.busy_since |= {os.getpid(): min(starts)} if starts else {}
        for start, end in ended:
            if times.spans and start - times.spans[-1][1] < _HEARD_WITHIN_MS:
                start = min(start, times.spans.pop()[0])
            times.spans.append((start, end))
        del times.spans[:-_SPANS_KEPT]
        self._project.write_private(_FILE, times)


class CellWrites:
    """The files that a cell may have written, and not this task's agent. Make one for each snapshot."""

    def __init__(self, project: Project, task_id: str) -> None:
        self._project, self._task_id = project, task_id

    def __contains__(self, path: str) -> bool:
        name = PurePosixPath(path.lower())
        # In a worktree, what the user runs joins the task.
        if name.suffix in _SOURCE or "templates" in name.parts or self._project.worktree_id:
            return False
        with suppress(OSError):
            at = os.lstat(self._project.root / path).st_ctime_ns // 1_000_000
            if any(start - _HEARD_WITHIN_MS <= at <= end for start, end in self._spans):
                entry = self._project.service(TaskStore).read().entries.get(self._task_id)
                return not entry or entry.task().get("file") != path
        return False

    @cached_property
    def _spans(self) -> list[tuple[int, int]]:
        times = _read(self._project)
        return [*times.spans, *((start, now_ms()) for start in times.busy_since.values())]
