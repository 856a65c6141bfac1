"""Tasks that are made from a finding, and the verdicts on them."""

from typing import Literal, get_args

from pydantic import Field

from annotask_jupyter.core import jsonio
from annotask_jupyter.core.errors import AnnotaskError
from annotask_jupyter.core.jsonio import Json
from annotask_jupyter.core.models import Model, Stored, now_ms
from annotask_jupyter.core.operations import Call, Route, operation
from annotask_jupyter.core.redaction import redact_json
from annotask_jupyter.review import check
from annotask_jupyter.review.history import Histories
from annotask_jupyter.review.verdicts import LIST_LIMIT, FindingKey, Observation, Recheck, Sighting, title_of
from annotask_jupyter.tasks.model import CreateTask, Task, TaskRef
from annotask_jupyter.tasks.operations import fields_of
from annotask_jupyter.tasks.store import TaskStore

FindingType = Literal["a11y_fix", "error_fix", "perf_fix"]
_NEW_KEPT = 100


class CreateFinding(CreateTask):
    type: FindingType
    key: FindingKey
    """What makes two findings in an app the same one. Each has one open task at most."""
    known: list[FindingKey] | None = Field(default=None, max_length=LIST_LIMIT)
    """The keys of all that the check sees now. Without them, no later finding is called new."""


class FindingTask(Model):
    task: Task
    created: bool
    """False if the finding had an open task already."""


class AddRecheck(TaskRef, Observation):
    round: int = Field(ge=1)
    """The round whose work the page was showing."""
    found: list[Sighting] = Field(default_factory=list, max_length=LIST_LIMIT)
    """All that the check sees now, old or new."""


def _finding_in(task: Json) -> Json:
    return jsonio.as_object(jsonio.as_object(task.get("visual")).get("finding"))


def _are_of_one_app(*tasks: Json) -> bool:
    targets = (jsonio.as_object(jsonio.as_object(task.get("visual")).get("target")) for task in tasks)
    return len({str(app) for target in targets if (app := target.get("appFingerprint"))}) < 2


@operation("findings.create", access="user", route=Route("POST", "findings"))
def create_finding(call: Call, args: CreateFinding) -> Stored[FindingTask]:
    """Make the task that fixes a finding, or return the open one that it already has."""
    store, fields = call.project.service(TaskStore), fields_of(args)
    finding = {name: fields.pop(name) for name in ("key", "known") if name in fields}
    # An app's messages and markup can hold its keys.
    fields |= {name: redact_json(fields[name], ()) for name in ("description", "context") if name in fields}
    with store.transaction():
        candidates = (entry.task() for entry in store.read().entries.values() if b'"finding"' in entry.data)
        for task in candidates:
            if (task.get("type"), _finding_in(task).get("key")) == (args.type, args.key) and _are_of_one_app(
                task, fields
            ):
                return Stored(jsonio.encode({"task": task, "created": False}))
        entry = store.create(fields | {"visual": (args.visual or {}) | {"finding": finding}}, call.caller)
    return Stored(jsonio.encode({"task": entry.task(), "created": True}))


def _new_among(found: list[Sighting], task: Json) -> list[Sighting]:
    finding = _finding_in(task)
    if not isinstance(known := finding.get("known"), list):
        return []
    old = set(map(str, (*known, finding.get("key"))))
    return list({one.key: one for one in found if one.key not in old}.values())[:_NEW_KEPT]


@operation("review.add_recheck", access="user", route=Route("POST", "tasks/{task_id}/review/recheck"))
def add_recheck(call: Call, args: AddRecheck) -> Recheck:
    """Keep what the task's own check saw on the page, as the last round left it."""
    project, histories = call.about(args.task_id).project, call.project.service(Histories)
    with project.service(TaskStore).holding(args.task_id, archived=True) as task:
        history = histories.load(args.task_id)
        if len(history.rounds) != args.round or history.has_open_round:
            raise AnnotaskError("conflict", "round: only the last round is checked, once it has ended")
        last, now = history.rounds[-1], check.snapshot_now(project)
        last.recheck = Recheck(
            state=args.state,
            message=args.message,
            parts=args.parts,
            title=title_of(args.state, is_finding=task.get("type") in get_args(FindingType)),
            new=_new_among(args.found, task),
            at=now_ms(),
            snapshot=now.id if now else None,
            files=check.digest(now) if now else None,
            laterEdits=check.has_later_edits(project, last, now),
        )
        histories.save(args.task_id, history, "recheck")
    return last.recheck
