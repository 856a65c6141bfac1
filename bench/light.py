"""What we cost while installed and unused: JupyterLab with and without us, on a root of a million files."""

import os
import statistics
import subprocess
import sys
import tempfile
import time
from collections import defaultdict
from collections.abc import Iterator
from contextlib import contextmanager
from functools import partial
from pathlib import Path

import psutil
from jupyter_core.paths import jupyter_path
from nbformat import v4
from playwright.sync_api import Browser, Page, sync_playwright

from bench.servers import seed, task_id
from bench.timing import medians, report
from tests.browser.studio import launch_chromium
from tests.support.server import JupyterServer

FOLDERS, FILES_IN_EACH = 1000, 1000
STARTS = 7
VISITS = 3
IDLE_SECONDS = 10
GOALS = {
    "Server start, with us beside without": ("0.91x", "ms"),
    "Lab opens a notebook, with an empty cache": ("0.95x", "ms"),
    "Lab opens a notebook: bytes loaded": ("", "KB"),
    "Lab opens a notebook: the server's CPU": ("", "ms"),
    "Idle with that notebook open: the server's memory": ("60 MB more", "MB"),
    f"Idle with that notebook open: the server's CPU in {IDLE_SECONDS} s": ("no more", "ms"),
}
START, LOAD, BYTES, LOAD_CPU, MEMORY, IDLE_CPU = GOALS
LOADED_BYTES = "performance.getEntriesByType('resource').reduce((sum, one) => sum + one.encodedBodySize, 0)"
DRAWN = """() => document.querySelector('.jp-Notebook .cm-line')
  && !document.querySelector('#jupyterlab-splash') && performance.now()"""


def fill(root: Path) -> None:
    """With hard links, which take no room."""
    for folder in (root / f"data/{number}" for number in range(FOLDERS)):
        folder.mkdir(parents=True)
        (folder / "0.py").touch()
        for number in range(1, FILES_IN_EACH):
            os.link(f"{folder}/0.py", f"{folder}/{number}.py")
    cells = [v4.new_code_cell(f"x{number} = {number}") for number in range(20)]
    kernel = {"kernelspec": {"name": "python3", "display_name": "Python 3"}}
    (root / "sales.ipynb").write_text(v4.writes(v4.new_notebook(cells=cells, metadata=kernel)))


def flags_for(scratch: Path, *, with_us: bool) -> list[str]:
    """Lab would load an extension that is only disabled, so each side has a folder of extensions."""
    extensions = scratch / f"extensions-{with_us}"
    extensions.mkdir()
    installed = {one.name: one for folder in jupyter_path("labextensions") for one in Path(folder).glob("*")}
    for name, folder in installed.items():
        if with_us or name != "annotask-jupyter":
            (extensions / name).symlink_to(folder)
    enabled = f"--ServerApp.jpserver_extensions=annotask_jupyter={with_us}"
    return [f"--LabApp.labextensions_path={extensions}", enabled]


def cpu_of(server: JupyterServer) -> float:
    return 1000 * sum(psutil.Process(server.process.pid).cpu_times()[:2])


@contextmanager
def visit(browser: Browser, server: JupyterServer, figures: dict[str, list[float]]) -> Iterator[Page]:
    with browser.new_context() as context:
        page, before = context.new_page(), cpu_of(server)
        page.add_init_script("performance.setResourceTimingBufferSize(5000)")
        page.goto(f"{server.url}lab/workspaces/w{time.time_ns()}/tree/sales.ipynb?token={server.token}")
        figures[LOAD].append(page.wait_for_function(DRAWN, timeout=120_000).json_value())
        page.get_by_text("| Idle").wait_for(timeout=120_000)
        page.wait_for_timeout(1000)  # for what loads once Lab is up
        figures[BYTES].append(page.evaluate(LOADED_BYTES) / 1000)
        figures[LOAD_CPU].append(cpu_of(server) - before)
        yield page


def unused(scratch: Path) -> None:
    root = scratch / "home"
    fill(root)
    flags = [flags_for(scratch, with_us=with_us) for with_us in (True, False)]
    figures: list[dict[str, list[float]]] = [defaultdict(list), defaultdict(list)]

    def start(side: int) -> JupyterServer:
        began = time.perf_counter()
        server = JupyterServer(root, *flags[side], app="lab")  # type: ignore[no-untyped-call]
        figures[side][START].append(1000 * (time.perf_counter() - began))
        return server

    for _ in range(STARTS - 1):
        for side in (0, 1):
            start(side).stop()  # type: ignore[no-untyped-call]
    with start(0) as ours, start(1) as bare, sync_playwright() as playwright:
        browser, sides = launch_chromium(playwright), list(zip((ours, bare), figures, strict=True))
        for turn in range(VISITS):
            for server, own in sides:
                with visit(browser, server, own) as page:
                    if turn == VISITS - 1:
                        before = cpu_of(server)
                        page.wait_for_timeout(1000 * IDLE_SECONDS)
                        own[IDLE_CPU].append(cpu_of(server) - before)
                        own[MEMORY].append(psutil.Process(server.process.pid).memory_info().rss / 1e6)
        if (root / ".annotask").exists() or ours.user.get(f"{ours.url}__annotask/in-use").json()["inUse"]:
            raise RuntimeError("opening Lab counted as a use")
        began = time.perf_counter()
        ours.user.get("status").raise_for_status()
        first_request = 1000 * (time.perf_counter() - began)
    for name, (goal, unit) in GOALS.items():
        with_us, without = (statistics.median(own[name]) for own in figures)
        report(name, max(with_us, 0.01), without, goal, unit)
    report("The first request, which loads us", first_request)


def commands(root: Path) -> None:
    root.mkdir()
    seed(root, 100)
    annotask = str(Path(sys.executable).with_name("annotask"))
    for name, command in {
        "`import annotask_jupyter`": [sys.executable, "-c", "import annotask_jupyter"],
        "`annotask --help`": [annotask, "--help"],
        "`annotask tasks`, among 100": [annotask, "tasks"],
        "`annotask update-task`, among 100": [annotask, "update-task", task_id(1), "--resolution=Done"],
    }.items():
        work = partial(subprocess.run, command, cwd=root, check=True, stdout=subprocess.DEVNULL)
        report(name, medians(work, repeats=5)[0], goal="under 300 ms")


def run() -> None:
    with tempfile.TemporaryDirectory() as scratch:
        commands(Path(scratch, "project"))
        unused(Path(scratch))
