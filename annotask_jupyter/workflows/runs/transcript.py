"""Turns a run's events into its task's conversation. Nothing leaves here before it is redacted."""

import os
import time
from collections.abc import Callable
from typing import Any

from annotask_jupyter.agents.events import Event, Problem, Text, ToolCall, ToolResult
from annotask_jupyter.agents.model import Run
from annotask_jupyter.core.jsonio import Json, as_object
from annotask_jupyter.core.models import now_ms
from annotask_jupyter.core.project import Project
from annotask_jupyter.core.redaction import held_back, redact_text
from annotask_jupyter.tasks.threads import Threads, new_message

MAX_TEXT, MAX_OUTPUT, MAX_SUMMARY, MAX_ITEMS, MAX_DEPTH = 200_000, 8000, 200, 50, 4
_SHOW_SECONDS = 0.03
# Each showing sends the whole message, so a long one is shown less often.
_SHOWN_CHARACTERS_A_SECOND = 500_000
_TELLING_FIELDS = ("command", "cmd", "path", "file_path", "filePath", "pattern", "file", "status")


class Transcript:
    """A message is a stretch of text and the tool calls that follow it. It is stored when it is whole."""

    def __init__(
        self, project: Project, task_id: str, run: Run, secrets: Callable[[], tuple[str, ...]]
    ) -> None:
        self._threads = project.service(Threads)
        self._task_id = task_id
        self._folder = f"{project.root}{os.sep}"
        self._signature = {"runId": run.id, "providerId": run.providerId, "model": run.model or None}
        self._secrets = secrets
        self._session: str | None = None
        self._head: Json | None = None
        self._text = ""
        self._blocks: list[Json] = []
        self._unanswered: dict[str, str] = {}
        """For each tool call with no result yet, its message."""
        self._has_news = False
        self._next_showing = 0.0

    def add(self, event: Event) -> None:
        if event.kind == "session":
            self._session = event.id[:200]
        elif event.kind == "text":
            self._add_text(event)
        elif event.kind == "tool_call":
            self._add_call(event)
        elif event.kind == "tool_result":
            self._add_result(event)
        elif event.kind == "notice":
            self.remark(event.text, {"notice": True})

    def report(self, problem: Problem) -> None:
        self.remark(problem.message, {"problem": {"cause": problem.cause}})

    def remark(self, text: str, fields: Json) -> None:
        self.store()
        content = self._clean(text, MAX_OUTPUT)
        self._threads.append(self._task_id, self._signed("system") | fields | {"content": content})

    def show(self) -> None:
        """Send the message under way to whoever is watching, if that is due."""
        if self._has_news and self._head and (now := time.monotonic()) >= self._next_showing:
            self._has_news = False
            self._next_showing = now + max(_SHOW_SECONDS, len(self._text) / _SHOWN_CHARACTERS_A_SECOND)
            held = 0 if self._blocks else held_back(self._text, self._secrets())
            self._threads.show(self._task_id, self._message(self._head, held) | {"isPartial": True})

    def store(self) -> None:
        if head := self._head:
            message = self._message(head, 0)
            self._head, self._text, self._blocks, self._has_news = None, "", [], False
            self._threads.append(self._task_id, message)

    def _signed(self, role: str) -> Json:
        fields = self._signature | {"sessionId": self._session, "role": role, "by": {"role": "agent"}}
        return {name: value for name, value in fields.items() if value}

    def _open(self) -> str:
        self._head, self._has_news = self._head or new_message(self._signed("assistant")), True
        return str(self._head["id"])

    def _message(self, head: Json, held: int) -> Json:
        text = self._clean(self._text[: len(self._text) - held], MAX_TEXT)
        blocks = [*([{"kind": "text", "text": text}] if text else []), *self._blocks]
        return head | {"content": text, "blocks": blocks, "lastEventAt": now_ms()}

    def _add_text(self, event: Text) -> None:
        if event.starts_message or self._blocks:
            self.store()
        if (self._head or event.text.strip()) and len(self._text) < 2 * MAX_TEXT:
            self._open()
            self._text += event.text

    def _add_call(self, call: ToolCall) -> None:
        self._unanswered[call.id] = self._open()
        fields = self._cleaned(call.input, MAX_DEPTH)
        about = next(filter(None, map(as_object(fields).get, _TELLING_FIELDS)), "")
        block = {"kind": "tool_call", "id": call.id[:200], "name": call.name[:200], "input": fields}
        self._blocks.append(block | {"summary": _one_line(str(about).removeprefix(self._folder))})

    def _add_result(self, result: ToolResult) -> None:
        output = self._clean(result.output, MAX_OUTPUT)
        block = {"kind": "tool_result", "toolUseId": result.id[:200], "summary": _one_line(output)}
        added = [block | {"raw": output, "isError": result.is_error}]
        if not (message_id := self._unanswered.pop(result.id, None)):
            return
        if not self._head or self._head["id"] != message_id:
            self._threads.patch(self._task_id, message_id, lambda old: {"blocks": old["blocks"] + added})
            return
        self._blocks += added
        self._has_news = True
        if message_id not in self._unanswered.values():
            self.store()

    def _clean(self, text: str, limit: int) -> str:
        # It is cut after it is redacted, so that no secret is cut in two.
        clean = redact_text(text[: 2 * limit], self._secrets())
        return clean if len(text) <= limit else f"{clean[:limit]}\n[cut after {limit:,} characters]"

    def _cleaned(self, value: Any, depth: int) -> Any:
        if not isinstance(value, dict | list):
            return self._clean(value, MAX_OUTPUT) if isinstance(value, str) else value
        if not depth:
            return "…"
        if isinstance(value, list):
            return [self._cleaned(item, depth - 1) for item in value[:MAX_ITEMS]]
        items = list(value.items())[:MAX_ITEMS]
        return {self._clean(name, MAX_SUMMARY): self._cleaned(item, depth - 1) for name, item in items}


def _one_line(text: str) -> str:
    return " ".join(text[: 4 * MAX_SUMMARY].split())[:MAX_SUMMARY]
