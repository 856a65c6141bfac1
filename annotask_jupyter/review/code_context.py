"""Operations that read the project's source."""

import hashlib
import os
import re
from contextlib import suppress
from functools import cache
from pathlib import PurePosixPath
from typing import Literal

from pydantic import Field

from annotask_jupyter.core import jsonio, paths
from annotask_jupyter.core.errors import AnnotaskError
from annotask_jupyter.core.models import Model, Stored
from annotask_jupyter.core.operations import Call, Command, Route, Tool, operation
from annotask_jupyter.core.redaction import REDACTED, redact_lines, redact_source
from annotask_jupyter.notebooks.analysis import Graph, modules_of
from annotask_jupyter.notebooks.document import is_notebook
from annotask_jupyter.notebooks.store import Notebooks, View
from annotask_jupyter.review import anchors
from annotask_jupyter.review.anchors import AnchorState
from annotask_jupyter.tasks.model import TaskRef
from annotask_jupyter.tasks.store import TaskStore

MAX_LINE_CHARACTERS = 2000
_MAX_IMPORTS = 50
_DRIFT = {
    "approximate": "The pinned line has changed. This is the closest match.",
    "lost": "The pinned line is gone. This is where it was.",
}
_REDACTION = f"{REDACTED} stands for what looks like a secret. Read the file or cell before you rewrite it."
_WHOLE_CELL_LINES = 200
_DEPENDENCY_CHARACTERS = 30_000
_IMPORT = re.compile(r"\s*(import\s|from\s+\S+\s+import\s|\{%-?\s*(extends|import|from|include|load)\s)")
_SYMBOL = re.compile(
    r"\s*(?:(?:export|default|async)\s+)*(?:def|class|function|\{%-?\s*(?:block|macro))\s+(\w+)"
    r"|(?:export\s+)?const\s+(\w+)\s*="
)


class _Window(Model):
    context_lines: int = Field(default=15, ge=0, le=200)
    """How many lines to show on each side."""


class GetContext(TaskRef, _Window):
    pass


class GetExcerpt(_Window):
    file: str = Field(min_length=1, max_length=1024)
    """Relative to the project."""
    line: int = Field(default=1, ge=1)


class ContextCell(Model):
    id: str
    index: int
    hash: str
    source: str | None = None
    """Left out once 30,000 characters have been given; read the cell if you need it."""
    defines: list[str] = Field(default_factory=list)
    """The names that it supplies, directly or through other cells."""


class Excerpt(Model):
    file: str
    line: int
    """For a task, where its line is now."""
    anchor: AnchorState | None = None
    precision: Literal["exact", "approximate"] | None = None
    """Whether `line` is known to be where the pinned element is written."""
    precision_note: str | None = None
    """Why it is approximate."""
    symbol: str | None = None
    excerpt_start_line: int = 0
    excerpt_end_line: int = 0
    excerpt: str = ""
    imports: list[str] = Field(default_factory=list)
    excerpt_hash: str = ""
    redaction_note: str | None = None
    """Set if a secret was taken out of the excerpt, or of a cell in `depends_on`."""
    cell: ContextCell | None = None
    """For a notebook: the pinned cell, which the excerpt is from."""
    depends_on: list[ContextCell] | None = None
    """The earlier cells that define the names it reads, in order. Only for Python."""
    modules: list[str] | None = None
    """The files in or under the notebook's folder that these cells import."""
    error: str | None = None


class ReadFile(Model):
    path: str = Field(default="", max_length=1024)
    """Relative to the project."""


class FileText(Model):
    content: str
    path: str


class ListAnchors(Model):
    route: str | None = None
    file: str | None = None


class Anchor(Model):
    taskId: str
    file: str
    line: int
    state: AnchorState
    cellId: str | None = None
    """For a notebook: the cell that the mark belongs beside."""


class Anchors(Model):
    anchors: list[Anchor]


def _symbol(lines: list[str], line: int) -> str | None:
    """The nearest definition at or above the line that is not indented deeper than it."""
    depth = len(lines[line - 1]) - len(lines[line - 1].lstrip())
    for text in reversed(lines[:line]):
        found = _SYMBOL.match(text[:MAX_LINE_CHARACTERS])
        if found and len(text) - len(text.lstrip()) <= depth:
            return found[1] or found[2]
    return None


def _cells(view: View, cell_id: str) -> tuple[ContextCell, list[ContextCell] | None]:
    cell, places = view.cell(cell_id), {one: index for index, one in enumerate(view.cells)}
    pinned = ContextCell(id=cell.id, index=places[cell], hash=cell.hash)
    if view.notebook.language != "python":
        return pinned, None
    found, room = [], _DEPENDENCY_CHARACTERS
    for maker, names in Graph(view.cells[: places[cell] + 1]).upstream(cell).items():
        source = redact_source(maker.source) if (room := room - len(maker.source)) >= 0 else None
        found.append(
            ContextCell(
                id=maker.id, index=places[maker], hash=maker.hash, source=source, defines=sorted(names)
            )
        )
    return pinned, sorted(found, key=lambda one: one.index)


def _modules(view: View, cells: list[ContextCell]) -> list[str]:
    stems = {name.replace(".", "/") for cell in cells for name in modules_of(view.cell(cell.id))}
    files = [stem + ending for stem in sorted(stems) for ending in (".py", "/__init__.py")]
    return [
        str(PurePosixPath(view.path).parent / file)
        for file in files
        if os.path.isfile(view.file.parent / file)
    ]


def _add_precision(result: Excerpt, task: jsonio.Json) -> None:
    """A line that was a guess when it was pinned stays one, however well it has been followed since."""
    guessed = task.get("precision") == "approximate"
    drift = _DRIFT.get(result.anchor or "") if anchors.line_of(task) else None
    if guessed or drift:
        reason = str(task.get("precision_note") or "The line is a best guess.") if guessed else None
        result.precision, result.precision_note = "approximate", " ".join(filter(None, (reason, drift)))
        result.anchor = "lost" if result.anchor == "lost" else "approximate"
    elif task.get("precision") == "exact":
        result.precision = "exact"


def _excerpt(call: Call, file: str, task: jsonio.Json, radius: int, *, follow: bool) -> Stored[Excerpt]:
    line = anchors.line_of(task)
    try:
        lines = anchors.source_lines(call.project, task | {"file": file})
    except AnnotaskError as error:
        if error.code != "not_found":
            raise
        result = Excerpt(file=file, line=line, anchor="lost" if follow else None, error=error.message)
    else:
        place = anchors.locate(task, anchors.essence(lines)) if follow else None
        line = min(max(place.line if place else line, 1), len(lines))
        radius = max(radius, _WHOLE_CELL_LINES) if anchors.cell_id_of(task) else radius
        start, end = max(1, line - radius), min(len(lines), line + radius)
        text = "\n".join(text[:MAX_LINE_CHARACTERS] for text in lines[start - 1 : end])
        shown = "\n".join(text[:MAX_LINE_CHARACTERS] for text in redact_lines("\n".join(lines), start, end))
        imports = [text.strip()[:MAX_LINE_CHARACTERS] for text in lines if _IMPORT.match(text)]
        result = Excerpt(
            file=file,
            line=line,
            anchor=place.state if place else None,
            symbol=_symbol(lines, line),
            excerpt_start_line=start,
            excerpt_end_line=end,
            excerpt=shown,
            redaction_note=_REDACTION if shown != text else None,
            imports=[*map(redact_source, imports[:_MAX_IMPORTS])],
            excerpt_hash=hashlib.sha256(text.encode()).hexdigest()[:16],
        )
        if cell_id := anchors.cell_id_of(task):
            view = call.project.service(Notebooks).open(file)
            result.cell, result.depends_on = _cells(view, cell_id)
            if any(REDACTED in (cell.source or "") for cell in result.depends_on or []):
                result.redaction_note = _REDACTION
            result.modules = _modules(view, [result.cell, *(result.depends_on or [])]) or None
    if follow:
        _add_precision(result, task)
    # Upstream's CLI takes any "error" key for a failure, even a null one.
    return Stored(result.model_dump_json(exclude_none=True).encode())


@operation(
    "code.context",
    access="agent",
    route=Route("GET", "code-context/{task_id}"),
    tool=Tool("annotask_get_code_context"),
    command=Command("code-context", positional=("task_id",)),
)
def get_context(call: Call, args: GetContext) -> Stored[Excerpt]:
    """The source around a task's line, wherever that line has moved to.

    `anchor` is exact or moved when the line was found unchanged, approximate when it is a best
    guess, and lost when it is gone. If `precision` is approximate, read `precision_note`, and find the
    element yourself before you edit. For a notebook it gives the cell, and the cells that it depends on.
    """
    task = call.project.service(TaskStore).get(args.task_id, archived=True).task()
    if not task.get("file"):
        raise AnnotaskError("validation_failed", f"file: task {args.task_id} has no file reference")
    call, file = call.about(args.task_id), str(task["file"])
    if is_notebook(file) and not os.path.lexists(call.project.root / file):
        file = call.project.service(Notebooks).follow_move(file) or file
    return _excerpt(call, file, task, args.context_lines, follow=True)


@operation(
    "code.excerpt",
    access="agent",
    route=Route("GET", "source-excerpt"),
    tool=Tool("annotask_get_source_excerpt", in_runs=False),
    command=Command("source-excerpt"),
)
def get_excerpt(call: Call, args: GetExcerpt) -> Stored[Excerpt]:
    """The source around a line of any file in the project."""
    return _excerpt(call, args.file, {"line": args.line}, args.context_lines, follow=False)


@operation("code.read_file", access="agent", route=Route("GET", "read-file"))
def read_file(call: Call, args: ReadFile) -> FileText:
    """The text of a file in the project."""
    if not args.path:
        raise AnnotaskError("missing_field", "path: is required")
    return FileText(content=paths.read_text(call.project, args.path, "path"), path=args.path)


@operation("code.anchors", access="agent", route=Route("GET", "anchors"))
def list_anchors(call: Call, args: ListAnchors) -> Anchors:
    """Where the line of each open task is now."""

    @cache
    def lines_of(file: str) -> list[str]:
        with suppress(AnnotaskError, OSError):
            return anchors.essence(anchors.source_lines(call.project, {"file": file}))
        return []

    @cache
    def view_of(file: str) -> View | None:
        with suppress(AnnotaskError, OSError):
            return call.project.service(Notebooks).open(file)
        return None

    found = []
    for entry in list(call.project.service(TaskStore).read().entries.values()):
        task, marked = entry.task(), None
        file = task.get("file")
        if (
            not isinstance(file, str)
            or args.route not in (None, task.get("route"))
            or args.file not in (None, file)
        ):
            continue
        if cell_id := anchors.cell_id_of(task):
            view = view_of(file)
            cell = view.find(cell_id) if view else None
            marked = (view.find(str(task["cell"].get("shown_in"))) if view else None) or cell
            lines = anchors.essence(anchors.cell_lines(cell)) if cell else []
        else:
            lines = lines_of(file)
        line, state = anchors.locate(task, lines)
        found.append(
            Anchor(taskId=task["id"], file=file, line=line, state=state, cellId=marked.id if marked else None)
        )
    return Anchors(anchors=found)
