"""The end of a terminal's output, for those who come later."""

import re
from collections import deque

MAX_CHARACTERS = 512 * 1024
BRACKETED_PASTE = 2004
# Cursor keys, the cursor, mouse and focus reports, the second screen and pasting: a program sets them once.
_MODES = (1, 25, 1000, 1002, 1003, 1004, 1006, 1049, BRACKETED_PASTE)
_MODE_CHANGE = re.compile(r"\x1b\[\?([\d;]{1,40})([hl])")
_LONGEST_CHANGE = 44
_SMALL_CHUNK = 1024
_CLEAN_START = re.compile(r"(?<=\n)|(?=\x1b)")
_CONTROLS = re.compile(
    r"\x1b\[[0-?]*[ -/]*[@-~]|\x1b[\]P_^X][^\x07\x1b]*(?:\x07|\x1b\\)?"
    r"|\x1b[ -/]*[0-~]|[\x00-\x08\x0b-\x1f\x7f]"
)


def plain(text: str) -> str:
    """Without escape sequences, carriage returns and other control characters."""
    return _CONTROLS.sub("", text)


class Scrollback:
    def __init__(self) -> None:
        self.end = 0
        """How many characters there have ever been."""
        self.modes: dict[int, bool] = {}
        self._chunks: deque[str] = deque([""])
        self._size = 0
        self._tail = ""

    def add(self, text: str) -> None:
        self._note_modes(self._tail + text[:_LONGEST_CHANGE])
        self._note_modes(text)
        self._tail = (self._tail + text[-_LONGEST_CHANGE:])[-_LONGEST_CHANGE:]
        self.end += len(text)
        self._size += len(text)
        if len(self._chunks[-1]) < _SMALL_CHUNK:
            self._chunks[-1] += text
        else:
            self._chunks.append(text)
        while self._size - len(self._chunks[0]) >= MAX_CHARACTERS:
            self._size -= len(self._chunks.popleft())

    def since(self, position: int) -> str:
        """What has been kept of the output from `position` on. It never starts inside a cut sequence."""
        wanted = self.end - position
        parts, size = [], 0
        for chunk in reversed(self._chunks):
            if size >= wanted:
                break
            parts.append(chunk)
            size += len(chunk)
        text = "".join(reversed(parts))[-min(wanted, MAX_CHARACTERS) :]
        start = _CLEAN_START.search(text, 0, 4096) if len(text) < wanted else None
        return text[start.start() :] if start else text

    def replay(self) -> str:
        """What brings an empty screen as near as can be to the real one."""
        lost = self.modes.items() if self.end > MAX_CHARACTERS else ()
        return "".join(f"\x1b[?{mode}{'h' if is_on else 'l'}" for mode, is_on in lost) + self.since(0)

    def _note_modes(self, text: str) -> None:
        if "\x1b" in text:
            for numbers, switch in _MODE_CHANGE.findall(text):
                for mode in (int(number) for number in numbers.split(";") if number):
                    if mode in _MODES:
                        self.modes[mode] = switch == "h"
