"""Edits a notebook's cells, and credits each change to the right author."""

import secrets
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import replace
from typing import Literal

from annotask_jupyter.core.errors import AnnotaskError
from annotask_jupyter.core.models import Model
from annotask_jupyter.core.operations import Call, Command, Route, Tool, operation
from annotask_jupyter.core.redaction import REDACTED, redact_source
from annotask_jupyter.notebooks import align
from annotask_jupyter.notebooks.cells import Cell
from annotask_jupyter.notebooks.reading import InNotebook
from annotask_jupyter.notebooks.store import Notebooks, Saved, View
from annotask_jupyter.review import twins
from annotask_jupyter.review.rounds import Rounds


class ForTask(InNotebook):
    task_id: str | None = None
    """The task that this is for. It matters only while several are in progress."""


class _OneCell(ForTask):
    cell_id: str
    expected_hash: str | None = None
    """The cell's hash when you read it. If the cell has changed since, nothing is done."""


class EditCell(_OneCell):
    source: str
    """The cell's whole new text."""


class DeleteCell(_OneCell):
    pass


class InsertCell(ForTask):
    source: str
    type: Literal["code", "markdown", "raw"] = "code"
    after: str | None = None
    """The id of the cell to follow. With neither this nor `before`, the new cell goes last."""
    before: str | None = None


class CellRef(Model):
    path: str
    id: str
    index: int
    hash: str


@contextmanager
def opened(call: Call, args: InNotebook) -> Iterator[View]:
    notebooks = call.project.service(Notebooks)
    if not call.project.store.is_dir():
        notebooks.open(args.path, is_use=False)  # a bad file must not make a store
    with call.project.lock():
        yield notebooks.open(args.path)


def _checked(call: Call, view: View, args: _OneCell) -> Cell:
    cell = view.cell(args.cell_id)
    for lock in ("editable", "deletable") if isinstance(args, DeleteCell) else ("editable",):
        if call.caller.role == "agent" and cell.metadata.get(lock) is False:
            message = f"cell_id: cell {cell.id} is marked {lock}: false. Ask the reviewer to unlock it."
            raise AnnotaskError("forbidden", message)
    if args.expected_hash is None and call.caller.role == "agent" and view.is_unsaved(cell):
        message = f"expected_hash: the user is editing cell {cell.id}; read it again and pass its hash"
        raise AnnotaskError("conflict", message)
    if args.expected_hash not in (None, cell.hash):
        raise AnnotaskError(
            "conflict", f"expected_hash: cell {cell.id} has changed since you read it; read it again"
        )
    return cell


def with_text_saved(call: Call, view: View, cells: list[Cell]) -> View:
    """Write these cells' unsaved text and outputs as the user's edit, so that an undo gives them back."""
    disk = {cell.id: cell for cell in view.notebook.cells}
    unsaved = [cell for cell in cells if view.is_unsaved(cell) or cell.value != disk[cell.id].value]
    if not unsaved:
        return view
    notebooks, written = call.project.service(Notebooks), dict(disk)
    with notebooks.updating(view.path) as record:
        for cell in unsaved:
            old = disk.get(cell.id)
            # The tab may not have heard of an earlier save of ours.
            earlier = record.saved.get(cell.id)
            tab = view.typed_in.get(cell.id, earlier.tab if earlier else "")
            was = earlier.was if earlier and earlier.is_from(tab) else old.source if old else None
            record.saved[cell.id] = Saved(was=was, source=cell.source, tab=tab)
            base = old if old and old.type == cell.type else view.notebook.adopt(replace(cell, value={}))
            run = {
                key: cell.value[key]
                for key in ("execution_count", "outputs")
                if key in cell.value and cell.type == "code"
            }
            written[cell.id] = view.notebook.edit(base, source=cell.source, **run)
    order = align.weave(list(disk), [cell.id for cell in view.cells], set(written))
    with twins.following(call.project, [view.path]), call.project.service(Rounds).edit_by(None, [view.path]):
        notebooks.write(view, [written[key] for key in order])
    return notebooks.open(view.path)


def write_cells(call: Call, args: ForTask, view: View, cells: list[Cell]) -> None:
    old = {cell.id: cell for cell in view.notebook.cells}
    for cell in cells:
        problem = cell.rewritten and view.notebook.problem(cell)
        if problem and not (cell.id in old and view.notebook.problem(old[cell.id])):
            raise AnnotaskError("validation_failed", f"source: cell {cell.id} would not be valid: {problem}")
    if cells != view.notebook.cells:
        task_id = args.task_id or (call.caller.run.task_id if call.caller.run else None)
        with (
            twins.following(call.project, [view.path]),
            call.project.service(Rounds).tool_edit(view.path, task_id),
        ):
            call.project.service(Notebooks).write(view, cells)


def _ref(view: View, cell: Cell, index: int) -> CellRef:
    return CellRef(path=view.path, id=cell.id, index=index, hash=cell.hash)


@operation(
    "notebooks.edit",
    access="agent",
    route=Route("PATCH", "notebooks/cells"),
    tool=Tool("annotask_edit_cell"),
    command=Command("edit-cell", positional=("path", "cell_id")),
)
def edit_cell(call: Call, args: EditCell) -> CellRef:
    """Replace a cell's source. Its outputs stay until you run it. It is safe while the notebook is open."""
    call = call.about(args.task_id)
    with opened(call, args) as view:
        cell = _checked(call, view, args)
        index, source = view.cells.index(cell), args.source
        if source.count(REDACTED) > cell.source.count(REDACTED) and redact_source(cell.source) != cell.source:
            message = (
                f"source: {REDACTED} would replace a secret in the cell. Read the cell, and edit that text."
            )
            raise AnnotaskError("validation_failed", message)
        if "\r" not in source and cell.source.count("\r\n") == cell.source.count("\n") > 0:
            source = source.replace("\n", "\r\n")
        view = with_text_saved(call, view, [cell])
        cells = [
            view.notebook.edit(one, source=source) if one.id == cell.id else one
            for one in view.notebook.cells
        ]
        write_cells(call, args, view, cells)
    return _ref(view, replace(cell, source=source), index)


@operation(
    "notebooks.insert",
    access="agent",
    route=Route("POST", "notebooks/cells"),
    tool=Tool("annotask_insert_cell"),
    command=Command("insert-cell", positional=("path",)),
)
def insert_cell(call: Call, args: InsertCell) -> CellRef:
    """Add a cell after or before another, or at the end."""
    call = call.about(args.task_id)
    if args.after and args.before:
        raise AnnotaskError("validation_failed", "before: give either after or before, not both")
    with opened(call, args) as view:
        named = args.after or args.before
        beside = (
            view.cell(named, "after" if args.after else "before")
            if named
            else next(reversed(view.cells), None)
        )
        index = view.cells.index(beside) + (not args.before) if beside else 0
        if beside and not view.on_disk(beside):
            view = with_text_saved(call, view, [beside])
        cells = list(view.notebook.cells)
        place = [cell.id for cell in cells].index(beside.id) + (not args.before) if beside else len(cells)
        cells.insert(place, new := view.notebook.adopt(Cell(secrets.token_hex(4), args.type, args.source)))
        write_cells(call, args, view, cells)
    return _ref(view, new, index)


@operation(
    "notebooks.delete",
    access="agent",
    route=Route("DELETE", "notebooks/cells"),
    tool=Tool("annotask_delete_cell"),
    command=Command("delete-cell", positional=("path", "cell_id")),
)
def delete_cell(call: Call, args: DeleteCell) -> CellRef:
    """Remove a cell."""
    call = call.about(args.task_id)
    with opened(call, args) as view:
        cell = _checked(call, view, args)
        index = view.cells.index(cell)
        view = with_text_saved(call, view, [cell])
        write_cells(call, args, view, [one for one in view.notebook.cells if one.id != cell.id])
    return _ref(view, cell, index)
