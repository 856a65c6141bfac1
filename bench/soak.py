"""`python -m bench.soak [minutes]`: agents, terminals and clients come and go. The server must not grow."""

import json
import os
import secrets
import socket
import statistics
import sys
import tempfile
import time
from collections.abc import Iterator
from contextlib import closing, contextmanager
from http.client import HTTPConnection
from itertools import count
from pathlib import Path
from typing import Any

import psutil
from websockets.sync.client import ClientConnection, connect

from bench.servers import Server, serving
from bench.worktrees import API, make_repository

SECONDS_PER_VISIT = 4
ALLOWED_GROWTH = {"Memory, MB": 3, "Descriptors": 0, "Threads": 2, "Child processes": 0}
# It edits a file and says 100 kB. With a file named `hang` beside it, it then waits to be stopped.
AGENT = """#!/bin/sh
cat >/dev/null
echo "$$" >>package0/0.py
cat "${0%/*}/lines"
[ -e "${0%/*}/hang" ] && sleep 300
echo '{"type": "result"}'
"""
PART = {"type": "stream_event", "event": {"type": "content_block_delta", "delta": {"text": "words " * 800}}}


class Visitors:
    """Each visit leaves the project with no open task, run, terminal or worktree."""

    def __init__(self, server: Server, hang: Path) -> None:
        self._server, self._hang = server, hang
        self.api("PATCH", "agent/settings", changes={"providerId": "claude-local"})

    def api(self, method: str, path: str, **body: Any) -> Any:
        return json.loads(self._server.request(method, f"{API}/{path}", body) or "null")

    def visit(self, number: int) -> None:
        """Every other round of visitors leaves without a goodbye."""
        kinds = (self._run, self._terminal, self._run_in_worktree, self._mcp_agent, self._stopped_run)
        is_rude = number // len(kinds) % 2 == 1
        self._server.reconnect()
        with self._socket("ws?deltas=1", is_rude), self._socket("ws", is_rude):
            task = self.api("POST", "tasks", type="annotation", description=secrets.token_hex(200))["id"]
            with self._stream(task):
                kinds[number % len(kinds)](task, is_rude)

    @contextmanager
    def _socket(self, path: str, is_rude: bool) -> Iterator[ClientConnection]:
        url, headers = f"ws://127.0.0.1:{self._server.port}/__annotask/{path}", self._server.headers
        with connect(url, additional_headers=headers, max_size=None, max_queue=None, proxy=None) as opened:
            yield opened
            if is_rude:
                opened.socket.shutdown(socket.SHUT_RDWR)

    @contextmanager
    def _stream(self, task: str) -> Iterator[None]:
        with closing(HTTPConnection("127.0.0.1", self._server.port)) as connection:
            connection.request("GET", f"{API}/tasks/{task}/messages/stream", headers=self._server.headers)
            with connection.getresponse():
                yield

    def _await_end(self, task: str) -> None:
        while any(
            run["taskId"] == task and run["state"] in ("queued", "running")
            for run in self.api("GET", "runs")["runs"]
        ):
            time.sleep(0.3)

    def _accept(self, task: str) -> None:
        if not self.api("GET", f"tasks/{task}/review")["files"]:
            raise RuntimeError(f"{task} changed nothing")
        self.api("PATCH", f"tasks/{task}", status="accepted")

    def _run(self, task: str, is_rude: bool) -> None:
        self.api("POST", "runs", task_id=task)
        self._await_end(task)
        self._accept(task)

    def _run_in_worktree(self, task: str, is_rude: bool) -> None:
        self.api("POST", "runs", task_id=task, worktree=True)
        self._await_end(task)
        self._accept(task)

    def _stopped_run(self, task: str, is_rude: bool) -> None:
        self._hang.touch()
        run = self.api("POST", "runs", task_id=task)
        while not self.api("GET", f"tasks/{task}/messages")["messages"]:
            time.sleep(0.3)
        self.api("DELETE", f"agent/spawn/{run['id']}")
        self._await_end(task)
        self._hang.unlink()
        self.api("DELETE", f"tasks/{task}")

    def _terminal(self, task: str, is_rude: bool) -> None:
        terminal = self.api("POST", "terminals", agentProvider="shell")["terminalId"]
        with self._socket(f"api/terminals/{terminal}/ws", is_rude) as screen:
            screen.send(json.dumps({"type": "input", "data": "sleep 300 & seq 30000; echo fin'ished'\r"}))
            while "finished" not in str(screen.recv(60)):
                pass
        self.api("DELETE", f"terminals/{terminal}")
        self.api("DELETE", f"tasks/{task}")

    def _mcp_agent(self, task: str, is_rude: bool) -> None:
        def tool(name: str, **arguments: str) -> None:
            call = {"name": f"annotask_{name}", "arguments": {"task_id": task} | arguments}
            request = {"jsonrpc": "2.0", "id": 1, "method": "tools/call", "params": call}
            reply = json.loads(self._server.request("POST", "/__annotask/mcp", request))["result"]
            if reply.get("isError"):
                raise RuntimeError(reply)

        tool("get_task")
        tool("update_task", status="in_progress")
        (self._server.root / "package1/1.py").write_text(secrets.token_hex(2000))
        tool("conversation_post", role="assistant", content="words " * 800)
        tool("update_task", status="review", resolution="Done")
        self.api("POST", f"tasks/{task}/revert")
        self.api("DELETE", f"tasks/{task}")


def _sample(process: psutil.Process) -> tuple[float, ...]:
    children = process.children(recursive=True)
    return process.memory_info().rss / 1e6, process.num_fds(), process.num_threads(), len(children)


def _compare(samples: list[tuple[float, ...]]) -> bool:
    """The first quarter is the warm-up. Each figure is the median of a tenth of the samples."""
    start, width = len(samples) // 4, max(1, len(samples) // 10)
    print("| Of the server | After the warm-up | At the end | Allowed growth |\n|---|---|---|---|")
    is_steady = True
    for (name, allowed), values in zip(ALLOWED_GROWTH.items(), zip(*samples, strict=True), strict=True):
        warm, end = statistics.median(values[start : start + width]), statistics.median(values[-width:])
        print(f"| {name} | {warm:.1f} | {end:.1f} | {allowed} |")
        is_steady &= end - warm <= allowed
    return is_steady


def soak(minutes: float) -> bool:
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        (folder / "claude").write_text(AGENT)
        (folder / "claude").chmod(0o755)
        (folder / "lines").write_text(f"{json.dumps(PART)}\n" * 20)
        os.environ |= {f"JUPYTER_{kind}_DIR": f"{name}/{kind}" for kind in ("DATA", "CONFIG", "RUNTIME")}
        os.environ |= {"PATH": f"{name}:{os.environ['PATH']}", "HOME": name}
        make_repository(folder / "project", 50)
        with serving(folder / "project") as server:
            visitors, process = Visitors(server, folder / "hang"), psutil.Process(server.process.pid)
            samples, began = [], time.monotonic()
            for number in count():
                visitors.visit(number)
                # The pause lets what the visit set going in the background end.
                time.sleep(max(2, began + (number + 1) * SECONDS_PER_VISIT - time.monotonic()))
                samples.append(_sample(process))
                print(number, *samples[-1], file=sys.stderr)
                if time.monotonic() > began + 60 * minutes:
                    break
        print(f"{len(samples)} visits in {minutes:g} minutes.\n")
        return _compare(samples)


if __name__ == "__main__":
    sys.exit(0 if soak(float(sys.argv[1]) if sys.argv[1:] else 20) else "The server grew.")
