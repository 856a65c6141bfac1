"""Streaming a reply into a long thread beside a short one, and what the mirror adds to a write."""

import json
import shutil
import tempfile
import time
from collections.abc import Iterable, Iterator
from contextlib import closing, contextmanager
from functools import partial
from http.client import HTTPConnection
from itertools import count
from pathlib import Path

from annotask_jupyter.core.callers import USER
from annotask_jupyter.core.project import Project
from annotask_jupyter.tasks.store import TaskStore
from annotask_jupyter.tasks.threads import Threads, new_message
from annotask_jupyter.workflows.session import Session
from bench.servers import Server, running, task_id
from bench.timing import Work, medians, report

SIZES = (10_000, 10)
LABEL = "after 10,000 messages, beside 10"
_numbers = count()


def _fill(root: Path) -> None:
    (folder := root / ".annotask/conversations").mkdir(parents=True, exist_ok=True)
    for size in SIZES:
        messages = ({"id": f"m{n}", "ts": n, "role": "assistant", "content": "x" * 400} for n in range(size))
        (folder / f"{task_id(size)}.jsonl").write_text("".join(f"{json.dumps(one)}\n" for one in messages))


def _url(size: int) -> str:
    return f"/__annotask/api/tasks/{task_id(size)}/messages"


def _streamed(server: Server, size: int) -> float:
    """From the post to the last of five patches reaching a follower."""
    newest = json.loads(server.request("GET", f"{_url(size)}?last=1"))["messages"][0]["id"]
    with closing(HTTPConnection("127.0.0.1", server.port)) as follower:
        start = time.perf_counter()
        follower.request("GET", f"{_url(size)}/stream?after={newest}", headers=server.headers)
        stream = follower.getresponse()
        posted = json.loads(server.request("POST", _url(size), {"role": "assistant", "content": "a"}))
        for _ in range(5):
            text = f"part {next(_numbers)}."
            server.request("PATCH", f"{_url(size)}/{posted['id']}", {"content": text})
            next(line for line in stream if text.encode() in line)
        return time.perf_counter() - start


def _as_a_run(threads: Threads, size: int) -> None:
    message = threads.append(task_id(size), new_message({"role": "assistant", "content": ""}))
    for length in range(100):
        threads.show(task_id(size), message | {"content": "word " * length})
    threads.patch(task_id(size), message["id"], {"content": "word " * 100})


@contextmanager
def _session() -> Iterator[Session]:
    with tempfile.TemporaryDirectory() as folder:
        with closing(Session(folder)) as session:
            yield session
        shutil.rmtree(session.project.private, ignore_errors=True)


def _compare(work: str, sides: Iterable[Work], repeats: int, goal: str = "1x") -> None:
    ours, other = medians(*sides, repeats=repeats)
    report(work, ours, other, goal)


def run() -> None:
    with running(0) as server:
        _fill(server.root)
        sides = (partial(_streamed, server, size) for size in SIZES)
        _compare(f"Post, patch five times and follow over HTTP, {LABEL}", sides, 30)
        pages = (partial(server.request, "GET", f"{_url(size)}?last=10") for size in SIZES)
        _compare(f"List the last ten over HTTP, {LABEL}", pages, 200)
    with (
        _session() as session,
        tempfile.TemporaryDirectory() as folder,
        closing(Project(Path(folder))) as bare,
    ):
        _fill(session.project.root)
        threads = session.project.service(Threads)
        replies = (partial(_as_a_run, threads, size) for size in SIZES)
        _compare(f"Stream a run's reply of 100 parts, {LABEL}", replies, 50)
        task = {"type": "annotation", "description": "x" * 300}
        creates = (partial(one.service(TaskStore).create, task, USER) for one in (session.project, bare))
        _compare("Create a task in Python, beside a store with no mirror", creates, 300, goal="")
