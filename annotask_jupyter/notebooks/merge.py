"""Three-way merges of notebooks, cell by cell. Undo, open tabs and shared rooms all use this one."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

from annotask_jupyter.core.textmerge import merge_text, settle_text
from annotask_jupyter.notebooks import align, outputs
from annotask_jupyter.notebooks.cells import Cell
from annotask_jupyter.notebooks.document import Notebook


@dataclass(eq=False)
class Slot:
    """One cell, as each side has it."""

    base: Cell | None = None
    ours: Cell | None = None
    theirs: Cell | None = None
    type: str = ""
    source: str = ""
    conflict: bool = False
    """Both sides changed it in ways that do not fit together. It has our text, if we have the cell."""

    def settle(self) -> bool:
        """Work out its text. False if the merged notebook does not have the cell."""
        base, ours, theirs = self.base, self.ours, self.theirs
        if not (kept := ours or theirs):
            return False
        self.type, self.source = kept.type, kept.source
        if not (ours and theirs):
            self.conflict = base is not None and not kept.has_text_of(base)
            return base is None or self.conflict
        if base is None:
            self.conflict = not ours.has_text_of(theirs)
        else:
            self.type = theirs.type if ours.type == base.type else ours.type
            merged = merge_text(*(f"{cell.source}\n".encode() for cell in (ours, base, theirs)))
            self.conflict = merged is None
            self.source = ours.source if merged is None else merged.decode().removesuffix("\n")
        return True


def three_way(base: Sequence[Cell], ours: Sequence[Cell], theirs: Sequence[Cell]) -> list[Slot]:
    slots = {cell: Slot(base=cell) for cell in base}
    our_bases, their_bases = align.align(base, ours), align.align(base, theirs)
    for cell in ours:
        slots[cell] = slots[our_bases[cell]] if cell in our_bases else Slot()
        slots[cell].ours = cell
    # Both sides may have added the same cell.
    added = [cell for cell in ours if cell not in our_bases]
    twins = align.align(added, [cell for cell in theirs if cell not in their_bases])
    twins = {new: old for new, old in twins.items() if new.has_text_of(old) or new.id == old.id != ""}
    for cell in theirs:
        slots[cell] = slots[partner] if (partner := their_bases.get(cell) or twins.get(cell)) else Slot()
        slots[cell].theirs = cell
    wanted = {slot for slot in set(slots.values()) if slot.settle()}
    our_order, their_order = ([slots[cell] for cell in side] for side in (ours, theirs))
    we_reordered = bool(align.moved(base, ours, our_bases))
    first, second = (our_order, their_order) if we_reordered else (their_order, our_order)
    return [slot for slot in align.weave(first, second, wanted) if slot in wanted]


class CellConflict(Exception):
    pass


def _written(notebook: Notebook, slot: Slot, brings_runs: bool = False) -> Cell:
    base, ours, theirs = slot.base, slot.ours, slot.theirs
    if theirs and (ours is None or ours.type != slot.type):
        return notebook.adopt(replace(theirs, source=slot.source))
    assert ours is not None
    fields: dict[str, object] = {"source": slot.source}
    if base and theirs:
        # Outputs from a later run are the user's; they stay.
        untouched = outputs.same(ours.outputs, base.outputs)
        has_run = theirs.execution_count != base.execution_count or not outputs.same(
            theirs.outputs, base.outputs
        )
        fits_better = brings_runs and has_run and ours.source != slot.source == theirs.source
        if (untouched or fits_better) and slot.type == theirs.type == "code" and theirs.value != base.value:
            fields |= {"outputs": theirs.outputs, "execution_count": theirs.execution_count}
        for key in ("metadata", "attachments"):
            if key in theirs.value and ours.value.get(key) == base.value.get(key):
                fields[key] = theirs.value[key]
    return notebook.edit(ours, **fields)


def apply(
    current: Notebook, source: Notebook, target: Notebook, *, settle: bool = False, brings_runs: bool = False
) -> bytes:
    """Make the change from `source` to `target` in `current`, in its own formatting.

    With `settle`, `current` wins where the two clash. With `brings_runs`, a cell that `target` has
    edited and run comes with its outputs, since any in `current` are of the code that it replaces.
    """
    slots = three_way(source.cells, current.cells, target.cells)
    if settle:
        slots = [slot for slot in slots if slot.ours or not slot.conflict]
        for slot in slots:
            if slot.conflict and slot.base and slot.ours and slot.theirs:
                sides = (f"{cell.source}\n".encode() for cell in (slot.ours, slot.base, slot.theirs))
                slot.source = settle_text(*sides).decode().removesuffix("\n")
                slot.type, slot.theirs = slot.ours.type, None
    elif clashing := [str(index + 1) for index, slot in enumerate(slots) if slot.conflict]:
        raise CellConflict(f"cell {', '.join(clashing)} has been edited or deleted since")
    metadata = {
        key: side[key]
        for key in {**current.metadata, **target.metadata}
        if key
        in (
            side := target.metadata
            if current.metadata.get(key) == source.metadata.get(key)
            else current.metadata
        )
    }
    return current.render([_written(current, slot, brings_runs) for slot in slots], metadata)


def part_way(start: Notebook, end: Notebook, cell_ids: set[str]) -> bytes:
    """`start`, with only these cells as they are in `end`. The cells of both have been given ids."""
    starts, ends = ({cell.id: cell for cell in side.cells} for side in (start, end))
    pairs = {cell: starts[cell.id] for cell in end.cells if cell.id in starts}
    back = {old: new for new, old in pairs.items()}
    shifted = {
        cell.id
        for cell in align.moved(start.cells, end.cells, pairs) | align.moved(end.cells, start.cells, back)
    }
    staying = [key for key in starts if key not in cell_ids or (key in ends and key not in shifted)]

    def cell(key: str) -> Cell:
        if key not in cell_ids:
            return starts[key]
        old, new = starts.get(key), ends[key]
        return _written(start, Slot(old, old, new, new.type, new.source))

    return start.render([cell(key) for key in align.weave(staying, ends, cell_ids)])
