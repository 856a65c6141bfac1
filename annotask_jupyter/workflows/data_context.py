"""Where the data at a task's line comes from."""

from contextlib import suppress

from annotask_jupyter.codebase.data import context
from annotask_jupyter.codebase.data.model import DataContext
from annotask_jupyter.codebase.data.operations import indexed_path
from annotask_jupyter.codebase.data.queries import GetTaskContext
from annotask_jupyter.codebase.index.service import code_of
from annotask_jupyter.codebase.index.view import Code
from annotask_jupyter.core import jsonio
from annotask_jupyter.core.errors import AnnotaskError
from annotask_jupyter.core.jsonio import Json
from annotask_jupyter.core.models import Stored
from annotask_jupyter.core.operations import Call, Command, Route, Tool, operation
from annotask_jupyter.core.project import Project
from annotask_jupyter.review import anchors
from annotask_jupyter.tasks.store import TaskStore

_MOST_USES = 10


def _at_uses(project: Project, code: Code, task: Json) -> list[Json]:
    """The sources at the innermost of the tags that led to the element, of those that have any."""
    uses = jsonio.as_object(task.get("context")).get("used_at")
    for use in map(jsonio.as_object, uses[:_MOST_USES] if isinstance(uses, list) else ()):
        with suppress(AnnotaskError):
            file = indexed_path(project, code, str(use.get("file")))
            found = context.at_line(project, code, file, anchors.line_of(use), None)["sources"]
            if own := [{"file": file} | source for source in found if "prop" not in source]:
                return own
    return []


def resolved(project: Project, task: Json) -> Json:
    """From the code as it is now. The task must have a file."""
    code, place = code_of(project), anchors.locate_in(project, task)
    file = indexed_path(project, code, str(task["file"]))
    line = place.line if place else anchors.line_of(task)
    found = context.at_line(
        project, code, file, line, anchors.cell_id_of(task), route=str(task.get("route") or "")
    )
    # A shared component has no data of its own, and most of its parents did not make this element.
    is_passed = all("prop" in source for source in found["sources"])
    return found | {"sources": _at_uses(project, code, task) or found["sources"]} if is_passed else found


@operation(
    "data.context",
    access="agent",
    prefers_server=True,
    route=Route("GET", "data-context/{task_id}"),
    tool=Tool("annotask_get_data_context"),
    command=Command("data-context", positional=("task_id",)),
)
def get_context(call: Call, args: GetTaskContext) -> Stored[DataContext]:
    """The data sources behind a task's element, the nearest first.

    A hook or store is followed to its endpoint, with the response's schema and the Python function that
    serves it. `observed_calls` are the requests that the app made on the task's page.
    """
    project = call.about(args.task_id).project
    task = project.service(TaskStore).get(args.task_id, archived=True).task()
    found = jsonio.as_object(task.get("data_context"))
    if task.get("file") and (args.refresh or not found):
        found = resolved(project, task)
    route = task.get("route")
    observed = context.observed_on(project, code_of(project), route) if isinstance(route, str) else []
    if not found and not observed:
        raise AnnotaskError("validation_failed", f"file: task {args.task_id} has no file reference")
    return Stored(jsonio.encode({"sources": []} | found | ({"observed_calls": observed} if observed else {})))
