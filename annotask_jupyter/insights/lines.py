"""Reads the ledger's file: onward from a known place, or backward from its end."""

import os
import zlib
from collections.abc import Iterator
from contextlib import suppress
from typing import BinaryIO

from annotask_jupyter.core import jsonio
from annotask_jupyter.core.models import Model
from annotask_jupyter.insights.model import UsageEntry

_BLOCK_BYTES = 64 * 1024


class Place(Model):
    """How much of the file has been read, with a checksum that tells whether that part is still the same."""

    size: int = 0
    checksum: int = 0
    in_line: bool = False
    """Whether it stops short of a line's end."""

    def advance(self, data: bytes) -> None:
        self.size += len(data)
        self.checksum = zlib.crc32(data, self.checksum)
        self.in_line = not data.endswith((b"\n", b"\r"))


def parse(line: bytes) -> UsageEntry | None:
    try:
        return UsageEntry.model_validate_json(line)
    except ValueError:
        with suppress(ValueError):  # slower, but it takes a BOM and half an emoji
            return UsageEntry.model_validate(jsonio.decode(line))
    return None


def _leads_to(file: BinaryIO, start: Place, end: Place) -> bool:
    file.seek(start.size)
    checksum, left = start.checksum, end.size - start.size
    while left > 0 and (block := file.read(min(left, 16 * _BLOCK_BYTES))):
        checksum, left = zlib.crc32(block, checksum), left - len(block)
    return not left and checksum == end.checksum


def begins_with(file: BinaryIO, place: Place, known_end: Place | None = None) -> bool:
    """Whether the file has only had lines added since it was read up to `place`.

    Given the place of its end, only what was added is read.
    """
    file.seek(place.size)
    if place.in_line and file.read(1) not in b"\r\n":
        return False
    return _leads_to(file, place, known_end) if known_end else _leads_to(file, Place(), place)


def onward(file: BinaryIO, place: Place) -> Iterator[UsageEntry | None]:
    """The entries after `place`, which moves along. None stands for a line that is not an entry."""
    file.seek(place.size)
    while block := file.read(_BLOCK_BYTES):
        block += file.readline()
        place.advance(block)
        yield from map(parse, filter(bytes.strip, block.splitlines()))


def backward(file: BinaryIO) -> Iterator[UsageEntry]:
    end, unfinished, length = file.seek(0, os.SEEK_END), b"", _BLOCK_BYTES
    while end:
        start = file.seek(max(0, end - length))
        lines = (file.read(end - start) + unfinished).splitlines(keepends=True)
        unfinished = lines.pop(0) if start and lines else b""
        yield from filter(None, map(parse, reversed(lines)))
        end, length = start, length * 2
