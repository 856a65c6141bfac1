"""Waits for a text in a terminal's output."""

import re
import time
from collections.abc import Callable
from typing import Any

from annotask_jupyter.api.listings import Text
from annotask_jupyter.terminals.scrollback import MAX_CHARACTERS, plain

_LONGEST_WAIT = 20
_QUOTED_CHARACTERS = 500
_CUT_SEQUENCE = re.compile(r"\x1b(?:\[[0-?]*[ -/]*|[\]P_^X][^\x07\x1b]{0,4096}\x1b?|[ -/]*)\Z")
_STEP_RIGHT = re.compile(r"\x1b\[\d*C|\x1b\[(?:[2-9]|\d\d+)G")


def readable(output: str) -> str:
    """An agent's screen moves the cursor where a shell would print a space."""
    return plain(_STEP_RIGHT.sub(" ", output))


class Expected(Text):
    """The output since the last match, up to the end of this one."""

    match: re.Match[str]


class Unread:
    """The output of one terminal that no match has used up."""

    def __init__(self, call: Callable[..., Any], terminal_id: str) -> None:
        self._call, self._id = call, terminal_id
        self._start, self._end = "", 0
        self._text = self._cut = ""

    def expect(self, pattern: str | re.Pattern[str], timeout: float | None) -> Expected:
        wanted = re.compile(re.escape(pattern)) if isinstance(pattern, str) else pattern
        deadline = time.monotonic() + (float("inf") if timeout is None else timeout)
        is_running = self._read(0)
        while not (match := wanted.search(self._text)):
            left, seen = deadline - time.monotonic(), self._text[-_QUOTED_CHARACTERS:]
            if not is_running:
                raise EOFError(f"{self._id} is not running, and {pattern!r} did not come. It ended: {seen!r}")
            if left <= 0:
                raise TimeoutError(f"{pattern!r} did not come in {timeout} s. {self._id} shows: {seen!r}")
            self._text = self._text[-MAX_CHARACTERS:]
            is_running = self._read(min(left, _LONGEST_WAIT))
        found, self._text = Expected(self._text[: match.end()]), self._text[match.end() :]
        found.match = match
        return found

    def _read(self, wait: float) -> bool:
        new = self._call(
            "terminals.read", terminal_id=self._id, start=self._start, since=self._end, wait=wait
        )
        if new["start"] != self._start:
            self._text = ""
        data = (self._cut if new["isWhole"] and new["start"] == self._start else "") + new["data"]
        self._start, self._end = new["start"], new["end"]
        # An escape sequence can be split between two reads.
        whole = cut.start() if (cut := _CUT_SEQUENCE.search(data)) else len(data)
        self._text, self._cut = self._text + readable(data[:whole]), data[whole:]
        return bool(new["isRunning"])
