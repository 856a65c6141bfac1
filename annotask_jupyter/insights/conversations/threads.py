"""Tasks' threads, read as conversations."""

import os
from collections.abc import Iterator
from contextlib import suppress
from datetime import UTC, datetime
from typing import get_args

from annotask_jupyter.core import documents
from annotask_jupyter.core.errors import AnnotaskError
from annotask_jupyter.core.jsonio import Json
from annotask_jupyter.core.project import Project
from annotask_jupyter.insights.conversations.matching import folded
from annotask_jupyter.insights.conversations.model import (
    ConversationEvent,
    ConversationSummary,
    ConversationTurn,
    Role,
    preview,
)
from annotask_jupyter.insights.conversations.speech import iso
from annotask_jupyter.tasks.files import is_plain_id
from annotask_jupyter.tasks.store import TaskStore
from annotask_jupyter.tasks.threads import Threads

PREFIX = "thread:"
_ROLES = get_args(Role)


def _turn(message: Json) -> ConversationTurn:
    at, provider = "", message.get("providerId")
    with suppress(KeyError, TypeError, ValueError, OverflowError, OSError):
        at = iso(datetime.fromtimestamp(message["ts"] / 1000, UTC))
    return ConversationTurn(
        turnId=message["id"],
        role=message["role"] if message.get("role") in _ROLES else "system",
        content=message["content"],
        startedAt=at,
        endedAt=at,
        agentProvider=provider if isinstance(provider, str) else None,
    )


class TaskThread:
    """As it was at one moment."""

    def __init__(self, project: Project, task_id: str) -> None:
        thread = project.service(Threads).read(task_id)
        self._turns = [_turn(one) for one in thread.messages if isinstance(one.get("content") or None, str)]
        self._folded = b"\n".join(folded(turn.content) for turn in self._turns)
        self.summary = ConversationSummary(
            sessionId=PREFIX + task_id, taskId=task_id, skippedRows=len(thread.damage)
        )
        for turn in self._turns:
            self.summary.note_turn(turn)
            self.summary.agentProvider = turn.agentProvider or self.summary.agentProvider

    def turns(self, start: int = 0, end: int | None = None) -> list[ConversationTurn]:
        return self._turns[start:end]

    def events(self) -> list[ConversationEvent]:
        return []

    def matches(self, needle: bytes) -> Iterator[int]:
        """The indexes of the turns that hold it, newest first."""
        text, end, index = self._folded, len(self._folded), len(self._turns) - 1
        while (found := text.rfind(needle, 0, end)) >= 0:
            yield (index := index - text.count(b"\n", found, end))
            end, index = max(0, text.rfind(b"\n", 0, found)), index - 1


class TaskThreads:
    """A thread is rewritten in place, so it is read again whenever its file has changed."""

    def __init__(self, project: Project) -> None:
        self._project = project
        self._folder = project.store / "conversations"
        self._known: dict[str, tuple[object, TaskThread]] = {}

    def get(self, task_id: str) -> TaskThread | None:
        if not is_plain_id(task_id) or not (
            signature := documents.signature(f"{self._folder}/{task_id}.jsonl")
        ):
            return None
        if not (known := self._known.get(task_id)) or known[0] != signature:
            known = self._known[task_id] = signature, TaskThread(self._project, task_id)
        return known[1]

    def all(self) -> Iterator[TaskThread]:
        names = os.listdir(self._folder) if self._folder.is_dir() else []
        task_ids = {name.removesuffix(".jsonl") for name in names}
        for gone in self._known.copy().keys() - task_ids:
            self._known.pop(gone, None)
        return filter(None, map(self.get, task_ids))

    def title(self, task_id: str) -> str:
        with suppress(AnnotaskError):
            task = self._project.service(TaskStore).get(task_id, archived=True).task()
            return preview(str(task.get("description") or "").strip().partition("\n")[0]) or task_id
        return task_id
