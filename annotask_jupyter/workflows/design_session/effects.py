"""What a change to a task does to the entries, sketch and placed components that it was made from."""

import logging
import re
from contextlib import suppress

from annotask_jupyter.core import paths
from annotask_jupyter.core.errors import AnnotaskError
from annotask_jupyter.core.jsonio import Json, as_object
from annotask_jupyter.core.models import now_ms
from annotask_jupyter.core.project import Project
from annotask_jupyter.design import directions, wireframe_pictures
from annotask_jupyter.design.revised import SessionFile, WireframeFile, new_session
from annotask_jupyter.design.wireframe import route_in
from annotask_jupyter.review.history import Histories
from annotask_jupyter.workflows.design_session import batches

_VALUE_EDITS = ("style_update", "class_update", "text_update", "component_prop_update")


def follow(project: Project, task: Json, event: str) -> None:
    """`event` is the task's new status, or "removed", "undone" or "redone"."""
    task_id = task["id"]
    try:
        if event == "accepted":
            _finish(project, task)
        elif event in ("removed", "pending", "blocked"):
            release(project, task_id)
        elif event == "undone":
            if not batches.own_changes(project, project.service(Histories).load(task_id)):
                take_back(project, task_id)
        elif event in ("in_progress", "review", "redone") and "archivedAt" not in task:
            _hold(project, task)
    except (AnnotaskError, OSError) as error:
        # The task's own write has landed.
        logging.getLogger(__name__).warning(
            "The design session does not show the state of %s: %s", task_id, error
        )


def _held(items: list[Json], task_id: str) -> list[Json]:
    return [item for item in items if item.get("taskId") == task_id]


def release(project: Project, task_id: str) -> None:
    """Everything that the task held waits to be applied again."""
    with (
        project.service(WireframeFile).editing() as wireframe,
        project.service(SessionFile).editing() as session,
    ):
        for entry in _held(session["entries"], task_id):
            del entry["taskId"]
            entry["live"] = {"status": "pending"}
        for route in wireframe["routes"]:
            for items, status in ((route["instances"], "placed"), ([route.get("canvas") or {}], "sketch")):
                for item in _held(items, task_id):
                    del item["taskId"]
                    item["status"] = status


def take_back(project: Project, task_id: str) -> None:
    """The task holds nothing any more, and is no longer a batch."""
    release(project, task_id)
    with batches.editing(project) as journal:
        journal.forget(task_id)


def _finish(project: Project, task: Json) -> None:
    """What the task built is removed. What has been changed since it was told waits again."""
    task_id, told = task["id"], _changes_in(task)
    with (
        project.service(WireframeFile).editing() as wireframe,
        project.service(SessionFile).editing() as session,
    ):
        pictures, built = wireframe_pictures.named_in(wireframe), set()
        for route in wireframe["routes"].copy():
            instances, canvas = _held(route["instances"], task_id), route.get("canvas") or {}
            built |= {instance["id"] for instance in instances}
            route["instances"] = [one for one in route["instances"] if one.get("taskId") != task_id]
            if is_built := canvas.get("taskId") == task_id and not _was_redrawn(canvas, task):
                del route["canvas"]
            if (instances or is_built) and not route["instances"] and not route.get("canvas"):
                wireframe["routes"].remove(route)
        done = {
            one["id"]
            for one in _held(session["entries"], task_id)
            if told.get(one["id"]) in (None, one["change"])
        }
        kept = [
            one for one in session["entries"] if one["id"] not in done and one.get("instanceId") not in built
        ]
        if len(kept) < len(session["entries"]):
            session.update({"entries": kept} if kept else new_session())
    wireframe_pictures.remove(project, pictures - wireframe_pictures.named_in(wireframe))
    take_back(project, task_id)


def _changes_in(task: Json) -> dict[str, Json]:
    """What the task was told, by entry."""
    entries = _objects(as_object(as_object(task.get("context")).get("session")).get("entries"))
    return {entry["id"]: as_object(entry.get("change")) for entry in entries}


def _directions_in(task: Json) -> list[Json]:
    return [change for change in _changes_in(task).values() if change.get("type") == directions.TYPE]


def _was_redrawn(canvas: Json, task: Json) -> bool:
    """Whether it asks for more than the task was told. A client's own directions cannot be compared."""
    told = _directions_in(task)
    return all("blockId" in direction for direction in told) and directions.of(canvas) != told


def _hold(project: Project, task: Json) -> None:
    """A task that goes on after a release takes back whatever is still as it was told."""
    task_id, context = task["id"], as_object(task.get("context"))
    told = as_object(context.get("session"))
    changes = _changes_in(task)
    placed = {one.get("id") for one in _objects(as_object(context.get("wireframe")).get("instances"))}
    batch = {"applyBatchId": told["batch_id"]} if isinstance(told.get("batch_id"), str) else {}
    with (
        project.service(WireframeFile).editing() as wireframe,
        project.service(SessionFile).editing() as session,
    ):
        route = route_in(wireframe, str(task.get("route")))
        items = [one for one in route.get("instances", []) if one["id"] in placed]
        canvas = route.get("canvas")
        if canvas and not canvas.get("taskId") and _directions_in(task) and not _was_redrawn(canvas, task):
            items.append(canvas)
        for item in items:
            if not item.get("taskId"):
                item.update(status="building", taskId=task_id)
        for entry in session["entries"]:
            is_told = changes.get(entry["id"]) == entry["change"] or entry.get("instanceId") in placed
            if is_told and not entry.get("taskId"):
                entry["taskId"] = task_id
        held = _held(session["entries"], task_id)
        source = _source(project, task_id, held) if held and task["status"] == "review" else None
        for entry in held:
            entry["live"] = batch | ({"status": "applying"} if source is None else _verdict(entry, source))
    if batch and told.get("session_id") == session["sessionId"]:
        with batches.editing(project) as journal:
            if all(record.taskId != task_id for record in journal.batches):
                journal.batches.append(batches.Record(id=batch["applyBatchId"], taskId=task_id))


def _objects(value: object) -> list[Json]:
    """An agent may have put anything in a task's context."""
    items = value if isinstance(value, list) else []
    return [item for item in items if isinstance(item, dict) and isinstance(item.get("id"), str)]


def _is_in(source: str, value: str) -> bool:
    """As whole words, whatever the spacing and the case: "red" is not in "required"."""
    letters = "".join(value.lower().split())
    start, end = (r"\b" if letter.isalnum() else "" for letter in (letters[:1], letters[-1:]))
    return re.search(start + r"\s*".join(map(re.escape, letters)) + end, source) is not None


def _source(project: Project, task_id: str, entries: list[Json]) -> str:
    """The files that the task changed, and those that its edits point at."""
    edits = [entry for entry in entries if entry["change"]["type"] in _VALUE_EDITS]
    if not edits:
        return ""
    changed = batches.own_changes(project, project.service(Histories).load(task_id))
    texts = []
    for path in {change.path for change in changed} | {entry["anchor"]["file"] for entry in edits}:
        with suppress(AnnotaskError, OSError):
            texts.append(paths.read_text(project, path, "file"))
    return "\0".join(texts).lower()


def _verdict(entry: Json, source: str) -> Json:
    change, after = entry["change"], entry["change"].get("after")
    values: list[str] = []
    if change["type"] == "class_update":
        old, new = (str(as_object(change.get(end)).get("classes", "")).split() for end in ("before", "after"))
        values = [name for name in new if name not in old]
    elif change["type"] in _VALUE_EDITS and isinstance(after, str | int | float):
        values = [str(after)]
    if missing := [value for value in values if not _is_in(source, value)]:
        return {"status": "failed", "error": f"“{missing[0][:80]}” was not found in the source."}
    return {"status": "written", "writtenAt": now_ms()}
