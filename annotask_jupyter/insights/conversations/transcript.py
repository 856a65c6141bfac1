"""One terminal's transcript on disk.

Its parts are only appended to. `state.json` is replaced last and says how much of each counts, so a reader
needs no lock and a crash leaves nothing by half. The newest turn stays in the state, since it may still grow.
"""

import os
import struct
from bisect import bisect_right
from collections.abc import Iterator
from pathlib import Path
from typing import Literal

from pydantic import ValidationError

from annotask_jupyter.core import documents
from annotask_jupyter.core.models import Model
from annotask_jupyter.insights.conversations.matching import folded
from annotask_jupyter.insights.conversations.model import (
    ConversationEvent,
    ConversationSummary,
    ConversationTurn,
)

try:
    from stringzilla import rfind  # several times as fast
except ImportError:  # see pyproject.toml
    rfind = bytes.rfind

Part = Literal["turns.jsonl", "events.jsonl", "folded.txt", "ends.bin", "heard.bin"]
STATE = "state.json"
ENDS = struct.Struct("<QQ")
"""For each turn, where it ends in `turns.jsonl` and in `folded.txt`."""
# It stays in the processor's cache between being read and being searched.
_BLOCK_BYTES = 256 * 1024


class State(Model):
    version: Literal[1] = 1
    summary: ConversationSummary
    newest: ConversationTurn | None = None
    sizes: dict[Part, int] = {}  # noqa: RUF012
    offsets: dict[str, int] = {}  # noqa: RUF012
    """By path, how far each of the agent's logs has been read."""
    session: str = ""
    log: str = ""
    """That of the session which the terminal holds now."""
    start: str = ""
    """When the terminal last started."""


class Transcript:
    """As it was at one moment."""

    def __init__(self, folder: Path, state: State) -> None:
        self.folder, self.state, self.summary = folder, state, state.summary
        self._newest_folded = folded(state.newest.content) if state.newest else b""
        self._folded_path = os.fspath(folder / "folded.txt")

    def part(self, name: Part, start: int = 0, end: int | None = None) -> bytes:
        if (count := (self.state.sizes.get(name, 0) if end is None else end) - start) <= 0:
            return b""
        with open(self.folder / name, "rb") as file:
            file.seek(start)
            if len(data := file.read(count)) < count:
                raise documents.damaged(self.folder / name, "its end is missing")
        return data

    def turns(self, start: int = 0, end: int | None = None) -> list[ConversationTurn]:
        count = self.summary.turnCount
        end = count if end is None else min(end, count)
        if start >= end or not self.state.newest:
            return []
        lines = self.part("turns.jsonl", self._start_of(start), self._start_of(min(end, count - 1)))
        try:
            turns = [ConversationTurn.model_validate_json(line) for line in lines.splitlines()]
        except ValidationError:
            raise documents.damaged(self.folder / "turns.jsonl", f"see from line {start + 1}") from None
        return [*turns, self.state.newest] if end == count else turns

    def events(self) -> list[ConversationEvent]:
        try:
            return list(map(ConversationEvent.model_validate_json, self.part("events.jsonl").splitlines()))
        except ValidationError:
            raise documents.damaged(self.folder / "events.jsonl", "a line is not an event") from None

    def matches(self, needle: bytes) -> Iterator[int]:
        """The indexes of the turns that hold it, newest first."""
        if needle in self._newest_folded:
            yield self.summary.turnCount - 1
        if not (end := self.state.sizes.get("folded.txt", 0)):
            return
        ends = b""
        with open(self._folded_path, "rb", buffering=0) as file:
            while end >= len(needle):
                start = file.seek(max(0, end - _BLOCK_BYTES))
                block = file.read(end - start)
                while end > start and (found := rfind(block, needle, 0, end - start)) >= 0:
                    ends = ends or self.part("ends.bin")
                    index, end = _turn_at(ends, start + found)
                    yield index
                # Blocks overlap, since a match can lie across two.
                end = min(end, start + len(needle) - 1)

    def _start_of(self, index: int) -> int:
        if not index:
            return 0
        return int(ENDS.unpack(self.part("ends.bin", (index - 1) * ENDS.size, index * ENDS.size))[0])


def _turn_at(ends: bytes, place: int) -> tuple[int, int]:
    """The index of the turn at that place in `folded.txt`, and where it starts there."""

    def end_of(index: int) -> int:
        return int(ENDS.unpack_from(ends, index * ENDS.size)[1])

    index = bisect_right(range(len(ends) // ENDS.size), place, key=end_of)
    return index, end_of(index - 1) if index else 0
