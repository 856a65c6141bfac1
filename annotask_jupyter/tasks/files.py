"""Where a task's own files are kept. They stay in place when the task moves to the archive."""

import hashlib
import re
import threading
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path, PurePath
from typing import Any

from annotask_jupyter.core import documents
from annotask_jupyter.core.errors import AnnotaskError
from annotask_jupyter.core.project import Project
from annotask_jupyter.tasks.model import TASK_ID_PATTERN

_CLOCK_SLACK_NS = 5 * 10**9
SUFFIXES = {
    "archive": ".json",
    "conversations": ".jsonl",
    "interaction-history": ".json",
    "rendered-html": ".json",
    "reviews": ".json",
}


def is_plain_id(task_id: str) -> bool:
    return re.fullmatch(TASK_ID_PATTERN, task_id) is not None


def check_id(task_id: str) -> None:
    if not is_plain_id(task_id):
        raise AnnotaskError("invalid_id", f"task_id: must match {TASK_ID_PATTERN}")


def task_file(project: Project, folder: str, task_id: str) -> Path:
    # An id typed into tasks.json can be any text, which must not become a path.
    name = task_id if is_plain_id(task_id) else hashlib.sha256(task_id.encode()).hexdigest()
    return project.store / folder / (name + SUFFIXES[folder])


class ChangeFeed:
    """Calls `announce(task_id)` when another process writes a task's file in `folder`."""

    def __init__(self, project: Project, folder: str, announce: Callable[[str], None]) -> None:
        self._project = project
        self._folder = folder
        self._announce = announce
        self._seen: dict[str, object] = {}
        self._guard = threading.RLock()
        self._since_ns = time.time_ns() - _CLOCK_SLACK_NS
        project.events.subscribe(self._on_event)

    @contextmanager
    def writing(self, task_id: str) -> Iterator[None]:
        """Our own write is not announced, and does not hide another's that came just before it."""
        with self._guard:
            self._look(task_id)
            yield
            self._seen[task_id] = documents.content_signature(task_file(self._project, self._folder, task_id))

    def _on_event(self, name: str, data: Any) -> None:
        if name != "file:changed":
            return
        if data in ("", self._folder):
            # Files made before their folder was being watched have no event of their own.
            changed = [path.stem for path in (self._project.store / self._folder).glob("task-*")]
        else:
            changed = [PurePath(data).stem] if data.startswith(f"{self._folder}/task-") else []
        for task_id in changed:
            self._look(task_id)

    def _look(self, task_id: str) -> None:
        with self._guard:
            before = self._seen.get(task_id)
            now = documents.signature(task_file(self._project, self._folder, task_id))
            self._seen[task_id] = content = now and now[:3]
        if now and content != before and now[-1] > self._since_ns:
            self._announce(task_id)
