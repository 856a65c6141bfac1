"""What has been read of the logs, kept between processes. It has ids, folders and figures, and no text."""

import pickle
from collections.abc import Mapping
from contextlib import suppress
from dataclasses import dataclass, field
from itertools import chain
from pathlib import Path
from zlib import crc32

from annotask_jupyter.core import documents
from annotask_jupyter.core.folders import private_folders
from annotask_jupyter.insights.logs.reading import Bookmark
from annotask_jupyter.insights.logs.rows import Message

Signature = tuple[int, int, int]
"""Inode, size and time of change."""


@dataclass(slots=True)
class Log:
    mark: Bookmark
    signature: Signature = (0, 0, 0)
    messages: list[Message] = field(default_factory=list)
    """Kept so that when another log goes, this one need not be read again."""


class Cache:
    """Any older state will do, since each log is then checked against its signature."""

    def __init__(self) -> None:
        self._path = private_folders() / "agent-logs.cache"
        # Other code may count otherwise.
        sources = sorted(Path(__file__).parent.glob("*.py"))
        self._header = b"%d\n" % crc32(b"".join(map(Path.read_bytes, sources)))

    def load(self) -> dict[str, Log]:
        logs = {}
        # A damaged pickle can raise anything. The logs from there on are read again.
        with suppress(Exception), self._path.open("rb") as file:
            if file.readline() == self._header:
                while file.peek(1):
                    path, logs[path] = pickle.load(file)
        return logs

    def save(self, logs: Mapping[str, Log]) -> None:
        """One log at a time, so that other threads get their turn."""
        chunks = chain([self._header], map(pickle.dumps, logs.items()))
        with suppress(OSError), documents.staged(self._path, chunks, 0o600) as temp:
            documents.publish(temp, self._path)
