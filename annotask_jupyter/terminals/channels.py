"""Messages between terminals. One waits until its agent is known to be idle, and is then pasted."""

import asyncio
import re
from collections.abc import Callable
from contextlib import suppress
from itertools import count
from typing import Any

from pydantic import PrivateAttr

from annotask_jupyter.core.callers import Caller, Mode
from annotask_jupyter.core.errors import AnnotaskError
from annotask_jupyter.core.models import Model
from annotask_jupyter.core.project import Project
from annotask_jupyter.terminals import records
from annotask_jupyter.terminals.live import LiveTerminal
from annotask_jupyter.terminals.manager import Terminals, rank
from annotask_jupyter.terminals.model import WAITING, timestamp
from annotask_jupyter.terminals.scrollback import BRACKETED_PASTE, plain

MAX_CHARACTERS, MAX_WAITING, MAX_DELIVERED = 16_000, 100, 100
MAX_UNATTENDED_TURNS = 50
"""Two agents that answer each other would otherwise spend tokens without end."""
LABEL = "[Channel message from "
_PASTE_CHARACTERS = 64_000
# A CLI takes an Enter that follows a paste at once for a part of it.
_ENTER_SECONDS = 0.25
_INVISIBLE = re.compile(r"[\x80-\x9f\u2028\u2029\u202a-\u202e\u2066-\u2069]")
_MENTION = re.compile(r"(?<![\w\\])@(?=\S)")


class ChannelMessage(Model):
    messageId: str
    fromTerminalId: str
    """`user` or `agent`, if no terminal sent it."""
    toTerminalId: str
    content: str
    timestamp: str
    delivered: bool = False
    _reach: Mode = PrivateAttr("bypass")
    """The highest mode that its sender may steer."""


Listener = Callable[[ChannelMessage, Caller], None]


def as_pasted(message: ChannelMessage) -> str:
    """Nothing in it can end the paste, pass for another sender's, or make the CLI attach a file."""
    content = _MENTION.sub(r"\\@", message.content).replace(LABEL, f"({LABEL[1:]}")
    return f"{LABEL}{message.fromTerminalId}]: {content}"


def _cleaned(content: str) -> str:
    if len(content) > MAX_CHARACTERS:
        advice = "Put the rest in a file, and name the file."
        raise AnnotaskError("validation_failed", f"content: at most {MAX_CHARACTERS} characters. {advice}")
    if not (text := _INVISIBLE.sub("", plain(re.sub(r"\r\n?", "\n", content))).strip()):
        raise AnnotaskError("validation_failed", "content: must not be blank")
    return text


class Channels:
    """Use it only on the event loop. The queues are in memory."""

    def __init__(self, project: Project) -> None:
        self._project = project
        self._terminals = project.service(Terminals)
        self._queues: dict[str, list[ChannelMessage]] = {}
        self._listeners: dict[str, Listener] = {}
        self._deliveries: dict[str, asyncio.Task[None]] = {}
        self._unsent: dict[str, list[ChannelMessage]] = {}
        """What was pasted without an Enter. It waits until a prompt shows that the user has sent it."""
        self._numbers = count(1)
        project.events.subscribe(self._on_event)

    def listen(self, address: str, callback: Listener) -> Callable[[], object]:
        """Make the server the recipient at `address`, until the returned call is made.

        The callback runs on the event loop. An AnnotaskError from it refuses the message.
        """
        self._listeners[address] = callback
        return lambda: self._listeners.pop(address, None)

    def messages(self, address: str) -> list[ChannelMessage]:
        return list(self._queues.get(address, ()))

    def waiting(self, address: str) -> list[ChannelMessage]:
        return [message for message in self.messages(address) if not message.delivered]

    async def read(self, caller: Caller, address: str) -> list[ChannelMessage]:
        """An agent reads its own channel, and those that it may write to."""
        if caller.role != "user" and caller.terminal != address:
            known = await self._project.in_thread(records.read, self._project)
            if address in known:
                self._terminals.check_reach(caller, known[address].permissionMode, address)
        return self.messages(address)

    async def send(self, caller: Caller, to: str, content: str, sender: str = "") -> ChannelMessage:
        """Only the user may name a `sender`. An agent's is the terminal of its key."""
        content = _cleaned(content)
        if to not in self._listeners:
            known = await self._project.in_thread(records.read, self._project)
            self._terminals.check_reach(caller, records.find(known, to).permissionMode, to)
        if len(self.waiting(to)) >= MAX_WAITING:
            raise AnnotaskError(
                "conflict", f"{MAX_WAITING} messages wait for {to}. Send more when it has read them."
            )
        message = ChannelMessage(
            messageId=f"msg-{next(self._numbers)}",
            fromTerminalId=caller.terminal or (sender if caller.role == "user" else "") or caller.role,
            toTerminalId=to,
            content=content,
            timestamp=timestamp(),
        )
        message._reach = self._terminals.mode_of(caller)
        if listener := self._listeners.get(to):
            listener(message, caller)
            message.delivered = True
        self._queues.setdefault(to, []).append(message)
        self._changed(to)
        if caller.role == "user" and (terminal := self._terminals.running(to)):
            terminal.unattended_turns = 0
        self.offer(to)
        return message

    def offer(self, terminal_id: str) -> None:
        """Deliver what waits, if the agent is idle and nobody is typing to it."""
        terminal = self._terminals.running(terminal_id)
        if not terminal or terminal.draft or terminal.is_settling:
            return
        if (
            terminal.state == "idle"
            and terminal.unattended_turns < MAX_UNATTENDED_TURNS
            and not _obstacle(terminal)
        ):
            # The user may have raised its mode since a message was sent.
            mode = max(rank(terminal.mode), rank(terminal.chosen_mode))
            self._begin(terminal, [one for one in self.waiting(terminal.id) if rank(one._reach) >= mode])

    async def deliver(self, terminal_id: str) -> None:
        """The user's word that the agent is ready for what waits."""
        if not (terminal := self._terminals.running(terminal_id)):
            await self._terminals.get(terminal_id)
            raise AnnotaskError("conflict", f"{terminal_id} is not running. Start or resume it first.")
        if obstacle := _obstacle(terminal):
            raise AnnotaskError("conflict", f"{terminal_id} {obstacle}")
        terminal.unattended_turns = 0
        self._begin(terminal, self.waiting(terminal_id))
        if delivery := self._deliveries.get(terminal_id):
            await asyncio.shield(delivery)

    def _begin(self, terminal: LiveTerminal, messages: list[ChannelMessage]) -> None:
        if terminal.id not in self._deliveries and messages:
            self._deliveries[terminal.id] = asyncio.create_task(self._paste(terminal, messages))

    async def _paste(self, terminal: LiveTerminal, messages: list[ChannelMessage]) -> None:
        batch, size = [], 0
        for message in messages:
            if (size := size + len(message.content)) <= _PASTE_CHARACTERS:
                batch.append(message)
        unsent = self._unsent.pop(terminal.id, [])
        in_box = unsent if terminal.draft else []
        text = "\n" * bool(in_box) + "\n".join(as_pasted(one) for one in batch if one not in in_box)
        with suppress(AnnotaskError):  # it has ended, and the messages wait for its next start
            terminal.pty.write(f"\x1b[200~{text}\x1b[201~".encode())
            terminal.draft += text
            await asyncio.sleep(_ENTER_SECONDS)
            # If a question has come up meanwhile, Enter would answer it. The text stays for the user to send.
            if _obstacle(terminal):
                self._unsent[terminal.id] = batch
            else:
                terminal.pty.write(b"\r")
                terminal.draft = ""
                terminal.unattended_turns += 1
                terminal.set_state(terminal.state and "processing")
                self._mark_delivered(terminal.id, batch)
        del self._deliveries[terminal.id]

    def _mark_delivered(self, address: str, messages: list[ChannelMessage]) -> None:
        for message in messages:
            message.delivered = True
        self._changed(address)

    def _changed(self, address: str) -> None:
        old = {
            one.messageId for one in [one for one in self.messages(address) if one.delivered][:-MAX_DELIVERED]
        }
        if old:
            self._queues[address] = [one for one in self.messages(address) if one.messageId not in old]
        change = {"terminalId": address, "waiting": len(self.waiting(address))}
        self._project.events.emit("terminal-channel-changed", change)

    def _on_event(self, name: str, data: Any) -> None:
        if name == "terminal-deleted":
            self._queues.pop(data["terminalId"], None)  # its id may be given to another
            self._unsent.pop(data["terminalId"], None)
        elif name == "agent-hook" and data["name"] == "user-prompt-submit":
            address, prompt = data["terminalId"], data["payload"].get("prompt")
            unsent = self._unsent.pop(address, [])
            # Some CLIs do not say what was sent, and then it was what stood in the box.
            if sent := [one for one in unsent if prompt is None or as_pasted(one) in str(prompt)]:
                self._mark_delivered(address, sent)


def _obstacle(terminal: LiveTerminal) -> str | None:
    if terminal.provider == "shell":
        return "is a shell, which would run the message as a command. Read it here instead."
    if terminal.state in WAITING:
        return "is asking a question, which the message would answer. Answer it first."
    if not terminal.scrollback.modes.get(BRACKETED_PASTE):
        return "is not ready for a paste. Try again when its agent shows its prompt."
    return None
