"""`tasks.log`: the append-only record of every write to a task. Callers hold the project's lock.

One JSON object a line:

    {"log": id, "size": bytes, "imported": seq}   first line; a compaction gives a new id
    {"seq": n, "task": {...}}                     the whole task after write n
    {"seq": n, "remove": id}
    {"seq": n, "document": {...}}                 the other top-level keys of tasks.json
    {"checkpoint": sha256, "at": n}               we wrote this tasks.json
    {"merged": sha256, "at": n}                   someone else did, and its edits are in the log
"""

import secrets
from collections import deque
from collections.abc import Callable, Iterable, Iterator
from contextlib import AbstractContextManager, nullcontext
from dataclasses import dataclass, field
from pathlib import Path

from pydantic_core import from_json

from annotask_jupyter.core import documents, jsonio
from annotask_jupyter.core.jsonio import Json

# The newest records outlive a compaction, so that a stale copy of tasks.json still has its base.
HISTORY_BYTES = 2 * 1024 * 1024

Changing = Callable[[Path, int | None], AbstractContextManager[None]]


class Entry:
    """A task as JSON bytes: a fraction of the memory of a dict, and ready to send."""

    __slots__ = ("_indented", "data", "mfe", "status", "summary")

    def __init__(self, task: Json, data: bytes) -> None:
        self.data = data
        self.status = task.get("status")
        self.mfe = task.get("mfe")
        self.summary = b""
        """What an agent's listing shows of it, once one has."""
        self._indented = b""

    def task(self) -> Json:
        task: Json = from_json(self.data)
        return task

    def indented(self) -> bytes:
        """As it stands in tasks.json."""
        if not self._indented:
            self._indented = b"    " + jsonio.encode(self.task(), indent=2).replace(b"\n", b"\n    ")
        return self._indented


@dataclass
class State:
    """What the records read so far add up to."""

    header: Json = field(default_factory=dict)
    offset: int = 0
    seq: int = 0
    entries: dict[str, Entry] = field(default_factory=dict)
    removed: set[str] = field(default_factory=set)
    document: Json = field(default_factory=dict)
    # Two, because a writer may die between recording a checkpoint and putting it in place.
    known_files: deque[Json] = field(default_factory=lambda: deque(maxlen=2))

    def apply(self, record: Json, line: bytes) -> None:
        if "task" in record:
            # A line that we wrote holds the task's bytes as they are sent.
            start = b'{"seq":%d,"task":' % record["seq"]
            is_ours = len(record) == 2 and line.startswith(start) and line.endswith(b"}}\n")
            data = line[len(start) : -2] if is_ours else jsonio.encode(record["task"])
            self.entries[record["task"]["id"]] = Entry(record["task"], data)
        elif "remove" in record:
            self.entries.pop(record["remove"], None)
            self.removed.add(record["remove"])
        elif "document" in record:
            self.document = record["document"]
        else:
            self.known_files.append(record)
        self.seq = max(self.seq, record.get("seq", 0))


class TaskLog:
    def __init__(self, path: Path, changing: Changing = lambda path, at: nullcontext()) -> None:
        self.path = path
        self._changing = changing
        self.state = State()
        self._seen: documents.Signature | None = None

    @property
    def exists(self) -> bool:
        return bool(self.state.header)

    def is_current(self) -> bool:
        return documents.signature(self.path) == self._seen

    def catch_up(self) -> list[Json] | None:
        """Read what others wrote. Returns their records, or None if the whole state was replaced."""
        signature = documents.signature(self.path)
        if signature == self._seen:
            return []
        news: list[Json] | None = None
        if signature is None:
            self.state = State()
        elif self._read_header() == self.state.header and signature[1] >= self.state.offset:
            news = []
            for record, line in self._read(self.state.offset):
                self._advance(self.state, record, line)
                news.append(record)
        else:
            self.state = self.state_at(None)
        self._seen = signature
        return news

    def state_at(self, seq: int | None) -> State:
        """The state after write `seq`, as far as the log still knows it; None gives the newest."""
        state = State()
        for record, line in self._read(0):
            if seq is None or record.get("seq", 0) <= seq:
                self._advance(state, record, line)
        return state

    def create(self, records: Iterable[Json] = (), imported: int | None = None) -> None:
        self._replace([jsonio.encode(record) + b"\n" for record in records], imported)

    def append(self, records: list[Json]) -> None:
        lines = [jsonio.encode(record) + b"\n" for record in records]
        # Writing at the end of the last whole line cuts off what a dying writer left.
        with self._changing(self.path, self.state.offset):
            written = documents.append_bytes(self.path, b"".join(lines), at=self.state.offset)
        for record, line in zip(records, lines, strict=True):
            self._advance(self.state, record, line)
        self._seen = written

    def compact_if_due(self) -> None:
        """Keep one record of each task from before the recent history. The cost per write is constant."""
        if self.state.offset < 2 * (self.state.header["size"] + HISTORY_BYTES):
            return
        folded: dict[object, bytes] = {}
        remaining = self.state.offset
        for record, line in self._read(0):
            remaining -= len(line)
            if remaining < HISTORY_BYTES:
                folded[remaining] = line
            elif "remove" in record:
                # A task that is reopened keeps its new place in the order.
                folded.pop(record["remove"], None)
                folded["remove", record["remove"]] = line
            elif "seq" in record:
                folded[record["task"]["id"] if "task" in record else None] = line
        known = [jsonio.encode(record) + b"\n" for record in self.state.known_files]
        self._replace([*folded.values(), *known], self.state.header["imported"])

    def _replace(self, lines: list[bytes], imported: int | None) -> None:
        header = {"log": secrets.token_hex(8), "size": sum(map(len, lines)), "imported": imported}
        with (
            documents.staged(self.path, [jsonio.encode(header) + b"\n", *lines]) as temp,
            self._changing(self.path, None),
        ):
            documents.publish(temp, self.path)
        self.catch_up()

    @staticmethod
    def _advance(state: State, record: Json, line: bytes) -> None:
        if state.offset:
            state.apply(record, line)
        else:
            state.header = record
        state.offset += len(line)

    def _read_header(self) -> Json:
        for header, _ in self._read(0):
            return header
        raise documents.damaged(self.path, "line 1 is not a whole header")

    def _read(self, offset: int) -> Iterator[tuple[Json, bytes]]:
        with open(self.path, "rb") as file:
            file.seek(offset)
            for line in _whole_lines(file):
                try:
                    record = from_json(line)
                    _check(record, is_header=offset == 0)
                except ValueError as problem:
                    file.seek(0)
                    number = file.read(offset).count(b"\n") + 1
                    reason = str(problem).replace("at line 1 ", "at ")
                    raise documents.damaged(self.path, f"line {number}: {reason}") from None
                yield record, line
                offset += len(line)


def _whole_lines(lines: Iterable[bytes]) -> Iterator[bytes]:
    """A last line with no end was never acknowledged."""
    return (line for line in lines if line.endswith(b"\n"))


def _check(record: object, *, is_header: bool) -> None:
    match record:
        case {"seq": int(), "task": {"id": str()}} if not is_header:
            return
        case (
            {"seq": int(), "remove": str(), **rest}
            | {"seq": int(), "document": dict(), **rest}
            | {"at": int(), "checkpoint": str(), **rest}
            | {"at": int(), "merged": str(), **rest}
        ) if not is_header and not rest:
            return
        case {"log": str(), "size": int(), "imported": int() | None} if is_header:
            return
    raise ValueError("not a log record")
