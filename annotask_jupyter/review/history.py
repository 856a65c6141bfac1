"""What is kept of a task's rounds, in `reviews/<task id>.json`."""

from contextlib import suppress
from itertools import islice
from typing import Literal

from pydantic import Field

from annotask_jupyter.core import documents
from annotask_jupyter.core.errors import AnnotaskError
from annotask_jupyter.core.jsonio import Json
from annotask_jupyter.core.models import Model
from annotask_jupyter.core.project import Project
from annotask_jupyter.core.walk import Reason
from annotask_jupyter.notebooks.store import Run
from annotask_jupyter.review.snapshots import Snapshot, Version
from annotask_jupyter.review.verdicts import Recheck
from annotask_jupyter.tasks.files import ChangeFeed, task_file

Doubt = Literal["overlap", "git", "mixed", "before_agent", "kernel"]
Action = Literal[
    "round", "accept", "progress", "revert", "redo", "keep", "picture", "verify", "check", "recheck"
]
# Rounds count from 1, so a step "undone" after round 0 is never standing and never redone.
SUPERSEDED = 0


class Step(Model):
    """How one path changed between two snapshots. None means that it was absent."""

    path: str
    before: Version | None
    after: Version | None
    doubt: Doubt | None = None
    """Why the change may not be this task's."""
    undone_after: int | None = None
    """The number of the newest round at the time it was undone."""
    derived: bool = False
    """Made by cutting other steps in two, to undo some of a notebook's cells."""


class Picture(Model):
    filename: str
    snapshot: str | None
    """The snapshot of the source that the page was showing."""
    takenAt: int
    laterEdits: bool
    """Whether the source had changed since the round ended."""


class CellFailure(Model):
    id: str
    index: int
    traceback: str


class DifferingCell(Model):
    id: str
    index: int
    saved: list[Json] | None = None
    """Its outputs, unless they were too large to keep. Untrusted: sanitise them."""
    fresh: list[Json] | None = None


class Verification(Model):
    path: str
    state: Literal["passed", "differs", "failed", "cancelled"]
    at: int
    total: int
    """How many code cells the notebook has."""
    message: str | None = None
    failure: CellFailure | None = None
    """The first cell that failed."""
    expectedErrors: list[str] = Field(default_factory=list)
    """The ids of cells that raised, as their `raises-exception` tag allows."""
    differing: list[DifferingCell] = Field(default_factory=list)
    """Cells whose outputs in the fresh kernel are not those in the notebook."""


class Check(Model):
    """A run of the project's own check command."""

    command: str
    state: Literal["waiting", "running", "passed", "failed", "timed_out", "not_run", "stopped"]
    waitsFor: str | None = None
    """The task whose agent is at work."""
    startedAt: int | None = None
    endedAt: int | None = None
    exitCode: int | None = None
    message: str | None = None
    output: str = ""
    """Redacted, and without its middle if it was long."""
    files: str | None = None
    """A digest of the project's files as the check left them."""
    changedMeanwhile: list[str] = Field(default_factory=list)
    """The first files that changed while it ran. They belong to no task."""
    laterEdits: bool = False
    """Whether it began on other files than the round had left."""
    changedSince: bool = False
    """Whether the files have changed since it ended. Worked out for an open task's last round only."""

    @property
    def is_pending(self) -> bool:
        return self.state in ("waiting", "running")

    @property
    def failed(self) -> bool:
        return self.state in ("failed", "timed_out")

    @property
    def summary(self) -> str:
        verdict = {
            "waiting": "waits until no agent is at work",
            "running": "is running",
            "passed": "passed",
            "failed": f"failed with exit code {self.exitCode}",
            "timed_out": "timed out",
            "not_run": "could not run",
            "stopped": "was stopped",
        }[self.state]
        since = "The files have changed since." if self.changedSince else None
        return " ".join(filter(None, (f"The check `{self.command}` {verdict}.", self.message, since)))


class RoundFacts(Model):
    number: int
    startedAt: int
    endedAt: int | None = None
    agent: str = ""
    outcome: str | None = None
    """The status that ended the round."""
    resolution: str | None = None
    feedback: str | None = None
    picture: Picture | None = None
    verification: Verification | None = None
    check: Check | None = None
    recheck: Recheck | None = None
    before: str | None = None
    after: str | None = None
    """The newest snapshot that the round has been followed to."""


class StoredRound(RoundFacts):
    steps: list[Step] = Field(default_factory=list)
    folders: list[Step] = Field(default_factory=list)
    between: list[str] = Field(default_factory=list)
    """The snapshots in mid-round that hold the steps' contents."""
    overlaps: list[str] = Field(default_factory=list)
    changed_unseen: list[str] = Field(default_factory=list)
    """Paths that changed but are left out of the snapshots."""
    runs: dict[str, dict[str, Run]] = Field(default_factory=dict)
    """For each changed notebook, the cells that our tool ran in this round."""
    left_out: dict[str, Reason] = Field(default_factory=dict)
    """The first hundred paths that its last snapshot does not hold."""
    gap: str | None = None
    """Why there is no snapshot of one end."""

    def reach(self, snapshot: Snapshot) -> None:
        self.after = snapshot.id
        self.left_out = {path: reason for path, (reason, _) in islice(snapshot.left_out.items(), 100)}

    @property
    def work(self) -> list[Step]:
        """What happened in the round, whatever has been undone since."""
        return [step for step in self.steps if not step.derived]


class History(Model):
    rounds: list[StoredRound] = Field(default_factory=list)
    kept: dict[str, dict[str, str]] = Field(default_factory=dict)
    """For each notebook, the cells that the reviewer has kept, with the hash that each had."""
    last_action: Action = "round"

    @property
    def steps(self) -> list[Step]:
        return [step for round_ in self.rounds for step in round_.steps]

    @property
    def has_open_round(self) -> bool:
        return bool(self.rounds) and self.rounds[-1].endedAt is None

    def finished_round(self, purpose: str) -> StoredRound:
        """The last one, to which evidence is attached."""
        if not self.rounds or self.has_open_round:
            raise AnnotaskError("conflict", f"task_id: this task has no finished round to {purpose}")
        return self.rounds[-1]

    def standing(self) -> list[Step]:
        return [step for step in self.steps if step.undone_after is None]

    def redoable(self) -> list[Step]:
        """A new round builds on what was undone before it, so that stays undone."""
        return [step for step in self.steps if step.undone_after == len(self.rounds)]


class Histories:
    def __init__(self, project: Project) -> None:
        self._project = project
        self._feed = ChangeFeed(project, "reviews", self._announce_outside_write)

    def load(self, task_id: str) -> History:
        return documents.read_model(task_file(self._project, "reviews", task_id), History)

    def save(self, task_id: str, history: History, action: Action) -> None:
        history.last_action = action
        path = task_file(self._project, "reviews", task_id)
        with self._feed.writing(task_id), self._project.changing(path):
            documents.write_json(path, history)
        self._announce(task_id, action)

    def _announce(self, task_id: str, action: Action) -> None:
        # Reading a review makes progress, so announcing that would make readers loop.
        if action != "progress":
            self._project.events.emit("review:updated", {"taskId": task_id, "reason": action})

    def _announce_outside_write(self, task_id: str) -> None:
        with suppress(AnnotaskError):
            self._announce(task_id, self.load(task_id).last_action)
