"""A task's conversation as server-sent events, which resume from Last-Event-ID."""

import asyncio
from contextlib import aclosing, suppress

from tornado.iostream import StreamClosedError

from annotask_jupyter.core import jsonio
from annotask_jupyter.core.jsonio import Json
from annotask_jupyter.server.bodies import BodyHandler
from annotask_jupyter.tasks.following import follow
from annotask_jupyter.tasks.messages import check_thread_id

HEARTBEAT_SECONDS = 15


def _frame(message: Json) -> bytes:
    message_id = "".join(message["id"].split())  # an id from a file could hold a line break
    return b"id: %s\nevent: message\ndata: %s\n\n" % (message_id.encode(), jsonio.encode(message))


class MessageStreamHandler(BodyHandler):
    _sender: asyncio.Task[None] | None = None

    async def respond(self, **path: str) -> None:
        if self.request.method != "GET":
            raise self.no_such_route()
        self._sender = asyncio.create_task(self._send(path["task_id"]))
        try:
            while not self._sender.done():
                if not (await asyncio.wait([self._sender], timeout=HEARTBEAT_SECONDS))[0]:
                    self.write(b": heartbeat\n\n")
                    self.flush()
            with suppress(asyncio.CancelledError, StreamClosedError):
                self._sender.result()
        finally:
            self._sender.cancel()
            self._sender = None  # its traceback leads back here

    def on_connection_close(self) -> None:
        super().on_connection_close()
        if self._sender:
            self._sender.cancel()

    async def _send(self, task_id: str) -> None:
        after = self.request.headers.get("Last-Event-ID") or self.get_query_argument("after", None)
        await self.call.project.in_thread(check_thread_id, self.call.project, task_id)
        self.set_header("Content-Type", "text/event-stream")
        self.set_header("X-Accel-Buffering", "no")
        async with aclosing(follow(self.call.project, task_id, after)) as batches:
            async for messages in batches:
                for message in messages:
                    self.write(_frame(message))
                    await self.flush()
                await self.flush()
