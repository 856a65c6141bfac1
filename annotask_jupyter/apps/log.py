"""The end of an app's output."""

import threading

from annotask_jupyter.core.colours import without_colours

MAX_LOG_CHARACTERS = 256 * 1024


class Log:
    def __init__(self) -> None:
        self._text = ""
        self._end = 0
        self._guard = threading.Lock()

    def append(self, text: str) -> None:
        with self._guard:
            self._text = (self._text + text)[-MAX_LOG_CHARACTERS:]
            self._end += len(text)

    def since(self, position: int) -> tuple[str, int, bool]:
        """The text after `position`, the position of its end, and whether some of it is gone."""
        with self._guard:
            text, end = self._text, self._end
        start = end - len(text)
        return without_colours(text[max(position - start, 0) :]), end, position < start
