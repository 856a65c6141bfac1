"""Reads one log onward from where it was left."""

import zlib
from codecs import BOM_UTF8
from copy import copy
from dataclasses import dataclass
from typing import BinaryIO

from msgspec import DecodeError

from annotask_jupyter.insights.log_lines import LogLines, open_log
from annotask_jupyter.insights.logs.claude import Claude
from annotask_jupyter.insights.logs.codex import Codex
from annotask_jupyter.insights.logs.rows import Dialect, Message, Source, UnknownRow, combined

MAX_ROW_BYTES = 8 * 1024 * 1024
DIALECTS: dict[str, type[Dialect]] = {Claude.provider: Claude, Codex.provider: Codex}
_CHECKED_BYTES = 4096
# A shorter row is parsed as quickly as its start is matched.
_LONG_ROW_BYTES = 600


@dataclass
class Bookmark:
    """How far a log has been read, and how many of those rows were skipped."""

    dialect: Dialect
    offset: int = 0
    checksum: int = 0
    """Of the bytes just before `offset`, to tell a log that grew from one that was rewritten."""
    damaged: int = 0
    unknown: int = 0
    oversized: int = 0
    unfinished: int = 0
    unreadable: int = 0


Job = tuple[str, Bookmark]
Reading = tuple[Bookmark, list[Message], bool]
"""The new bookmark, the messages up to it, and whether they replace those read before."""


def _checksum(file: BinaryIO, offset: int) -> int:
    start = file.seek(max(0, offset - _CHECKED_BYTES))
    return zlib.crc32(file.read(offset - start))


def _mended(line: bytes) -> bytes:
    from annotask_jupyter.core.jsonio import mend_surrogates  # it is slow to import, and seldom needed

    return mend_surrogates(line.removeprefix(BOM_UTF8).decode(errors="replace").encode())


def _second_try(line: bytes, mark: Bookmark) -> Message | None:
    try:
        return mark.dialect.parse(_mended(line)) if line.removeprefix(BOM_UTF8).strip() else None
    except UnknownRow:
        mark.unknown += 1
    except (DecodeError, ValueError, RecursionError):
        mark.damaged += 1
    return None


def _read_rows(file: BinaryIO, mark: Bookmark) -> list[Message]:
    found: dict[str, Message] = {}
    parse, is_without_usage = mark.dialect.parse, mark.dialect.without_usage.match
    for line in (lines := LogLines(file, mark.offset, MAX_ROW_BYTES)):
        if len(line) > _LONG_ROW_BYTES and is_without_usage(line):
            continue
        try:
            message = parse(line)
        except UnknownRow:
            mark.unknown += 1
            continue
        except (DecodeError, ValueError, RecursionError):
            message = _second_try(line, mark)
        if not message or (known := found.setdefault(message[0], message)) is message:
            continue
        # Mostly it is the next block of the same message, which adds nothing.
        if known[3:] != message[3:] or message < known:
            found[message[0]] = combined(known, message)
    # A line with no end is read again next time. If it is whole already, it counts now, and then is a repeat.
    trial = Bookmark(copy(mark.dialect))
    if lines.tail and (message := _second_try(lines.tail, trial)):
        found[message[0]] = combined(found.get(message[0], message), message)
    mark.unfinished = trial.damaged if lines.tail else int(lines.is_torn)
    mark.offset, mark.oversized = lines.offset, mark.oversized + lines.oversized
    sources: dict[Source, Source] = {}
    return [
        (key, time, sources.setdefault(source, source), fresh, output, read, written)
        for key, time, source, fresh, output, read, written in found.values()
    ]


def read(path: str, before: Bookmark) -> Reading:
    try:
        with open_log(path) as file:
            has_grown = before.offset and _checksum(file, before.offset) == before.checksum
            mark = copy(before) if has_grown else Bookmark(type(before.dialect)())
            mark.dialect = copy(mark.dialect)
            messages = _read_rows(file, mark)
            mark.checksum = _checksum(file, mark.offset)
            return mark, messages, not has_grown
    except OSError as error:
        is_there = not isinstance(error, FileNotFoundError)
        return Bookmark(type(before.dialect)(), unreadable=int(is_there)), [], True
