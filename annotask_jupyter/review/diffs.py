"""Changes as unified diffs."""

import re
import stat
import tempfile
from pathlib import Path
from typing import Literal

from annotask_jupyter.core import git, paths
from annotask_jupyter.core.models import Model
from annotask_jupyter.notebooks.document import is_notebook
from annotask_jupyter.review.cell_changes import CellReview, NotebookChange, source_diff
from annotask_jupyter.review.changes import Change, Edit
from annotask_jupyter.review.history import Doubt

MAX_FILE_DIFF = 200_000
MAX_REVIEW_DIFF = 2_000_000

_DOUBTS: dict[Doubt, str] = {
    "overlap": "Changed while another task was in progress too.",
    "git": "Changed by a pull, merge, checkout or stash.",
    "mixed": "Changed by a pull, merge, checkout or stash, and perhaps by the agent in the same lines.",
    "kernel": "Written while a cell of yours was running.",
    "before_agent": "Changed before the agent came back to the task.",
}


class FileChange(Model):
    path: str
    status: Literal["added", "modified", "deleted"]
    diff: str
    """Unified-diff text. It is empty for a binary or secret file."""
    added: int
    removed: int
    note: str | None = None
    """What the diff cannot say: a new mode, why it is cut or withheld, or why it is unattributed."""
    notebook: NotebookChange | None = None
    """For a notebook, its changed cells. `diff` then covers their sources."""


def _is_binary(edit: Edit) -> bool:
    return any(b"\0" in side.data for side in edit if side)


def _hunks(edits: list[Edit]) -> list[str]:
    """The hunks of each edit, from one run of git."""
    if not edits:
        return []
    with tempfile.TemporaryDirectory() as folder:
        for position, side in enumerate("ab"):
            Path(folder, side).mkdir()
            for index, edit in enumerate(edits):
                content = edit[position]
                Path(folder, side, str(index)).write_bytes(content.data if content else b"")
        options = ("--no-index", "--no-color", "--no-ext-diff", "--no-renames", "--text")
        output = git.run("diff", *options, "a", "b", cwd=Path(folder), env=git.ISOLATED).stdout
    parts = re.split(r"^diff --git a/a/(\d+) .*\n(?:[^@].*\n)*", output.decode(errors="replace"), flags=re.M)
    found = dict(zip(parts[1::2], parts[2::2], strict=True))
    return [found.get(str(index), "") for index in range(len(edits))]


def _header(path: str, edit: Edit) -> str:
    shown = path.replace("\n", r"\n").replace("\r", r"\r")
    before, after = edit
    return f"--- {f'a/{shown}' if before else '/dev/null'}\n+++ {f'b/{shown}' if after else '/dev/null'}\n"


def _notes(change: Change) -> list[str]:
    before, after = change.edits[0][0], change.edits[-1][1]
    notes = [_DOUBTS[doubt] for doubt in dict.fromkeys(step.doubt for step in change.steps) if doubt]
    if paths.is_secret(change.path):
        notes.append("This file may hold secrets, so its content is not shown.")
    elif any(map(_is_binary, change.edits)):
        notes.append(
            f"Binary file, {len(before.data) if before else 0:,} → {len(after.data) if after else 0:,} bytes."
        )
    if before and after and before.mode != after.mode:
        notes.append(f"Mode {stat.filemode(before.mode)} → {stat.filemode(after.mode)}.")
    elif any(side and stat.S_ISLNK(side.mode) for side in (before, after)):
        notes.append("Symbolic link.")
    return notes


def describe(changes: list[Change], cells: CellReview) -> list[FileChange]:
    notebooks = {change.path: found for change in changes if (found := cells.describe(change))}
    shown = {
        change.path: change.edits
        for change in changes
        if change.path not in notebooks
        and not paths.is_secret(change.path)
        and not any(map(_is_binary, change.edits))
    }
    hunks = iter(_hunks([edit for edits in shown.values() for edit in edits]))
    files, budget = [], MAX_REVIEW_DIFF
    for change in changes:
        parts = [(edit, next(hunks)) for edit in shown.get(change.path, [])]
        body = "\n" + "".join(text for _, text in parts)
        diff = "".join(_header(change.path, edit) + text for edit, text in parts if text)
        notes = _notes(change)
        if notebook := notebooks.get(change.path):
            texts = [source_diff(change.path, cell) for cell in notebook.cells if cell.sourceChanged]
            diff, body = "".join(texts), "\n" + "".join(text.split("\n", 2)[-1] for text in texts)
        elif is_notebook(change.path):
            notes.append("It is not a valid notebook on both sides, so it is compared as text.")
        if len(diff) > (room := min(MAX_FILE_DIFF, budget)):
            diff = diff[: diff.rfind("\n", 0, room) + 1]
            notes.append("The diff is too long to show whole.")
        budget -= len(diff)
        existed, exists = change.edits[0][0] is not None, change.edits[-1][1] is not None
        files.append(
            FileChange(
                path=change.path,
                status="modified" if existed and exists else "added" if exists else "deleted",
                diff=diff,
                added=body.count("\n+"),
                removed=body.count("\n-"),
                note=" ".join(notes) or None,
                notebook=notebook,
            )
        )
    return files
