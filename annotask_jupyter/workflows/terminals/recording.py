"""Keeps each terminal's transcript, from its events and from its agent's own log."""

import logging
import os
import threading
import time
from collections import defaultdict
from collections.abc import Callable
from contextlib import suppress
from functools import partial
from typing import Any

from annotask_jupyter.agents.clis import codex
from annotask_jupyter.core.errors import AnnotaskError
from annotask_jupyter.core.jsonio import Json
from annotask_jupyter.core.project import Project
from annotask_jupyter.core.redaction import redact_text, secrets_in
from annotask_jupyter.insights.conversations.transcripts import Transcripts
from annotask_jupyter.insights.conversations.writing import Writer
from annotask_jupyter.terminals import records
from annotask_jupyter.terminals.hooks import SESSION_ID
from annotask_jupyter.terminals.model import timestamp
from annotask_jupyter.terminals.scrollback import plain
from annotask_jupyter.workflows.redacting import known_secrets

Step = Callable[[Writer], None]
# A shell's user may start Claude Code there, with hooks of their own.
_RECORDED = ("claude-code", "codex", "shell")
_GATHER_SECONDS = 0.2
# A CLI writes its log a little after its hook, so the log is read again after these times.
_AGAIN_SECONDS = (0.5, 1.5, 5.0)
_MAX_PATH = 4096


class Recorder:
    """It works on a thread of its own, which lasts while there is work."""

    def __init__(self, project: Project) -> None:
        self._project = project
        self._transcripts = project.service(Transcripts)
        self._secrets = secrets_in(os.environ)
        self._terminals: dict[str, Json] = {}
        self._steps: defaultdict[str, list[Step]] = defaultdict(list)
        self._again: dict[str, list[float]] = {}
        self._guard = threading.Lock()
        self._closing = threading.Event()
        self._thread: threading.Thread | None = None
        self._unsubscribe = project.events.subscribe(self._hear)

    def catch_up(self) -> None:
        """Read what agents logged while a server that has died was not listening."""
        try:
            known = records.read(self._project)
        except AnnotaskError:
            return  # the list of terminals shows why
        for record in known.values():
            if record.lifecycleState == "stale" and record.agentProvider in _RECORDED:
                self._queue(record.terminalId, partial(self._note_terminal, record.shown()))

    def close(self) -> None:
        self._unsubscribe()
        self._closing.set()
        if thread := self._thread:
            thread.join()

    def _hear(self, name: str, data: Any) -> None:
        if name == "terminal-updated" and (shown := data["snapshot"])["agentProvider"] in _RECORDED:
            self._terminals[shown["terminalId"]] = shown
            self._queue(shown["terminalId"], partial(self._note_terminal, shown))
        elif name == "terminal-deleted":
            self._terminals.pop(data["terminalId"], None)
        elif name == "terminal-state-changed" and (state := data["agentRuntimeState"]):
            at = timestamp()
            self._queue_if_known(data, lambda writer: writer.add_event("state_change", at, state=state))
        elif name == "agent-hook" and not data["payload"].get("agent_id"):
            session, log = (str(data["payload"].get(key) or "") for key in ("session_id", "transcript_path"))
            self._queue_if_known(data, partial(self._note_session, session, log))

    def _queue_if_known(self, about: Json, step: Step) -> None:
        if shown := self._terminals.get(about["terminalId"]):
            self._queue(about["terminalId"], partial(_describe, shown), step)

    def _queue(self, terminal_id: str, *steps: Step) -> None:
        with self._guard:
            self._steps[terminal_id] += steps
            self._again[terminal_id] = [time.monotonic() + wait for wait in _AGAIN_SECONDS]
            if not self._thread:
                self._thread = threading.Thread(target=self._work, name="annotask-recorder", daemon=True)
                self._thread.start()

    def _work(self) -> None:
        while True:
            is_closing = self._closing.wait(_GATHER_SECONDS)
            with self._guard:
                if not self._again:
                    self._thread = None
                    return
                due, self._steps = self._steps, defaultdict(list)
                for terminal_id, times in self._again.copy().items():
                    later = [] if is_closing else [one for one in times if one > time.monotonic()]
                    if later != times:
                        due.setdefault(terminal_id, [])
                        self._again[terminal_id] = later
                    if not later:
                        del self._again[terminal_id]
            for terminal_id, steps in due.items():
                self._save(terminal_id, steps)

    def _save(self, terminal_id: str, steps: list[Step]) -> None:
        try:
            with self._transcripts.writing(terminal_id) as writer:
                for step in steps:
                    step(writer)
                self._read_log(writer)
        except Exception:  # the other terminals must still be recorded
            logging.getLogger(__name__).exception("The transcript of %s was not saved", terminal_id)

    def _read_log(self, writer: Writer, *, has_ended: bool = False) -> None:
        state = writer.state
        if state.session and not state.log and writer.summary.agentProvider == "codex":
            state.log = str(codex.session_log(state.session) or "")
        # A key may have been saved since. If its file is damaged, those that were known still hold.
        with suppress(AnnotaskError):
            self._secrets = known_secrets(self._project)
        writer.read_log(lambda text: redact_text(plain(text), self._secrets), has_ended=has_ended)

    def _leave_session(self, writer: Writer) -> None:
        """Whatever is added to its log from now on was said elsewhere."""
        self._read_log(writer, has_ended=True)
        writer.state.session = writer.state.log = ""

    def _note_session(self, session: str, log: str, writer: Writer) -> None:
        state = writer.state
        session = session if SESSION_ID.fullmatch(session) else ""
        log = log if os.path.isabs(log) and log.endswith(".jsonl") and len(log) < _MAX_PATH else ""
        if session not in ("", state.session) or log not in ("", state.log):
            session = session or os.path.basename(log).removesuffix(".jsonl")
            self._leave_session(writer)
            state.session, state.log = session, log

    def _note_terminal(self, shown: Json, writer: Writer) -> None:
        state, summary = writer.state, writer.summary
        if not (start := shown.get("startedAt")):
            return
        if start != state.start:
            self._leave_session(writer)
            _describe(shown, writer)
            state.start, summary.endedAt = start, None
            writer.add_event("session_start", start)
        if summary.endedAt:
            summary.title = summary.title and redact_text(shown["tentacleName"])
            return
        _describe(shown, writer)
        if shown["lifecycleState"] != "running":
            self._leave_session(writer)
            summary.endedAt = shown.get("endedAt") or timestamp()
            how = {"exitCode": shown.get("exitCode"), "signal": shown.get("exitSignal")}
            writer.add_event("session_end", summary.endedAt, reason=shown.get("lifecycleReason"), **how)


def _describe(shown: Json, writer: Writer) -> None:
    summary = writer.summary
    summary.title, summary.agentProvider = redact_text(shown["tentacleName"]), shown["agentProvider"]
    summary.tentacleId, summary.taskId = shown["tentacleId"], shown.get("taskId")
