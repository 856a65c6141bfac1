"""What the server adds to a swarm. Each worker is a script that only waits."""

import json
import os
import tempfile
import time
from functools import partial
from pathlib import Path
from typing import Any
from unittest.mock import patch

from bench.servers import Server, serving
from bench.timing import medians, report
from bench.worktrees import git, make_repository

AGENT = "#!/bin/sh\nexec cat /dev/tty\n"
TENTACLE = "deck/tentacles/bench"
WORKERS, TODOS = 5, 100


def _api(server: Server, method: str, path: str, **body: Any) -> Any:
    return json.loads(server.request(method, f"/__annotask/api/{path}", body))


def _wait_for(server: Server, state: str, wanted: int) -> None:
    while sum(one["state"] == state for one in _api(server, "GET", f"{TENTACLE}/swarm")["workers"]) < wanted:
        time.sleep(0.05)


def _measure(root: Path, files: int) -> None:
    make_repository(root, files)
    with serving(root) as server:
        _api(server, "POST", "deck/tentacles", name="bench")
        todos = "".join(f"- [ ] Item {number}\n" for number in range(TODOS))
        (root / ".annotask/tentacles/bench/todo.md").write_text(todos)
        began = time.perf_counter()
        for number in range(WORKERS):
            git(root, "worktree", "add", "-b", f"by-hand-{number}", root.with_name(f"by-hand-{number}"))
        by_hand, began = time.perf_counter() - began, time.perf_counter()
        first = _api(server, "POST", f"{TENTACLE}/swarm", maxWorkers=WORKERS)["workers"][0]
        _wait_for(server, "working", WORKERS)
        name = f"Queue {TODOS} todos and start {WORKERS} workers, {files:,} files, beside git worktree add"
        report(name, 1000 * (time.perf_counter() - began), 1000 * by_hand)
        report("Read that swarm", medians(partial(_api, server, "GET", f"{TENTACLE}/swarm"), repeats=20)[0])

        began, worker = time.perf_counter(), first["terminalId"]
        _api(server, "POST", "channels/bench-swarm-parent/messages", content="DONE", fromTerminalId=worker)
        _api(server, "POST", "hooks/stop", terminalId=worker)
        _wait_for(server, "review", 1)
        report("From DONE to review", 1000 * (time.perf_counter() - began))
        began = time.perf_counter()
        _api(server, "POST", f"{TENTACLE}/swarm/stop")
        report("Stop it", 1000 * (time.perf_counter() - began))


def run() -> None:
    for files in (100, 2000):
        with tempfile.TemporaryDirectory() as folder:
            (agent := Path(folder, "claude")).write_text(AGENT)
            agent.chmod(0o755)
            with patch.dict(os.environ, PATH=f"{folder}{os.pathsep}{os.defpath}"):
                _measure(Path(folder, "project"), files)
