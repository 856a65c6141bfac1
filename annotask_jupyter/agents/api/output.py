"""The program's standard output: one JSON line for each event."""

import sys
import time

from annotask_jupyter.agents.events import Event, Text
from annotask_jupyter.core import jsonio
from annotask_jupyter.core.jsonio import Json

_PULSE_SECONDS = 0.25


def emit(event: Event | Json) -> None:
    sys.stdout.buffer.write(jsonio.encode(event) + b"\n")
    sys.stdout.buffer.flush()


class Progress:
    """Shows one reply as it arrives."""

    def __init__(self) -> None:
        self.has_begun = False
        self._parts: list[str] = []
        self._last_line = time.monotonic()

    @property
    def text(self) -> str:
        return "".join(self._parts)

    def say(self, text: str) -> None:
        if text:
            emit(Text(text, starts_message=not self._parts))
            self._parts.append(text)
            self._last_line = time.monotonic()

    def pulse(self) -> None:
        """A model that is thinking, or spelling out a long edit, is not idle."""
        self.has_begun = True
        if time.monotonic() - self._last_line > _PULSE_SECONDS:
            emit({"kind": "alive"})
            self._last_line = time.monotonic()
