"""Turns an agent's report of a tool's use into an event of the log."""

import os
from collections import deque
from pathlib import Path
from typing import Any

from annotask_jupyter.core.deferred import Deferred
from annotask_jupyter.core.jsonio import Json, as_object
from annotask_jupyter.core.models import now_ms
from annotask_jupyter.core.project import STORE_NAME, Project
from annotask_jupyter.insights.code_intel.log import UNKNOWN, EditLog, iso
from annotask_jupyter.insights.code_intel.model import EditEvent
from annotask_jupyter.terminals import records
from annotask_jupyter.terminals.model import Record

MAX_PATH = 4096
_MAX_NAME = 200
_PATH_FIELDS = ("file_path", "notebook_path", "path")
_EDITING_TOOLS = ("edit", "write", "multiedit", "notebookedit", "create")
# Each CLI puts a prefix of its own before these.
_CELL_TOOLS = ("annotask_edit_cell", "annotask_insert_cell", "annotask_delete_cell")
_BATCH_SECONDS = 0.1


def _text(value: object) -> str:
    return value[:_MAX_NAME] if isinstance(value, str) else ""


def file_in(payload: Json) -> str:
    named = map(as_object(payload.get("tool_input")).get, _PATH_FIELDS)
    return next((path for path in named if isinstance(path, str) and path.strip()), "")


def is_path(file: str) -> bool:
    return len(file) <= MAX_PATH and "\0" not in file


def _within(file: str, folders: list[Path]) -> str | None:
    """A relative path starts from the first folder."""
    absolute = Path(os.path.realpath(folders[0] / file))
    for folder in (Path(os.path.realpath(folder)) for folder in folders):
        if absolute != folder and absolute.is_relative_to(folder):
            relative = absolute.relative_to(folder)
            return None if {STORE_NAME, ".git"} & set(relative.parts) else relative.as_posix()
    return None


def event_of(
    place: Project,
    payload: Json,
    at: int,
    session_id: str,
    terminal: Record | None,
    task_id: str | None = None,
) -> EditEvent:
    file, agent_session = file_in(payload), _text(payload.get("session_id"))
    folder = Path(terminal.folder) if terminal else place.root
    return EditEvent(
        ts=iso(at),
        sessionId=_text(session_id) or agent_session or UNKNOWN,
        tool=_text(payload.get("tool_name")) or UNKNOWN,
        file=file,
        path=_within(file, [folder, place.main.root]),
        taskId=terminal.taskId if terminal else task_id,
        worktreeId=(terminal.worktreeId if terminal else place.worktree_id) or None,
        agentSession=agent_session or None,
        toolUseId=_text(payload.get("tool_use_id")) or None,
    )


class HookRecorder:
    """Hooks arrive on the event loop, so they are written in batches, from another thread."""

    def __init__(self, project: Project) -> None:
        self._project = project
        self._waiting: deque[tuple[int, str, Json]] = deque()
        self._writing = Deferred(self._write, _BATCH_SECONDS)
        project.events.subscribe(self._hear)

    def close(self) -> None:
        self._writing.close()

    def _hear(self, name: str, data: Any) -> None:
        if name != "agent-hook" or data["name"] != "post-tool-use":
            return
        payload = data["payload"]
        tool, file = _text(payload.get("tool_name")).lower(), file_in(payload)
        is_edit = tool in _EDITING_TOOLS or tool.endswith(_CELL_TOOLS)
        if is_edit and file and is_path(file) and payload.get("hook_event_name") != "PostToolUseFailure":
            kept = {key: _text(payload.get(key)) for key in ("tool_name", "session_id", "tool_use_id")}
            self._waiting.append((now_ms(), data["terminalId"], kept | {"tool_input": {"file_path": file}}))
            self._writing.request()

    def _write(self) -> None:
        """If the write fails, they wait for the next."""
        if not (batch := self._waiting.copy()):
            return
        terminals = records.read(self._project)
        events = [event_of(self._project, payload, at, key, terminals.get(key)) for at, key, payload in batch]
        self._project.service(EditLog).add(events)
        for _ in batch:
            self._waiting.popleft()
