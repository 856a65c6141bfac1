"""A round's check, as it is kept and as it stands now."""

import hashlib

from annotask_jupyter.core import jsonio
from annotask_jupyter.core.project import Project
from annotask_jupyter.review import check_locks
from annotask_jupyter.review.history import Check, Histories, History, RoundFacts
from annotask_jupyter.review.rounds import Rounds
from annotask_jupyter.review.snapshots import Snapshot, Snapshots

_CHANGED_LISTED = 20


def snapshot_now(project: Project) -> Snapshot | None:
    found = project.service(Rounds).look()
    return found if isinstance(found, Snapshot) else None


def digest(snapshot: Snapshot) -> str:
    return hashlib.sha256(jsonio.encode(snapshot.files)).hexdigest()[:20]


def has_later_edits(project: Project, round_: RoundFacts, now: Snapshot | None) -> bool:
    """Whether the files are no longer as the round left them."""
    if not now or not round_.after or round_.after == now.id:
        return False
    return now.files != project.service(Snapshots).get(round_.after).files


def with_files(check: Check, before: Snapshot | None, after: Snapshot | None) -> Check:
    if not before or not after:
        return check
    changed = sorted({path for path, _ in before.files.items() ^ after.files.items()})
    return check.model_copy(update={"files": digest(after), "changedMeanwhile": changed[:_CHANGED_LISTED]})


def attach(
    project: Project, task_id: str, number: int, check: Check, began_on: Snapshot | None = None
) -> None:
    """The caller holds the project's lock."""
    histories = project.service(Histories)
    history = histories.load(task_id)
    if len(history.rounds) < number:  # the task has been deleted
        return
    round_ = history.rounds[number - 1]
    round_.check = check.model_copy()
    if began_on:
        round_.check.laterEdits = has_later_edits(project, round_, began_on)
    histories.save(task_id, history, "check")


def load(project: Project, task_id: str, *, compare: bool) -> History:
    """The task's history, in which no check waits or runs unless a process is seeing to it.

    With `compare`, the last round's check and recheck say whether the files have changed since.
    """
    histories = project.service(Histories)
    history = histories.load(task_id)
    if any(round_.check and round_.check.is_pending for round_ in history.rounds):
        with project.lock():
            history, is_alive = histories.load(task_id), check_locks.pending(project, task_id).is_taken()
        checks = [round_.check for round_ in history.rounds if round_.check]
        for check in checks[: -1 if is_alive else None]:
            if check.is_pending:
                check.state, check.message = "not_run", "Jupyter stopped before the check was over."
    last = history.rounds[-1] if compare and history.rounds else None
    dated = [one for one in (last.check, last.recheck) if one and one.files] if last else []
    if dated and (now := snapshot_now(project)):
        for one in dated:
            one.changedSince = digest(now) != one.files
    return history
