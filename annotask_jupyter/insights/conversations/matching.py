"""How a query meets a turn: as plain text, whatever its case, spacing or accents."""

import re
import unicodedata
from bisect import bisect_left, bisect_right

_CONTEXT_CHARACTERS = 80
# Not the marks of other scripts, which make other letters, nor the stroke that turns = into its opposite.
_ACCENTS = re.compile("[\u0300-\u0337\u0339-\u036f]")


def _one_line(text: str) -> str:
    return unicodedata.normalize("NFC", " ".join(text.split()))


def _plain(line: str) -> str:
    if line.isascii():
        return line.lower()
    return unicodedata.normalize("NFC", _ACCENTS.sub("", unicodedata.normalize("NFD", line.casefold())))


def folded(text: str) -> bytes:
    """It holds no line break, so one can stand between turns."""
    return _plain(_one_line(text)).encode()


def excerpt(content: str, needle: bytes) -> tuple[str, str]:
    """The first match with the text around it, and the match alone."""
    line, wanted = _one_line(content), needle.decode()
    lower = _plain(line)
    end = (start := max(0, lower.find(wanted))) + len(wanted)
    if _plain(line[start:end]) != wanted:  # some letters fold to two, as ß does, and a loose accent to none

        def folded_length(count: int) -> int:
            return len(_plain(line[:count]))

        start = bisect_right(range(len(line) + 1), start, key=folded_length) - 1
        end = bisect_left(range(len(line) + 1), end, key=folded_length)
    left, right = max(0, start - _CONTEXT_CHARACTERS), end + _CONTEXT_CHARACTERS
    return "…" * (left > 0) + line[left:right] + "…" * (right < len(line)), line[start:end]
