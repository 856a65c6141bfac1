"""Announcements of what has landed on disk, for whoever listens in this process."""

import logging
from collections.abc import Callable
from typing import Any

Listener = Callable[[str, Any], None]
INTERNAL = ("agent-hook", "claude-limits", "file:changed", "store:created", "store:changed", "store:removed")
"""These are for our own services, and reach no client."""


class Events:
    """Listeners are called in the thread that emits, so they hand their work on and return at once."""

    def __init__(self) -> None:
        self._listeners: dict[object, Listener] = {}

    def subscribe(self, listener: Listener) -> Callable[[], object]:
        """Returns the call that ends the subscription."""
        key = object()
        self._listeners[key] = listener
        return lambda: self._listeners.pop(key, None)

    def emit(self, name: str, data: Any = None) -> None:
        for listener in self._listeners.copy().values():
            try:
                listener(name, data)
            except Exception:
                # The write has landed; a broken listener must not make it look failed.
                logging.getLogger(__name__).exception("A listener failed on %s", name)
