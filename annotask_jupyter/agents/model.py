"""The shapes of runs."""

from typing import Annotated, Literal

from pydantic import Field

from annotask_jupyter.agents.events import ProblemKind
from annotask_jupyter.agents.provider import Effort, Mode, ProviderId
from annotask_jupyter.core.models import Model
from annotask_jupyter.tasks.model import TaskRef, TokenUsage

RunState = Literal["queued", "running", "checking", "done", "failed", "stopped"]
Cli = Literal["claude", "codex", "opencode", "copilot"]


class RunProblem(Model):
    cause: ProblemKind
    message: str


class Run(Model):
    id: str
    taskId: str | None = None
    scope: Literal["task", "init", "apply", "chat"] = "task"
    state: RunState
    providerId: ProviderId
    model: str = ""
    mode: Mode
    resumed: bool = False
    inWorktree: bool = False
    queuedAt: int
    startedAt: int | None = None
    endedAt: int | None = None
    problem: RunProblem | None = None
    usage: TokenUsage | None = None

    @property
    def is_over(self) -> bool:
        return self.state in ("done", "failed", "stopped")


class Choices(Model):
    """What is left out comes from the task, its persona, then the settings."""

    providerId: ProviderId | None = None
    model: str | None = Field(default=None, max_length=200)
    effort: Effort | None = None
    mode: Mode | None = None
    worktree: bool = False
    """Work on a copy of your files, side by side with other such runs. A task that has one stays in it."""


class StartRun(TaskRef, Choices):
    message: str | None = Field(default=None, max_length=100_000)
    """A follow-up. It goes into the conversation, and to the agent when its present turn has ended."""


class Runs(Model):
    runs: list[Run]
    """All that are queued or at work, and each task's latest. Oldest first."""
    maxMode: Mode
    """The most that ANNOTASK_MAX_PERMISSION allows."""


class Queued(Model):
    runs: list[Run]
    left: int
    """How many waiting tasks did not fit in the queue."""


class RunRef(Model):
    run_id: str


class Spawn(Choices):
    """The body of POST agent/spawn. With `args`, the caller has made the command line."""

    cli: Cli | None = None
    taskId: str | None = None
    args: list[Annotated[str, Field(max_length=100_000)]] | None = Field(default=None, max_length=1000)
    stdin: str = ""
    env: dict[str, str] = Field(default_factory=dict)
