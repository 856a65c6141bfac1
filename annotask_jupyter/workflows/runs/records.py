"""What is kept of each task's runs. It is private, since a session's id is a way into that session."""

import hashlib
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path

from pydantic import Field

from annotask_jupyter.agents.model import Run
from annotask_jupyter.agents.provider import SESSIONS_FOLDER
from annotask_jupyter.core import documents
from annotask_jupyter.core.errors import AnnotaskError
from annotask_jupyter.core.jsonio import Json
from annotask_jupyter.core.locking import Hold
from annotask_jupyter.core.models import Model
from annotask_jupyter.core.project import Project


class SavedSession(Model):
    id: str = ""
    memory: Json = Field(default_factory=dict)
    heardAt: int = 0
    """The agent knows what happened to the task until then."""
    wasPlanning: bool = False
    """The agent was last told that it may only plan."""


class Record(Model):
    run: Run | None = None
    """The latest."""
    claimedFrom: str | None = None
    """The task's status before the run claimed it. Null while the run holds no claim."""
    isRaw: bool = False
    """Its agent claims the task itself, and goes on whatever the task's status."""
    sessions: dict[str, SavedSession] = Field(default_factory=dict)
    """By provider."""


def folder(project: Project) -> Path:
    return project.private / "runs"


def file_of(project: Project, task_id: str, ending: str) -> Path:
    return folder(project) / (hashlib.sha256(task_id.encode()).hexdigest()[:24] + ending)


def read(file: Path) -> Record:
    """A damaged record costs only its session."""
    with suppress(AnnotaskError):
        return documents.read_model(file, Record)
    return Record()


def load(project: Project, task_id: str) -> Record:
    return read(file_of(project, task_id, ".json"))


def save(project: Project, task_id: str, record: Record) -> None:
    project.write_private(f"runs/{file_of(project, task_id, '.json').name}", record)


def forget(project: Project, task_id: str) -> None:
    saved = {session.id for session in load(project, task_id).sessions.values()}
    for transcript in (project.private / SESSIONS_FOLDER).glob("*.jsonl"):
        if transcript.stem in saved:
            transcript.unlink(missing_ok=True)
    for ending in (".json", ".mode", ".wish"):
        file_of(project, task_id, ending).unlink(missing_ok=True)


def latest_runs(project: Project) -> Iterator[Run]:
    return (run for file in folder(project).glob("*.json") if (run := read(file).run))


def hold(project: Project, task_id: str) -> Hold:
    """A server has it while the task's run is queued or at work, and loses it if it dies."""
    return Hold(file_of(project, task_id, ".lock"))


def is_running(project: Project, task_id: str) -> bool:
    return hold(project, task_id).is_taken()


def held_files(project: Project) -> list[Path]:
    return list(folder(project).glob("*.lock"))
