"""`terminals/:id/ws`, a terminal's input and output, and `terminal-events/ws`."""

import asyncio
from collections.abc import Callable
from contextlib import suppress
from datetime import UTC, datetime
from typing import Any

from tornado.websocket import WebSocketClosedError

from annotask_jupyter.core import jsonio
from annotask_jupyter.core.errors import AnnotaskError
from annotask_jupyter.server.socket import TERMINAL_EVENTS, Socket
from annotask_jupyter.terminals.audience import Viewer
from annotask_jupyter.terminals.live import LiveTerminal
from annotask_jupyter.terminals.manager import Terminals


class _UsersSocket(Socket):
    async def prepare(self) -> None:  # type: ignore[override]
        await super().prepare()
        if self.call.caller.role != "user":
            raise AnnotaskError("forbidden", "Only the reviewer may open terminals; an agent may not.")


class TerminalSocket(_UsersSocket):
    """With `?acks=1` the client answers each frame with an `ack` once it has drawn it."""

    own_origin_only = True
    max_frame_bytes = 16 * 1024 * 1024
    _terminal: LiveTerminal | None = None

    @property
    def action(self) -> str:
        return "execute"

    async def prepare(self) -> None:  # type: ignore[override]
        await super().prepare()
        await self.call.project.service(Terminals).get(self.path_kwargs["terminal_id"])
        self._acknowledges = self.get_query_argument("acks", "") in ("1", "true")
        self._viewer = Viewer(self._send_frame, self.close)

    async def open(self, *args: str, **kwargs: str) -> None:
        super().open()
        terminals, terminal_id = self.call.project.service(Terminals), kwargs["terminal_id"]
        try:
            record = await terminals.start(terminal_id)
        except AnnotaskError as error:
            self._leave_with(error.message)
            return
        if not (terminal := terminals.live.get(terminal_id)):
            self._leave_with("Not running" if record.has_ended else "Running on another Jupyter server")
        elif self.ws_connection:
            self._terminal = terminal
            terminal.audience.join(self._viewer)
            if record.has_ended:
                self.close()

    def on_close(self) -> None:
        if self._terminal:
            self._terminal.audience.leave(self._viewer)

    def on_message(self, message: str | bytes) -> None:
        if not (terminal := self._terminal):
            return
        data = message.encode() if isinstance(message, str) else message
        try:
            frame = jsonio.decode(data)
        except ValueError:
            frame = None
        match frame:
            case {"type": "ack"} if self._acknowledges:
                terminal.audience.taken(self._viewer)
            case {"type": "resize", "cols": int(columns), "rows": int(rows)}:
                terminal.pty.resize(min(max(columns, 20), 1000), min(max(rows, 10), 1000))
            case {"type": "input", "data": str(text)}:
                self._type(terminal, text)
            case {"type": _}:
                pass
            case _:
                self._type(terminal, data.decode(errors="replace"))

    def _type(self, terminal: LiveTerminal, text: str) -> None:
        self.settings["api_last_activity"] = datetime.now(UTC)  # so that a hub does not cull the server
        try:
            terminal.type(text)
        except AnnotaskError as error:
            if terminal.is_running:
                terminal.show(f"\r\n[{error.message}]\r\n")

    def _send_frame(self, frame: bytes) -> None:
        def sent(future: asyncio.Future[None]) -> None:
            if not (future.cancelled() or future.exception() or self._acknowledges) and self._terminal:
                self._terminal.audience.taken(self._viewer)

        with suppress(WebSocketClosedError):
            self.write_message(frame).add_done_callback(sent)

    def _leave_with(self, reason: str) -> None:
        self._send_frame(jsonio.encode({"type": "output", "data": f"\r\n[{reason}]\r\n"}))
        self.close()


class TerminalEventSocket(_UsersSocket):
    _unsubscribe: Callable[[], object] | None = None

    def open(self, *args: str, **kwargs: str) -> None:
        super().open()
        loop = asyncio.get_running_loop()

        def on_event(name: str, data: Any) -> None:
            if name.startswith(TERMINAL_EVENTS):
                loop.call_soon_threadsafe(self.send, jsonio.encode({"type": name} | data))

        self._unsubscribe = self.call.project.events.subscribe(on_event)

    def on_close(self) -> None:
        if self._unsubscribe:
            self._unsubscribe()

    def on_message(self, message: str | bytes) -> None:
        """It only tells."""
