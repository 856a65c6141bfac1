"""Runs a notebook's cells and saves their outputs."""

import time
from typing import Literal

from pydantic import Field

from annotask_jupyter.core import redirection
from annotask_jupyter.core.errors import AnnotaskError
from annotask_jupyter.core.models import Model
from annotask_jupyter.core.operations import Call, Command, Route, Tool, operation
from annotask_jupyter.notebooks import analysis, grant, outputs, reading, tabs
from annotask_jupyter.notebooks.cells import Cell
from annotask_jupyter.notebooks.kernels import Kernels
from annotask_jupyter.notebooks.outputs import Summary
from annotask_jupyter.notebooks.reading import InNotebook, OutputImage
from annotask_jupyter.notebooks.store import Notebooks, Run
from annotask_jupyter.workflows.cells import ForTask, opened, with_text_saved, write_cells


class RunCells(ForTask):
    cell_ids: list[str] | None = Field(default=None, min_length=1)
    """They run in the notebook's order. Without this, every code cell runs."""
    fresh: bool = False
    """Use a new kernel even if the notebook has one. It runs the cells above yours first."""
    timeout_seconds: float = Field(default=120, gt=0, le=3600)
    images: bool = False
    """Also return the first four pictures that the cells drew, as images."""


class RanCell(Model):
    id: str
    execution_count: int | None
    outputs: list[Summary]


class Ran(Model):
    status: Literal["ok", "error", "timeout", "interrupted"]
    kernel: Literal["own", "fresh"]
    stopped_at: str | None
    """The cell in which the run stopped. The cells after it did not run."""
    cells: list[RanCell]
    """The last ones, if there are too many to list."""
    images: list[OutputImage]


class Interrupted(Model):
    was_running: bool


def _keep_outputs(call: Call, args: RunCells, ran: list[Cell], chosen: set[str], *, own: bool) -> None:
    """The notebook may have been edited during the run. Outputs go only where they belong."""
    with opened(call, args) as view:
        now = {cell.id: cell for cell in view.cells}
        results = {cell.id: cell for cell in ran if cell.id in now and cell.has_text_of(now[cell.id])}
        view = with_text_saved(call, view, [now[key] for key in results if key in chosen])
        cells = [
            view.notebook.edit(cell, **results[cell.id].value)
            if cell.id in results and cell.id in chosen
            else cell
            for cell in view.notebook.cells
        ]
        if own:
            call.project.service(tabs.OpenTabs).own_outputs |= {
                outputs.digest_of(one) for one in results.values()
            }
        write_cells(call, args, view, cells)
        with call.project.service(Notebooks).updating(view.path) as record:
            for order, (key, cell) in enumerate(results.items()):
                if key in chosen or outputs.same(cell.outputs, now[key].outputs):
                    record.runs[key] = Run(hash=cell.hash, at=time.time() + order * 1e-6)


def _require_own_values(code: list[Cell], chosen: list[Cell]) -> None:
    """Notebooks reuse names, and a plot drawn from a later cell's data would look right."""
    if found := analysis.overwritten(code, set(chosen)):
        needed = {cell for one in found for cell in one.restored_by}.difference(chosen)
        ids = ", ".join(cell.id for cell in code if cell in needed)
        raise AnnotaskError(
            "conflict",
            f"cell_ids: the kernel's `{found[0].name}` is from cell {found[0].by.id}, so the result would"
            f" differ from a run from the top. Add {ids} to cell_ids, or pass fresh.",
        )


def _listed(cells: list[Cell]) -> list[RanCell]:
    listed: list[RanCell] = []
    room = reading.PAGE_CHARACTERS
    for cell in reversed(cells):
        summaries = reading.summaries(cell, 600 if listed else 4000)
        listed.append(RanCell(id=cell.id, execution_count=cell.execution_count, outputs=summaries))
        if (room := room - len(listed[-1].model_dump_json())) < 0:
            break
    return listed[::-1]


@operation(
    "notebooks.run",
    access="agent",
    runs_code=True,
    route=Route("POST", "notebooks/run"),
    tool=Tool("annotask_run_cells"),
    command=Command("run-cells", positional=("path",)),
)
def run_cells(call: Call, args: RunCells) -> Ran:
    """Run cells and save their outputs, in the notebook's own kernel if it has one. It stops at an error.

    After an edit, run the cell and those that depend on it, or the reviewer is warned of stale outputs.
    """
    call = call.about(args.task_id)
    view, kernels = call.project.service(Notebooks).open(args.path), call.project.service(Kernels)
    if grant.wait_for_answer(call, view.path):
        view = call.project.service(Notebooks).open(args.path)  # it may have been edited meanwhile
    named = {view.cell(key, "cell_ids").id for key in args.cell_ids or []}
    wanted = (cell for cell in view.cells if cell.id in named or not cell.is_tagged("skip-execution"))
    code = [cell for cell in wanted if cell.type == "code"]
    chosen = named or {cell.id for cell in code}
    if not (cells := [cell for cell in code if cell.id in chosen]):
        raise AnnotaskError("validation_failed", "cell_ids: there is no code cell among them")
    grant.require(call, view.path)
    from annotask_jupyter.notebooks import running

    def announce(cell_id: str | None) -> None:
        call.project.events.emit("notebook:running", {"path": view.path, "cellId": cell_id})

    with kernels.running(view.path, f"path: {view.path}") as stop, call.ending_with_run(stop):
        own = None if args.fresh else kernels.find(view.file)
        cells = cells if own else code[: code.index(cells[-1]) + 1]
        request = running.Request(
            cells, view.file.parent, view.notebook.kernel_name, args.timeout_seconds, stop, own
        )
        if own and view.notebook.language == "python":
            request.modules_in = call.project.root
            if call.caller.role == "agent":
                _require_own_values(code, cells)
        request.variables, request.specs = redirection.variables(call.project), kernels.specs
        request.on_cell = lambda done: announce(cells[done].id)
        try:
            result = running.run(request)
        finally:
            announce(None)
        _keep_outputs(call, args, result.cells, chosen, own=own is not None)
    last = result.cells[-1] if result.cells and result.ending != "ok" else None
    shown = [cell for cell in result.cells if cell.id in chosen or cell is last]
    return Ran(
        status=result.ending,
        kernel="own" if own else "fresh",
        stopped_at=last.id if last else None,
        cells=_listed(shown),
        images=reading.images_of(shown) if args.images else [],
    )


@operation(
    "notebooks.interrupt",
    access="agent",
    live=True,
    route=Route("POST", "notebooks/interrupt"),
    command=Command("interrupt", positional=("path",)),
)
def interrupt(call: Call, args: InNotebook) -> Interrupted:
    """Stop a run that was started through us. The outputs so far are saved."""
    path = call.project.service(Notebooks).locate(args.path)[0]
    return Interrupted(was_running=call.project.service(Kernels).stop(path))
