"""The usage heatmap beside ccusage, whose program ANNOTASK_CCUSAGE names. Both get a scratch home folder.

`python -m bench.heatmap [MEGABYTES]` runs it alone.
"""

import json
import os
import random
import subprocess
import sys
import tempfile
import threading
import time
from collections.abc import Iterator
from contextlib import suppress
from datetime import UTC, datetime, timedelta
from pathlib import Path
from statistics import median
from typing import Any
from unittest.mock import patch

import psutil

from annotask_jupyter.core import jsonio
from annotask_jupyter.core.folders import private_folders
from annotask_jupyter.insights.model import COUNTS
from bench.servers import Server, serving
from bench.timing import report

HEATMAP = "/__annotask/api/analytics/usage-heatmap"
TURNS = 3
_TEXT = Path(__file__).read_text() * 20


def _exchange(noise: random.Random, session: int, when: datetime) -> Iterator[dict[str, Any]]:
    """A message of one to three blocks, and a tool's result, which Claude Code writes twice."""
    key = f"{noise.getrandbits(96):024x}"
    head = {"parentUuid": key, "isSidechain": False}
    stamp = when.isoformat(timespec="milliseconds").replace("+00:00", "Z")
    tail = {"uuid": key, "timestamp": stamp, "cwd": f"/work/app{session % 12}", "sessionId": f"s{session}"}
    tail |= {"version": "2.1.358", "gitBranch": "main", "requestId": f"req_{key}"}
    usage = {"input_tokens": noise.randrange(50), "cache_creation_input_tokens": noise.randrange(3000)}
    usage |= {"cache_read_input_tokens": noise.randrange(90_000), "output_tokens": noise.randrange(1, 900)}
    model = ("claude-opus-4-5", "claude-sonnet-4-5", "claude-haiku-4-5")[session % 3]
    for _ in range(noise.randint(1, 3)):
        content = [{"type": "text", "text": _TEXT[: int(noise.lognormvariate(6, 1))]}]
        message = {
            "id": f"msg_{key}",
            "role": "assistant",
            "model": model,
            "content": content,
            "usage": usage,
        }
        yield head | {"message": message, "type": "assistant"} | tail
    text = _TEXT[: int(noise.lognormvariate(7.5, 1.2))]
    result = {"role": "user", "content": [{"type": "tool_result", "content": text}]}
    yield head | {"type": "user", "message": result, "toolUseResult": {"stdout": text}} | tail


def _append(log: Path, noise: random.Random, session: int, when: datetime, count: int) -> int:
    log.parent.mkdir(parents=True, exist_ok=True)
    rows = (
        row for step in range(count) for row in _exchange(noise, session, when + timedelta(seconds=20 * step))
    )
    with log.open("ab") as file:
        return file.write(b"".join(jsonio.encode(row) + b"\n" for row in rows))


def write_logs(home: Path, size: int) -> Path:
    """A year of sessions in twelve projects. Gives the last log."""
    noise, session, now = random.Random(1), 0, datetime.now(UTC)
    while size > 0:
        session += 1
        log = home / f".claude/projects/-work-app{session % 12}/s{session}.jsonl"
        when = now - timedelta(days=noise.uniform(1, 365))
        size -= _append(log, noise, session, when, 1 + int(noise.lognormvariate(4, 1)))
    return log


def _ours(server: Server) -> tuple[float, list[int]]:
    start = time.perf_counter()
    answer = server.request("GET", HEATMAP)
    return 1000 * (time.perf_counter() - start), [json.loads(answer)["totals"][kind] for kind in COUNTS]


def _theirs(program: str, totals: list[int]) -> float:
    start = time.perf_counter()
    answer = subprocess.check_output([program, "claude", "daily", "--offline", "--json"], cwd=Path.home())
    spent = 1000 * (time.perf_counter() - start)
    if (found := [json.loads(answer)["totals"][kind] for kind in COUNTS]) != totals:
        raise RuntimeError(f"ccusage counts {found}, and we count {totals}")
    return spent


def _added_memory(server: Server) -> float:
    """The most megabytes that a first request adds to the server, with the processes that it starts."""
    process = psutil.Process(server.process.pid)
    most = before = process.memory_info().rss
    request = threading.Thread(target=_ours, args=(server,))
    request.start()
    while request.is_alive():
        with suppress(psutil.Error):
            # One that is about to start its program still shows the server's memory as its own.
            readers = [child for child in process.children() if "-P" in child.cmdline()]
            most = max(most, sum(one.memory_info().rss for one in (process, *readers)))
        request.join(0.01)
    return float(most - before) / 1e6


def run(megabytes: int = 1000) -> None:
    peer = os.environ.get("ANNOTASK_CCUSAGE")
    with (
        tempfile.TemporaryDirectory() as home,
        patch.dict(os.environ, {"HOME": home, "PATH": os.environ["PATH"]}, clear=True),
    ):
        log, noise = write_logs(Path(home), megabytes * 1_000_000), random.Random(2)
        cold: list[list[float]] = [[], []]
        warm: list[list[float]] = [[], []]
        restarted: list[list[float]] = [[], []]
        for turns in [(cold, warm, warm, warm), (restarted,)] * TURNS:
            with serving(Path(home)) as server:
                for ours, theirs in turns:
                    spent, totals = _ours(server)
                    ours.append(spent)
                    theirs += [_theirs(peer, totals)] if peer else []
                    _append(log, noise, 0, datetime.now(UTC), 1)
            if turns[0] is restarted:
                (private_folders() / "agent-logs.cache").unlink(missing_ok=True)
        for name, (ours, theirs), goal in (
            ("cold", cold, "2x"),
            ("after a restart", restarted, "2x"),
            ("after one more message", warm, "50x"),
        ):
            work = f"The heatmap of {megabytes:,} MB of logs, {name}, beside ccusage"
            report(work, median(ours), median(theirs) if theirs else None, goal)
        with serving(Path(home)) as server:
            report("The memory that it adds, at its peak", _added_memory(server), goal="200 MB", unit="MB")


if __name__ == "__main__":
    run(*map(int, sys.argv[1:]))
