"""How a query meets a turn: as plain text, whatever its case, spacing or Unicode form."""

import unicodedata
from bisect import bisect_left, bisect_right
from itertools import accumulate

_CONTEXT_CHARACTERS = 80


def _one_line(text: str) -> str:
    return unicodedata.normalize("NFC", " ".join(text.split()))


def folded(text: str) -> bytes:
    """It holds no line break, so one can stand between turns."""
    return _one_line(text).casefold().encode()


def excerpt(content: str, needle: bytes) -> tuple[str, str]:
    """The first match with the text around it, and the match alone."""
    line, wanted = _one_line(content), needle.decode()
    lower = line.casefold()
    end = (start := max(0, lower.find(wanted))) + len(wanted)
    if len(lower) != len(line):  # some letters fold to two, as ß does
        ends = list(accumulate(len(letter.casefold()) for letter in line[:end]))
        start, end = bisect_right(ends, start), bisect_left(ends, end) + 1
    left, right = max(0, start - _CONTEXT_CHARACTERS), end + _CONTEXT_CHARACTERS
    return "…" * (left > 0) + line[left:right] + "…" * (right < len(line)), line[start:end]
