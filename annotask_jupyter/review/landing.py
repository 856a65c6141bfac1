"""Works out what a worktree's changes come to in the user's folder, and writes all of that or none."""

import os

from annotask_jupyter.core.errors import DISK_IS_FULL, AnnotaskError
from annotask_jupyter.core.models import Model
from annotask_jupyter.core.project import Project
from annotask_jupyter.review import isolated, undo
from annotask_jupyter.review.cell_changes import CellReview
from annotask_jupyter.review.changes import Change, Edit, compose
from annotask_jupyter.review.history import SUPERSEDED, History, Step
from annotask_jupyter.review.isolated import Landing
from annotask_jupyter.review.merge import Conflict
from annotask_jupyter.review.objects import Objects
from annotask_jupyter.review.rounds import Rounds
from annotask_jupyter.review.snapshots import Snapshot, Snapshots
from annotask_jupyter.review.undo import Plan


class WorktreeState(Model):
    id: str
    folder: str
    isMissing: bool
    """Its folder has been removed. Accept still works, and the next run makes it again."""
    conflicts: dict[str, str]
    """The files that would stop an Accept now, each with the reason."""
    strays: list[str]
    """Files that changed in it outside the rounds. Accept leaves them out, unless they are included."""


def changes_of(project: Project, history: History) -> list[Change]:
    """Exactly what the review shows."""
    return CellReview(project, history).changes(isolated.own_steps(history))


def plan(main: Project, changes: list[Change]) -> Plan:
    folder, found = undo.WorkingFolder(main.root), Plan()
    for change in changes:
        try:
            current = folder.read(change.path)
            found.edits[change.path] = current, isolated.carried(change, current)
        except (Conflict, OSError) as error:
            found.refuse(change.path, error)
    leaving = {path for path, (_, target) in found.edits.items() if target is None}
    for path, (current, target) in found.edits.items():
        if current != target and (obstacle := folder.obstacle(path, leaving)):
            found.conflicts[path] = obstacle
    return found


def listed(reasons: dict[str, str]) -> str:
    more = f"; and {len(reasons) - 5} more" if len(reasons) > 5 else ""
    return "; ".join(f"{path} ({reason})" for path, reason in sorted(reasons.items())[:5]) + more


def steps_of(
    objects: Objects, edits: dict[str, Edit], kept: set[str] | None = None
) -> tuple[list[Step], str]:
    """Also returns the ref that keeps their contents. There is none if those are all among `kept`."""
    steps = [
        Step(path=path, before=isolated.version_of(old), after=isolated.version_of(new), derived=True)
        for path, (old, new) in edits.items()
    ]
    if kept is not None and blobs_of(steps) <= kept:
        return steps, ""
    return steps, objects.keep([side.data for edit in edits.values() for side in edit if side])


def blobs_of(steps: list[Step]) -> set[str]:
    return {version[0] for step in steps for version in (step.before, step.after) if version}


def restate(history: History, steps: list[Step], held_by: str) -> None:
    """Let `steps` stand for the task's changes to their files. Each round still shows what it did."""
    by_path = {step.path: step for step in steps}
    last = {step.path: step for step in isolated.own_steps(history)}
    for round_ in history.rounds:
        restated = []
        for step in round_.steps:
            restated.append(step)
            if step.path in by_path and step.undone_after is None and not step.doubt:
                step.undone_after = SUPERSEDED
                # In its place, so that an undone step which follows it can still be redone.
                restated += [by_path[step.path]] if step is last[step.path] else []
        round_.steps = restated
    history.rounds[-1].between.append(held_by)


def write(main: Project, landing: Landing, *, backwards: bool) -> dict[str, str]:
    """Returns why each file that was left could not be written. Writing twice does no harm."""
    changes = compose(main.service(Snapshots).objects, landing.steps)
    folders = undo.folder_modes(landing.folders, backwards=backwards)
    # An agent may be at work in the user's folder, and this must not look like its doing.
    with main.service(Rounds).edit_by(None, [change.path for change in changes]):
        return undo.WorkingFolder(main.root).replay(changes, folders, backwards=backwards).reasons


def take_back(project: Project, landing: Landing) -> dict[str, str]:
    """Like `write`, but a full disk is an error, so that it is tried again."""
    undo.WorkingFolder(project.root).clear_drafts([step.path for step in landing.steps])
    check_room(left := write(project, landing, backwards=True))
    return left


def check_room(reasons: dict[str, str]) -> None:
    if any(reason.startswith(DISK_IS_FULL) for reason in reasons.values()):
        raise AnnotaskError(
            "storage_failed", f"{DISK_IS_FULL}. What it changed goes back once there is room."
        )


def folder_steps(main: Project, history: History, steps: list[Step]) -> list[Step]:
    """The task's changes to folders, as far as the user's folder lacks them."""
    folder = undo.WorkingFolder(main.root)
    made = undo.parents_of([step.path for step in steps if step.after])
    # A folder whose files have all been undone is not made after all.
    touched = undo.parents_of([step.path for step in history.steps])
    unwanted = touched - undo.parents_of([step.path for step in steps])
    modes = undo.folder_modes([step for one in history.rounds for step in one.folders], backwards=False)
    modes = {path: pair for path, pair in modes.items() if path not in unwanted}
    # Writing a file makes its folders, with no mode of ours, and they go again with it.
    modes |= {path: (None, 0) for path in made if not modes.get(path, (0, 0))[1]}
    for step in steps:
        if step.after and folder.folder_mode(step.path):
            for top, _, _ in os.walk(main.root / step.path):
                path = os.path.relpath(top, main.root).replace(os.sep, "/")
                modes[path] = folder.folder_mode(path), None
    return steps_from(folder, modes)


def steps_from(folder: undo.WorkingFolder, modes: dict[str, undo.Modes]) -> list[Step]:
    return [
        Step(path=path, before=("", old) if old else None, after=None if new is None else ("", new))
        for path, (old, new) in modes.items()
        if folder.folder_mode(path) == old
    ]


def state_of(place: Project, task_id: str, history: History) -> WorktreeState | None:
    """None for a task in the user's own folder."""
    if place is place.main:
        return None
    with place.lock():
        if not (isolation := isolated.load(place, task_id)):
            return None
        strays = []
        if not history.has_open_round and isinstance(now := place.service(Rounds).look(), Snapshot):
            strays = isolated.strays(isolated.expected(place, isolation, isolated.own_steps(history)), now)
    return WorktreeState(
        id=isolation.id,
        folder=str(place.root),
        isMissing=not place.root.is_dir(),
        conflicts=plan(place.main, changes_of(place, history)).conflicts,
        strays=strays,
    )


def refusal(reasons: dict[str, str]) -> AnnotaskError:
    return AnnotaskError(
        "conflict",
        f"Nothing was applied, and the task stays in review. It clashes with your folder: {listed(reasons)}."
        " Update its worktree, then send it back or let its version win.",
    )
