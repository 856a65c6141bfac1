"""What an agent's hooks change: its terminal's state, name and session, and when messages are delivered."""

import asyncio
import logging
import re
from functools import partial
from typing import Any

from annotask_jupyter.core.errors import AnnotaskError
from annotask_jupyter.core.jsonio import Json
from annotask_jupyter.core.models import Ok, OpenModel
from annotask_jupyter.core.operations import Call, Route, operation
from annotask_jupyter.core.project import Project
from annotask_jupyter.terminals.channels import LABEL, Channels
from annotask_jupyter.terminals.hook_pipe import HookPipe
from annotask_jupyter.terminals.live import LiveTerminal
from annotask_jupyter.terminals.manager import Terminals
from annotask_jupyter.terminals.model import AgentSession, Record, timestamp
from annotask_jupyter.terminals.scrollback import plain
from annotask_jupyter.terminals.tracking import Signs, Tracker

NAMES = (
    *("session-start", "user-prompt-submit", "pre-tool-use", "permission-request"),
    *("post-tool-use", "notification", "stop"),
)
_NAME_CHARACTERS, _MAX_SESSIONS = 50, 200
# It becomes an argument of the CLI.
SESSION_ID = re.compile(r"\w[\w-]{0,99}", re.ASCII)


def name_from(prompt: str) -> str:
    text = " ".join(plain(re.sub(r"</?pasted_content[^>]{0,40}>", "", prompt[:2000])).split())
    if len(text) <= _NAME_CHARACTERS:
        return text
    start = text[:_NAME_CHARACTERS]
    return f"{start.rpartition(' ')[0] or start[:-1]}…"


def _changes(record: Record, name: str, payload: Json) -> dict[str, Any]:
    changes: dict[str, Any] = {}
    if name == "user-prompt-submit":
        changes["promptedAt"] = timestamp()
        title = name_from(record.autoRenamePromptContext or str(payload.get("prompt") or ""))
        if record.awaitsBriefing:
            changes["awaitsBriefing"] = False
        elif record.nameOrigin == "generated" and title and not title.startswith(LABEL):
            changes |= {"tentacleName": title, "nameOrigin": "prompt"}
    session, known = str(payload.get("session_id") or ""), {one.id: one for one in record.sessions}
    if SESSION_ID.fullmatch(session):
        path = str(payload.get("transcript_path") or "")[:4096]
        if (
            session != record.agentSession
            or session not in known
            or path not in ("", known[session].transcriptPath)
        ):
            kept = known.get(session) or AgentSession(id=session, startedAt=timestamp())
            known[session] = kept.model_copy(update={"transcriptPath": path or kept.transcriptPath})
            changes |= {"agentSession": session, "sessions": list(known.values())[-_MAX_SESSIONS:]}
    return changes


class Hooks:
    """Use it only on the event loop."""

    def __init__(self, project: Project) -> None:
        self._project = project
        self._terminals = project.service(Terminals)
        self._trackers: dict[str, Tracker] = {}
        self._in_order = asyncio.Lock()
        self._noting: set[asyncio.Task[None]] = set()

    def follow(self, terminal: LiveTerminal, signs: Signs, prompt: str, pipe: HookPipe) -> None:
        report = partial(self.hear, terminal)
        tracker = self._trackers[terminal.id] = Tracker(terminal, signs, prompt, report)
        terminal.on_ready = partial(self._project.service(Channels).offer, terminal.id)
        terminal.on_end = partial(self._leave, tracker)
        pipe.listen(report, until=terminal.pty.exited)

    def hear(self, terminal: LiveTerminal, name: str, payload: Json) -> asyncio.Task[None] | None:
        """The state changes at once. The task ends when the record has changed too."""
        if name not in NAMES or not terminal.is_running:
            return None
        if tracker := self._trackers.get(terminal.id):
            if name == "user-prompt-submit" and (payload.get("prompt") or "") in (
                "",
                tracker.signs.placeholder,
            ):
                payload = payload | {"prompt": tracker.prompt}
            tracker.hear(name, payload)
        if mode := payload.get("permission_mode"):
            terminal.chosen_mode = (
                "bypass" if mode == "bypassPermissions" else "plan" if mode == "plan" else "default"
            )
        if name == "user-prompt-submit":
            terminal.audience.tell({"type": "activity"})
        self._noting.add(task := asyncio.create_task(self._note(terminal.id, name, payload)))
        task.add_done_callback(self._noting.discard)
        return task

    async def _note(self, terminal_id: str, name: str, payload: Json) -> None:
        async with self._in_order:
            try:
                # A session that has had no prompt cannot be resumed, so its start is not recorded.
                is_news = name == "user-prompt-submit" or (name == "stop" and payload.get("transcript_path"))
                if is_news and (changes := _changes(await self._terminals.get(terminal_id), name, payload)):
                    await self._terminals.update(terminal_id, changes)
            except (AnnotaskError, OSError) as error:
                logging.getLogger(__name__).warning("A hook of %s was not recorded: %s", terminal_id, error)
            self._project.events.emit(
                "agent-hook", {"terminalId": terminal_id, "name": name, "payload": payload}
            )

    def _leave(self, tracker: Tracker) -> dict[str, Any]:
        terminal = tracker.terminal
        del self._trackers[terminal.id]
        if tracker.never_began:
            return {"prompt": tracker.prompt}
        if tracker.lost_its_session and not terminal.ending and terminal.pty.exited.result().code:
            terminal.show("\r\n[That session is gone. Resume again to begin a new one.]")
            return {"agentSession": ""}
        return {}


class Hook(OpenModel):
    """The other fields are those of Claude Code's hook."""

    hook_name: str
    terminalId: str = ""
    """Or the `X-Octogent-Session` header, or `?octogent_session=`. A terminal's key names its own."""


@operation(
    "hooks.ingest",
    access="agent",
    only_tells=True,
    live=True,
    own_origin=True,
    route=Route("POST", "hooks/{hook_name}", max_body_bytes=1024 * 1024, session_field="terminalId"),
)
async def ingest(call: Call, args: Hook) -> Ok:
    """Tell of an event in the life of a terminal's agent. One for an unknown terminal is ignored."""
    if args.hook_name not in NAMES:
        raise AnnotaskError("not_found", f"hook_name: must be one of {', '.join(NAMES)}")
    terminals, caller = call.project.service(Terminals), call.caller
    if terminal := terminals.running(caller.terminal if caller.run else args.terminalId):
        if not caller.terminal:
            terminals.check_reach(caller, terminal.mode, terminal.id)
        if noting := call.project.service(Hooks).hear(terminal, args.hook_name, args.model_extra or {}):
            await asyncio.shield(noting)
    return Ok()
