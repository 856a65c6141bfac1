"""`POST __annotask/mcp`: hands each request to the SDK's ASGI app."""

import asyncio
from collections.abc import MutableMapping
from datetime import UTC, datetime
from typing import TYPE_CHECKING, Any

from annotask_jupyter.core.errors import AnnotaskError
from annotask_jupyter.server.bodies import BodyHandler

if TYPE_CHECKING:
    from mcp.server.streamable_http_manager import StreamableHTTPSessionManager

_CALL = "annotask.call"
_INVALID_REQUEST = -32600


def _load(for_runs: bool) -> "StreamableHTTPSessionManager":
    from annotask_jupyter.server.mcp import http_manager

    return http_manager(lambda context: context.request.scope[_CALL], for_runs=for_runs)  # type: ignore[union-attr]


class McpEndpoint:
    """Loads the SDK at the first request, off the event loop, and keeps it running in one task."""

    def __init__(self, *, for_runs: bool = False) -> None:
        self._for_runs = for_runs
        self._task: asyncio.Task[None] | None = None

    async def manager(self) -> "StreamableHTTPSessionManager":
        if self._task is None:
            self._ready: asyncio.Future[StreamableHTTPSessionManager] = asyncio.Future()
            self._task = asyncio.create_task(self._run())
        return await asyncio.shield(self._ready)

    async def stop(self) -> None:
        if self._task:
            self._task.cancel()
            await asyncio.wait([self._task], timeout=5)

    async def _run(self) -> None:
        try:
            manager = await asyncio.to_thread(_load, self._for_runs)
        except Exception as error:
            self._ready.set_exception(error)
            return
        async with manager.run():
            self._ready.set_result(manager)
            await asyncio.Event().wait()


class McpHandler(BodyHandler):
    def initialize(self, endpoint: McpEndpoint, for_runs: McpEndpoint) -> None:
        self._endpoint, self._for_runs = endpoint, for_runs
        self._incoming: asyncio.Queue[MutableMapping[str, Any]] = asyncio.Queue()

    async def respond(self, **path: str) -> None:
        if self.request.method == "DELETE":
            return  # there is no session to end
        if self.request.method != "POST":
            # Clients take 405 to mean that the server opens no stream of its own.
            self.set_status(405)
            self.set_header("Allow", "POST, DELETE")
            self.finish(self.no_such_route().envelope())
            return
        if b'"tools/call"' in self.body:  # a client's pings must not keep a hub from culling the server
            self.settings["api_last_activity"] = datetime.now(UTC)
        defaults = {"accept": "application/json", "content-type": "application/json"}
        headers = defaults | {name.lower(): value for name, value in self.request.headers.get_all()}
        scope = {
            "type": "http",
            "method": "POST",
            "path": self.request.path,
            "query_string": b"",
            "headers": [(name.encode(), value.encode()) for name, value in headers.items()],
            _CALL: self.call,
        }
        self._incoming.put_nowait({"type": "http.request", "body": self.body})
        caller = self.call.caller
        is_briefed = caller.run and (caller.run.task_id or not caller.terminal)
        endpoint = self._for_runs if is_briefed else self._endpoint
        await (await endpoint.manager()).handle_request(scope, self._incoming.get, self._send)

    def refusal(self, error: AnnotaskError) -> Any:
        """MCP clients show the cause only of a JSON-RPC error."""
        if error.code != "body_too_large":
            return error.envelope()
        return {"jsonrpc": "2.0", "id": None, "error": {"code": _INVALID_REQUEST, "message": error.message}}

    def on_connection_close(self) -> None:
        super().on_connection_close()
        self._incoming.put_nowait({"type": "http.disconnect"})

    async def _send(self, message: MutableMapping[str, Any]) -> None:
        if message["type"] == "http.response.start":
            self.set_status(message["status"])
            for name, value in message["headers"]:
                self.set_header(name.decode(), value)
        elif message.get("body"):
            self.write(message["body"])
