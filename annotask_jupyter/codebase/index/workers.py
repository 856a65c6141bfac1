"""The processes that parse. They start when there is work, and end when there has been none for a while."""

import marshal
import os
import subprocess
import sys
import threading
from collections import deque
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from pathlib import Path
from typing import IO, cast

from annotask_jupyter.core.errors import AnnotaskError

IDLE_SECONDS = 15
MAX_WORKERS = 4
_CRASHED = marshal.dumps({"problem": "the parser failed on it, or took too long"})
_PROGRAM = "annotask_jupyter.codebase.facts"

Job = tuple[str, str]
"""A file on disk, and its path in the index."""
Done = Callable[[str, bytes], None]


class _Worker:
    def __init__(self) -> None:
        self._process = subprocess.Popen(
            [sys.executable, "-P", "-m", _PROGRAM],
            # Away from the project, so that none of its modules can stand in for one of ours.
            cwd=Path(sys.executable).parent,
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            stderr=subprocess.DEVNULL,
        )
        self._jobs, self._answers = (
            cast(IO[bytes], self._process.stdin),
            cast(IO[bytes], self._process.stdout),
        )

    def send(self, batch: list[Job]) -> None:
        with suppress(BrokenPipeError):
            marshal.dump(batch, self._jobs)
            self._jobs.flush()

    def receive(self) -> bytes | None:
        """None if it has died."""
        with suppress(EOFError):
            return cast(bytes, marshal.load(self._answers))
        return None

    def end(self) -> None:
        self._process.kill()
        with suppress(BrokenPipeError):
            self._jobs.close()
        self._answers.close()
        self._process.wait()


class Workers:
    """For one caller at a time."""

    def __init__(self, batch: int = 16, jobs_for_a_worker: int = 40) -> None:
        self._batch, self._jobs_for_a_worker = batch, jobs_for_a_worker
        self._idle: list[_Worker] = []
        self._timer: threading.Timer | None = None
        self._closed = False

    def read(self, jobs: list[Job], done: Done) -> None:
        """Call `done` with the path and the marshalled facts of each file."""
        if self._timer:
            self._timer.cancel()
        cores = len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1
        count, queue = min(MAX_WORKERS, cores, 1 + len(jobs) // self._jobs_for_a_worker), deque(jobs)
        try:
            with ThreadPoolExecutor(count, "annotask-index") as threads:
                list(threads.map(lambda _: self._drain(queue, done), range(count)))
        finally:
            self._timer = threading.Timer(IDLE_SECONDS, self._end_idle)
            self._timer.daemon = True
            self._timer.start()

    def close(self) -> None:
        self._closed = True
        if self._timer:
            self._timer.cancel()
        self._end_idle()

    def _end_idle(self) -> None:
        with suppress(IndexError):
            while True:
                self._idle.pop().end()

    def _drain(self, queue: deque[Job], done: Done) -> None:
        worker, is_proven = self._take(), False
        sent: deque[Job] = deque()
        while not self._closed:
            # The next batch goes out early, so that the worker never waits for this thread's turn.
            if len(sent) < self._batch and (batch := _next_batch(queue, self._batch)):
                worker.send(batch)
                sent.extend(batch)
            if not sent:
                self._idle.append(worker)
                return
            if (facts := worker.receive()) is not None:
                done(sent.popleft()[1], facts)
                is_proven = True
                continue
            worker.end()
            # One that never answered may have been killed while idle, so its file gets another go.
            if is_proven:
                done(sent.popleft()[1], _CRASHED)
            queue.extendleft(reversed(sent))
            sent.clear()
            worker, is_proven = _checked(_Worker()), True
        worker.end()
        raise AnnotaskError("conflict", "The project was closed while its code was being indexed.")

    def _take(self) -> _Worker:
        with suppress(IndexError):
            return self._idle.pop()
        return _Worker()


def _next_batch(queue: deque[Job], size: int) -> list[Job]:
    batch: list[Job] = []
    with suppress(IndexError):
        while len(batch) < size:
            batch.append(queue.popleft())
    return batch


def _checked(worker: _Worker) -> _Worker:
    """If no worker can start, no file is to blame."""
    worker.send([(os.devnull, "")])
    if worker.receive() is None:
        worker.end()
        raise AnnotaskError(
            "internal_error",
            f"The code index cannot start. Run `{sys.executable} -m {_PROGRAM}` to see why.",
        )
    return worker
