"""Opens a project's notebooks: with ids that hold, and with what the user has typed but not saved."""

import hashlib
import os
import stat
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from copy import copy
from dataclasses import dataclass, replace
from pathlib import Path

from pydantic import Field

from annotask_jupyter.core import documents, paths
from annotask_jupyter.core.errors import AnnotaskError
from annotask_jupyter.core.jsonio import Json
from annotask_jupyter.core.models import Model, now_ms
from annotask_jupyter.core.project import Project
from annotask_jupyter.notebooks import align, document, merge, outputs
from annotask_jupyter.notebooks.cells import Cell, digest
from annotask_jupyter.notebooks.document import Notebook
from annotask_jupyter.notebooks.merge import Slot

# A tab repeats its draft while it is open; browsers let a hidden one do so once a minute.
DRAFT_EXPIRES_MS = 150_000
_IDS_LISTED = 200
_KEPT_PARSED = 2
_SAME_SHARE = 0.8
_SETTLED_NS = 100_000_000


class UnsavedRun(Model):
    outputs: list[Json]
    execution_count: int | None


class TabCell(Model):
    """A cell as an open tab has it."""

    id: str
    """The tab's own id for it."""
    type: str
    source: str
    run: UnsavedRun | None = None
    """If the user has run it since the last save."""


class BaseCell(TabCell):
    """A cell as it was on disk when the tab last loaded, saved or synced."""

    stableId: str | None = None
    outputs: str | None = None
    """A digest of its outputs."""
    settings: str | None = None
    """A digest of its metadata and attachments."""


class Draft(Model):
    tab: str = ""
    at: int = 0
    base: list[BaseCell] = Field(default_factory=list)
    cells: list[TabCell] = Field(default_factory=list)


class Run(Model):
    hash: str
    at: float


class Saved(Model):
    """Unsaved text that we wrote to the file, because an agent was about to build on it."""

    was: str | None
    source: str
    tab: str = ""
    """The one that it was typed in."""

    def is_from(self, tab: str) -> bool:
        return self.tab in ("", tab)


class Record(Model):
    """`notebooks/<hash of the path>.json`."""

    path: str = ""
    cells: list[tuple[str, str, str, bool]] = Field(default_factory=list)
    """Id, type, sketch of the source, and whether the id is ours: enough to know each cell again."""
    renamed: dict[str, str] = Field(default_factory=dict)
    runs: dict[str, Run] = Field(default_factory=dict)
    saved: dict[str, Saved] = Field(default_factory=dict)

    def known(self) -> list[Cell]:
        return [Cell(key, kind, sketch, anonymous=ours) for key, kind, sketch, ours in self.cells]


@dataclass
class View:
    """A notebook as the user sees it."""

    path: str
    file: Path
    signature: documents.Signature | None
    notebook: Notebook
    """The file. Its cells all have ids."""
    cells: list[Cell]
    """With the unsaved text."""
    record: Record
    typed_in: dict[str, str]
    """The tab of each cell that has unsaved text."""
    aliases: dict[str, str]
    """A new cell that was typed in several tabs goes by the newest tab's id. The others' lead to it."""

    def on_disk(self, cell: Cell) -> Cell | None:
        return next((saved for saved in self.notebook.cells if saved.id == cell.id), None)

    def is_unsaved(self, cell: Cell) -> bool:
        return not (saved := self.on_disk(cell)) or not saved.has_text_of(cell)

    def find(self, cell_id: str) -> Cell | None:
        cell_id = self.aliases.get(cell_id) or self.record.renamed.get(cell_id, cell_id)
        return next((cell for cell in self.cells if cell.id == cell_id), None)

    def cell(self, cell_id: str, field: str = "cell_id") -> Cell:
        if not (cell := self.find(cell_id)):
            more = ", …" if len(self.cells) > _IDS_LISTED else ""
            listed = ", ".join(cell.id for cell in self.cells[:_IDS_LISTED]) or "none"
            raise AnnotaskError(
                "not_found", f"{field}: {self.path} has no cell {cell_id[:100]}. Its ids: {listed}{more}"
            )
        return cell


def overlay(draft: Draft, disk: list[Cell], record: Record) -> list[Slot]:
    """Merge a tab with the file. In each slot, `ours` is the tab's cell and has the tab's id in `value`."""
    stable = {cell.id: record.renamed.get(key := cell.stableId or cell.id, key) for cell in draft.base}

    def as_cell(cell: TabCell) -> Cell:
        key = stable.get(cell.id, cell.id)
        return Cell(key, cell.type, cell.source, cell.model_dump(exclude={"source"}), anonymous=True)

    base, ours = [*map(as_cell, draft.base)], [*map(as_cell, draft.cells)]
    bases = {cell.id: cell for cell in base}
    for cell in ours:
        if not (saved := record.saved.get(cell.id)) or not saved.is_from(draft.tab):
            continue
        if cell.id in bases and bases[cell.id].source == saved.was:
            bases[cell.id].source = saved.source
        elif cell.id not in bases and saved.was is None:
            base = align.weave(base, [bases.get(one.id, one) for one in ours], {cell})
            base[base.index(cell)] = bases[cell.id] = replace(cell, source=saved.source, value={})
    return merge.three_way(base, ours, disk)


def _as_seen(slot: Slot) -> Cell:
    cell = slot.theirs or slot.ours
    assert cell is not None
    value = slot.theirs.value if slot.theirs else {}
    # Once the file has other outputs than the tab last saw there, those are the newer.
    is_newest = not slot.theirs or (slot.base and slot.base.value.get("outputs") == outputs.digest_of(cell))
    if slot.ours and (run := slot.ours.value["run"]) and slot.type == "code" and is_newest:
        value = value | {
            "outputs": outputs.as_saved(run["outputs"]),
            "execution_count": run["execution_count"],
        }
    return replace(cell, type=slot.type, source=slot.source, value=value)


class Notebooks:
    is_per_folder = True

    def __init__(self, project: Project) -> None:
        self.follow_move: Callable[[str], str | None] = lambda path: None
        """Given a notebook that is missing, it finds where that went, and has the tasks follow."""
        self._project = project
        self._parsed: dict[Path, tuple[documents.Signature | None, Notebook]] = {}

    def locate(self, path: str) -> tuple[str, Path]:
        """The one name that a notebook goes by, whichever link leads to it, and its file."""
        file = paths.readable(self._project, path, "path")
        return file.relative_to(self._project.root).as_posix(), file

    def open(self, path: str, *, is_use: bool = True) -> View:
        """A notebook that merely is open in a tab is not use of the project, and makes no store."""
        path, file = self.locate(path)
        signature, parsed = self._parse(path, file)
        notebook = copy(parsed)
        notebook.cells = [copy(cell) for cell in parsed.cells]
        record = documents.read_model(self._state_file(path), Record)
        before = record.model_dump()
        pairs = align.align(record.known(), notebook.cells)
        align.give_ids(notebook.cells, pairs, (key for key, *_ in record.cells))
        renamed = {old.id: new.id for new, old in pairs.items() if old.id != new.id}
        record.renamed = {key: renamed.get(now, now) for key, now in record.renamed.items()} | renamed
        for cell in notebook.cells:
            record.renamed.pop(cell.id, None)
        cells, saved_ids = list(notebook.cells), {cell.id for cell in notebook.cells}
        typed_in: dict[str, str] = {}
        aliases: dict[str, str] = {}
        for draft in self._drafts(path):
            had = {cell.id: cell.source for cell in cells}
            slots = overlay(draft, cells, record)
            for slot in slots:
                if slot.ours and slot.theirs and not slot.base and slot.theirs.id not in saved_ids:
                    old, new = slot.theirs.id, slot.ours.id
                    aliases = {key: new if now == old else now for key, now in aliases.items()} | {old: new}
                    slot.theirs.id = new
            cells = [*map(_as_seen, slots)]
            typed_in |= {cell.id: draft.tab for cell in cells if cell.source != had.get(cell.id)}
        view = View(path, file, signature, notebook, cells, record, typed_in, aliases)
        self._note_cells(view, notebook.cells)
        has_ours = is_use and any(cell.anonymous for cell in notebook.cells)
        if record.model_dump() != before and (has_ours or self._project.store.is_dir()):
            with self.updating(path) as stored:
                stored.cells, stored.renamed = record.cells, record.renamed
        return view

    def write(self, view: View, cells: list[Cell]) -> None:
        """Replace the file's cells. The caller holds the project's lock."""
        mode = stat.S_IMODE(view.file.stat().st_mode)
        if not mode & stat.S_IWUSR:
            raise AnnotaskError("forbidden", f"path: {view.path} is read-only")
        with documents.staged(view.file, view.notebook.pieces(cells), mode) as temp:
            if documents.signature(view.file) != view.signature:
                raise AnnotaskError("conflict", f"path: {view.path} was saved just now; read it again")
            # First, so that a full disk fails before the notebook has changed.
            self._note_cells(view, cells)
            with self.updating(view.path) as stored:
                stored.cells = view.record.cells
            documents.publish(temp, view.file)
        self._project.events.emit("notebook:changed", {"path": view.path})

    def record(self, path: str) -> Record:
        return documents.read_model(self._state_file(path), Record)

    def find_moved(self, path: str, files: dict[str, os.stat_result]) -> str | None:
        """The one notebook among `files` that has nearly all of this one's cells, and is no old copy."""
        if not (cells := {sketch for _, _, sketch, _ in self.record(path).cells}):
            return None
        last_seen, found = self._state_file(path).stat().st_mtime_ns, []
        for other, status in files.items():
            # Moving a folder does not touch the files in it.
            is_new = status.st_ctime_ns >= last_seen or Path(other).name == Path(path).name
            if document.is_notebook(other) and is_new:
                with suppress(AnnotaskError, OSError):
                    has = {align.sketch(cell.source) for cell in self._parse(*self.locate(other))[1].cells}
                    found += [other] if len(cells & has) >= _SAME_SHARE * len(cells | has) else []
        return found[0] if len(found) == 1 else None

    def follow_rename(self, moved: Callable[[str], str]) -> None:
        for file in (self._project.state / "notebooks").glob("*.json"):
            record = documents.read_model(file, Record) if ".draft" not in file.name else Record()
            if (path := moved(record.path)) != record.path:
                documents.write_json(self._state_file(path), record.model_copy(update={"path": path}))
                self._project.remove(file)

    def copy_ids_from(self, other: "Notebooks") -> None:
        """So that cells whose file has no ids go by the same ones in a copy of the folder."""
        for file in (other._project.state / "notebooks").glob("*.json"):
            if ".draft" not in file.name:
                record = documents.read_model(file, Record).model_copy(update={"saved": {}})
                documents.write_json(self._state_file(record.path), record)

    def runs_since(self, path: str, ms: int) -> dict[str, Run]:
        return {key: run for key, run in self.record(path).runs.items() if run.at * 1000 >= ms}

    @contextmanager
    def updating(self, path: str) -> Iterator[Record]:
        with self._project.lock():
            record = self.record(path)
            record.path = path
            yield record
            documents.write_json(self._state_file(path), record)

    def _drafts(self, path: str) -> list[Draft]:
        """One for each tab that has unsaved text, the oldest first."""
        pattern, drafts = self._state_file(path, ".*.draft"), []
        for file in pattern.parent.glob(pattern.name):
            # Its tab has the text, and sends it again.
            with suppress(AnnotaskError, OSError):
                if now_ms() - (draft := documents.read_model(file, Draft)).at < DRAFT_EXPIRES_MS:
                    drafts.append(draft)
                else:
                    file.unlink()
        return sorted(drafts, key=lambda draft: draft.at)

    def keep_draft(self, path: str, draft: Draft) -> None:
        documents.write_json(self._draft_file(path, draft.tab), draft, mode=0o600)

    def drop_draft(self, path: str, tab: str) -> None:
        self._draft_file(path, tab).unlink(missing_ok=True)

    def _draft_file(self, path: str, tab: str) -> Path:
        return self._state_file(path, f".{digest(tab)}.draft")

    @staticmethod
    def _note_cells(view: View, disk: list[Cell]) -> None:
        """Cells that are not saved yet are noted too, so that they keep their ids once they are."""
        saved = {cell.id: cell for cell in disk}
        was_saved = {cell.id for cell in view.notebook.cells}
        unsaved = {cell.id: cell for cell in view.cells if cell.id not in was_saved}
        order = align.weave(list(saved), [cell.id for cell in view.cells], set(unsaved))
        cells = [saved.get(key) or unsaved[key] for key in order]
        view.record.cells = [
            (cell.id, cell.type, align.sketch(cell.source), cell.anonymous) for cell in cells
        ]

    def _parse(self, path: str, file: Path) -> tuple[documents.Signature | None, Notebook]:
        signature = documents.signature(file)
        if signature and signature[1] > document.MAX_BYTES:
            raise AnnotaskError("validation_failed", f"path: {path} is over {document.MAX_BYTES >> 20} MiB")
        seen, notebook = self._parsed.get(file, (None, None))
        if not notebook or not seen or seen != signature:
            # A file written this instant could be written again and look the same.
            settled = signature and time.time_ns() - signature[-1] > _SETTLED_NS
            data = file.read_bytes()
            notebook = notebook if notebook and notebook.data == data else Notebook(path, data)
            self._remember(file, signature if settled else None, notebook)
        return signature, notebook

    def _remember(self, file: Path, signature: documents.Signature | None, notebook: Notebook) -> None:
        self._parsed = dict([*self._parsed.items(), (file, (signature, notebook))][-_KEPT_PARSED:])

    def _state_file(self, path: str, kind: str = "") -> Path:
        return (
            self._project.state / "notebooks" / f"{hashlib.sha256(path.encode()).hexdigest()[:20]}{kind}.json"
        )
