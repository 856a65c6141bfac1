"""Ties a task's lifecycle to its rounds and its anchor, whichever surface makes the change."""

from annotask_jupyter.core.callers import Caller
from annotask_jupyter.core.errors import AnnotaskError
from annotask_jupyter.core.jsonio import Json
from annotask_jupyter.core.project import Project
from annotask_jupyter.notebooks import widgets
from annotask_jupyter.notebooks.store import Notebooks
from annotask_jupyter.review import anchors
from annotask_jupyter.review.history import Histories
from annotask_jupyter.review.rounds import Rounds
from annotask_jupyter.workflows.runs import consent
from annotask_jupyter.workflows.runs.handing_back import freeze_agent


def before_write(project: Project, task: Json | None, changes: Json | None, caller: Caller) -> Json:
    if changes and caller.role == "user":
        consent.note(project, task, changes)
    if task is None:
        target = _resolve_cell(project, changes or {})
        anchor = anchors.fingerprint(project, (changes or {}) | target)
        return target | ({"anchor": anchor} if anchor else {})
    rounds, was = project.place_of(task["id"]).service(Rounds), task.get("status")
    if (
        was == "in_progress"
        and caller.role == "user"
        and (changes is None or changes.get("status", was) != was)
    ):
        freeze_agent(project, task["id"])
    if changes is None:
        if was == "in_progress":
            rounds.end(task["id"], "removed")
        return {}
    status = changes.get("status")
    if status == "in_progress":
        is_answer = was == "needs_info" and caller.role == "user" and "agent_feedback" in changes
        rounds.begin(task["id"], caller.name, at_work=not is_answer)
    elif status and was == "in_progress":
        rounds.end(task["id"], status)
    _note_on_round(project, task["id"], changes, caller)
    if ("file" in changes or "line" in changes) and "anchor" not in changes:
        return {"anchor": anchors.fingerprint(project, task | changes)}
    if status and "anchor" in task and (place := anchors.locate_in(project, task)):
        return {"line": place.line} if place.state in ("exact", "moved") else {}
    return {}


def _resolve_cell(project: Project, task: Json) -> Json:
    """Check that a pinned cell exists, and lead from a widget to the line that made it."""
    if not isinstance(target := task.get("cell"), dict):
        return {}
    if not task.get("file"):
        raise AnnotaskError("validation_failed", "file: a task about a cell must name its notebook")
    view = project.service(Notebooks).open(task["file"])
    cell, fields = view.cell(str(target.get("id")), "cell.id"), {}
    if (widget := target.get("widget")) and view.notebook.language == "python":
        named = str(widget.get("class_name")), str(widget.get("description") or "")
        if made := widgets.maker(view.cells, cell, *named):
            target = target | ({"shown_in": cell.id} if made[0] is not cell else {})
            cell, fields["line"] = made
    return {**fields, "file": view.path, "cell": target | {"id": cell.id, "index": view.cells.index(cell)}}


def _note_on_round(project: Project, task_id: str, changes: Json, caller: Caller) -> None:
    """A task has one resolution and one feedback; each round keeps its own."""
    denies = changes.get("status") == "denied"
    resolution = changes.get("resolution")
    feedback = changes.get("feedback") if denies or caller.role == "user" else None
    if not resolution and not feedback:
        return
    histories = project.service(Histories)
    history = histories.load(task_id)
    if history.rounds:
        last = history.rounds[-1]
        if feedback and denies and last.feedback not in (None, feedback):
            feedback = f"{last.feedback}\n\n{feedback}"
        last.resolution, last.feedback = resolution or last.resolution, feedback or last.feedback
        last.agent = last.agent or (caller.name if resolution else "")
        histories.save(task_id, history, "round")
