"""The prompt library with 1,000 templates beside 10, and a shell driven from Python."""

import subprocess
import sys
from collections.abc import Callable
from functools import partial
from itertools import count
from pathlib import Path

from annotask_jupyter import Workbench
from bench.servers import Server, running
from bench.timing import medians, report

API = "/__annotask/api"


def seed(root: Path, templates: int) -> None:
    (folder := root / ".annotask/prompts").mkdir(exist_ok=True)
    for number in range(templates):
        (folder / f"p{number}.md").write_text("Review {{file}}, and say what you find.\n" * 50)


def run() -> None:
    with running(10) as large, running(10) as small:
        seed(large.root, 1000)
        seed(small.root, 10)
        works: dict[str, Callable[[Server], object]] = {
            "Fill a prompt over HTTP": lambda server: server.request("GET", f"{API}/prompts/p1?file=a.py"),
            "The Prompts page's data": lambda server: server.request("GET", f"{API}/prompt-library"),
        }
        for name, work in works.items():
            many, few = medians(partial(work, large), partial(work, small), repeats=20)
            report(f"{name}, 1,000 templates beside 10", many, few)

        with Workbench(small.root) as wb:
            shell, numbers = wb.terminals.create("shell"), count()

            def round_trip() -> None:
                shell.send(f"echo {(number := next(numbers))}-'done'")
                shell.expect(f"{number}-done")

            report("Send a command and expect its output, from Python", medians(round_trip, repeats=50)[0])
            command = [sys.executable, "-m", "annotask_jupyter.cli", "terminal", "list"]
            listing = partial(subprocess.run, command, cwd=small.root, check=True, stdout=subprocess.DEVNULL)
            report("List terminals from a fresh CLI process", medians(listing, repeats=5)[0])
