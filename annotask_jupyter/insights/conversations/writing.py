"""Adds to a transcript: the terminal's events, and what is new in its agent's log."""

import os
import re
from collections import defaultdict
from collections.abc import Callable
from datetime import UTC, datetime
from hashlib import blake2b
from typing import Any, BinaryIO

from annotask_jupyter.core import documents, jsonio
from annotask_jupyter.insights.conversations import speech
from annotask_jupyter.insights.conversations.matching import folded
from annotask_jupyter.insights.conversations.model import ConversationTurn, preview
from annotask_jupyter.insights.conversations.transcript import ENDS, STATE, Part, Transcript
from annotask_jupyter.insights.log_lines import LogLines, open_log

# The newest turn is written whole at each save, so an answer of hours is cut into several.
_MERGED_CHARACTERS = 100_000
_KEY_BYTES = 8


class Writer:
    """Nothing counts until `commit`."""

    def __init__(self, before: Transcript) -> None:
        self.state = before.state.model_copy(deep=True)
        self.summary = self.state.summary
        self._before = before
        self._added: defaultdict[Part, bytearray] = defaultdict(bytearray)
        self._heard: set[bytes] | None = None

    def add_event(self, kind: str, at: str, **details: Any) -> None:
        summary = self.summary
        summary.eventCount += 1
        summary.note_time(at)
        event = {"eventId": f"{summary.sessionId}:{summary.eventCount}", "timestamp": at, "type": kind}
        event |= summary.model_dump(include={"sessionId", "tentacleId"}) | details
        self._add("events.jsonl", jsonio.encode(jsonio.without_empties(event)) + b"\n")

    def say(self, role: speech.Speaker, text: str, at: str) -> None:
        newest, session = self.state.newest, self.state.session or None
        is_same_answer = newest and role == newest.role == "assistant" and newest.agentSession == session
        if newest and is_same_answer and len(newest.content) < _MERGED_CHARACTERS:
            newest.content, newest.endedAt = f"{newest.content}\n\n{text}", at
            self.summary.note_turn(newest, is_new=False)
            return
        if newest:
            turn_end = self._add("turns.jsonl", jsonio.encode(newest) + b"\n")
            self._add(
                "ends.bin", ENDS.pack(turn_end, self._add("folded.txt", folded(newest.content) + b"\n"))
            )
        self.state.newest = ConversationTurn(
            turnId=f"turn-{self.summary.turnCount + 1}",
            role=role,
            content=text,
            startedAt=at,
            endedAt=at,
            agentSession=session,
            agentProvider=self.summary.agentProvider,
        )
        self.summary.note_turn(self.state.newest)

    def read_log(self, clean: Callable[[str], str], *, has_ended: bool = False) -> None:
        """`clean` takes out what may not be stored. Until it `has_ended`, a torn line may be finished."""
        self.summary.title = clean(self.summary.title)  # it may be the start of a prompt
        if not os.path.isfile(path := self.state.log):
            return
        try:
            with open_log(path) as file:
                for line in (lines := LogLines(file, _resumable(file, self.state.offsets.get(path, 0)))):
                    self._hear(line, clean)
        except OSError as error:
            self.summary.problem = f"The agent's log cannot be read: {error}"
            return
        self.summary.problem = None
        self.summary.skippedRows += lines.oversized + (has_ended and lines.is_torn)
        self.state.offsets[path] = lines.offset

    def commit(self) -> None:
        if self.state == self._before.state:
            return
        documents.make_folder(folder := self._before.folder)
        for name, data in self._added.items():
            (folder / name).touch(0o600)
            documents.append_bytes(folder / name, bytes(data), self._before.state.sizes.get(name, 0))
        documents.write_bytes(folder / STATE, jsonio.encode(self.state), 0o600)

    def _hear(self, line: bytes, clean: Callable[[str], str]) -> None:
        try:
            said = speech.utterances(
                line, speech.codex if self.summary.agentProvider == "codex" else speech.claude
            )
        except ValueError:
            self.summary.skippedRows += 1
            return
        for one in filter(self._is_news, said):
            text = clean(one.text).strip()
            if one.tool:  # it is cleaned before it is cut, since half a secret is not recognised
                text = _tool_line(preview(clean(one.tool)), preview(text))
            if text:
                self.say(one.role, text, one.at or speech.iso(datetime.now(UTC)))

    def _add(self, name: Part, data: bytes) -> int:
        self._added[name] += data
        self.state.sizes[name] = size = self.state.sizes.get(name, 0) + len(data)
        return size

    def _is_news(self, said: speech.Utterance) -> bool:
        """A fork begins with a copy of its parent's rows, and a log that was rewritten is read again."""
        if self._heard is None:
            keys = self._before.part("heard.bin")
            self._heard = {keys[at : at + _KEY_BYTES] for at in range(0, len(keys), _KEY_BYTES)}
        key = blake2b(f"{said.source_id}\n{said.role}\n{said.text}".encode(), digest_size=_KEY_BYTES).digest()
        if said.source_id and key in self._heard:
            return False
        self._heard.add(key)
        self._add("heard.bin", key)
        return True


def _tool_line(tool: str, detail: str) -> str:
    """As code, or Markdown would take the marks out of `rm *.a *.b` and `__init__.py`."""
    line = f"[{tool}: {detail}]" if detail else f"[{tool}]"
    fence = "`" * (1 + max(map(len, re.findall("`+", line)), default=0))
    return fence + line + fence


def _resumable(file: BinaryIO, offset: int) -> int:
    """The offset, unless it is no longer the start of a line."""
    file.seek(max(0, offset - 1))
    return offset if file.read(1) == b"\n" else 0
