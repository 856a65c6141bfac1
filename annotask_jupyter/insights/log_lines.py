"""Reads an agent's JSON-lines log onward from a known place, in bounded memory."""

from collections.abc import Iterator
from pathlib import Path

MAX_ROW_BYTES = 16 * 1024 * 1024
_BLOCK_BYTES = 1024 * 1024


class LogLines:
    def __init__(self, path: str | Path, offset: int = 0) -> None:
        self.path = path
        self.offset = offset
        """The end of the last whole line that was read."""
        self.oversized = 0
        """How many rows were passed over for their size."""
        self.is_torn = False
        """The last line has no end yet. The next reading begins with it."""

    def blocks(self) -> Iterator[bytes]:
        """Each holds whole lines."""
        with open(self.path, "rb") as file:
            file.seek(self.offset)
            while block := file.read(_BLOCK_BYTES):
                whole = block.rfind(b"\n") + 1
                rest = file.readline(MAX_ROW_BYTES - (len(block) - whole)) if whole < len(block) else b"\n"
                if rest.endswith(b"\n"):
                    self.offset = file.tell()
                    yield block + rest if whole < len(block) else block
                    continue
                self.offset += whole
                yield block[:whole]
                # It may have grown since. Only a row that has reached the limit is passed over.
                if len(block) - whole + len(rest) >= MAX_ROW_BYTES:
                    while rest and not rest.endswith(b"\n"):
                        rest = file.readline(_BLOCK_BYTES)
                if not rest.endswith(b"\n"):
                    self.is_torn = True
                    return
                self.offset, self.oversized = file.tell(), self.oversized + 1

    def __iter__(self) -> Iterator[bytes]:
        for block in self.blocks():
            yield from filter(bytes.strip, block.splitlines())
