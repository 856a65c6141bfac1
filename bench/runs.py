"""What the server adds to an agent's run, and what runs cost a kernel. The agent is a script of ours."""

import json
import os
import statistics
import sys
import tempfile
import time
import uuid
from collections.abc import Iterator
from contextlib import contextmanager
from itertools import count
from pathlib import Path
from typing import Any, TextIO
from unittest.mock import patch

from websockets.sync.client import ClientConnection, connect

from bench.servers import Server, acknowledge_at_once, running, task_id
from bench.timing import TURNS, medians, report

# It prints what is written to a pipe, so the pipe's opening tells that it has started.
AGENT = '#!/bin/sh\ncd "${0%/*}"\n[ -e busy.py ] && exec "$PYTHON" -IS busy.py\nexec cat pipe\n'
# Faster than a hosted model writes: 100 parts and two tool calls a second.
BUSY = """
import itertools, json, time
def emit(**line): print(json.dumps(line), flush=True)
for number in itertools.count():
    for _ in range(50):
        emit(type="stream_event", event={"type": "content_block_delta", "delta": {"text": "some words "}})
        time.sleep(0.01)
    call = {"type": "tool_use", "id": str(number), "name": "Read", "input": {"file_path": "a.py"}}
    result = {"type": "tool_result", "tool_use_id": str(number), "content": "x = 1\\n" * 500}
    emit(type="assistant", message={"content": [call]})
    emit(type="user", message={"content": [result]})
"""
TRIPS = 1500
_tasks = map(task_id, count())


def _api(server: Server, method: str, path: str, **body: Any) -> Any:
    return json.loads(server.request(method, f"/__annotask/api/{path}", body))


def _socket(server: Server, path: str) -> ClientConnection:
    url = f"ws://127.0.0.1:{server.port}/{path}"
    # What is not read must still be taken, as an open page would.
    return connect(url, additional_headers=server.headers, max_queue=None, proxy=None)


def _wait_for(server: Server, state: str, wanted: int) -> None:
    while sum(run["state"] == state for run in _api(server, "GET", "runs")["runs"]) != wanted:
        time.sleep(0.02)


@contextmanager
def _agent(server: Server, pipe: Path) -> Iterator[TextIO]:
    _api(server, "POST", "runs", task_id=next(_tasks))
    with pipe.open("w") as output:
        yield output
        print('{"type": "result"}', file=output)
    _wait_for(server, "running", 0)


def _start(server: Server, pipe: Path) -> float:
    began = time.perf_counter()
    with _agent(server, pipe):
        return time.perf_counter() - began


def _claim(server: Server) -> float:
    path, began = f"tasks/{next(_tasks)}", time.perf_counter()
    _api(server, "PATCH", path, status="in_progress")
    took = time.perf_counter() - began
    _api(server, "PATCH", path, status="review")
    return took


def _line(output: TextIO, page: ClientConnection) -> float:
    word = f"{uuid.uuid4().hex[:8]} "
    line = {"type": "stream_event", "event": {"type": "content_block_delta", "delta": {"text": word}}}
    began = time.perf_counter()
    print(json.dumps(line), file=output, flush=True)
    while word not in str(page.recv()):
        pass
    return time.perf_counter() - began


def _round_trip(kernel: ClientConnection) -> float:
    header = {"msg_id": uuid.uuid4().hex, "msg_type": "execute_request", "session": "s", "version": "5.3"}
    content = {"code": "1", "silent": False, "store_history": False}
    request = {"header": header, "parent_header": {}, "metadata": {}, "content": content, "channel": "shell"}
    time.sleep(0.005)  # Jupyter drops output past 1,000 messages a second
    began = time.perf_counter()
    kernel.send(json.dumps(request))
    while json.loads(kernel.recv())["msg_type"] != "execute_reply":
        acknowledge_at_once(kernel.socket)
    return 1000 * (time.perf_counter() - began)


def _kernel_beside_runs(server: Server) -> None:
    kernel_id = json.loads(server.request("POST", "/api/kernels", {"name": "python3"}))["id"]
    quiet: list[float] = []
    busy: list[float] = []
    with _socket(server, f"api/kernels/{kernel_id}/channels") as kernel:
        _round_trip(kernel)
        for _ in range(TURNS):
            quiet += (_round_trip(kernel) for _ in range(TRIPS // TURNS))
            runs = [_api(server, "POST", "runs", task_id=next(_tasks)) for _ in range(4)]
            for one in runs:
                while not _api(server, "GET", f"tasks/{one['taskId']}/messages")["messages"]:
                    time.sleep(0.02)
            busy += (_round_trip(kernel) for _ in range(TRIPS // TURNS))
            for one in runs:
                _api(server, "DELETE", f"agent/spawn/{one['id']}")
            _wait_for(server, "running", 0)
            time.sleep(1)  # their background writes are not the quiet side's
    ours, other = (statistics.quantiles(times, n=100)[98] for times in (busy, quiet))
    work = "A kernel's round trip at the 99th percentile with four busy runs, beside none"
    report(work, ours, other, "under 5 ms more")


def run() -> None:
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        (folder / "claude").write_text(AGENT)
        (folder / "claude").chmod(0o755)
        os.mkfifo(pipe := folder / "pipe")
        variables = {
            "PATH": f"{name}:{os.environ['PATH']}",
            "PYTHON": sys.executable,
            "JUPYTER_DATA_DIR": name,
        }
        with (
            patch.dict(os.environ, variables),
            running(100) as server,
            _socket(server, "__annotask/ws?deltas=1") as page,
        ):
            _api(server, "PATCH", "agent/settings", changes={"providerId": "claude-local", "sideBySide": 4})
            start, claim = medians(lambda: _start(server, pipe), lambda: _claim(server), repeats=20)
            report("From Run to the agent's start, beyond the snapshot", start - claim, goal="under 100 ms")
            with _agent(server, pipe) as output:
                (line,) = medians(lambda: _line(output, page), repeats=100)
            report("From an agent's line to an open page", line, goal="under 50 ms")
            (folder / "busy.py").write_text(BUSY)
            _kernel_beside_runs(server)
