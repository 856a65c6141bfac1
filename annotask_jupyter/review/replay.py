"""Operations that undo, redo and keep a task's changes: whole, by file or by cell."""

import hashlib
from typing import Annotated

from pydantic import AfterValidator

from annotask_jupyter.core import jsonio
from annotask_jupyter.core.callers import Caller
from annotask_jupyter.core.errors import AnnotaskError
from annotask_jupyter.core.models import Model, Ok, not_blank
from annotask_jupyter.core.operations import Call, Command, Route, operation
from annotask_jupyter.core.project import Project
from annotask_jupyter.notebooks.document import is_notebook
from annotask_jupyter.review import cell_undo, landing, twins, undo
from annotask_jupyter.review.cell_changes import CellReview
from annotask_jupyter.review.changes import compose
from annotask_jupyter.review.history import Histories, History, Step
from annotask_jupyter.review.isolated import Landing
from annotask_jupyter.review.rounds import Rounds
from annotask_jupyter.review.snapshots import Snapshots
from annotask_jupyter.review.undo import Outcome
from annotask_jupyter.tasks.model import Action, TaskRef
from annotask_jupyter.tasks.store import TaskStore
from annotask_jupyter.tasks.unfinished import Note


class Selection(TaskRef):
    paths: list[str] | None = None
    """Without it, all of the task's own changes."""
    cells: list[str] | None = None
    """Only these cells of the one notebook in `paths`. Without it, all that have not been kept."""
    unattributed: bool = False
    """For a named file that has both, take the unattributed changes as well as the task's own."""


class Deny(Selection):
    feedback: Annotated[str, AfterValidator(not_blank)]
    revert: bool = False
    """Also undo the task's changes, or those in `paths`."""


class Keep(TaskRef):
    path: str
    cells: list[str]
    keep: bool = True


class _Begun(Model):
    """An undo or redo that is about to write. It counts once the history's steps have changed."""

    writes: Landing
    history: str
    person: str


def _digest(history: History) -> str:
    return hashlib.sha256(jsonio.encode([step.model_dump() for step in history.steps])).hexdigest()


def settle(project: Project, note: Note) -> None:
    """Finish or take back an undo or redo that was cut short."""
    begun, place = _Begun.model_validate(note.undo), project.place_of(note.taskId)
    if _digest(project.service(Histories).load(note.taskId)) == begun.history:
        landing.take_back(place, begun.writes)
    else:
        action: Action = "undone" if note.event == "undone" else "redone"
        project.service(TaskStore).record(note.taskId, action, Caller("user", person=begun.person))


def _select(steps: list[Step], args: Selection, *, backwards: bool) -> list[Step]:
    if args.paths is None:
        return [step for step in steps if not step.doubt or not backwards]
    named = set(args.paths)
    if missing := named - {step.path for step in steps}:
        verb = "undo" if backwards else "redo"
        raise AnnotaskError(
            "validation_failed", f"paths: this task has no change to {verb} in {min(missing)}"
        )
    with_own = set() if args.unattributed or not backwards else {s.path for s in steps if not s.doubt}
    return [step for step in steps if step.path in named and not (step.doubt and step.path in with_own)]


def _narrow_to_cells(
    project: Project, history: History, steps: list[Step], args: Selection, backwards: bool
) -> list[Step]:
    paths = {step.path for step in steps if is_notebook(step.path)}
    if args.cells is not None and (len(paths) != 1 or (args.paths and len(args.paths) != 1)):
        raise AnnotaskError("validation_failed", "paths: with cells, name exactly one notebook")
    if args.cells is not None:
        steps = [step for step in steps if step.path in paths]
    else:
        paths &= history.kept.keys() if backwards else set()
    objects, cells = project.service(Snapshots).objects, CellReview(project, history)
    for change in compose(objects, [step for step in steps if step.path in paths]):
        kept = {key for part in cells.compared(change) or [] for key in cells.kept(change.path, part)}
        if args.cells is not None or kept:
            chosen = cell_undo.changed_cells(cells, change) - kept if args.cells is None else set(args.cells)
            steps = [step for step in steps if step.path != change.path]
            steps += (
                cell_undo.split(objects, history, cells, change, chosen, backwards=backwards)
                if chosen
                else []
            )
            history.kept[change.path] = {
                key: mark for key, mark in history.kept.get(change.path, {}).items() if key not in chosen
            }
    return steps


def _replay(call: Call, args: Selection, *, backwards: bool) -> Outcome:
    store = call.project.service(TaskStore)
    with store.holding(args.task_id, archived=True):
        project = call.about(args.task_id).project
        if not project.root.is_dir():
            message = "This task's worktree has been removed. Update it, or run the task, to have it back."
            raise AnnotaskError("conflict", message)
        history = project.service(Histories).load(args.task_id)
        if history.has_open_round:
            raise AnnotaskError(
                "conflict", "status: an agent is working on this task; deny or release it first"
            )
        digest = _digest(history)
        steps = _select(history.standing() if backwards else history.redoable(), args, backwards=backwards)
        steps = _narrow_to_cells(project, history, steps, args, backwards)
        objects, folder = project.service(Snapshots).objects, undo.WorkingFolder(project.root)
        changes = compose(objects, steps)
        paths = [change.path for change in changes]
        folders = _folders(history, None if args.paths is None and args.cells is None else paths, backwards)
        plan = folder.plan(changes, folders, backwards=backwards)
        edits, held_by = landing.steps_of(objects, plan.edits, landing.blobs_of(steps))
        writes = Landing(steps=edits, folders=landing.steps_from(folder, folders), held_by=held_by)
        begun = _Begun(writes=writes, history=digest, person=call.caller.person).model_dump()
        action: Action = "undone" if backwards else "redone"
        with (
            twins.following(project, paths),
            store.unfinished.noting(Note(taskId=args.task_id, event=action, undo=begun)) as note,
        ):
            # Other tasks may be in progress, and this must not look like their work.
            with project.service(Rounds).edit_by(None, paths):
                outcome = folder.carry_out(plan, folders)
            landing.check_room(outcome.reasons)
            if done := [step for step in steps if step.path not in outcome.reasons]:
                _mark(history, done, outcome, backwards)
                project.service(Histories).save(args.task_id, history, "revert" if backwards else "redo")
                note.has_landed = True
                store.record(args.task_id, action, call.caller)
    outcome.unattributed = sorted({step.path for step in history.standing() if step.doubt})
    return outcome


def _folders(history: History, paths: list[str] | None, backwards: bool) -> dict[str, undo.Modes]:
    """Those on the way to `paths`. None gives all."""
    steps = [step for round_ in history.rounds for step in round_.folders]
    folders = undo.folder_modes(steps, backwards=backwards)
    wanted = folders.keys() if paths is None else {*undo.parents_of(paths), *paths}
    return {path: modes for path, modes in folders.items() if path in wanted}


def _mark(history: History, done: list[Step], outcome: Outcome, backwards: bool) -> None:
    for step in done:
        step.undone_after = len(history.rounds) if backwards else None
    last = history.rounds[-1]
    if last.verification and last.verification.path in outcome.reverted:
        last.verification = None  # it was of a notebook that no longer exists


@operation(
    "review.revert",
    access="user",
    route=Route("POST", "tasks/{task_id}/revert"),
    command=Command("undo", positional=("task_id",)),
)
def revert(call: Call, args: Selection) -> Outcome:
    """Undo a task's changes, keeping later edits. A file that cannot be merged is left as it is."""
    return _replay(call, args, backwards=True)


@operation(
    "review.redo",
    access="user",
    route=Route("POST", "tasks/{task_id}/redo"),
    command=Command("redo", positional=("task_id",), fields=("paths", "cells")),
)
def redo(call: Call, args: Selection) -> Outcome:
    """Put back changes that were undone since the task's last round."""
    return _replay(call, args, backwards=False)


@operation(
    "review.deny",
    access="user",
    route=Route("POST", "tasks/{task_id}/deny"),
    command=Command("deny", positional=("task_id", "feedback")),
)
def deny(call: Call, args: Deny) -> Outcome:
    """Send a task back with feedback. With `revert`, it is undone before any agent can claim it again."""
    store = call.project.service(TaskStore)
    with store.holding(args.task_id):
        store.update(args.task_id, {"status": "denied", "feedback": args.feedback}, call.caller)
        return _replay(call, args, backwards=True) if args.revert else Outcome()


@operation(
    "review.keep",
    access="user",
    route=Route("POST", "tasks/{task_id}/keep"),
    command=Command("keep", positional=("task_id", "path")),
)
def keep(call: Call, args: Keep) -> Ok:
    """Mark changed cells as kept, so that undoing the task or the notebook leaves them."""
    project = call.about(args.task_id).project
    with project.service(TaskStore).holding(args.task_id, archived=True):
        history = project.service(Histories).load(args.task_id)
        steps = [step for step in history.standing() if step.path == args.path and not step.doubt]
        cells = CellReview(project, history)
        parts = [
            part
            for change in compose(project.service(Snapshots).objects, steps)
            for part in cells.compared(change) or []
        ]
        changed = {one.cell.id: one.cell.hash for part in parts for one in part.differences}
        if unknown := set(args.cells) - changed.keys():
            raise AnnotaskError(
                "validation_failed", f"cells: this task did not change {min(unknown)} in {args.path}"
            )
        marks = history.kept.get(args.path, {}) | {key: changed[key] for key in args.cells}
        history.kept[args.path] = {
            key: mark for key, mark in marks.items() if args.keep or key not in args.cells
        }
        project.service(Histories).save(args.task_id, history, "keep")
    return Ok()
