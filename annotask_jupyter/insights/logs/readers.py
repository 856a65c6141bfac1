"""Shares a large read among processes: it ends sooner, and leaves Python's lock to Jupyter.

`multiprocessing` would fork the server, or import its main module again in each process.
"""

import os
import pickle
import subprocess
import sys
from collections.abc import Iterator
from contextlib import ExitStack, suppress

from annotask_jupyter.insights.logs.reading import Job, Reading, read

MAX_PROCESSES = 4
BYTES_PER_PROCESS = 16 * 1024 * 1024
"""Less than this is read sooner than a process starts."""


def _cores() -> int:
    return len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1


def _start(stack: ExitStack) -> subprocess.Popen[bytes]:
    # -P: a module in the current folder must not stand in for one of ours.
    command = [sys.executable, "-P", "-m", __name__]
    process = stack.enter_context(subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE))
    stack.callback(process.kill)
    return process


def read_all(jobs: list[Job], size: int) -> Iterator[Reading]:
    """In the order of `jobs`, which have `size` bytes left. If a process fails, the rest is read here."""
    count, done = min(size // BYTES_PER_PROCESS, _cores(), MAX_PROCESSES, len(jobs)), 0
    if count:
        with suppress(OSError, EOFError, pickle.UnpicklingError), ExitStack() as stack:
            processes = [_start(stack) for _ in range(count)]
            for number, process in enumerate(processes):
                assert process.stdin
                with process.stdin:
                    pickle.dump(jobs[number::count], process.stdin)
            while done < len(jobs):
                answers = processes[done % count].stdout
                assert answers
                yield pickle.load(answers)
                done += 1
    for job in jobs[done:]:
        yield read(*job)


if __name__ == "__main__":
    for path, bookmark in pickle.load(sys.stdin.buffer):
        pickle.dump(read(path, bookmark), sys.stdout.buffer)
        sys.stdout.buffer.flush()
