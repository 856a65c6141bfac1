"""Reads and writes the deck's Markdown files, which people and agents also edit with their own tools."""

import hashlib
import os
import stat
import unicodedata
from contextlib import nullcontext, suppress
from pathlib import Path

from annotask_jupyter.core import documents, paths
from annotask_jupyter.core.errors import AnnotaskError
from annotask_jupyter.core.names import safe_name
from annotask_jupyter.core.project import Project
from annotask_jupyter.deck.records import UPDATED

CONTEXT, TODO = "CONTEXT.md", "todo.md"
MAX_BYTES = 1024 * 1024


def home(project: Project) -> Path:
    """The user's own folder, also when the caller works in a worktree."""
    return project.store.parent


def shown(project: Project, path: Path) -> str:
    return path.relative_to(home(project)).as_posix()


def entries(folder: Path) -> dict[str, os.DirEntry[str]]:
    """By the name that a request would use. What no request could name is left out."""
    found = {}
    with suppress(FileNotFoundError, NotADirectoryError), os.scandir(folder) as listing:
        for entry in listing:
            with suppress(ValueError):
                found[safe_name(entry.name)] = entry
    return found


def markdown_in(folder: Path) -> list[str]:
    return [name for name, entry in entries(folder).items() if name[-3:].lower() == ".md" and entry.is_file()]


def named(folder: Path, name: str) -> Path:
    """The file, in whatever letter case it was saved. It need not exist."""
    if os.path.lexists(folder / name):
        return folder / name
    wanted = unicodedata.normalize("NFC", name).casefold()
    twins = (entry.name for known, entry in entries(folder).items() if known.casefold() == wanted)
    return folder / min(twins, default=name)


def _target(project: Project, path: Path) -> Path:
    """A link may lead to another Markdown file of the project, and nowhere else."""
    real = Path(os.path.realpath(path))
    if real == path:
        return path
    for root in (project.store.resolve(), home(project)):
        is_markdown = real.is_relative_to(root) and real.suffix.lower() == ".md"
        if is_markdown and not paths.is_secret(real.relative_to(root)):
            return real
    message = f"{shown(project, path)} is a link to something other than a Markdown file of this project."
    raise AnnotaskError("forbidden", message)


def read(project: Project, path: Path) -> str | None:
    """The exact text, with its BOM and line ends. None if there is no such file."""
    if not os.path.isfile(path):
        return None
    with open(_target(project, path), "rb") as file:
        data = file.read(MAX_BYTES + 1)
    if len(data) > MAX_BYTES:
        raise AnnotaskError("body_too_large", f"{shown(project, path)} is over 1 MiB. Split it.")
    try:
        return data.decode()
    except UnicodeDecodeError as error:
        line = data.count(b"\n", 0, error.start) + 1
        raise documents.damaged(shown(project, path), f"line {line} is not UTF-8 text") from None


def revision(text: str) -> str:
    return hashlib.sha256(text.encode()).hexdigest()[:16]


def write(project: Project, path: Path, text: str, *, replacing: str | None) -> None:
    """Under the project's lock. An editor takes no lock, so the file must still hold `replacing`."""
    if text == replacing:
        return
    if len(data := text.encode()) > MAX_BYTES:
        raise AnnotaskError("body_too_large", f"{shown(project, path)} would be over 1 MiB. Split it.")
    target = _target(project, path)
    mode = stat.S_IMODE(target.stat().st_mode) if target.exists() else None
    with documents.staged(target, [data], mode) as temp:
        if read(project, path) != replacing:
            raise AnnotaskError("conflict", f"{shown(project, path)} has just changed. Try again.")
        with project.changing(path) if target == path else nullcontext():
            documents.publish(temp, target)
    project.events.emit(UPDATED)
