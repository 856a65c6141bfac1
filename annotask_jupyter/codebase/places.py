"""Between a cell's index, which is all that the code index knows, and the id that callers use."""

from functools import cache, partial
from typing import Any

from annotask_jupyter.core.errors import AnnotaskError
from annotask_jupyter.core.project import Project


def cell_ids(project: Project, file: str) -> list[str]:
    """Of the saved notebook, in order. Empty if it cannot be opened."""
    from annotask_jupyter.notebooks.store import Notebooks

    try:
        return [cell.id for cell in project.service(Notebooks).open(file, is_use=False).notebook.cells]
    except (AnnotaskError, OSError):
        return []


def cell_index(project: Project, file: str, cell: str | None) -> int | None:
    ids = cell_ids(project, file) if cell else []
    return ids.index(cell) if cell in ids else None


def with_cell_ids(project: Project, answer: Any, file: str = "") -> Any:
    """A copy of plain JSON, with ids for the cells' indexes. `file` is for those with none beside them."""
    ids_of = cache(partial(cell_ids, project))

    def swapped(value: Any) -> Any:
        if isinstance(value, list):
            return [swapped(item) for item in value]
        if not isinstance(value, dict):
            return value
        copy = {key: swapped(item) for key, item in value.items()}
        for key, beside in (("cell", "file"), ("defined_cell", "defined_in")):
            if isinstance(index := copy.get(key), int):
                ids = ids_of(copy.get(beside, file))
                copy[key] = ids[index] if 0 <= index < len(ids) else None
        return copy

    return swapped(answer)
