"""Bulky context that is kept beside a task: the user's recent actions and the element's HTML."""

from typing import Literal

from annotask_jupyter.core import documents, jsonio
from annotask_jupyter.core.errors import AnnotaskError
from annotask_jupyter.core.jsonio import Json
from annotask_jupyter.core.models import Model, Ok, OpenModel, Stored, now_ms
from annotask_jupyter.core.operations import Call, Command, Route, Tool, operation
from annotask_jupyter.tasks.files import check_id, task_file
from annotask_jupyter.tasks.model import TaskRef
from annotask_jupyter.tasks.store import TaskStore

MAX_HTML_CHARACTERS = 200_000


class History(OpenModel):
    current_route: str | None = None
    navigation_path: list[str] | None = None
    recent_actions: list[Json] | None = None
    not_captured: bool | None = None


class WriteHistory(TaskRef, OpenModel):
    pass


class RenderedHtml(Model):
    task_id: str
    rendered: str | None
    source: Literal["embedded", "sidecar"] | None = None
    not_captured: bool | None = None


class WriteHtml(TaskRef):
    html: str


def _write(call: Call, folder: str, task_id: str, value: Json) -> Ok:
    check_id(task_id)
    call.project.ensure_store()
    documents.write_json(task_file(call.project, folder, task_id), value)
    return Ok()


@operation(
    "sidecars.read_history",
    access="agent",
    route=Route("GET", "tasks/{task_id}/interaction-history"),
    tool=Tool("annotask_get_interaction_history"),
    command=Command("interaction-history", positional=("task_id",)),
)
def read_history(call: Call, args: TaskRef) -> Stored[History]:
    """What the reviewer did in the app just before making the task."""
    task = call.project.service(TaskStore).get(args.task_id, archived=True).task()
    path = task_file(call.project, "interaction-history", args.task_id)
    history = task.get("interaction_history") or documents.read_json(path)
    return Stored(jsonio.encode(history or {"task_id": args.task_id, "not_captured": True}))


@operation(
    "sidecars.write_history", access="agent", route=Route("POST", "tasks/{task_id}/interaction-history")
)
def write_history(call: Call, args: WriteHistory) -> Ok:
    """Store the body as the task's interaction history."""
    return _write(call, "interaction-history", args.task_id, args.model_extra or {})


@operation(
    "sidecars.read_html",
    access="agent",
    route=Route("GET", "tasks/{task_id}/rendered-html"),
    tool=Tool("annotask_get_rendered_html"),
    command=Command("rendered-html", positional=("task_id",)),
)
def read_html(call: Call, args: TaskRef) -> Stored[RenderedHtml]:
    """The pinned element's HTML, as the browser had it."""
    context = call.project.service(TaskStore).get(args.task_id, archived=True).task().get("context")
    found: Json = {"rendered": None, "not_captured": True}
    if isinstance(context, dict) and context.get("rendered"):
        found = {"rendered": context["rendered"], "source": "embedded"}
    elif isinstance(
        kept := documents.read_json(task_file(call.project, "rendered-html", args.task_id)), dict
    ):
        found = {"rendered": kept.get("html"), "source": "sidecar"}
    return Stored(jsonio.encode({"task_id": args.task_id} | found))


@operation("sidecars.write_html", access="agent", route=Route("POST", "tasks/{task_id}/rendered-html"))
def write_html(call: Call, args: WriteHtml) -> Ok:
    """Store the pinned element's HTML."""
    if len(args.html) > MAX_HTML_CHARACTERS:
        raise AnnotaskError("body_too_large", f"html: may not exceed {MAX_HTML_CHARACTERS:,} characters")
    return _write(call, "rendered-html", args.task_id, {"html": args.html, "captured_at": now_ms()})
