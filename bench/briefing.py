"""What an agent must fetch and read before its first edit: in a run of ours, and over upstream's MCP."""

import json
import threading
from http.server import BaseHTTPRequestHandler, HTTPServer
from pathlib import Path
from queue import SimpleQueue
from typing import Any

from bench.servers import Server, built_peer, running
from bench.timing import report

API = "/__annotask/api"
ROW = '      <li className="row"><a href="/items/{0}">Item number {0}</a></li>\n'
ROWS = "".join(map(ROW.format, range(60)))
SOURCE = f"import React from 'react';\n\nexport const List = () => (\n<ul>\n{ROWS}</ul>);\n"
TASK = {
    "type": "annotation",
    "description": "Make this link bold, and open it in a new tab.",
    "file": "List.jsx",
    "line": 30,
    "route": "/",
    "viewport": {"width": 1280, "height": 800},
    "context": {"element_tag": "a", "element_classes": "row", "element_text": "Item number 25"},
}


def _pinned(server: Server) -> str:
    (server.root / "List.jsx").write_text(SOURCE)
    return str(json.loads(server.request("POST", f"{API}/tasks", TASK))["id"])


def _size(value: object) -> int:
    return len((value if isinstance(value, str) else json.dumps(value, separators=(",", ":"))).encode())


def _ours() -> tuple[int, int]:
    """The bytes of the prompt and of our tools' descriptions, in the first request that a model gets."""
    requests: SimpleQueue[Any] = SimpleQueue()

    class Model(BaseHTTPRequestHandler):
        def do_POST(self) -> None:
            requests.put(json.loads(self.rfile.read(int(self.headers["Content-Length"]))))
            self.send_error(401)

        def log_message(self, *args: object) -> None:
            pass

    with HTTPServer(("127.0.0.1", 0), Model) as model, running(0) as server:
        threading.Thread(target=model.serve_forever, daemon=True).start()
        address = {"baseUrl": f"http://127.0.0.1:{model.server_port}/v1"}
        server.request("PUT", f"{API}/agent/connections/openai-compatible", address)
        choices = {"providerId": "openai-compatible", "model": "any"}
        server.request("POST", f"{API}/runs", {"task_id": _pinned(server)} | choices)
        first = requests.get(timeout=60)
        model.shutdown()
    prompt = first["messages"][-1]["content"]
    if not all(str(part) in prompt for part in (TASK["description"], ROW.format(25))):
        raise RuntimeError("the first request lacks the note or the marked line, so it would need more")
    tools = [tool["function"] for tool in first["tools"] if tool["function"]["name"].startswith("annotask_")]
    return sum(_size(message["content"]) for message in first["messages"]), _size(tools)


def _theirs(peer: Path) -> tuple[int, int, int]:
    """The fewest calls that find, claim and read the one task, after the skill that says to."""
    with running(0, peer) as server:

        def ask(method: str, **params: object) -> Any:
            request = {"jsonrpc": "2.0", "id": 1, "method": method, "params": params}
            return json.loads(server.request("POST", "/__annotask/mcp", request))["result"]

        task = {"task_id": _pinned(server)}
        calls = {"get_tasks": {}, "update_task": task | {"status": "in_progress"}, "get_code_context": task}
        results = [ask("tools/call", name=f"annotask_{name}", arguments=calls[name]) for name in calls]
        skill = (peer / "skills/annotask-apply/SKILL.md").read_text()
        read = _size(skill) + sum(_size(result["content"][0]["text"]) for result in results)
        return len(calls), read, _size(ask("tools/list")["tools"])


def run() -> None:
    prompt, tools = _ours()
    peer = built_peer()
    calls, read, their_tools = _theirs(peer.resolve()) if peer else (0, 0, 0)
    rows = (
        ("Requests to the model, up to the one that edits", 1, calls + 1, ""),
        ("Instructions, task and source read by then", prompt / 1000, read / 1000, "KB"),
        ("The same with the tools' descriptions", (prompt + tools) / 1000, (read + their_tools) / 1000, "KB"),
    )
    for work, ours, theirs, unit in rows:
        report(work, ours, theirs if peer else None, "2x", unit)
