"""A swarm and its workers, as clients ask for them and see them."""

from typing import Annotated, Literal

from pydantic import Field

from annotask_jupyter.core.models import Model
from annotask_jupyter.deck.model import TentacleRef, TodoRef
from annotask_jupyter.terminals.model import WorkspaceMode

MAX_ITEMS, USUAL_WORKERS = 100, 9

WorkerProvider = Literal["claude-code", "codex", "opencode", "copilot"]
WorkerMode = Literal["default", "bypass"]
WorkerState = Literal[
    "queued", "starting", "working", "waiting", "paused", "blocked", "review", "accepted", "elsewhere"
]


class AgentChoice(Model):
    agentProvider: WorkerProvider = "claude-code"
    permissionMode: WorkerMode = "default"


class StartSwarm(TentacleRef, AgentChoice):
    workspaceMode: WorkspaceMode = "worktree"
    todoItemIndices: list[Annotated[int, Field(strict=True)]] | None = Field(None, max_length=10_000)
    """Without it, every open todo that no agent has and that is not in review."""
    expectedKeys: list[str] | None = None
    """The key that you saw at each of those indices. Without it, the list you were last sent is compared."""
    maxWorkers: int | None = Field(default=None, ge=1, le=32)
    """How many work at once: 9 in worktrees, and in the shared folder as many as runs may."""


class Solve(TodoRef, AgentChoice):
    workspaceMode: WorkspaceMode = "shared"


class Steer(TentacleRef):
    taskId: str | None = None
    """Only the worker of this task."""


class Assignment(Model):
    terminalId: str
    """The terminal is made when the worker's turn comes."""
    todoIndex: int
    """Where the todo was when it was handed out."""
    todoText: str
    taskId: str


class ShownWorker(Assignment):
    tentacleId: str
    state: WorkerState
    """`waiting` is for the user, in the terminal. `elsewhere` means that another agent has the task."""
    detail: str
    """Why it waits, is paused or is blocked."""
    hasTerminal: bool
    takesFeedback: bool
    """A denial or an answer sets it to work again."""


class Swarm(Model):
    tentacleId: str
    workers: list[ShownWorker]


class WorkerOfTask(Model):
    worker: ShownWorker | None


class StartedSwarm(Model):
    tentacleId: str
    parentTerminalId: None = None
    """The server coordinates, so there is no parent terminal."""
    coordinator: str
    """The channel to which workers send `DONE: …` or `BLOCKED: …`."""
    workers: list[Assignment]


class Solving(Model):
    terminalId: str
    tentacleId: str
    itemIndex: int
    workspaceMode: WorkspaceMode
    taskId: str
