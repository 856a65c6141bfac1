"""The shapes of code intel."""

from typing import NamedTuple

from pydantic import Field

from annotask_jupyter.core.models import Model


class EditEvent(Model):
    """Fields with no value are left out."""

    ts: str
    """In ISO 8601."""
    sessionId: str
    """A terminal, an agent's own session or a task; `unknown` if nobody said."""
    tool: str
    """`review-round` for a file that a task's round changed."""
    file: str
    """As it was reported."""
    path: str | None = None
    """Relative to the project, also for a worktree's copy. A file outside the project has none."""
    taskId: str | None = None
    worktreeId: str | None = None
    agentSession: str | None = None
    """The agent's own id for its conversation. A terminal can hold several in turn."""
    toolUseId: str | None = None


class EditEvents(Model):
    events: list[EditEvent]
    """Oldest first."""
    total: int
    """How many there are, before `limit`."""
    skipped: int
    """Lines and files of the store that could not be read."""


class Edit(NamedTuple):
    """An event as it is counted."""

    at: int
    path: str | None
    session: str | None
    """What it is grouped by, to find the files that change together."""
    task_id: str | None = None
    in_worktree: bool = False


class Round(NamedTuple):
    started_at: int
    ended_at: int
    paths: tuple[str, ...]


class Outcome(NamedTuple):
    """How the reviewer received a task's first attempt."""

    at: int
    provider: str
    was_accepted: bool


class Work(NamedTuple):
    """What code intel needs of one task."""

    id: str
    type: str
    title: str
    status: str
    is_archived: bool
    rounds: tuple[Round, ...]
    outcome: Outcome | None


class FileEdits(Model):
    path: str
    edits: int
    sessions: int
    tasks: int
    lastAt: int


class Coupling(Model):
    path: str
    other: str
    together: int
    """How many sessions changed both."""
    either: int
    """How many changed at least one."""


class Acceptance(Model):
    name: str
    judged: int
    """Tasks that were accepted, or sent back at least once."""
    firstAttempt: int
    """Those of them that were accepted as they were first handed in."""


class CodeIntel(Model):
    edits: int
    sessions: int
    totalFiles: int
    files: list[FileEdits]
    """The most edited first."""
    coupling: list[Coupling]
    """Pairs that changed together at least twice, the most frequent first."""
    acceptance: Acceptance
    byProvider: list[Acceptance]
    byType: list[Acceptance]
    outside: int
    """Edits of files outside the project, which no other figure includes."""
    skipped: int
    """Lines and files of the store that could not be read."""
    isEmpty: bool
    """Whether nothing has been recorded at any time."""


class FileTask(Model):
    id: str
    title: str
    type: str
    status: str
    archived: bool
    edits: int
    lastAt: int


class FileIntel(Model):
    path: str
    exists: bool
    edits: int
    totalTasks: int
    tasks: list[FileTask]
    """The latest first."""
    coupling: list[Coupling]


class Period(Model):
    days: int | None = Field(default=None, ge=1, le=36_600)
    """Only the last so many days."""
