"""Finds Python tracebacks in an app's output."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, field

# What stands before a frame is a process manager's label, or the bars of an exception group.
_FRAME = re.compile(r'(.{0,200}?)  File "(.{1,4000})", line (\d{1,9})(?:, in (.+))?$')
# A word in capitals is the level of a log line, as in "INFO: Started".
_EXCEPTION = re.compile(r"(?![A-Z]+(?::|$))[A-Za-z_][\w.<>]*(?::(?: .*)?)?$")
_CHAINED = ("During handling of the above exception", "The above exception was the direct cause")
_REQUESTS = (
    re.compile(r"Exception on (/\S*) \[[A-Z]+\]"),
    re.compile(r"Internal Server Error: (/\S*)"),
    re.compile(r'"[A-Z]+ (/[^\s?]*)\S* HTTP/[\d.]+" 5\d\d'),
)
_REQUEST_LINES = 4


@dataclass(frozen=True, slots=True)
class Call:
    path: str
    line: int
    function: str | None
    code: str | None


@dataclass(slots=True)
class Traceback:
    exception: str
    """Its last line, as in `KeyError: 'name'`."""
    calls: list[Call]
    """Innermost first, and then those of the exceptions that led to it."""
    request: str | None = None
    """The path of the request that failed, where the server logs it just before."""
    causes: list[str] = field(default_factory=list)


def _request_in(lines: list[str]) -> str | None:
    found = (pattern.search(line) for line in reversed(lines) for pattern in _REQUESTS)
    return next((match[1] for match in found if match), None)


def _single(lines: list[str]) -> Iterator[tuple[Traceback, list[str]]]:
    """Each traceback, with the lines between it and the one before."""
    calls: list[Call] = []
    before: list[str] = []
    margin = 0
    for index, line in enumerate(lines):
        if '  File "' in line and (frame := _FRAME.match(line)):
            margin = len(frame[1])
            below = lines[index + 1][margin:] if index + 1 < len(lines) else ""
            code = below.strip() if below.startswith("    ") else None
            calls.append(Call(frame[2], int(frame[3]), frame[4], code))
        elif calls and line[margin:].startswith(" "):
            continue
        elif calls and _EXCEPTION.match(line[margin:]):
            yield Traceback(line[margin:], calls[::-1]), before
            calls, before = [], []
        else:
            calls = []
            before.append(line)


def find(log: str) -> list[Traceback]:
    """Oldest first. A chain of exceptions is one traceback, named after the last."""
    found: list[Traceback] = []
    # The last piece is a line that is still being written.
    for traceback, before in _single([line.rstrip() for line in log.split("\n")[:-1]]):
        is_chained = any(words in line for line in before[-_REQUEST_LINES:] for words in _CHAINED)
        is_grouped = any("+-" in line and line.endswith("---") for line in before[-2:])
        if found and (is_chained or is_grouped):
            cause = found.pop()
            traceback.calls += cause.calls
            traceback.causes = [cause.exception, *cause.causes]
            traceback.request = cause.request
        else:
            traceback.request = _request_in(before[-_REQUEST_LINES:])
        found.append(traceback)
    return found
