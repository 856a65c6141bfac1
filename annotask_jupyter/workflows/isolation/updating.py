"""Moves a task's worktree on to the user's files as they are now, with the task's changes on top."""

import os
import shutil
from typing import Literal

from annotask_jupyter.core.errors import AnnotaskError
from annotask_jupyter.core.models import now_ms
from annotask_jupyter.core.project import Project
from annotask_jupyter.review import isolated, landing, merge, undo
from annotask_jupyter.review.changes import Change, Edit, compose
from annotask_jupyter.review.history import Histories, History, Step
from annotask_jupyter.review.isolated import Isolation
from annotask_jupyter.review.merge import Conflict
from annotask_jupyter.review.snapshots import Snapshots, covers
from annotask_jupyter.tasks.store import TaskStore
from annotask_jupyter.tasks.threads import Threads
from annotask_jupyter.workflows.isolation import filling, places

Side = Literal["folder", "task"]


def between_rounds(place: Project, task_id: str) -> tuple[Isolation, History]:
    """The caller holds the project's lock."""
    if not (isolation := places.isolation_of(place, task_id)):
        raise AnnotaskError("conflict", "task_id: this task has no worktree")
    history = place.service(Histories).load(task_id)
    if history.has_open_round:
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
        old, new = snapshots.get(isolation.origin), filling.users_files(main, task)
        now, steps = filling.snapshot_of(place), isolated.own_steps(history)
        edits, clashes = _on_top(main, compose(snapshots.objects, steps), prefer)
        restated, held_by = landing.steps_of(snapshots.objects, edits) if edits else ([], "")
        moved = filter(new.knows, isolated.differing(old.files, new.files))
        targets = {path: new.files.get(path) for path in moved} | {one.path: one.after for one in restated}
        strays = isolated.strays(isolated.expected(place, isolation, steps), now)
        replaced = [path for path in strays if path in targets and targets[path] != now.files.get(path)]
        _set_aside(place, isolation, replaced)
        folders = (new.folders.keys() - old.folders.keys()) | (
            now.folders.keys() - (old.folders.keys() - new.folders.keys())
        )
        filling.put(place, now, {**now.files, **targets}, folders)
        if restated:
            landing.restate(history, restated, held_by)
            place.service(Histories).save(task_id, history, "round")
        # A file of the user's that has become ignored stays, and is nobody's work.
        known = {path: version for path, version in old.files.items() if not new.knows(path)}
        isolation.known = known | {path: one for path, one in isolation.known.items() if path not in targets}
        isolation.known |= {step.path: step.before for step in restated if not new.knows(step.path)}
        isolation.origin, isolation.earlier = new.id, sorted({*isolation.earlier, old.id})
        isolated.save(main, isolation)
    return clashes


def include(place: Project, task_id: str, paths: list[str] | None) -> list[str]:
    """Make what changed outside the rounds part of the task. Returns the files that this added."""
    with place.service(TaskStore).holding(task_id):
        isolation, history = between_rounds(place, task_id)
        if not history.rounds:
            raise AnnotaskError("conflict", "task_id: this task has had no round to add them to")
        now, steps = filling.snapshot_of(place), isolated.own_steps(history)
        wanted = isolated.expected(place, isolation, steps)
        chosen = [path for path in isolated.strays(wanted, now) if paths is None or path in paths]
        if chosen:
            # A file that an undo merged is in no snapshot.
            merged = isolated.changed(place, isolation, [step for step in steps if step.path in chosen])
            held_by = place.service(Snapshots).objects.keep([one.data for one in merged.values() if one])
            last = history.rounds[-1]
            last.between += [now.id, held_by, isolation.origin, *isolation.earlier]
            last.steps += [Step(path=p, before=wanted.get(p), after=now.files.get(p)) for p in chosen]
            place.service(Histories).save(task_id, history, "round")
    return chosen


def follow_rename(main: Project, task_id: str, old: str, new: str) -> bool:
    """Rename in the task's worktree too. False if its steps must keep the old name, and so will conflict."""
    if (place := main.place_of(task_id)) is main:
        return True
    try:
        isolation, _ = between_rounds(place, task_id)
        if os.path.lexists(place.root / new) or undo.WorkingFolder(place.root).obstacle(new, set()):
            return False
        (place.root / new).parent.mkdir(parents=True, exist_ok=True)
        (place.root / old).rename(place.root / new)
    except (AnnotaskError, OSError):
        return False
    for path, version in isolated.expected(place, isolation, ()).items():
        if covers({old}, path):
            isolation.known |= {path: None, new + path[len(old) :]: version}
    isolated.save(main, isolation)
    return True


def _on_top(main: Project, changes: list[Change], prefer: Side) -> tuple[dict[str, Edit], dict[str, str]]:
    """Each of the user's files, without the task's change and with it; and where the two clashed."""
    folder, edits, clashes = undo.WorkingFolder(main.root), dict[str, Edit](), dict[str, str]()
    for change in changes:
        try:
            target = current = folder.read(change.path)
        except Conflict as reason:
            raise AnnotaskError("conflict", f"{change.path} in your folder: {reason}.") from None
        for before, after in change.edits:
            try:
                target = merge.apply(change.path, target, before, after, brings_runs=True)
            except Conflict as reason:
                clashes[change.path] = str(reason)
                winner, loser = (target, after) if prefer == "folder" else (after, target)
                target = merge.settle(change.path, winner, before, loser)
        edits[change.path] = current, target
    leaving = {path for path, (_, target) in edits.items() if target is None}
    for path, (current, target) in edits.items():
        if not current and target and (obstacle := folder.obstacle(path, leaving)):
            if prefer == "task":
                raise AnnotaskError(
                    "conflict", f"{path}: {obstacle}. Move that first, or send the task back."
                )
            edits[path], clashes[path] = (None, None), obstacle
    return edits, clashes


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
