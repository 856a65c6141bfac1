"""One start of a terminal's program: its PTY, its output, its clients and its agent's state."""

import asyncio
from collections.abc import Callable
from contextlib import suppress
from typing import TYPE_CHECKING, Any

from annotask_jupyter.core.events import Events
from annotask_jupyter.core.jsonio import Json
from annotask_jupyter.core.processes import Family
from annotask_jupyter.terminals.audience import Audience
from annotask_jupyter.terminals.model import AgentState, Reason, Record
from annotask_jupyter.terminals.pty import Pty
from annotask_jupyter.terminals.scrollback import Scrollback

if TYPE_CHECKING:
    import pexpect

MARK_VARIABLE = "ANNOTASK_TERMINAL_MARK"
_INTERRUPT = "\x03"


class LiveTerminal:
    """Use it only on the event loop. It outlives its program, so that the last output can be read."""

    def __init__(self, record: Record, child: "pexpect.spawn[bytes]", events: Events) -> None:
        self.id, self.start_id = record.terminalId, record.mark
        self.provider, self.mode = record.agentProvider, record.permissionMode
        self.scrollback = Scrollback()
        self.pty = Pty(child, self.show)
        self.audience = Audience(self._present, self.pty.set_reading)
        self.family = Family(self.pty.pid, (MARK_VARIABLE, record.mark))
        self.state: AgentState | None = None
        """None while nothing is known, as in a bare shell."""
        self.tool: str | None = None
        self.ending: Reason | None = None
        """Why we are ending it."""
        self.draft = ""
        """About what has been typed to the agent and not sent. A message must not be mixed into it."""
        self.unattended_turns = 0
        """How many turns messages have begun since the user last had a hand in it."""
        self.is_settling = False
        """The agent has begun a session, and may not yet have its input box."""
        self.chosen_mode = self.mode
        """The mode that the user has since chosen inside the agent."""
        self.on_ready: Callable[[], None] = lambda: None
        """Called when the agent may have become free for a message."""
        self.on_end: Callable[[], dict[str, Any]] = dict
        """Gives the last changes to the record."""
        self.on_output: list[Callable[[str], None]] = []
        self.on_typed: list[Callable[[str], None]] = []
        self._events = events
        self._grown = asyncio.Event()
        self.pty.exited.add_done_callback(lambda _: self._grown.set())

    @property
    def is_running(self) -> bool:
        return not self.pty.exited.done()

    def type(self, text: str) -> None:
        """Input from a person."""
        if text == _INTERRUPT:
            self.pty.drop_input()  # or it would wait behind a paste that nothing reads
        self.pty.write(text.encode())
        if "\r" in text:
            self.unattended_turns = 0
        for listener in self.on_typed:
            listener(text)

    def show(self, text: str) -> None:
        self.scrollback.add(text)
        self.audience.tell({"type": "output", "data": text})
        self._grown.set()
        for listener in self.on_output:
            listener(text)

    def set_state(self, state: AgentState | None, tool: str | None = None) -> None:
        if (state, tool) == (self.state, self.tool) or not self.is_running:
            return
        self.state, self.tool = state, tool
        self.audience.tell(self._state_frame())
        change = {"terminalId": self.id, "agentRuntimeState": state} | ({"toolName": tool} if tool else {})
        self._events.emit("terminal-state-changed", change)
        if state == "idle":
            self.on_ready()

    async def wait_for_output(self, position: int, seconds: float) -> None:
        if self.scrollback.end <= position and self.is_running:
            self._grown.clear()
            with suppress(TimeoutError):
                await asyncio.wait_for(self._grown.wait(), seconds)

    def _state_frame(self) -> Json:
        """The spec has no word for an unknown state."""
        frame = {"type": "state", "state": self.state or "idle"}
        return frame | ({"toolName": self.tool} if self.tool else {})

    def _present(self) -> list[Json]:
        history = [{"type": "history", "data": self.scrollback.replay()}] if self.scrollback.end else []
        return [*history, self._state_frame()]
