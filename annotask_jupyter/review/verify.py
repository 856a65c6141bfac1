"""Runs a copy of a notebook from the top in a fresh kernel, to catch a fix that works only in the agent's."""

import threading
from contextlib import ExitStack

from pydantic import Field

from annotask_jupyter.core import jsonio, redirection
from annotask_jupyter.core.errors import AnnotaskError, explained
from annotask_jupyter.core.models import Model, Ok, now_ms
from annotask_jupyter.core.operations import Call, Command, Route, operation
from annotask_jupyter.core.project import Project
from annotask_jupyter.notebooks import outputs
from annotask_jupyter.notebooks.document import is_notebook
from annotask_jupyter.notebooks.kernels import Kernels
from annotask_jupyter.notebooks.store import Notebooks, View
from annotask_jupyter.review.history import CellFailure, DifferingCell, Histories, Verification
from annotask_jupyter.tasks.model import TaskRef
from annotask_jupyter.tasks.store import TaskStore

MAX_KEPT_OUTPUT_BYTES = 2 * 1024 * 1024


class Verify(TaskRef):
    path: str | None = None
    """The notebook. Default: the task's, else the first that it changed."""
    timeout_seconds: float = Field(default=1800, gt=0, le=86_400)
    wait: bool = True
    """Without it, the call returns at once; `verify:progress` and `review:updated` tell the rest."""


class Progress(Model):
    """Also the data of the `verify:progress` event."""

    taskId: str
    path: str
    done: int
    total: int


class Verified(Model):
    verification: Verification | None


class Verifications:
    """Those under way. They are in memory only, so that none is left running by a crash."""

    def __init__(self, project: Project) -> None:
        self.progress: dict[str, Progress] = {}


def _run(project: Project, view: View, args: Verify, stop: threading.Event) -> Verification:
    from annotask_jupyter.notebooks import running

    places = {cell.id: index for index, cell in enumerate(view.cells)}
    code = [cell for cell in view.cells if cell.type == "code" and cell.source.strip()]
    code = [cell for cell in code if not cell.is_tagged("skip-execution")]

    def on_cell(done: int) -> None:
        progress = Progress(taskId=args.task_id, path=view.path, done=done, total=len(code))
        project.service(Verifications).progress[args.task_id] = progress
        project.events.emit("verify:progress", progress)

    on_cell(0)
    found = Verification(path=view.path, state="passed", at=now_ms(), total=len(code))
    try:
        request = running.Request(
            code, view.file.parent, view.notebook.kernel_name, args.timeout_seconds, stop
        )
        request.on_cell, request.variables = on_cell, redirection.variables(project)
        request.specs = project.service(Kernels).specs
        result = running.run(request)
    except (AnnotaskError, OSError) as error:
        found.state, found.message = "failed", str(explained(error))
        return found
    ran = result.cells
    if result.ending == "interrupted":
        found.state = "cancelled"
    elif result.ending != "ok":
        errors = [output for output in ran[-1].outputs if output["output_type"] == "error"]
        found.state = "failed"
        timed_out = f"It was still running after {args.timeout_seconds:g} s."
        found.message = (
            timed_out if result.ending == "timeout" else f"{errors[0]['ename']}: {errors[0]['evalue']}"[:500]
        )
        trace = outputs.clipped(outputs.error_text(errors[0]), 8000) if errors else ""
        found.failure = CellFailure(id=ran[-1].id, index=places[ran[-1].id], traceback=trace)
    room = MAX_KEPT_OUTPUT_BYTES
    for saved, fresh in zip(code, ran if result.ending == "ok" else ran[:-1], strict=False):
        if any(output["output_type"] == "error" for output in fresh.outputs):
            found.expectedErrors.append(saved.id)
        if not outputs.same(saved.outputs, fresh.outputs):
            pair = [outputs.normalised(cell.outputs) for cell in (saved, fresh)]
            fits = (size := len(jsonio.encode(pair))) <= room
            room -= size if fits else 0
            shown = {"saved": pair[0], "fresh": pair[1]} if fits else {}
            found.differing.append(DifferingCell(id=saved.id, index=places[saved.id], **shown))
    if found.differing and found.state == "passed":
        found.state = "differs"
    return found


def _attach(project: Project, task_id: str, number: int, found: Verification) -> None:
    histories = project.service(Histories)
    with project.lock():
        project.service(Verifications).progress.pop(task_id, None)
        history = histories.load(task_id)
        if len(history.rounds) >= number:  # the task may have been deleted meanwhile
            history.rounds[number - 1].verification = found
            histories.save(task_id, history, "verify")


@operation(
    "review.verify",
    access="user",
    runs_code=True,
    route=Route("POST", "tasks/{task_id}/verify"),
    command=Command("verify", positional=("task_id",), fields=("path", "timeout_seconds")),
)
def verify(call: Call, args: Verify) -> Verified:
    """Run a copy of the notebook from the top in a fresh kernel, and attach the result to the last round."""
    project = call.about(args.task_id).project
    task = project.service(TaskStore).get(args.task_id, archived=True).task()
    history = project.service(Histories).load(args.task_id)
    number = history.finished_round("verify").number
    named = [str(task.get("file")), *(step.path for step in history.standing())]
    if not (path := args.path or next(filter(is_notebook, named), None)):
        raise AnnotaskError("validation_failed", "path: this task has no notebook")
    view, claim = project.service(Notebooks).open(path), ExitStack()
    stop = claim.enter_context(
        project.service(Kernels).running(f"verify {args.task_id}", "task_id: this task")
    )

    def work() -> Verification:
        try:
            with claim:
                found = _run(project, view, args, stop)
            _attach(project, args.task_id, number, found)
            return found
        finally:
            project.service(Verifications).progress.pop(args.task_id, None)

    if args.wait:
        return Verified(verification=work())
    threading.Thread(target=work, name="annotask-verify").start()
    return Verified(verification=None)


@operation(
    "review.cancel_verify", access="user", runs_code=True, route=Route("DELETE", "tasks/{task_id}/verify")
)
def cancel(call: Call, args: TaskRef) -> Ok:
    """Stop a verification that is under way."""
    call.about(args.task_id).project.service(Kernels).stop(f"verify {args.task_id}")
    return Ok()
