"""Token usage with 100,000 entries in the ledger, beside the same work with 10."""

import json
import random
import subprocess
import sys
import time
from collections.abc import Callable
from functools import partial
from pathlib import Path

from annotask_jupyter.core.models import now_ms
from annotask_jupyter.insights.ledger import FILE, Ledger
from annotask_jupyter.tasks.model import TokenUsage
from annotask_jupyter.workflows.session import Session
from bench.servers import Server, running, task_id
from bench.timing import medians, report

USAGE = "/__annotask/api/usage"
YEAR_MS = 365 * 86_400_000
TASKS = 2000


def seed(root: Path, count: int) -> None:
    """A year of work, spread evenly over days and tasks."""
    noise, start = random.Random(1), now_ms() - YEAR_MS
    entries = (
        {
            "ts": start + YEAR_MS * index // count,
            "scope": "task",
            "taskId": task_id(TASKS * index // count),
            "providerId": noise.choice(["claude-local", "codex-local", "anthropic"]),
            "inputTokens": noise.randrange(5000),
            "outputTokens": noise.randrange(2000),
            "cacheReadTokens": noise.randrange(90_000),
        }
        for index in range(count)
    )
    (root / ".annotask" / FILE).write_text("".join(json.dumps(entry) + "\n" for entry in entries))


def _once(name: str, work: Callable[[], object]) -> None:
    start = time.perf_counter()
    work()
    report(name, 1000 * (time.perf_counter() - start))


def _from_cli(server: Server) -> None:
    command = [sys.executable, "-m", "annotask_jupyter.cli", "usage"]
    subprocess.run(command, cwd=server.root, check=True, stdout=subprocess.DEVNULL)


def run() -> None:
    with running(TASKS) as large, running(TASKS) as small:
        seed(large.root, 100_000)
        seed(small.root, 10)
        _once(
            "Usage totals, once after an outside rewrite of 100,000 entries",
            partial(large.request, "GET", USAGE),
        )
        month = f"{USAGE}/breakdown?days=30&tasks=10&timeZone=Europe/Paris"
        _once("The Usage page's data, the first time, 100,000 entries", partial(large.request, "GET", month))
        sessions = {server.root: Session(server.root) for server in (large, small)}

        def add(server: Server) -> None:
            sessions[server.root].project.service(Ledger).add(scope="task", usage=TokenUsage(inputTokens=1))

        def after_a_write(path: str, server: Server) -> float:
            add(server)
            start = time.perf_counter()
            server.request("GET", path)
            return time.perf_counter() - start

        works: dict[str, tuple[Callable[[Server], object], int]] = {
            "Usage totals over HTTP": (lambda server: server.request("GET", USAGE), 200),
            "Usage totals from Python": (lambda server: sessions[server.root].call("usage.summary"), 200),
            "Usage totals from a fresh CLI process": (_from_cli, 5),
            "The last 10 usage entries": (
                lambda server: server.request("GET", f"{USAGE}/recent?limit=10"),
                200,
            ),
            "Adding a usage entry": (add, 25),
            "Usage totals after another process's write": (partial(after_a_write, USAGE), 25),
            "The Usage page's data after a write": (partial(after_a_write, month), 25),
        }
        for name, (work, repeats) in works.items():
            ours, other = medians(partial(work, large), partial(work, small), repeats=repeats)
            report(f"{name}: 100,000 entries against 10", ours, other, "1x" if "totals" in name else "")
        for session in sessions.values():
            session.close()
