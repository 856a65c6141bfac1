"""Codex's limits among many logs, and the commits of a long history, each on a first and a later request."""

import json
import os
import subprocess
import time
from collections.abc import Iterator
from contextlib import closing
from datetime import UTC, datetime
from functools import partial
from pathlib import Path
from tempfile import TemporaryDirectory
from unittest.mock import patch

from annotask_jupyter.workflows.session import Session
from bench.servers import running
from bench.timing import medians, report

ROUTES = {"limits.codex": "codex/usage", "github.commits": "github/commits"}


def write_logs(home: Path, count: int) -> None:
    window = {"used_percent": 12.5, "window_minutes": 300, "resets_at": int(time.time()) + 3600}
    for number in range(count):
        at = time.time() - 600 * number
        payload = {"type": "token_count", "rate_limits": {"primary": window}}
        row = json.dumps({"timestamp": datetime.fromtimestamp(at, UTC).isoformat(), "payload": payload})
        log = home / f"sessions/{number // 20}/rollout-{number}.jsonl"
        log.parent.mkdir(parents=True, exist_ok=True)
        log.write_text(f"{row}\n" * 50)
        os.utime(log, (at, at))


def history(count: int) -> Iterator[str]:
    for number in range(count):
        at, text = int(time.time()) - 600 * (count - number), f"line {number}\n" * 40
        yield f"commit refs/heads/main\ncommitter bench <bench@example.invalid> {at} +0000\ndata 4\nStep\n"
        yield f"M 644 inline file{number % 50}.py\ndata {len(text)}\n{text}\n"


def _first(root: Path, name: str) -> None:
    with closing(Session(root)) as session:
        session.call(name)


def run() -> None:
    for logs, commits in ((20, 100), (5000, 20_000)):
        with TemporaryDirectory() as home, patch.dict(os.environ, CODEX_HOME=home), running(0) as server:
            write_logs(Path(home), logs)
            git = partial(subprocess.run, cwd=server.root, check=True, text=True)
            git(["git", "init", "-q", "-b", "main"])
            git(["git", "fast-import", "--quiet"], input="".join(history(commits)))
            works = (f"Codex's limits, {logs:,} logs", f"Recent commits, {commits:,} in all")
            for work, (name, route) in zip(works, ROUTES.items(), strict=True):
                later = partial(server.request, "GET", f"/__annotask/api/{route}")
                report(
                    f"{work}, first time from Python",
                    medians(partial(_first, server.root, name), repeats=5)[0],
                )
                report(f"{work}, again over HTTP", medians(later, repeats=10)[0])
