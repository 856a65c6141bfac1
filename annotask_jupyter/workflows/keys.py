"""Agents' keys: the project's own, which outlives a restart, and one for each run, which is never stored."""

import re
import secrets
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

from annotask_jupyter.core import documents
from annotask_jupyter.core.callers import Call, Caller
from annotask_jupyter.core.errors import AnnotaskError
from annotask_jupyter.core.models import Model
from annotask_jupyter.core.project import Project, private_folder, private_folders

PREFIX = "atk_"
RUN_PREFIX = f"{PREFIX}run_"
_FILE = "agent-key.json"


class _Record(Model):
    root: str = ""
    key: str = ""


class RunKeys:
    def __init__(self, project: Project) -> None:
        self._project = project
        self._calls: dict[str, Call] = {}

    @contextmanager
    def issued(self, caller: Caller, place: Project | None = None) -> Iterator[str]:
        """The key of a task that has a worktree opens that worktree's files, and never the user's."""
        task_id = caller.run and caller.run.task_id
        place = place or (self._project.place_of(task_id) if task_id else self._project)
        self._calls[key := RUN_PREFIX + secrets.token_hex(24)] = Call(place, caller)
        try:
            yield key
        finally:
            del self._calls[key]

    def holder(self, key: str) -> Call | None:
        return self._calls.get(key)


def agent_key(project: Project) -> str:
    """The project's key, made on first use."""
    path = project.private / _FILE
    if not path.exists():
        with project.lock():
            if not path.exists():
                key = f"{PREFIX}{project.id}_{secrets.token_hex(24)}"
                project.write_private(_FILE, _Record(root=str(project.root), key=key))
    return documents.read_model(path, _Record).key


def folders_with_keys() -> Iterator[Path]:
    """A server makes a project's key as soon as it finds the project in use."""
    for path in private_folders().glob(f"*/{_FILE}"):
        # A damaged record is reported by its own project, and must not hide the others.
        with suppress(AnnotaskError, OSError):
            yield Path(documents.read_model(path, _Record).root)


def project_of(key: str) -> Path | None:
    """The folder that a key opens. None for a key that we did not issue."""
    if not (parts := re.fullmatch(rf"{PREFIX}([0-9a-f]{{16}})_[0-9a-f]+", key)):
        return None
    record = documents.read_model(private_folder(parts[1]) / _FILE, _Record)
    return Path(record.root) if secrets.compare_digest(record.key.encode(), key.encode()) else None
