"""Under jupyter-collaboration, a change to a notebook's file is merged into its room.

Left alone, a room is overwritten by the file, and whatever was typed since its last save is lost. It has no
hook for this, so each notebook room's loading and setting are wrapped.
"""

import asyncio
from typing import Any

from annotask_jupyter.core.jsonio import Json
from annotask_jupyter.notebooks import merge
from annotask_jupyter.notebooks.cells import Cell, joined


def _cells(notebook: Json, ids: list[str] | None = None) -> list[Cell]:
    return [
        Cell(
            ids[index] if ids else value.get("id", ""),
            value["cell_type"],
            joined(value["source"]),
            value,
            anonymous="id" not in value,
        )
        for index, value in enumerate(notebook["cells"])
    ]


def merged(base: Json, live: Json, live_ids: list[str], disk: Json) -> tuple[Json, bool]:
    """The notebook that the room should hold, and whether any of its text is not in the file."""
    slots = merge.three_way(_cells(base), _cells(live), _cells(disk))
    ids = {id(value): key for value, key in zip(live["cells"], live_ids, strict=True)}
    cells = []
    for slot in slots:
        old, ours, theirs = (side.value if side else {} for side in (slot.base, slot.ours, slot.theirs))
        if ours.get("cell_type") == theirs.get("cell_type"):
            cell = ours | {key: value for key, value in theirs.items() if value != old.get(key)}
            if theirs.get("outputs") != old.get("outputs"):
                # The user's trust in the old outputs does not pass to those from the file.
                trusted = theirs["metadata"].get("trusted", False)
                cell["metadata"] = cell["metadata"] | {"trusted": trusted}
        else:
            cell = dict(ours if ours.get("cell_type") == slot.type else theirs)
        # With the room's own id, a cell is changed in place and keeps its editor and cursors.
        cells.append(cell | {"source": slot.source} | ({"id": ids[id(ours)]} if ours else {}))
    unsaved = [(slot.type, slot.source) for slot in slots] != [
        (cell.type, cell.source) for cell in _cells(disk)
    ]
    return disk | {"cells": cells}, unsaved


class Guard:
    def __init__(self, room: Any, content: Json) -> None:
        self._room, self._document, file = room, room._document, room._file
        self._base = self._loaded = content
        self._load, self._save = file.load_content, file.maybe_save_content
        file.load_content, file.maybe_save_content, self._document.aset = self.load, self.save, self.set

    async def load(self, format: str, file_type: str) -> Json:
        model: Json = await self._load(format, file_type)
        if file_type == "notebook":
            self._base, self._loaded = self._loaded, model["content"]
        return model

    async def save(self, model: Json) -> Json | None:
        saved: Json | None = await self._save(model)
        if saved and model["type"] == "notebook":
            self._loaded = model["content"]
        return saved

    async def set(self, disk: Json) -> None:
        # Nothing is awaited between reading the room and writing it, so no keystroke falls in between.
        ids = [cell["id"] for cell in self._document.ycells]
        content, unsaved = merged(self._base, self._document.get(deduplicate=False), ids, disk)
        self._document.set(content)
        if unsaved:
            # The room marks itself clean once this returns.
            asyncio.get_running_loop().call_later(0.1, setattr, self._document, "dirty", True)
