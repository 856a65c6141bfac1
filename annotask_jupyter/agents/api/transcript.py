"""A session's conversation on disk: a redacted JSON line for each entry, in the private folder."""

import os
import re
import time
import uuid
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path

from pydantic import TypeAdapter

from annotask_jupyter.agents.api.conversation import Entry, Reply, Result
from annotask_jupyter.agents.api.failures import Stop
from annotask_jupyter.agents.events import Problem
from annotask_jupyter.core import documents, jsonio
from annotask_jupyter.core.redaction import redact_json

KEPT_DAYS = 30
_INTERRUPTED = (
    "The run ended during this call. It may or may not have taken effect, so look before you repeat it."
)


def _completed(entries: list[Entry]) -> Iterator[Entry]:
    """Every protocol refuses a call that has no result, which is what a kill leaves."""
    waiting: list[str] = []
    for entry in [*entries, None]:
        if isinstance(entry, Result):
            waiting.remove(entry.id)
        else:
            yield from (Result(id=use_id, text=_INTERRUPTED, is_error=True) for use_id in waiting)
            waiting = [use.id for use in entry.uses] if isinstance(entry, Reply) else []
        if entry:
            yield entry


class Transcript:
    def __init__(self, folder: Path, session: str, secrets: tuple[str, ...]) -> None:
        self.id = session or str(uuid.uuid4())
        self._file, self._secrets, self._size = folder / f"{self.id}.jsonl", secrets, 0
        self.entries = self._load() if session else self._create()

    def add(self, entry: Entry) -> None:
        line = jsonio.encode(redact_json(entry.model_dump(), self._secrets)) + b"\n"
        documents.append_bytes(self._file, line, at=self._size)
        self._size += len(line)
        self.entries.append(entry)

    def _create(self) -> list[Entry]:
        self._file.parent.mkdir(mode=0o700, parents=True, exist_ok=True)
        for old in self._file.parent.glob("*.jsonl"):
            with suppress(FileNotFoundError):
                if old.stat().st_mtime < time.time() - KEPT_DAYS * 86_400:
                    old.unlink()
        os.close(os.open(self._file, os.O_CREAT | os.O_EXCL | os.O_WRONLY, 0o600))
        return []

    def _load(self) -> list[Entry]:
        if re.fullmatch(r"[0-9a-f-]{36}", self.id) and (data := documents.read_bytes(self._file)):
            # The next entry overwrites a torn last line.
            self._size = data.rfind(b"\n") + 1
            parse = TypeAdapter[Entry](Entry).validate_json
            with suppress(ValueError):
                return list(_completed([parse(line) for line in data[: self._size].splitlines()]))
        raise Stop(Problem("session_lost", "The agent's earlier session is gone. Retry to start a new one."))
