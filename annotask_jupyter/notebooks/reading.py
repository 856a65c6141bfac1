"""Reads a notebook in pages that an agent can afford."""

from pydantic import Field

from annotask_jupyter.core.models import Model
from annotask_jupyter.core.operations import Call, Command, Route, Tool, operation
from annotask_jupyter.notebooks import outputs
from annotask_jupyter.notebooks.cells import Cell
from annotask_jupyter.notebooks.outputs import Summary
from annotask_jupyter.notebooks.store import Notebooks, View

PAGE_CHARACTERS = 50_000
CELL_CHARACTERS = 200_000
MAX_IMAGES = 4
MAX_IMAGE_CHARACTERS = 5_000_000
_OUTPUTS_SHOWN = 10


class InNotebook(Model):
    path: str = Field(min_length=1, max_length=1024)
    """The notebook, relative to the project."""


class ReadNotebook(InNotebook):
    cell_id: str | None = None
    """Read only this cell, with longer outputs."""
    offset: int = Field(default=0, ge=0)
    limit: int = Field(default=100, ge=1, le=500)
    images: bool = False
    """Also return the first four pictures among the outputs read, as images."""


class CellText(Model):
    id: str
    index: int
    type: str
    hash: str
    """Pass it as `expected_hash`, so that an edit is refused if the cell has changed."""
    source: str
    execution_count: int | None = None
    outputs: list[Summary] = Field(default_factory=list)
    note: str | None = None


class OutputImage(Model):
    caption: str
    mimeType: str
    data: str


class NotebookPage(Model):
    path: str
    language: str
    kernel: str
    total: int
    next_offset: int | None
    """Where the next page starts. Null on the last."""
    cells: list[CellText]
    images: list[OutputImage]


def summaries(cell: Cell, room: int) -> list[Summary]:
    """The first outputs and the last, each in at most `room` characters."""
    shown = outputs.normalised(cell.outputs)
    shown[_OUTPUTS_SHOWN - 1 : -1] = []
    return [outputs.summarise(output, room) for output in shown]


def describe(
    view: View, cell: Cell, index: int, *, room: int = PAGE_CHARACTERS, output_room: int = 600
) -> CellText:
    notes = []
    if (count := len(outputs.normalised(cell.outputs))) > _OUTPUTS_SHOWN:
        notes.append(f"It has {count:,} outputs; the first ones and the last are shown.")
    if len(cell.source) > room:
        notes.append(f"Its source is {len(cell.source):,} characters and is cut here: do not write it back.")
    if view.is_unsaved(cell):
        notes.append("The user has typed this and not saved it yet, so the outputs may be older.")
    elif problem := view.notebook.problem(view.on_disk(cell) or cell):
        notes.append(f"It does not follow the notebook format: {problem}")
    return CellText(
        id=cell.id,
        index=index,
        type=cell.type,
        hash=cell.hash,
        source=cell.source[:room],
        execution_count=cell.execution_count,
        outputs=summaries(cell, output_room),
        note=" ".join(notes) or None,
    )


def images_of(cells: list[Cell]) -> list[OutputImage]:
    found: list[OutputImage] = []
    room = MAX_IMAGE_CHARACTERS
    for cell in cells:
        for index, output in enumerate(outputs.normalised(cell.outputs)):
            data = output.get("data", {})
            mime = next((mime for mime in outputs.IMAGE_TYPES if mime in data), None)
            if mime and len(found) < MAX_IMAGES and len(data[mime]) <= room:
                room -= len(data[mime])
                caption = f"Output {index} of cell {cell.id}."
                found.append(OutputImage(caption=caption, mimeType=mime, data="".join(data[mime].split())))
    return found


@operation(
    "notebooks.read",
    access="agent",
    route=Route("GET", "notebooks/cells"),
    tool=Tool("annotask_read_notebook"),
    command=Command("read-notebook", positional=("path",)),
)
def read_notebook(call: Call, args: ReadNotebook) -> NotebookPage:
    """Read a notebook's cells, with their ids and summaries of their outputs. Use this, not the raw file.

    It includes what the user has typed in an open tab but not saved. Follow next_offset for more.
    """
    view = call.project.service(Notebooks).open(args.path)
    texts: list[CellText] = []
    start = view.cells.index(view.cell(args.cell_id)) if args.cell_id else args.offset
    if args.cell_id:
        texts.append(describe(view, view.cells[start], start, room=CELL_CHARACTERS, output_room=8000))
    else:
        room = PAGE_CHARACTERS
        for index, cell in enumerate(view.cells[start : start + args.limit], start):
            text = describe(view, cell, index)
            room -= len(text.model_dump_json(exclude_none=True))
            if room < 0 and texts:
                break
            texts.append(text)
    end = start + len(texts)
    return NotebookPage(
        path=view.path,
        language=view.notebook.language,
        kernel=view.notebook.kernel_name,
        total=len(view.cells),
        next_offset=end if end < len(view.cells) and not args.cell_id else None,
        cells=texts,
        images=images_of(view.cells[start:end]) if args.images else [],
    )
