"""Moves a task's worktree on to the user's files as they are now, with the task's changes on top."""

import shutil
from typing import Literal

from annotask_jupyter.core.errors import AnnotaskError
from annotask_jupyter.core.models import now_ms
from annotask_jupyter.core.project import Project
from annotask_jupyter.review import isolated, landing, merge, undo
from annotask_jupyter.review.changes import Change, Edit, compose
from annotask_jupyter.review.history import Histories, History, Step
from annotask_jupyter.review.isolated import Isolation
from annotask_jupyter.review.merge import Conflict, Content
from annotask_jupyter.review.snapshots import Snapshots
from annotask_jupyter.tasks.store import TaskStore
from annotask_jupyter.tasks.threads import Threads
from annotask_jupyter.workflows.isolation import filling, places

Side = Literal["folder", "task"]


def between_rounds(place: Project, task_id: str) -> tuple[Isolation, History]:
    """The caller holds the project's lock."""
    if not (isolation := places.isolation_of(place, task_id)):
        raise AnnotaskError("conflict", "task_id: this task has no worktree")
    history = place.service(Histories).load(task_id)
    if history.rounds and history.rounds[-1].endedAt is None:
        raise AnnotaskError("conflict", "status: an agent is working on this task; deny or release it first")
    return isolation, history


def refresh(place: Project, task_id: str) -> None:
    """A task with nothing to carry over starts again from the user's files as they are now."""
    with place.service(TaskStore).holding(task_id) as task:
        history = place.service(Histories).load(task_id)
        if task.get("status") != "in_progress" and not isolated.own_steps(history):
            update(place, task_id, "folder")


def update(place: Project, task_id: str, prefer: Side) -> dict[str, str]:
    """Returns the files in which the two clashed, each with the reason."""
    snapshots, main = place.service(Snapshots), place.main
    with place.service(TaskStore).holding(task_id) as task:
        isolation, history = between_rounds(place, task_id)
        old, new, now = (
            snapshots.get(isolation.origin),
            filling.users_files(main, task),
            filling.snapshot_of(place),
        )
        steps, folder = isolated.own_steps(history), undo.Worktree(main.root)
        edits: dict[str, Edit] = {}
        clashes: dict[str, str] = {}
        for change in compose(snapshots.objects, steps):
            try:
                current = folder.read(change.path)
            except Conflict as reason:
                raise AnnotaskError("conflict", f"{change.path} in your folder: {reason}.") from None
            edits[change.path] = current, _carried(change, current, prefer, clashes)
        leaving = {path for path, (_, target) in edits.items() if target is None}
        for path, (current, target) in edits.items():
            if not current and target and (obstacle := folder.obstacle(path, leaving)):
                if prefer == "task":
                    raise AnnotaskError(
                        "conflict", f"{path}: {obstacle}. Move that first, or send the task back."
                    )
                edits[path], clashes[path] = (None, None), obstacle
        restated, held_by = landing.steps_of(snapshots.objects, edits) if edits else ([], "")
        moved = {
            path: new.files.get(path) for path in isolated.differing(old.files, new.files) if new.knows(path)
        }
        targets = moved | {step.path: step.after for step in restated}
        strays = isolated.strays(isolated.expected(place, isolation, steps), now)
        _set_aside(place, isolation, [p for p in strays if p in targets and targets[p] != now.files.get(p)])
        made = {path: found for path, found in now.folders.items() if path not in old.folders}
        filling.put(
            place, now, new.model_copy(update={"folders": new.folders | made}), {**now.files, **targets}
        )
        if restated:
            landing.restate(history, restated, held_by)
            place.service(Histories).save(task_id, history, "round")
        # A file of the user's that has become ignored stays, and is nobody's work.
        isolation.known = {p: version for p, version in old.files.items() if not new.knows(p)} | {
            path: version for path, version in isolation.known.items() if path not in targets
        }
        isolation.known |= {step.path: step.before for step in restated if not new.knows(step.path)}
        isolation.origin = new.id
        isolated.save(main, isolation)
    return clashes


def include(place: Project, task_id: str, paths: list[str] | None) -> list[str]:
    """Make what changed outside the rounds part of the task. Returns the files that this added."""
    with place.service(TaskStore).holding(task_id):
        isolation, history = between_rounds(place, task_id)
        if not history.rounds:
            raise AnnotaskError("conflict", "task_id: this task has had no round to add them to")
        now, objects = filling.snapshot_of(place), place.service(Snapshots).objects
        wanted = isolated.expected(place, isolation, steps := isolated.own_steps(history))
        chosen = [path for path in isolated.strays(wanted, now) if paths is None or path in paths]
        if not chosen:
            return []
        # A file that was merged is in no snapshot as it was expected to be.
        objects_of = compose(objects, [step for step in steps if step.path in chosen])
        starts = isolated.expected(place, isolation, ())
        befores = isolated.contents(objects, {path: starts.get(path) for path in chosen})
        for change in objects_of:
            try:
                befores[change.path] = isolated.carried(change, befores[change.path])
            except Conflict:
                befores[change.path] = change.edits[-1][1]
        last = history.rounds[-1]
        last.between += [now.id, objects.keep([content.data for content in befores.values() if content])]
        last.steps += [Step(path=path, before=wanted.get(path), after=now.files.get(path)) for path in chosen]
        place.service(Histories).save(task_id, history, "round")
    return chosen


def _carried(
    change: Change, current: Content | None, prefer: Side, clashes: dict[str, str]
) -> Content | None:
    for before, after in change.edits:
        try:
            current = merge.apply(change.path, current, before, after)
        except Conflict as reason:
            clashes[change.path] = str(reason)
            winner, loser = (current, after) if prefer == "folder" else (after, current)
            current = merge.settle(change.path, winner, before, loser)
    return current


def _set_aside(place: Project, isolation: Isolation, paths: list[str]) -> None:
    """These changed outside the rounds, so no review holds them, and they are about to be replaced."""
    folder = place.private / "recovered" / f"{isolation.id}-{now_ms()}"
    for path in paths:
        if (file := place.root / path).exists() or file.is_symlink():
            (folder / path).parent.mkdir(parents=True, exist_ok=True)
            shutil.copy2(file, folder / path, follow_symlinks=False)
    if folder.exists():
        text = f"The update replaced files that had changed outside the rounds. They are kept in `{folder}`."
        place.service(Threads).append(isolation.task_id, {"role": "system", "content": text, "notice": True})
