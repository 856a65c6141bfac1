"""Operations that apply the design session, and take it back."""

from annotask_jupyter.core.errors import AnnotaskError
from annotask_jupyter.core.models import Empty, Model
from annotask_jupyter.core.operations import Call, Command, Route, operation
from annotask_jupyter.design import wireframe_pictures
from annotask_jupyter.design.revised import SessionFile, WireframeFile, new_session
from annotask_jupyter.design.session_model import (
    AppliedBatch,
    DiscardedSession,
    SessionSnapshots,
    UndoneBatch,
)
from annotask_jupyter.review import replay
from annotask_jupyter.review.undo import Outcome
from annotask_jupyter.tasks.store import TaskStore
from annotask_jupyter.workflows.design_session import applying, batches, effects
from annotask_jupyter.workflows.design_session.applying import ApplySession


class BatchRef(Model):
    batchId: str


class DetachFile(Model):
    file: str


def _refuse_running(found: list[batches.Batch]) -> None:
    if running := [batch.record.taskId for batch in found if batch.is_running]:
        raise AnnotaskError(
            "conflict",
            f"{running[0]} is waiting for an agent or being worked on. Let it finish, or delete it.",
        )


def _revert(call: Call, batch: batches.Batch) -> Outcome:
    if not batch.changes:
        return Outcome()
    paths = [change.path for change in batch.changes] if batch.record.detached else None
    outcome: Outcome = replay.revert.run(call, replay.Selection(task_id=batch.record.taskId, paths=paths))
    return outcome


@operation(
    "design_session.apply",
    access="user",
    route=Route("POST", "design-session/apply"),
    command=Command("apply-design", positional=("route",), fields=("only",)),
)
def apply_session(call: Call, args: ApplySession) -> AppliedBatch:
    """Make one task of a route's sketch and placed components, and of all the edits that are waiting."""
    return applying.apply(call, args)


@operation(
    "design_session.snapshots",
    access="agent",
    route=Route("GET", "design-session/snapshots"),
    command=Command("design-batches"),
)
def get_snapshots(call: Call, args: Empty) -> SessionSnapshots:
    """The session's applied batches, and the files that they changed."""
    return batches.snapshots(call.project)


@operation(
    "design_session.undo_batch",
    access="user",
    route=Route("POST", "design-session/undo-batch"),
    command=Command("undo-batch", positional=("batchId",)),
)
def undo_batch(call: Call, args: BatchRef) -> UndoneBatch:
    """Undo the newest batch, keeping later edits. Its entries and its sketch wait to be applied again."""
    project = call.project
    if all(batch.record.id != args.batchId for batch in batches.load(project)):
        raise AnnotaskError("conflict", f"batchId: the session has no batch {args.batchId[:200]}")
    with project.service(TaskStore).transaction():
        newest = batches.load(project)[-1:]
        if [batch.record.id for batch in newest] != [args.batchId]:
            raise AnnotaskError("conflict", "batchId: only the newest batch can be undone")
        _refuse_running(newest)
        for kind in (WireframeFile, SessionFile):
            project.service(kind).read()  # a damaged one stops this before any file is touched
        outcome = _revert(call, newest[0])
        (effects.release if outcome.conflicts else effects.take_back)(project, newest[0].record.taskId)
    return UndoneBatch(reverted=outcome.reverted, skipped=outcome.conflicts)


@operation(
    "design_session.detach_file",
    access="user",
    route=Route("POST", "design-session/detach-file"),
    command=Command("detach-file", positional=("file",)),
)
def detach_file(call: Call, args: DetachFile) -> SessionSnapshots:
    """Keep a file as it is on disk: undoing a batch and discarding the session will leave it alone."""
    found = batches.load(call.project)
    if holders := {one.record.id for one in found if any(change.path == args.file for change in one.changes)}:
        with batches.editing(call.project) as journal:
            for record in journal.batches:
                record.detached += [args.file] if record.id in holders else []
    return batches.snapshots(call.project)


@operation(
    "design_session.discard",
    access="user",
    route=Route("DELETE", "design-session"),
    command=Command("discard-design"),
)
def discard_session(call: Call, args: Empty) -> DiscardedSession:
    """Undo every batch, and remove the session's entries and every route's sketch. Tasks stay."""
    project, sketches, entries = (
        call.project,
        call.project.service(WireframeFile),
        call.project.service(SessionFile),
    )
    with project.service(TaskStore).transaction():
        pictures = wireframe_pictures.named_in(sketches.read())
        placed = {entry.get("instanceId") for entry in entries.read()["entries"]}
        _refuse_running(found := batches.load(project))
        outcomes = [_revert(call, batch) for batch in reversed(found)]
        with (
            sketches.editing() as wireframe,
            entries.editing() as session,
            batches.editing(project) as journal,
        ):
            removed = 0
            for route in wireframe["routes"]:
                kept = [instance for instance in route["instances"] if instance["id"] not in placed]
                removed += len(route["instances"]) - len(kept)
                route["instances"] = kept
                route.pop("canvas", None)
            wireframe["routes"] = [route for route in wireframe["routes"] if route["instances"]]
            session.update(new_session())
            journal.batches = []
        wireframe_pictures.remove(project, pictures)
    failed = {path for outcome in outcomes for path in outcome.conflicts}
    reverted = {path for outcome in outcomes for path in outcome.reverted} - failed
    return DiscardedSession(
        revertedFiles=sorted(reverted), failedFiles=sorted(failed), removedInstances=removed
    )
