"""The edits that hooks have reported: `code-intel-events.jsonl`."""

import sys
import threading
from codecs import BOM_UTF8
from collections.abc import Iterator
from datetime import UTC, datetime

from annotask_jupyter.core import documents
from annotask_jupyter.core.project import Project
from annotask_jupyter.insights.code_intel.model import Edit, EditEvent
from annotask_jupyter.insights.log_lines import LogLines, open_log

FILE = "code-intel-events.jsonl"
UPDATED = "code-intel:updated"
UNKNOWN = "unknown"
MAX_BYTES = 64 * 1024 * 1024
"""About 200,000 edits. A log that would pass it loses its older half."""
_MARK_BYTES = 256


def iso(at: int) -> str:
    return datetime.fromtimestamp(at / 1000, UTC).isoformat(timespec="milliseconds").replace("+00:00", "Z")


def _parse(line: bytes) -> tuple[int, EditEvent] | None:
    try:
        event = EditEvent.model_validate_json(line.removeprefix(BOM_UTF8))
        return round(datetime.fromisoformat(event.ts).timestamp() * 1000), event
    except (ValueError, OverflowError):
        return None


def _counted(at: int, event: EditEvent) -> Edit:
    session = event.taskId or event.agentSession or event.sessionId
    return Edit(
        at,
        event.path and sys.intern(event.path),
        None if session == UNKNOWN else sys.intern(session),
        event.taskId and sys.intern(event.taskId),
        bool(event.worktreeId),
    )


class EditLog:
    def __init__(self, project: Project) -> None:
        self._project = project
        self._path = project.store / FILE
        self._guard = threading.Lock()
        self._edits: list[Edit] = []
        self._uses: set[int] = set()
        self._offset = self._skipped = 0
        self._mark: tuple[int, bytes] | None = None
        """The file's inode and the last bytes read, which differ once it has been rewritten."""

    def add(self, events: list[EditEvent]) -> None:
        """They are on disk when this returns."""
        data = b"".join(event.model_dump_json(exclude_none=True).encode() + b"\n" for event in events)
        with self._project.lock():
            found = documents.signature(self._path)
            if found and found[1] + len(data) <= MAX_BYTES:
                size = found[1]
                fresh_line = b"" if self._before(size)[-1:] in (b"", b"\n") else b"\n"
                with self._project.changing(self._path, size):
                    documents.append_bytes(self._path, fresh_line + data, size)
            else:
                kept = self._newer_half(found[1]) if found else b""
                with self._project.changing(self._path):
                    documents.write_bytes(self._path, kept + data)
        self._project.events.emit(UPDATED)

    def events(self) -> Iterator[tuple[int, EditEvent] | None]:
        """Each with its time. None stands for a line that is not an event."""
        if self._path.exists():
            with open_log(self._path) as file:
                yield from map(_parse, lines := LogLines(file))
            yield from [None] * (lines.oversized + lines.is_torn)

    def edits(self) -> tuple[list[Edit], int]:
        """All of them, and how many lines were skipped. Only what is new is read."""
        with self._guard:
            found = documents.signature(self._path)
            if not found or (found[0], self._before(self._offset)) != self._mark:
                self._forget()
            if not found:
                return [], 0
            self._mark = None  # a failure in mid-read must not count any line twice
            with open_log(self._path) as file:
                for one in map(_parse, lines := LogLines(file, self._offset)):
                    if one is None:
                        self._skipped += 1
                    elif self._is_new(one[1]):
                        self._edits.append(_counted(*one))
            self._skipped += lines.oversized
            self._offset, self._mark = lines.offset, (found[0], self._before(lines.offset))
            return self._edits.copy(), self._skipped + lines.is_torn

    def _is_new(self, event: EditEvent) -> bool:
        """A terminal's agent may have a hook of the user's own beside ours."""
        if not event.toolUseId:
            return True
        use = hash((event.toolUseId, event.agentSession, event.file))
        is_new = use not in self._uses
        self._uses.add(use)
        return is_new

    def _newer_half(self, size: int) -> bytes:
        with self._path.open("rb") as file:
            file.seek(max(0, size - MAX_BYTES // 2))
            file.readline()
            return file.read().removesuffix(b"\n") + b"\n"

    def _before(self, offset: int) -> bytes:
        with self._path.open("rb") as file:
            return file.read(offset - file.seek(max(0, offset - _MARK_BYTES)))

    def _forget(self) -> None:
        self._edits, self._uses, self._offset, self._skipped, self._mark = [], set(), 0, 0, None
