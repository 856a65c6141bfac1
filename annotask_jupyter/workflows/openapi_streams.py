"""The routes that stay open, as OpenAPI describes them. No operation declares these."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Any

from annotask_jupyter.agents.model import Spawn
from annotask_jupyter.codebase.endpoints.model import Catalog
from annotask_jupyter.core.callers import Role
from annotask_jupyter.core.models import Empty, Model
from annotask_jupyter.design.report import Report
from annotask_jupyter.design.session_model import DesignSession
from annotask_jupyter.design.wireframe_model import Wireframe
from annotask_jupyter.tasks.messages import Message
from annotask_jupyter.tasks.model import TaskList, TasksChanged
from annotask_jupyter.terminals.model import AgentState, Terminal
from annotask_jupyter.workflows.init.model import InitState


@dataclass(frozen=True)
class Stream:
    name: str
    path: str
    description: str
    access: Role
    sends: Mapping[str, Any]
    """The type of each event's payload."""
    takes: Mapping[str, Any] = field(default_factory=dict)
    parameters: Mapping[str, str] = field(default_factory=dict)
    """Where each goes: in the path, the query or a header."""
    is_socket: bool = False
    body: type[Model] | None = None


class ScanLanded(Model):
    scannedAt: int


class CatalogChanged(Model):
    updatedAt: int


class RunStarted(Model):
    runId: str


class RunExited(Model):
    code: int | None
    signal: str | None


class TextFrame(Model):
    data: str


class StateFrame(Model):
    state: AgentState
    toolName: str | None = None


class RenameFrame(Model):
    tentacleName: str


class ResizeFrame(Model):
    cols: int
    rows: int


class SnapshotFrame(Model):
    snapshot: Terminal


class TerminalFrame(Model):
    terminalId: str


class StateChangedFrame(TerminalFrame):
    agentRuntimeState: AgentState | None
    toolName: str | None = None


STREAMS = (
    Stream(
        "events.socket",
        "/ws",
        "What happens in the project. Each frame is `{event, data, timestamp}`, with the payload in `data`."
        " With `deltas=1`, `tasks:changed` replaces `tasks:updated`, and the views' own events come too.",
        "agent",
        sends={
            "report:updated": Report,
            "report:current": Report | None,
            "changes:cleared": None,
            "tasks:updated": TaskList,
            "tasks:changed": TasksChanged,
            "designspec:updated": None,
            "components:updated": ScanLanded,
            "init:progress": InitState,
            "runtime-endpoints:updated": Catalog | CatalogChanged,
            "wireframe:updated": Wireframe | None,
            "session:updated": DesignSession | None,
        },
        takes={"report:updated": Report, "changes:cleared": Empty, "get:report": Empty},
        parameters={"deltas": "query"},
        is_socket=True,
    ),
    Stream(
        "terminals.socket",
        "/api/terminals/{terminal_id}/ws",
        "A terminal's input and output. Each frame is its payload plus `type`, the event's name."
        " With `acks=1`, answer each frame with `ack` once it is drawn.",
        "user",
        sends={
            "history": TextFrame,
            "output": TextFrame,
            "state": StateFrame,
            "rename": RenameFrame,
            "activity": Empty,
        },
        takes={"input": TextFrame, "resize": ResizeFrame, "ack": Empty},
        parameters={"terminal_id": "path", "acks": "query"},
        is_socket=True,
    ),
    Stream(
        "terminals.events",
        "/api/terminal-events/ws",
        "Changes to the list of terminals. Each frame is its payload plus `type`, the event's name.",
        "user",
        sends={
            "terminal-created": SnapshotFrame,
            "terminal-updated": SnapshotFrame,
            "terminal-deleted": TerminalFrame,
            "terminal-state-changed": StateChangedFrame,
            "terminal-channel-changed": TerminalFrame,
        },
        is_socket=True,
    ),
    Stream(
        "runs.spawn",
        "/api/agent/spawn",
        "Start an agent, and follow what it prints. A string payload is sent as it is, not as JSON.",
        "user",
        sends={"run": RunStarted, "stdout": str, "stderr": str, "error": str, "exit": RunExited},
        body=Spawn,
    ),
    Stream(
        "messages.stream",
        "/api/tasks/{task_id}/messages/stream",
        "Follow a task's conversation. Each new or changed message is an event.",
        "agent",
        sends={"message": Message},
        parameters={"task_id": "path", "after": "query", "Last-Event-ID": "header"},
    ),
)
