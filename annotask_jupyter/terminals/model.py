"""A terminal as clients see it, and as it is recorded."""

from datetime import UTC, datetime, timedelta
from typing import Annotated, Literal

from pydantic import AfterValidator, Field

from annotask_jupyter.core.callers import Mode
from annotask_jupyter.core.jsonio import Json
from annotask_jupyter.core.models import Model, not_blank
from annotask_jupyter.core.names import Name

AgentProvider = Literal["claude-code", "codex", "opencode", "copilot", "shell"]
WorkspaceMode = Literal["shared", "worktree"]
NameOrigin = Literal["generated", "user", "prompt"]
Lifecycle = Literal["registered", "running", "stopped", "exited", "stale"]
Reason = Literal[
    "operator_stop", "operator_kill", "session_close", "pty_exit", "orphaned_process", "missing_process"
]
AgentState = Literal["idle", "processing", "waiting_for_permission", "waiting_for_user"]
WAITING: tuple[AgentState, ...] = ("waiting_for_permission", "waiting_for_user")
Title = Annotated[str, Field(max_length=200), AfterValidator(not_blank), AfterValidator(str.strip)]

_RECENT_PROMPT = timedelta(days=2)


def timestamp(ago: timedelta = timedelta()) -> str:
    return (datetime.now(UTC) - ago).isoformat(timespec="milliseconds").replace("+00:00", "Z")


class TerminalRef(Model):
    terminal_id: Name


class _Shared(Model):
    terminalId: str
    tentacleId: str
    tentacleName: str
    """The terminal's own name."""
    workspaceMode: WorkspaceMode
    agentProvider: AgentProvider
    permissionMode: Mode
    folder: str
    """Where its program runs."""
    createdAt: str
    lifecycleState: Lifecycle
    worktreeId: str | None = None
    taskId: str | None = None
    """The task that it works on. Its key can change no other."""
    parentTerminalId: str | None = None
    lifecycleReason: Reason | None = None
    lifecycleUpdatedAt: str | None = None
    processId: int | None = None
    startedAt: str | None = None
    endedAt: str | None = None
    exitCode: int | None = None
    exitSignal: int | None = None


class Terminal(_Shared):
    """Fields with no value are left out."""

    label: str
    state: Literal["live", "stopped", "exited", "stale"]
    hasUserPrompt: bool
    agentRuntimeState: AgentState | None = None
    toolName: str | None = None


class ProcessId(Model):
    pid: int
    created: float
    """A pid alone may since have been given to another process."""


class AgentSession(Model):
    id: str
    transcriptPath: str = ""
    """As the agent's hook named it. Check it before reading it."""
    startedAt: str


class Record(_Shared):
    nameOrigin: NameOrigin
    prompt: str = ""
    """It is given once: to the first start, or the next if that ended at the question of trust."""
    promptedAt: str | None = None
    agentSession: str = ""
    """The agent's own id for its conversation, by which it is resumed."""
    sessions: list[AgentSession] = []  # noqa: RUF012
    """Each conversation that the terminal has held, oldest first."""
    autoRenamePromptContext: str = ""
    """What to take its name from, in place of the first prompt."""
    awaitsBriefing: bool = False
    """Its next prompt is the one that all of a tentacle's agents get, which makes no name."""
    mark: str = ""
    """Each process of the last start has it in its environment."""
    leader: ProcessId | None = None
    server: ProcessId | None = None

    @property
    def has_ended(self) -> bool:
        return self.lifecycleState not in ("registered", "running")

    def shown(self, state: AgentState | None = None, tool: str | None = None) -> Json:
        """In the shape of Terminal."""
        shown = self.model_dump(include=set(_Shared.model_fields)) | {
            "label": self.terminalId,
            "state": self.lifecycleState if self.has_ended else "live",
            "hasUserPrompt": (self.promptedAt or "") > timestamp(_RECENT_PROMPT),
            "agentRuntimeState": state,
            "toolName": tool,
        }
        return {field: value for field, value in shown.items() if value is not None}
