"""Makes one task of what waits in the design session."""

import re
from collections import Counter
from typing import Literal

from annotask_jupyter.core.errors import AnnotaskError
from annotask_jupyter.core.jsonio import Json, as_object
from annotask_jupyter.core.models import Model, new_id, now_ms
from annotask_jupyter.core.operations import Call, plain_result
from annotask_jupyter.design import directions
from annotask_jupyter.design.revised import SessionFile, WireframeFile
from annotask_jupyter.design.session_model import AppliedBatch
from annotask_jupyter.design.wireframe import route_in
from annotask_jupyter.tasks.model import ScreenshotName
from annotask_jupyter.tasks.operations import create_task
from annotask_jupyter.tasks.store import TaskStore
from annotask_jupyter.workflows.design_session import batches

_LISTED = 40
_MARKDOWN = re.compile(r"[\\`*_\[\]<>&~]")


class ApplySession(Model):
    route: str
    screenshot: ScreenshotName | None = None
    """A picture of the sketch, from `screenshots.upload`."""
    viewport: Json | None = None
    """The task's `viewport`. A sketch brings its own."""
    visual: Json | None = None
    """The task's `visual`: which app shows the route, and how far it is scrolled."""
    only: Literal["sketch", "edits"] | None = None
    """Take just the route's sketch and placed components, or just the other entries."""


def is_direction(entry: Json) -> bool:
    return bool(entry["change"]["type"] == directions.TYPE)


def apply(call: Call, args: ApplySession) -> AppliedBatch:
    project = call.project
    nothing = AnnotaskError("invalid_body", f"route: nothing is waiting to be applied on {args.route[:200]}")
    if not project.store.is_dir():
        raise nothing
    with (
        project.service(TaskStore).transaction(),
        project.service(WireframeFile).editing() as wireframe,
        project.service(SessionFile).editing() as session,
        batches.editing(project) as journal,
    ):
        before = _item_ids(session)
        route = route_in(wireframe, args.route) if args.only != "edits" else {}
        if (canvas := route.get("canvas")) and canvas.get("status") != "building":
            _enter_directions(session, args.route, canvas)
        instances = [one for one in route.get("instances", []) if (one.get("status") or "placed") == "placed"]
        entries = [entry for entry in session["entries"] if _is_taken(entry, args)]
        entries.sort(key=lambda entry: not is_direction(entry))
        if not entries and not instances:
            raise nothing
        batch_id = new_id("ab", 5)
        task = _create(call, args, session["sessionId"], batch_id, entries, instances)
        instance_ids = [instance["id"] for instance in instances]
        sketched = [canvas] if canvas and any(map(is_direction, entries)) else []
        for item in (*instances, *sketched):
            item.update(status="building", taskId=task["id"])
        for entry in (
            *entries,
            *(one for one in session["entries"] if one.get("instanceId") in instance_ids),
        ):
            entry.update(taskId=task["id"], live={"status": "applying", "applyBatchId": batch_id})
        earlier = [record.taskId for record in journal.batches]
        journal.batches.append(batches.Record(id=batch_id, taskId=task["id"]))
    _archive_replaced(
        call, earlier, before - _item_ids(session) | {entry["id"] for entry in entries} | {*instance_ids}
    )
    return AppliedBatch(
        taskId=task["id"],
        batchId=batch_id,
        entryIds=[entry["id"] for entry in entries],
        instanceIds=instance_ids,
        undoCoverage="full",
    )


def _item_ids(holder: object, key: str = "entries") -> set[str]:
    items = as_object(holder).get(key)
    return {str(as_object(item).get("id")) for item in items} if isinstance(items, list) else set()


def _archive_replaced(call: Call, task_ids: list[str], replaced: set[str]) -> None:
    """A task that was handed back still waits for an agent, who would build the same thing twice."""
    store = call.project.service(TaskStore)
    with store.transaction():
        for entry in filter(None, map(store.read().entries.get, task_ids)):
            context = as_object((task := entry.task()).get("context"))
            told = _item_ids(context.get("session")) | _item_ids(context.get("wireframe"), "instances")
            if entry.status in ("pending", "blocked") and told and told <= replaced:
                store.archive(task["id"], call.caller)


def _is_taken(entry: Json, args: ApplySession) -> bool:
    if entry["live"]["status"] not in ("pending", "failed") or entry.get("instanceId"):
        return False
    return (
        args.only != "edits" and entry["route"] == args.route
        if is_direction(entry)
        else args.only != "sketch"
    )


def _enter_directions(session: Json, route: str, canvas: Json) -> None:
    """Replace the directions made from an earlier state of the sketch. A client's own take their place."""
    waiting = [
        entry
        for entry in session["entries"]
        if is_direction(entry)
        and entry["route"] == route
        and entry["live"]["status"] in ("pending", "failed")
    ]
    outdated = {entry["id"] for entry in waiting if entry.get("fromSketch")}
    kept = session["entries"] = [entry for entry in session["entries"] if entry["id"] not in outdated]
    if len(outdated) < len(waiting):
        return
    last, stem = max((entry["ordinal"] for entry in kept), default=0), new_id("de", 5)
    for direction in directions.of(canvas):
        anchor = {name: direction[name] for name in ("file", "line", "component", "mfe") if name in direction}
        kept.append(
            {
                "id": f"{stem}-{direction['number']}",
                "ordinal": last + direction["number"],
                "ts": now_ms(),
                "route": route,
                "change": direction,
                "anchor": anchor
                | ({"position": direction["added"]["position"]} if "added" in direction else {}),
                "live": {"status": "pending"},
                "fromSketch": True,
            }
        )


def _create(
    call: Call, args: ApplySession, session_id: str, batch_id: str, entries: list[Json], instances: list[Json]
) -> Json:
    anchors = [item["anchor"] for item in (*entries, *instances) if item["anchor"]["file"]]
    files = Counter(anchor["file"] for anchor in anchors)
    anchor: Json = max(anchors, key=lambda one: files[one["file"]], default={})
    told = [
        {name: one[name] for name in ("id", "route", "change", "anchor", "evidence") if name in one}
        for one in entries
    ]
    session = {"session_id": session_id, "batch_id": batch_id, "undo_coverage": "full", "entries": told}
    context = {"session": session} | (
        {"wireframe": {"route": args.route, "instances": instances}} if instances else {}
    )
    fields = {
        "type": "wireframe_apply",
        "description": _description(args.route, entries, instances),
        "route": args.route,
        "file": anchor.get("file"),
        "line": max(int(anchor["line"]), 0) if anchor else None,
        "mfe": anchor.get("mfe"),
        "screenshot": args.screenshot,
        "viewport": args.viewport,
        "visual": args.visual,
        "context": context,
    }
    canvas = route_in(call.project.service(WireframeFile).read(), args.route).get("canvas")
    if canvas and any(map(is_direction, entries)):
        fields["viewport"] = {side: canvas["viewport"][side] for side in ("width", "height")}
    return as_object(plain_result(create_task.run(call, create_task.parse(fields))))


def _plain(text: object) -> str:
    """The page's words, in a description that is shown as Markdown."""
    return _MARKDOWN.sub(r"\\\g<0>", " ".join(str(text).split()))


def _line(what: object, anchor: Json) -> str:
    place = f" ({anchor['file']}:{int(anchor['line'])})" if anchor["file"] else ""
    return _plain(f"{what}{place}")


def _description(route: str, entries: list[Json], instances: list[Json]) -> str:
    numbered: list[str] = []
    others: list[str] = []
    for entry in entries:
        line = _line(entry["change"].get("description") or entry["change"]["type"], entry["anchor"])
        if is_direction(entry):
            numbered.append(f"{len(numbered) + 1}. {line}")
        else:
            others.append(f"- {line}")
    for instance in instances:
        name = instance["inserted"].get("componentName") or instance["inserted"]["tag"]
        others.append(
            "- " + _line(f"Insert {name}, position {instance['anchor']['position']}", instance["anchor"])
        )
    count = len(others)
    title = (
        f"Implement the wireframe of {_plain(route)}"
        if numbered or instances
        else f"Apply {count} design edit{'s' * (count != 1)}"
    )
    parts = [title, "\n".join(numbered[:_LISTED]), "\n".join(others[:_LISTED])]
    if unlisted := len(numbered[_LISTED:]) + len(others[_LISTED:]):
        parts.append(f"The task's context has these and {unlisted} more.")
    return "\n\n".join(filter(None, parts))
