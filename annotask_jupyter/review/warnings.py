"""Reasons to look twice before accepting."""

import re
from contextlib import suppress
from pathlib import PurePosixPath
from typing import Literal

from annotask_jupyter.core import paths
from annotask_jupyter.core.errors import AnnotaskError, some
from annotask_jupyter.core.jsonio import Json
from annotask_jupyter.core.models import Model
from annotask_jupyter.core.project import Project
from annotask_jupyter.notebooks.document import is_notebook
from annotask_jupyter.notebooks.store import Notebooks
from annotask_jupyter.review import landing
from annotask_jupyter.review.cell_changes import CellReview
from annotask_jupyter.review.changes import Change
from annotask_jupyter.review.diffs import FileChange
from annotask_jupyter.review.history import StoredRound

TELLING_TEXT = 4
MASS_DELETION_FILES = 3
MASS_DELETION_LINES = 200
GUTTED_FILE_LINES = 20
_MIGRATIONS = {"migrations", "alembic"}
# A running app writes to its database whenever a page is loaded, whatever the agent does.
_DATABASE = re.compile(r"\.(?:db|sqlite3?)(?:-wal|-shm|-journal)?\Z", re.IGNORECASE)


class ReviewWarning(Model):
    code: Literal[
        "no_changes",
        "unrelated_files",
        "mass_deletion",
        "overlapping_rounds",
        "not_snapshotted",
        "left_out_changed",
        "stale_outputs",
        "check_failed",
        "accept_conflict",
        "outside_rounds",
    ]
    message: str


def _claims_done_without_change(rounds: list[StoredRound], cells: CellReview) -> bool:
    """Looks at the attempt since the last denial, which a question may have split into several rounds."""
    start = max((index + 1 for index, round_ in enumerate(rounds[:-1]) if round_.feedback), default=0)
    attempt = rounds[start:]
    if not attempt or attempt[-1].outcome not in ("review", "applied"):
        return False
    if any(round_.gap or not all(map(_DATABASE.search, round_.changed_unseen)) for round_ in attempt):
        return False
    steps = [step for round_ in attempt for step in round_.work if step.doubt not in ("git", "kernel")]
    first = {step.path: step.before for step in reversed(steps)}
    differing = {
        path for path, after in {step.path: step.after for step in steps}.items() if after != first[path]
    }
    if not all(map(is_notebook, differing)):
        return False
    return not cells.changes([step for step in steps if step.path in differing])


def _imported(source: str) -> set[str]:
    return set(re.findall(r"\w+", " ".join(re.findall(r"^[ \t]*(?:import|from)\b.*", source, re.M))))


def _unrelated(project: Project, task: Json, changes: list[Change], files: list[FileChange]) -> list[str]:
    """Files that the task does not name, and that have no visible tie to its file or its element."""
    if not isinstance(target := task.get("file"), str):
        return []
    target = str(PurePosixPath(target))
    if all(change.path == target for change in changes):
        return []
    mentions = " ".join(
        str(task.get(key, "")) for key in ("description", "feedback", "context", "agent_feedback")
    )
    with suppress(AnnotaskError, OSError):
        if is_notebook(target):
            mentions += "\n".join(
                ["", *(cell.source for cell in project.service(Notebooks).open(target).cells)]
            )
        else:
            mentions += "\n" + paths.read_text(project, target, "file")
    words = set(re.findall(r"[\w.-]+", mentions))
    imported = _imported(mentions)
    context = given if isinstance(given := task.get("context"), dict) else {}
    classes = str(context.get("element_classes") or "").split()
    # A task made outside the app has no element, but its line may name the classes.
    written = (
        re.findall(r"""class(?:Name)?=["']([^"'{]*)""", str(anchor.get("text")))
        if isinstance(anchor := task.get("anchor"), dict)
        else []
    )
    classes += " ".join(written).split()
    ties = [PurePosixPath(target).name.encode(), *(f".{name}".encode() for name in classes)]
    # A label is often written in a form's class or a file of translations.
    if len(text := str(context.get("selected_text") or context.get("element_text") or "")) >= TELLING_TEXT:
        ties += [f"{quote}{text}{quote}".encode() for quote in "'\""]

    def is_tied(change: Change) -> bool:
        path = PurePosixPath(change.path)
        if change.path == target or {path.name, f"{path.name}."} & words or path.stem in imported:
            return True
        return any(tie in side.data for edit in change.edits for side in edit if side for tie in ties)

    tied = {change.path for change in changes if is_tied(change)}
    # A change to a view takes its form and its model with it, and one to a model takes a migration.
    views = [change for change in changes if change.path in tied and change.path != target]
    modules = _imported(
        "\n".join(side.data.decode(errors="replace") for view in views if (side := view.edits[-1][1]))
    )
    tied |= {change.path for change in changes if PurePosixPath(change.path).stem in modules}
    if any("models" in PurePosixPath(path).with_suffix("").parts for path in tied):
        tied |= {change.path for change in changes if _MIGRATIONS & {*PurePosixPath(change.path).parts}}
    return [file.path for file in files if file.path not in tied]


def _mass_deletion(changes: list[Change], files: list[FileChange]) -> str | None:
    # A moved file is one deletion and one addition of the same content.
    added = {change.edits[-1][1] for change in changes if change.edits[0][0] is None}
    lost = [
        (change, file)
        for change, file in zip(changes, files, strict=True)
        if file.status != "deleted" or change.edits[0][0] not in added
    ]
    if len(deleted := [file.path for _, file in lost if file.status == "deleted"]) >= MASS_DELETION_FILES:
        return f"{len(deleted)} files were deleted: {some(deleted)}."
    for change, file in lost:
        if file.notebook:
            gone = sum(cell.status == "removed" for cell in file.notebook.cells)
            if gone >= MASS_DELETION_FILES and 2 * gone >= file.notebook.cellsBefore:
                return f"{file.path} lost {gone} of its {file.notebook.cellsBefore} cells."
            continue
        before, net = change.edits[0][0], file.removed - file.added
        if before and net >= GUTTED_FILE_LINES and 2 * net >= (total := len(before.data.splitlines())):
            return f"{file.path} lost {net} of its {total} lines."
    if (net := sum(file.removed - file.added for file in files)) >= MASS_DELETION_LINES:
        return f"{net} more lines were removed than added."
    return None


def of_worktree(state: landing.WorktreeState | None) -> list[ReviewWarning]:
    found = []
    if state and state.conflicts:
        message = f"Your folder has changed too: {landing.listed(state.conflicts)}."
        found.append(ReviewWarning(code="accept_conflict", message=message))
    if state and state.strays:
        message = f"Changed in the worktree outside the rounds, so Accept leaves out: {some(state.strays)}."
        found.append(ReviewWarning(code="outside_rounds", message=message))
    return found


def find(
    project: Project,
    task: Json,
    rounds: list[StoredRound],
    changes: list[Change],
    files: list[FileChange],
    cells: CellReview,
) -> list[ReviewWarning]:
    gaps = dict.fromkeys(round_.gap for round_ in rounds if round_.gap)
    found = [ReviewWarning(code="not_snapshotted", message=gap) for gap in gaps]
    if rounds and (check := rounds[-1].check) and check.failed:
        found.append(ReviewWarning(code="check_failed", message=check.summary))
    if _claims_done_without_change(rounds, cells):
        again = " since your feedback" if any(round_.feedback for round_ in rounds[:-1]) else ""
        message = f"The agent says it is done, but it has changed no file{again}."
        found.append(ReviewWarning(code="no_changes", message=message))
    if unrelated := _unrelated(project, task, changes, files):
        message = f"Changed with no clear tie to {task['file']}: {some(unrelated)}."
        found.append(ReviewWarning(code="unrelated_files", message=message))
    if deletion := _mass_deletion(changes, files):
        found.append(ReviewWarning(code="mass_deletion", message=deletion))
    for file in files:
        if file.notebook and file.notebook.stale:
            numbers = some([str(index + 1) for _, index in file.notebook.stale])
            which = (
                f"Cell {numbers} of {file.path} was"
                if len(file.notebook.stale) == 1
                else f"Cells {numbers} of {file.path} were"
            )
            found.append(
                ReviewWarning(code="stale_outputs", message=f"{which} not run again after the edit.")
            )
    if rivals := sorted({other for round_ in rounds for other in round_.overlaps}):
        message = f"In progress at the same time as {some(rivals)}. Changes made then are unattributed."
        found.append(ReviewWarning(code="overlapping_rounds", message=message))
    if unseen := sorted({path for round_ in rounds for path in round_.changed_unseen}):
        fate = "Accept will not bring it" if project.worktree_id else "not undone"
        message = f"Changed, but left out of the snapshots, so not shown and {fate}: {some(unseen)}."
        if any(map(_DATABASE.search, unseen)):
            message += " A running app writes to its own database, so that may not be the agent's doing."
        found.append(ReviewWarning(code="left_out_changed", message=message))
    return found
