"""Changing the project's text files. Line endings, a BOM, the mode and every other byte are kept."""

import re
import stat
from codecs import BOM_UTF8
from pathlib import Path

from pydantic import Field

from annotask_jupyter.agents.api.tools.workspace import LocalTool, Workspace, refusal, text_bytes
from annotask_jupyter.core import documents

_NEWLINE = re.compile(rb"\r?\n")


def _encoded(text: str, newline: bytes, original: bytes, path: str) -> bytes:
    if not text.isascii() and original.decode(errors="ignore").encode() != original:
        raise refusal(f"{path} is not in UTF-8, so only ASCII can be written into it.")
    return _NEWLINE.sub(newline, text.encode())


def _newline_from(data: bytes, place: int) -> bytes:
    found = _NEWLINE.search(data, place) or _NEWLINE.search(data)
    return found[0] if found else b"\n"


def _replace(file: Path, path: str, data: bytes) -> None:
    mode = stat.S_IMODE(file.stat().st_mode)
    if not mode & stat.S_IWUSR:
        raise refusal(f"{path} is read-only.")
    documents.write_bytes(file, data, mode)


class EditFile(LocalTool):
    """Replace a piece of a text file. Write line ends as \\n: the file keeps its own kind."""

    name = "edit_file"
    path: str
    old_text: str = Field(min_length=1)
    """Exactly as it is in the file, with enough around it to occur once."""
    new_text: str
    replace_all: bool = False

    def run(self, workspace: Workspace) -> str:
        file = workspace.file(self.path)
        data = text_bytes(file, self.path)
        pattern = re.compile(rb"\r?\n".join(map(re.escape, _NEWLINE.split(self.old_text.encode()))))
        if not (first := pattern.search(data)):
            raise refusal(f"old_text is not in {self.path}. Read the file, and copy the text exactly.")
        new = _encoded(self.new_text, _newline_from(data, first.start()), data, self.path)
        changed, count = pattern.subn(lambda found: new, data)
        if count > 1 and not self.replace_all:
            raise refusal(f"old_text occurs {count} times in {self.path}. Add more of what is around it.")
        _replace(file, self.path, changed)
        line = data.count(b"\n", 0, first.start()) + 1
        return f"Changed {self.path} at line {line}" + (
            f", and {count - 1} more places." if count > 1 else "."
        )


class WriteFile(LocalTool):
    """Make a text file, with its folders, or replace all of one. For a part of a file, use edit_file."""

    name = "write_file"
    path: str
    content: str

    def run(self, workspace: Workspace) -> str:
        file = workspace.file(self.path)
        if not file.exists():
            documents.write_bytes(file, self.content.encode())
            return f"Created {self.path}."
        old = text_bytes(file, self.path)
        new = _encoded(self.content.removeprefix("\ufeff"), _newline_from(old, 0), old, self.path)
        _replace(file, self.path, BOM_UTF8 + new if old.startswith(BOM_UTF8) else new)
        return f"Replaced {self.path}."


class DeleteFile(LocalTool):
    """Delete one text file."""

    name = "delete_file"
    path: str

    def run(self, workspace: Workspace) -> str:
        text_bytes(workspace.file(self.path), self.path)
        # Of a symlink, it is the link that goes, so the link itself must be in a folder that is open.
        named = workspace.root / self.path
        (workspace.file(str(named.parent)) / named.name).unlink()
        return f"Deleted {self.path}."


TOOLS = (EditFile, WriteFile, DeleteFile)
