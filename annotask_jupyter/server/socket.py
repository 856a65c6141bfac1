"""`__annotask/ws`: upstream's events, or with `?deltas=1` only what changed."""

import asyncio
from collections.abc import Callable
from contextlib import suppress
from typing import Any

from jupyter_server.base.websocket import WebSocketMixin
from tornado.websocket import WebSocketClosedError, WebSocketHandler

from annotask_jupyter.core import jsonio
from annotask_jupyter.core.errors import AnnotaskError
from annotask_jupyter.core.events import INTERNAL
from annotask_jupyter.core.models import now_ms
from annotask_jupyter.core.operations import encode_result
from annotask_jupyter.design.report import LiveReport, Report
from annotask_jupyter.server.access import AccessHandler
from annotask_jupyter.tasks.model import ListTasks
from annotask_jupyter.tasks.operations import list_tasks

# A page that has fallen this far behind is dropped; it lists again when it reconnects.
MAX_BACKLOG_BYTES = 64 * 1024 * 1024
_TASK_EVENTS = ("tasks:changed", "tasks:reset")
_UPSTREAM_EVENTS = (
    "components:updated",
    "runtime-endpoints:updated",
    "designspec:updated",
    "init:progress",
    "wireframe:updated",
    "session:updated",
)
TERMINAL_EVENTS = "terminal-"
"""How the names of the events begin that only the reviewer hears."""
_RELAY = "socket:relay"


class Socket(WebSocketMixin, WebSocketHandler, AccessHandler):
    max_frame_bytes = 1024 * 1024
    _backlog = 0

    @property
    def max_message_size(self) -> int:
        return self.max_frame_bytes

    def check_origin(self, origin: str | None = None) -> bool:
        return True  # admit() has checked it

    async def prepare(self) -> None:  # type: ignore[override]
        await self.admit()
        if self.request.headers.get("Upgrade", "").lower() != "websocket":
            raise AnnotaskError("validation_failed", "Upgrade: this route is a WebSocket")

    def open(self, *args: str, **kwargs: str) -> Any:
        super().open()
        self.set_nodelay(True)

    def on_connection_close(self) -> None:
        super().on_connection_close()
        # Jupyter's timer and this handler would keep each other, and their buffers, in memory.
        if self.ping_callback:
            self.ping_callback.stop()
            self.ping_callback = None

    def send(self, frame: bytes) -> None:
        if self._backlog > MAX_BACKLOG_BYTES:
            self.close(1013, "too far behind")
            return

        def sent(future: asyncio.Future[None]) -> None:
            self._backlog -= len(frame)
            if not future.cancelled():
                future.exception()  # a closed page is no fault

        with suppress(WebSocketClosedError):
            self.write_message(frame).add_done_callback(sent)
            self._backlog += len(frame)


class EventSocket(Socket):
    _unsubscribe: Callable[[], object] | None = None
    _lister: asyncio.Task[None] | None = None
    _list_is_stale = False

    def open(self, *args: str, **kwargs: str) -> None:
        super().open()
        self._deltas = self.get_query_argument("deltas", "") in ("1", "true")
        loop, project = asyncio.get_running_loop(), self.call.project

        def on_event(name: str, data: Any) -> None:
            if name not in INTERNAL and (
                self.call.caller.role == "user" or not name.startswith(TERMINAL_EVENTS)
            ):
                loop.call_soon_threadsafe(self._forward, name, data)

        self._unsubscribe = project.events.subscribe(on_event)
        project.watch()
        if report := project.service(LiveReport).current:
            self._send("report:current", jsonio.encode(report))

    def on_close(self) -> None:
        if self._unsubscribe:
            self._unsubscribe()

    def on_message(self, message: str | bytes) -> None:
        project, report = self.call.project, self.call.project.service(LiveReport)
        # Upstream ignores frames that it cannot use.
        with suppress(ValueError, KeyError, TypeError, AnnotaskError):
            frame = jsonio.decode(message.encode() if isinstance(message, str) else message)
            event, data = frame["event"], frame.get("data")
            if event == "get:report":
                self._send("report:current", jsonio.encode(report.current))
            elif event in ("report:updated", "changes:cleared") and self.call.caller.role == "user":
                if event == "report:updated":
                    jsonio.check_depth(frame)
                    Report.model_validate(data)
                report.current = data if event == "report:updated" else None
                project.events.emit(_RELAY, (self, event, report.current))

    def _forward(self, name: str, data: Any) -> None:
        if name == _RELAY:
            sender, event, report = data
            if sender is not self:
                self._send(event, jsonio.encode(report))
        elif self._deltas or name in _UPSTREAM_EVENTS:
            self._send(name, jsonio.encode(data))
        elif name in _TASK_EVENTS:
            self._list_is_stale = True
            if not self._lister or self._lister.done():
                self._lister = asyncio.create_task(self._send_lists())

    async def _send_lists(self) -> None:
        """Writes that land while a list is being made share the next one."""
        while self._list_is_stale:
            self._list_is_stale = False
            with suppress(AnnotaskError):
                self._send("tasks:updated", await list_tasks.serve(self.call, ListTasks, encode_result))

    def _send(self, event: str, data: bytes) -> None:
        self.send(b'{"event":%s,"data":%s,"timestamp":%d}' % (jsonio.encode(event), data, now_ms()))
