"""A thread's file, read and changed from its end, so that earlier messages cost nothing.

It always holds one line a message, as upstream's does. A change therefore rewrites the file from that
line on. What stood there is saved first, and put back if the writer does not finish.
"""

import os
from collections.abc import Callable, Iterator
from contextlib import suppress
from io import BytesIO
from pathlib import Path
from typing import BinaryIO, NamedTuple, TypeVar

from annotask_jupyter.core import documents, jsonio
from annotask_jupyter.core.jsonio import Json
from annotask_jupyter.core.project import Project

T = TypeVar("T")
_BLOCK_BYTES = 8 * 1024


class Line(NamedTuple):
    at: int
    data: bytes

    def message(self) -> Json | None:
        try:
            message = jsonio.decode(self.data)
        except ValueError:
            return None
        return message if isinstance(message, dict) and isinstance(message.get("id"), str) else None


class ThreadFile:
    """Callers that write hold the project's lock, and call `mend` first."""

    def __init__(self, project: Project, path: Path) -> None:
        self.path = path
        self._project = project
        self._undo = path.with_name(f"{documents.TEMP_PREFIX}undo-{path.stem}")

    def steadily(self, read: Callable[[], T]) -> T:
        """Read the file as it is between two writes. Only a clash with one takes the lock."""
        before = documents.signature(self.path)
        if not self._undo.exists():
            result = read()
            if not self._undo.exists() and documents.signature(self.path) == before:
                return result
        with self._project.lock():
            with suppress(OSError):  # on a full disk it is read as it will be once mended
                self.mend()
            return read()

    def backwards(self) -> Iterator[Line]:
        with suppress(FileNotFoundError, NotADirectoryError), self._open() as file:
            start, rest, size = file.seek(0, os.SEEK_END), b"", _BLOCK_BYTES
            while start:
                count = min(start, size)
                start = file.seek(start - count)
                rest = file.read(count) + rest
                end, size = len(rest), size * 2
                while end and ((begin := rest.rfind(b"\n", 0, end - 1) + 1) or not start):
                    yield Line(start + begin, rest[begin:end])
                    end = begin
                rest = rest[:end]

    def number_of(self, line: Line) -> int:
        with self._open() as file:
            return file.read(line.at).count(b"\n") + 1

    def append(self, message: Json) -> None:
        data = jsonio.encode(message) + b"\n"
        if last := next(self.backwards(), None):
            gap = b"" if last.data.endswith(b"\n") else b"\n"
            if gap and last.data.startswith(b"{") and not last.message():
                self._write(data, last.at)  # over the half that a dying writer left
            else:
                self._write(gap + data, last.at + len(last.data))
        else:
            # Only a write in place reaches the mirror when the file is removed in the midst of it.
            with self._project.changing(self.path):
                documents.write_bytes(self.path, b"")
            self._write(data, 0)

    def replace(self, line: Line, message: Json) -> None:
        with self.path.open("rb") as file:
            file.seek(line.at)
            tail = file.read()
        documents.write_bytes(self._undo, b"%d\n%s" % (line.at, tail))
        try:
            self._write(jsonio.encode(message) + b"\n" + tail[len(line.data) :], line.at)
        except OSError:
            self.mend()
            raise
        self._forget_undo()

    def mend(self) -> None:
        """Take back a change that was never acknowledged."""
        if self._undo.exists():
            if saved := self._saved():
                self._write(saved.data, saved.at)
            self._forget_undo()

    def _saved(self) -> Line | None:
        """What stood at the end of the file before a change that is not finished."""
        at, _, tail = (documents.read_bytes(self._undo) or b"").partition(b"\n")
        fits = at.isdigit() and self.path.exists() and self.path.stat().st_size >= int(at)
        return Line(int(at), tail) if fits else None

    def _open(self) -> BinaryIO:
        if saved := self._saved():
            return BytesIO(self.path.read_bytes()[: saved.at] + saved.data)
        return self.path.open("rb", buffering=0)

    def _write(self, data: bytes, at: int) -> None:
        with self._project.changing(self.path, at):
            documents.append_bytes(self.path, data, at)

    def _forget_undo(self) -> None:
        self._undo.unlink(missing_ok=True)
        documents.sync(self.path.parent)
