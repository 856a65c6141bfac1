"""Notebook work, beside nbdime and nbformat on the same files."""

import random
import tempfile
import time
from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import Any

import nbformat
from nbdime.diffing.notebooks import diff_notebooks

from annotask_jupyter.core import documents
from annotask_jupyter.workflows.session import Session
from bench.notebook_text import notebook_text
from bench.servers import running
from bench.timing import medians, report

NAME = "analysis.ipynb"
CELLS = "/__annotask/api/notebooks/cells"


def _edit_after_reading(session: Session, place: dict[str, str]) -> float:
    """As an agent edits: it has read the cell, for its hash."""
    session.call("notebooks.read", **place)
    start = time.perf_counter()
    session.call("notebooks.edit", **place, source=str(random.random()))
    return time.perf_counter() - start


def _case(
    label: str, cells: int, picture_bytes: int, rows: int = 0, *, diffs: bool = True, edits: bool = False
) -> None:
    with tempfile.TemporaryDirectory() as folder, tempfile.TemporaryDirectory() as elsewhere:
        file, old = Path(folder, NAME), Path(elsewhere, NAME)
        for path in (file, old):
            path.write_text(notebook_text(cells, picture_bytes, rows, 1))
        session = Session(folder)
        task = session.call("tasks.create", type="annotation", description="", file=NAME)["id"]
        session.call("tasks.update", task_id=task, status="in_progress")
        file.write_text(notebook_text(cells, picture_bytes, rows, 2))
        session.call("tasks.update", task_id=task, status="review")

        def cold(name: str, **arguments: Any) -> None:
            """In a new session, so that nothing is remembered from the last time."""
            fresh = Session(folder)
            fresh.call(name, **arguments)
            fresh.close()

        def theirs() -> None:
            diff_notebooks(*(nbformat.read(path, 4) for path in (old, file)))

        if diffs:
            ours, nbdime = medians(partial(cold, "review.get", task_id=task), theirs, repeats=5)
            report(f"Review diff, {label}, beside nbdime", ours, nbdime, "2x")
        if edits:
            place = {"path": NAME, "cell_id": "cell-7"}
            read, edit, floor = medians(
                partial(cold, "notebooks.read", **place),
                lambda: cold("notebooks.edit", **place, source=str(random.random())),
                partial(nbformat.read, file, 4),
                repeats=10,
            )
            report(f"Read one cell, {label}, beside nbformat.read", read, floor, "1x")
            report(f"Edit one cell, {label}, beside nbformat.read", edit, floor, "1x")
            edit, floor, write = medians(
                partial(_edit_after_reading, session, place),
                partial(nbformat.read, file, 4),
                partial(documents.write_bytes, old, old.read_bytes()),
                repeats=10,
            )
            report(f"Edit a cell that was just read, {label}, beside nbformat.read", edit, floor, "1x")
            report(f"Replace the file and sync it, with no parsing, {label}", write)
        session.close()


def _longest_stall() -> None:
    """Jupyter's own route answers as late as its event loop is held up."""
    with running(0) as server, ThreadPoolExecutor(1) as pool:
        (server.root / NAME).write_text(notebook_text(150, 50_000, 1100, 1))
        other = replace(server)

        def edit_and_read(times: int) -> None:
            for count in range(times):
                other.request("PATCH", CELLS, {"path": NAME, "cell_id": "cell-7", "source": str(count)})
                other.request("GET", f"{CELLS}?path={NAME}&cell_id=cell-7")

        edit_and_read(1)
        work, waits = pool.submit(edit_and_read, 10), []
        while not work.done():
            start = time.perf_counter()
            server.request("GET", "/api/me")
            waits.append(1000 * (time.perf_counter() - start))
            time.sleep(0.005)
        work.result()
        report("Jupyter's slowest answer while a 20 MB notebook is edited and read", max(waits))


def run() -> None:
    _case("17 changed images", 17, 40_000)
    _case("500 cells", 500, 3000)
    _case("20 MB of images", 150, 100_000, edits=True)
    _case("20 MB of images and tables", 150, 50_000, rows=1100, diffs=False, edits=True)
    _longest_stall()
