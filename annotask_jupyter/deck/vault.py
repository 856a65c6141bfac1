"""Operations on a tentacle's Markdown files."""

from itertools import groupby
from pathlib import Path

from annotask_jupyter.core.errors import AnnotaskError
from annotask_jupyter.core.models import Markdown, Model, Ok
from annotask_jupyter.core.operations import Call, Tool, octogent_route, operation
from annotask_jupyter.core.project import Project
from annotask_jupyter.deck import context, files, folders, records
from annotask_jupyter.deck.markdown import BOM, Document
from annotask_jupyter.deck.model import FileName, TentacleRef
from annotask_jupyter.deck.operations import ONE
from annotask_jupyter.deck.todo_operations import check_ticks
from annotask_jupyter.deck.todos import TodoFile

_FILE = f"{ONE}/files/{{filename}}"


class VaultFileRef(TentacleRef):
    filename: FileName
    """Such as CONTEXT.md or todo.md."""


class WriteVaultFile(VaultFileRef):
    content: str
    revision: str | None = None
    """From your last read of the file. Leave it out for a new file."""


class VaultRevision(Model):
    revision: str


class VaultFile(VaultRevision):
    content: str
    """With plain line ends."""


def _missing(args: VaultFileRef) -> AnnotaskError:
    return AnnotaskError("not_found", f"filename: {args.tentacle_id} has no file {args.filename}")


def _text(project: Project, args: VaultFileRef) -> str:
    text = files.read(project, files.named(folders.locate(project, args.tentacle_id), args.filename))
    if text is None:
        raise _missing(args)
    return text


def _plain(text: str) -> str:
    return text.removeprefix(BOM).replace("\r\n", "\n").replace("\r", "\n")


def _saved_like(call: Call, before: str, content: str) -> str:
    """A line that is kept stays as the user saved it. New ones are cleaned, and get the file's line end."""
    old = Document(before)
    kept = {_plain(line): line for line in old.lines}
    runs = [(is_kept, [*run]) for is_kept, run in groupby(Document(_plain(content)).lines, kept.__contains__)]
    new = iter(call.cleaned(["".join(run) for is_kept, run in runs if not is_kept]))
    parts = (
        "".join(kept[line] for line in run) if is_kept else next(new).replace("\n", old.newline)
        for is_kept, run in runs
    )
    return (BOM if before.startswith(BOM) else "") + "".join(parts)


def _is_context(path: Path) -> bool:
    return path.name.lower() == files.CONTEXT.lower()


@operation("deck.file", access="agent", route=octogent_route("GET", _FILE))
def get_file(call: Call, args: VaultFileRef) -> Markdown:
    """One of a tentacle's files, as it is saved."""
    return Markdown(_text(call.project, args))


@operation(
    "deck.readFile",
    access="agent",
    route=octogent_route("GET", f"{_FILE}/editable"),
    tool=Tool("annotask_read_tentacle_file"),
)
def read_file(call: Call, args: VaultFileRef) -> VaultFile:
    """Read one of a tentacle's files. Start with CONTEXT.md when your work belongs to a tentacle."""
    text = _text(call.project, args)
    return VaultFile(content=_plain(text), revision=files.revision(text))


@operation(
    "deck.writeFile",
    access="agent",
    route=octogent_route("PUT", _FILE),
    tool=Tool("annotask_write_tentacle_file"),
)
def write_file(call: Call, args: WriteVaultFile) -> VaultRevision:
    """Make or replace one of a tentacle's files. It is refused if the file changed since you read it."""
    project = call.project
    path = files.named(folders.writable(project, args.tentacle_id), args.filename)
    if call.caller.role == "agent" and not folders.is_own(project, path):
        raise AnnotaskError("forbidden", f"filename: {args.filename} links to a file outside the deck")
    if _is_context(path) and context.parse(args.content).title is None:
        raise AnnotaskError("validation_failed", "content: CONTEXT.md needs a “# Title” line")
    with project.lock():
        before = files.read(project, path)
        if before is not None and args.revision != files.revision(before):
            why = "has changed since you read it" if args.revision else "exists already"
            raise AnnotaskError("conflict", f"revision: {args.filename} {why}. Nothing was written.")
        text = _saved_like(call, before or "", args.content)
        if path.name.lower() == files.TODO:
            check_ticks(call, args, TodoFile(before or "").items, TodoFile(text).items)
        files.write(project, path, text, replacing=before)
    return VaultRevision(revision=files.revision(text))


@operation("deck.deleteFile", access="user", route=octogent_route("DELETE", _FILE, 204))
def delete_file(call: Call, args: VaultFileRef) -> Ok:
    """Delete one of a tentacle's files, other than CONTEXT.md."""
    project = call.project
    path = files.named(folders.writable(project, args.tentacle_id), args.filename)
    if _is_context(path):
        raise AnnotaskError("validation_failed", "filename: CONTEXT.md goes only with its tentacle")
    if not path.is_file():
        raise _missing(args)
    with project.lock():
        project.remove(path)
    project.events.emit(records.UPDATED)
    return Ok()
