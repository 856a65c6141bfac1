"""Reads a JSON-lines log onward from a known place, in bounded memory."""

from collections.abc import Iterator
from functools import partial
from pathlib import Path
from typing import BinaryIO

_MAX_ROW_BYTES = 16 * 1024 * 1024
_BUFFER_BYTES = 256 * 1024


def open_log(path: str | Path) -> BinaryIO:
    return open(path, "rb", _BUFFER_BYTES)


class LogLines:
    """The whole lines that are not blank. The attributes hold once all have been taken."""

    def __init__(self, file: BinaryIO, offset: int = 0, limit: int = _MAX_ROW_BYTES) -> None:
        self._file, self._limit = file, limit
        self.offset = offset
        """The end of the last whole line."""
        self.oversized = 0
        """How many rows were passed over for their size."""
        self.is_torn = False
        """The last line has no end yet. The next reading begins with it."""
        self.tail = b""
        """That line, unless it is too long already."""

    def __iter__(self) -> Iterator[bytes]:
        file = self._file
        file.seek(self.offset)
        for line in iter(partial(file.readline, self._limit), b""):
            if line[-1] == 10:
                if not line.isspace():
                    yield line
                continue
            start, is_short = file.tell() - len(line), len(line) < self._limit
            if is_short or not self._pass_row():
                self.offset, self.is_torn, self.tail = start, True, line if is_short else b""
                return
            self.oversized += 1
        self.offset = file.tell()

    def _pass_row(self) -> bool:
        """Move past a row without holding it. False if it has no end yet."""
        return any(part[-1] == 10 for part in iter(partial(self._file.readline, _BUFFER_BYTES), b""))
