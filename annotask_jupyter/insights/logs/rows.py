"""What the two CLIs' rows have in common."""

import re
from abc import ABC, abstractmethod
from collections.abc import Iterable
from datetime import datetime
from typing import Annotated, ClassVar

from msgspec import Meta

Count = Annotated[int, Meta(ge=0, le=2**53)]
Time = Annotated[datetime, Meta(tz=True)]

Source = tuple[str, str, str, str]
"""Provider, model, working folder and session."""
Message = tuple[str, float, Source, int, int, int, int]
"""Id, time in seconds, source, and tokens: input without the cache, output, cache read, cache write.

There are hundreds of thousands, and plain tuples are the quickest to make and to pass between processes.
"""

UNKNOWN = "unknown"
_LAST_SECOND = 253_370_764_800  # the year 9999, where dates end


class UnknownRow(Exception):
    """The row's type is none that we know."""


def seconds(time: datetime | None) -> float:
    if time is None or not 0 < (found := time.timestamp()) < _LAST_SECOND:
        raise ValueError("the row has no usable time")
    return found


def opening(types: Iterable[str], *others: str) -> re.Pattern[bytes]:
    """Matches a row whose own type, not that of something inside it, is written before any nested value."""
    scalars = r'(?:"\w++":(?:"[^"\\]*+"|\w++),)*?'
    marks = "|".join([f'"type":"(?:{"|".join(sorted(types))})"', *others])
    return re.compile(rf"\{{{scalars}(?:{marks})".encode())


class Dialect(ABC):
    """Reads the rows of one log in order, and remembers what later rows depend on."""

    provider: ClassVar[str]
    without_usage: ClassVar[re.Pattern[bytes]]
    """Matches the start of a row that need not be parsed. Tool output is most of a log."""

    @abstractmethod
    def parse(self, line: bytes) -> Message | None:
        """Raises ValueError or DecodeError for a damaged row, and UnknownRow."""


def combined(one: Message, other: Message) -> Message:
    """Two sightings of one message: where it was first seen, at its highest figures."""
    if one == other:
        return one
    key, time, source = min(one, other)[:3]
    return (
        key,
        time,
        source,
        one[3] if one[3] > other[3] else other[3],
        one[4] if one[4] > other[4] else other[4],
        one[5] if one[5] > other[5] else other[5],
        one[6] if one[6] > other[6] else other[6],
    )
