"""A change to a notebook, as changes to its cells."""

import difflib
from contextlib import suppress
from typing import Literal

from annotask_jupyter.core.errors import AnnotaskError
from annotask_jupyter.core.jsonio import Json
from annotask_jupyter.core.models import Model
from annotask_jupyter.core.project import Project
from annotask_jupyter.notebooks import compare, outputs
from annotask_jupyter.notebooks.cells import Cell
from annotask_jupyter.notebooks.compare import Difference
from annotask_jupyter.notebooks.document import Notebook, is_notebook
from annotask_jupyter.notebooks.store import Notebooks, Run
from annotask_jupyter.review.changes import Change, Edit, compose
from annotask_jupyter.review.history import History, Step
from annotask_jupyter.review.snapshots import Snapshots

MAX_OUTPUT_BYTES = 16 * 1024 * 1024


class CellSide(Model):
    type: str
    source: str
    outputs: list[Json] | None = None
    """Only if they changed. Untrusted: sanitise them."""


class CellChange(Model):
    id: str
    index: int
    status: Literal["added", "removed", "changed", "moved"]
    before: CellSide | None
    after: CellSide | None
    sourceChanged: bool
    outputsChanged: bool
    settingsChanged: bool
    """Its tags, attachments or other metadata."""
    moved: bool
    stale: bool
    kept: bool
    outputsOmitted: bool = False
    """The review was too large to hold them. Ask again with `cell`."""


class NotebookChange(Model):
    cells: list[CellChange]
    cellsBefore: int
    stale: list[tuple[str, int]]
    """The id and index of each cell whose outputs are older than an edit, changed or not."""
    settings: list[str]
    """The keys of the notebook's own metadata that changed."""


class Compared:
    """One before and after. A notebook that was made or deleted is empty on the other side."""

    def __init__(self, path: str, edit: Edit, known: list[Cell]) -> None:
        old, new = (Notebook(path, side.data) if side else None for side in edit)
        either = old or new
        assert either is not None
        self.old = old or Notebook(path, either.render([]))
        self.new = new or Notebook(path, either.render([]))
        compare.name_cells(self.old.cells, self.new.cells, known)
        self.differences = compare.differences(self.old.cells, self.new.cells)
        self.settings = compare.settings_changed(self.old, self.new)


def source_diff(path: str, cell: CellChange) -> str:
    sides = [side.source.splitlines() if side else [] for side in (cell.before, cell.after)]
    name = f"{path} cell {cell.id}"
    lines = difflib.unified_diff(sides[0], sides[1], f"a/{name}", f"b/{name}", lineterm="")
    return "".join(f"{line}\n" for line in lines)


class CellReview:
    """It serves one request: it remembers what it has parsed, and how much output it has sent."""

    def __init__(self, project: Project, history: History, focus: str | None = None) -> None:
        self._notebooks = project.service(Notebooks)
        self._objects = project.service(Snapshots).objects
        self._changes: dict[object, list[Change]] = {}
        self._history = history
        self._focus = focus
        self._room = MAX_OUTPUT_BYTES
        self._compared: dict[object, list[Compared] | None] = {}

    def changes(self, steps: list[Step]) -> list[Change]:
        """The changes that the steps make, without those that do not matter."""
        if (key := tuple(map(id, steps))) not in self._changes:
            self._changes[key] = list(filter(self._matters, compose(self._objects, steps)))
        return self._changes[key]

    def compared(self, change: Change) -> list[Compared] | None:
        """None for any other file, and for a notebook that does not parse."""
        key = change.path, *map(id, change.steps)
        if is_notebook(change.path) and key not in self._compared:
            known, self._compared[key] = self._notebooks.record(change.path).known(), None
            with suppress(AnnotaskError):
                self._compared[key] = [Compared(change.path, edit, known) for edit in change.edits]
        return self._compared.get(key)

    def _matters(self, change: Change) -> bool:
        """New execution counts, ids or formatting are no change."""
        parts = self.compared(change)
        before, after = change.edits[0][0], change.edits[-1][1]
        if parts is None or not before or not after or before.mode != after.mode:
            return True
        return any(part.differences or part.settings for part in parts)

    def kept(self, path: str, part: Compared) -> set[str]:
        """A cell stays kept only as it was when the reviewer looked at it."""
        marks = self._history.kept.get(path, {})
        return {one.cell.id for one in part.differences if marks.get(one.cell.id) == one.cell.hash}

    def describe(self, change: Change) -> NotebookChange | None:
        if not (parts := self.compared(change)):
            return None
        last, records = parts[-1], dict[str, Run]()
        for round_ in self._history.rounds:
            ended = round_.endedAt is not None
            records |= (
                round_.runs.get(change.path, {})
                if ended
                else self._notebooks.runs_since(change.path, round_.startedAt)
            )
        hashes = {cell.id: cell.hash for cell in last.new.cells}
        redrawn = {one.cell.id for one in last.differences if one.outputs_changed}
        stale = set[str]()
        for part in self._undone_beside(change):
            # Outputs made with an undone cell's code are left over, and an undone cell's run no longer shows.
            edits = {one.cell.id for one in part.differences if one.source_changed}
            stale |= redrawn & (compare.built_on(part.old, edits) | compare.built_on(part.new, edits))
            hashes |= {one.cell.id: "" for one in part.differences}
        runs = {key: run.at for key, run in records.items() if hashes.get(key) == run.hash}
        left = {cell.id for cell in compare.stale(last.old.cells, last.new, last.differences, runs)}
        if left and (ended_at := self._history.rounds[-1].endedAt):
            # Another task may have run them since.
            runs |= {key: run.at for key, run in self._notebooks.runs_since(change.path, ended_at).items()}
            left &= {cell.id for cell in compare.stale(last.old.cells, last.new, last.differences, runs)}
        stale |= left
        return NotebookChange(
            cells=[
                self._cell(one, stale=one.cell.id in stale, kept=one.cell.id in kept)
                for part, kept in ((part, self.kept(change.path, part)) for part in parts)
                for one in part.differences
            ],
            cellsBefore=len(parts[0].old.cells),
            stale=[(cell.id, index) for index, cell in enumerate(last.new.cells) if cell.id in stale],
            settings=[key for part in parts for key in part.settings],
        )

    def _undone_beside(self, change: Change) -> list[Compared]:
        if any(step.undone_after is not None for step in change.steps):
            return []
        undone = self.changes(self._history.redoable())
        return [part for other in undone if other.path == change.path for part in self.compared(other) or []]

    def _cell(self, one: Difference, *, stale: bool, kept: bool) -> CellChange:
        size = sum(len(cell.place) for cell in (one.old, one.new) if cell) if one.outputs_changed else 0
        fits = one.cell.id == self._focus if self._focus else size <= self._room
        self._room -= size if fits else 0

        def side(cell: Cell | None) -> CellSide | None:
            if cell is None:
                return None
            shown = outputs.normalised(cell.outputs) if one.outputs_changed and fits else None
            return CellSide.model_construct(type=cell.type, source=cell.source, outputs=shown)

        return CellChange(
            id=one.cell.id,
            index=one.index,
            status=one.status,
            before=side(one.old),
            after=side(one.new),
            sourceChanged=one.source_changed,
            outputsChanged=one.outputs_changed,
            settingsChanged=one.settings_changed,
            moved=one.moved,
            stale=stale,
            kept=kept,
            outputsOmitted=one.outputs_changed and not fits,
        )
