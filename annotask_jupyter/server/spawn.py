"""`POST agent/spawn`: starts a run, and sends what its program prints as server-sent events."""

import asyncio
from collections import deque
from contextlib import suppress

from pydantic import ValidationError
from tornado.iostream import StreamClosedError

from annotask_jupyter.agents.model import Spawn
from annotask_jupyter.agents.process import Line
from annotask_jupyter.agents.runner import signal_name
from annotask_jupyter.core import jsonio
from annotask_jupyter.core.errors import AnnotaskError, invalid_input
from annotask_jupyter.core.redaction import redact_text
from annotask_jupyter.server.api import parse_body
from annotask_jupyter.server.bodies import BodyHandler
from annotask_jupyter.workflows.runs import starting
from annotask_jupyter.workflows.runs.job import Job

KEEPALIVE_SECONDS = 15
MAX_LINE_BYTES = 1024 * 1024
MAX_BACKLOG_BYTES = 32 * 1024 * 1024


def _frame(event: str, data: str | bytes) -> bytes:
    lines = (data.encode() if isinstance(data, str) else data).splitlines() or [b""]
    return b"event: %s\n%s\n" % (event.encode(), b"".join(b"data: %s\n" % line for line in lines))


def _last_frames(job: Job) -> bytes:
    code, problem = job.exit_code, job.run.problem
    is_signal = code is not None and code < 0
    ending = {"code": None if is_signal else code, "signal": signal_name(code or 0) if is_signal else None}
    return (_frame("error", problem.message) if problem else b"") + _frame("exit", jsonio.encode(ending))


class SpawnHandler(BodyHandler):
    own_origin_only = True

    @property
    def action(self) -> str:
        return "execute"

    def initialize(self) -> None:
        self._frames: deque[bytes] = deque()
        self._queued_bytes = self._sent_bytes = 0
        self._is_gone = False
        self._woken = asyncio.Event()

    async def respond(self, **path: str) -> None:
        if self.request.method != "POST":
            raise self.no_such_route()
        if self.call.caller.role != "user":
            raise AnnotaskError("forbidden", "Only the reviewer may start an agent; an agent may not.")
        self._loop = asyncio.get_running_loop()
        job = await self.call.project.in_thread(self._start)
        self.set_header("Content-Type", "text/event-stream")
        self.set_header("X-Accel-Buffering", "no")
        self.write(_frame("run", jsonio.encode({"runId": job.run.id})))
        with suppress(StreamClosedError):
            await self._relay(job)
        self._is_gone = True
        # A task's run is the server's. Any other has nobody left to work for.
        if not job.run.taskId and not job.is_over.is_set():
            await self.call.project.in_thread(job.stop)

    def on_connection_close(self) -> None:
        super().on_connection_close()
        self._is_gone = True
        self._woken.set()

    def _start(self) -> Job:
        try:
            args = Spawn.model_validate(parse_body(self.body))
        except ValidationError as error:
            raise invalid_input(error) from None
        return starting.spawn(self.call.project, args, self._listen)

    def _listen(self, job: Job) -> None:
        def wake() -> None:
            if not self._is_gone and not self._woken.is_set():
                self._loop.call_soon_threadsafe(self._woken.set)

        def on_line(line: Line) -> None:
            if self._queued_bytes - self._sent_bytes > MAX_BACKLOG_BYTES:
                self._is_gone = True
            if not self._is_gone:
                text = redact_text(line.data[:MAX_LINE_BYTES].decode(errors="replace"), job.secrets)
                self._frames.append(frame := _frame(line.stream, text))
                self._queued_bytes += len(frame)
                wake()

        job.line_listener, job.end_listener = on_line, wake

    async def _relay(self, job: Job) -> None:
        while not self._is_gone:
            self._woken.clear()
            is_over = job.is_over.is_set()
            data = b"".join(self._frames.popleft() for _ in range(len(self._frames)))
            self.write(data + _last_frames(job) if is_over else data)
            await self.flush()
            self._sent_bytes += len(data)
            if is_over:
                return
            try:
                await asyncio.wait_for(self._woken.wait(), KEEPALIVE_SECONDS)
            except TimeoutError:
                self.write(b": keepalive\n\n")
