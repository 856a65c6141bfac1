"""Keeps Python's garbage collector, and our threads' hold on its lock, from holding up the server.

A full collection visits every object while no thread can run: 70 ms for the modules alone, and 250 ms with a
large project's caches. So what has survived one is set aside, and is looked at again only now and then.
"""

import gc
import sys
import time

THAW_SECONDS = 1800
"""How long garbage that has a cycle in it can stay set aside, while full collections go on."""
_OLDEST = 2
_MIDDLE_COLLECTIONS = 3
"""Between full ones. With Python's own 10, so much is new by then that one takes 30 ms."""
_SWITCH_SECONDS = 0.0005
"""With Python's own 5 ms, the loop would wait that long for a busy thread after each system call."""


class ShortCollections:
    def start(self) -> None:
        self._thawed_at = time.monotonic()
        young, middle, _ = self._thresholds = gc.get_threshold()
        gc.set_threshold(young, middle, _MIDDLE_COLLECTIONS)
        sys.setswitchinterval(min(sys.getswitchinterval(), _SWITCH_SECONDS))
        gc.freeze()
        gc.callbacks.append(self._on_collection)

    def stop(self) -> None:
        if self._on_collection in gc.callbacks:
            gc.callbacks.remove(self._on_collection)
            gc.set_threshold(*self._thresholds)
            gc.unfreeze()

    def _on_collection(self, phase: str, details: dict[str, int]) -> None:
        if details["generation"] != _OLDEST:
            return
        if phase == "stop":
            gc.freeze()
        elif time.monotonic() - self._thawed_at > THAW_SECONDS:
            self._thawed_at = time.monotonic()
            gc.unfreeze()
