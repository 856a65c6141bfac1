"""Our own MCP tools, called at the server with the run's key.

The endpoint is stateless and answers in plain JSON, so the MCP SDK, a second to import, is not needed.
"""

import os

import httpx2

from annotask_jupyter.agents.api.conversation import Picture, Result
from annotask_jupyter.agents.api.failures import Stop
from annotask_jupyter.agents.events import Problem
from annotask_jupyter.agents.provider import KEY_VARIABLE
from annotask_jupyter.core import jsonio
from annotask_jupyter.core.errors import AnnotaskError
from annotask_jupyter.core.jsonio import Json, as_object

_PROTOCOL = "2025-11-25"


class Operations:
    def __init__(self, server_url: str) -> None:
        self._url = f"{server_url}mcp"
        headers = {
            "Authorization": f"Bearer {os.environ[KEY_VARIABLE]}",
            "Accept": "application/json",
            "Content-Type": "application/json",
            "MCP-Protocol-Version": _PROTOCOL,
        }
        self._http = httpx2.Client(headers=headers, timeout=None, trust_env=False)

    def describe(self) -> list[Json]:
        try:
            tools = self._request("tools/list", {})["tools"]
        except AnnotaskError as error:
            raise self._unreachable(error) from None
        return [
            {"name": tool["name"], "description": tool["description"], "parameters": tool["inputSchema"]}
            for tool in tools
        ]

    def call(self, name: str, arguments: Json) -> Result:
        answer = self._request("tools/call", {"name": name, "arguments": arguments})
        blocks = answer["content"]
        return Result(
            text="\n".join(block["text"] for block in blocks if block["type"] == "text"),
            is_error=answer.get("isError", False),
            pictures=[
                Picture(mime_type=block["mimeType"], data=block["data"])
                for block in blocks
                if block["type"] == "image"
            ],
        )

    def _request(self, method: str, params: Json) -> Json:
        body = jsonio.encode({"jsonrpc": "2.0", "id": 1, "method": method, "params": params})
        try:
            response = self._http.post(self._url, content=body)
            answer = as_object(jsonio.decode(response.content))
        except (httpx2.HTTPError, ValueError) as error:
            raise self._unreachable(error) from None
        if "result" in answer:
            return as_object(answer["result"])
        reason = str(as_object(answer.get("error")).get("message") or f"HTTP {response.status_code}")
        if response.status_code in (401, 403):
            raise self._unreachable(reason)
        raise AnnotaskError("validation_failed", reason)

    def _unreachable(self, reason: object) -> Stop:
        return Stop(Problem("unreachable", f"The agent cannot use {self._url} ({reason}). Retry to go on."))
