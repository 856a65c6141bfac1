"""Keeps an open tab and its file in step, without ever costing the user unsaved text.

Everyone writes to the file. A tab is told when the file changes, sends its cells, and gets back what
to change in them. While it has unsaved text, that is kept as a draft, so agents see what the user sees.
"""

import threading
import time
from pathlib import Path

from annotask_jupyter.core import documents, paths
from annotask_jupyter.core.jsonio import Json, as_object
from annotask_jupyter.core.models import Model, Ok, now_ms
from annotask_jupyter.core.operations import Call, Route, operation
from annotask_jupyter.core.project import Project
from annotask_jupyter.notebooks import outputs, pairing
from annotask_jupyter.notebooks.cells import Cell, digest
from annotask_jupyter.notebooks.merge import Slot
from annotask_jupyter.notebooks.reading import InNotebook
from annotask_jupyter.notebooks.store import (
    DRAFT_EXPIRES_MS,
    BaseCell,
    Draft,
    Notebooks,
    TabCell,
    View,
    overlay,
)

POLL_SECONDS = 0.25


class InTab(InNotebook):
    tab: str
    """Any name that is unique to this open document."""


class Sync(InTab):
    base: list[BaseCell]
    """As the last sync gave it. After a load or a save: the cells that were loaded or saved."""
    fileHash: str | None = None
    """SHA-256 of the file that `base` describes."""
    cells: list[TabCell]


class SyncedCell(Model):
    """A cell that the tab should have. A field that is null stays as the tab has it."""

    id: str
    """The tab's id for it; a new one if the tab lacks the cell."""
    stableId: str
    """The id that tasks and reviews know it by."""
    type: str
    source: str | None = None
    outputs: list[Json] | None = None
    executionCount: int | None = None
    """To be set along with `outputs`."""
    trusted: bool = False
    """Whether `outputs` came from a run in the notebook's own kernel, and not merely from the file."""
    metadata: Json | None = None
    attachments: Json | None = None
    conflict: str | None = None
    """The file's text, where it clashes with unsaved text. Empty if the file no longer has the cell."""


class Synced(Model):
    fileHash: str
    twinHashes: list[str]
    """If the file has changed: SHA-256 of each text that Jupytext pairs with it, if their cells agree."""
    base: list[BaseCell]
    cells: list[SyncedCell]
    metadata: Json
    dirty: bool
    """Whether any text still differs from the file once these changes are made."""


class OpenTabs:
    """Polls the files of open notebooks: there are few, and they can be anywhere, network mounts included."""

    is_per_folder = True

    def __init__(self, project: Project) -> None:
        self.own_outputs: set[str] = set()
        """Digests of outputs that this server got from a notebook's own kernel."""
        self._project = project
        self._watched: dict[tuple[str, str], tuple[Path, documents.Signature | None, float]] = {}
        self._guard = threading.Lock()
        self._polling = False

    def follow(self, view: View, tab: str) -> None:
        with self._guard:
            self._watched[view.path, tab] = (
                view.file,
                view.signature,
                time.monotonic() + DRAFT_EXPIRES_MS / 1000,
            )
            if not self._polling:
                self._polling = True
                threading.Thread(target=self._poll, name="annotask-tabs", daemon=True).start()

    def forget(self, path: str, tab: str) -> None:
        with self._guard:
            self._watched.pop((path, tab), None)

    def close(self) -> None:
        with self._guard:
            self._watched.clear()

    def _poll(self) -> None:
        while True:
            time.sleep(POLL_SECONDS)
            changed = set()
            with self._guard:
                for key, (file, seen, until) in list(self._watched.items()):
                    if time.monotonic() > until:
                        del self._watched[key]
                    elif (now := documents.signature(file)) != seen:
                        self._watched[key] = file, now, until
                        changed.add(key[0])
                if not self._watched:
                    self._polling = False
                    return
            for path in changed:
                self._project.events.emit("notebook:changed", {"path": path})


def _base_of(view: View, cell: Cell, tab_id: str) -> BaseCell:
    settings = digest([cell.metadata, cell.value.get("attachments")])
    digests = {"outputs": view.notebook.digests.of_outputs(cell), "settings": settings}
    return BaseCell(id=tab_id, stableId=cell.id, type=cell.type, source=cell.source, **digests)


def _synced(slot: Slot, now: BaseCell | None, *, file_changed: bool, trusted: set[str]) -> SyncedCell:
    ours, theirs = slot.ours, slot.theirs
    cell = theirs or ours
    assert cell is not None
    synced = SyncedCell(id=now.id if now else cell.value["id"], stableId=cell.id, type=slot.type)
    is_new = ours is None or ours.type != slot.type
    if ours is None or is_new or ours.source != slot.source:
        synced.source = slot.source
    if slot.conflict and ours:
        synced.conflict = theirs.source if theirs else ""
    if theirs and now and (file_changed or is_new):
        then = slot.base.value if slot.base else {}
        if slot.type == "code" and (is_new or then.get("outputs") != now.outputs):
            synced.outputs, synced.executionCount = outputs.normalised(theirs.outputs), theirs.execution_count
            synced.trusted = now.outputs in trusted
        if is_new or then.get("settings") != now.settings:
            # A file cannot vouch for itself.
            synced.metadata = {key: value for key, value in theirs.metadata.items() if key != "trusted"}
            synced.attachments = as_object(theirs.value.get("attachments")) or None
    return synced


def _texts(cells: list[TabCell] | list[BaseCell]) -> list[tuple[str, str, str]]:
    return [(cell.id, cell.type, cell.source) for cell in cells]


@operation("notebooks.sync", access="user", live=True, route=Route("POST", "notebooks/sync"))
def sync(call: Call, args: Sync) -> Synced:
    """Merge an open tab with its file. Until it is closed, `notebook:changed` follows the file."""
    notebooks, tabs = call.project.service(Notebooks), call.project.service(OpenTabs)
    view = notebooks.open(args.path, is_use=False)
    tabs.follow(view, args.tab)
    draft = Draft(tab=args.tab, at=now_ms(), base=args.base, cells=args.cells)
    slots = overlay(draft, view.notebook.cells, view.record)
    # A cell that the user has deleted is in no slot, but is still in the file.
    tab_ids = {cell.stableId or cell.id: cell.id for cell in args.base}
    tab_ids |= {slot.theirs.id: slot.ours.value["id"] for slot in slots if slot.theirs and slot.ours}
    base = {cell: _base_of(view, cell, tab_ids.get(cell.id, cell.id)) for cell in view.notebook.cells}
    file_hash = view.notebook.digests.file
    # Jupytext puts the hash of a paired text first.
    changed = not (args.fileHash or "").endswith(file_hash)
    twins = pairing.twins_of(call.project, view.file, view.notebook) if changed else []
    cells = [
        _synced(
            slot, base[slot.theirs] if slot.theirs else None, file_changed=changed, trusted=tabs.own_outputs
        )
        for slot in slots
    ]
    merged = [(cell.id, slot.type, slot.source) for cell, slot in zip(cells, slots, strict=True)]
    dirty = merged != _texts(list(base.values()))
    if call.project.store.is_dir():
        if dirty or any(cell.run for cell in args.cells):
            notebooks.keep_draft(view.path, draft)
        else:
            notebooks.drop_draft(view.path, args.tab)
        sources = {cell.stableId or cell.id: cell.source for cell in args.base}
        own = {key: saved for key, saved in view.record.saved.items() if saved.is_from(args.tab)}
        if passed := [key for key, saved in own.items() if sources.get(key) != saved.was]:
            with notebooks.updating(view.path) as record:
                record.saved = {key: saved for key, saved in record.saved.items() if key not in passed}
    metadata = {key: value for key, value in view.notebook.metadata.items() if key != "widgets"}
    return Synced(
        fileHash=file_hash,
        twinHashes=[twin.digest() for twin in twins if twin.matches(view.notebook)],
        base=list(base.values()),
        cells=cells,
        metadata=metadata,
        dirty=dirty,
    )


@operation("notebooks.close", access="user", live=True, route=Route("POST", "notebooks/close"))
def close(call: Call, args: InTab) -> Ok:
    """Forget a tab and its unsaved text."""
    path = paths.inside(call.project.root, args.path, "path").relative_to(call.project.root).as_posix()
    call.project.service(OpenTabs).forget(path, args.tab)
    call.project.service(Notebooks).drop_draft(path, args.tab)
    return Ok()
