"""Work that is done soon after it is asked for, once for many requests, and at the latest at exit."""

import atexit
import logging
import threading
from collections.abc import Callable
from contextlib import suppress

from annotask_jupyter.core.errors import AnnotaskError, is_disk_full

RETRY_SECONDS = 5


class Deferred:
    def __init__(self, work: Callable[[], None], delay: float) -> None:
        self._work = work
        self._delay = delay
        self._wanted = False
        self._hurry = threading.Event()
        self._guard = threading.Lock()
        self._thread: threading.Thread | None = None

    def request(self) -> None:
        with self._guard:
            self._wanted = True
            if self._thread is None:
                thread = threading.Thread(target=self._run, name="annotask-deferred", daemon=True)
                # No thread starts once Python is exiting, when other deferred work may still ask.
                with suppress(RuntimeError):
                    thread.start()
                    self._thread = thread
                    atexit.register(self.close)

    def close(self) -> None:
        """Do now whatever is still wanted."""
        self._hurry.set()
        if thread := self._thread:
            thread.join()
        self._hurry.clear()

    def _run(self) -> None:
        delay = self._delay
        while True:
            last = self._hurry.wait(delay)
            self._wanted = False
            try:
                self._work()
                delay = self._delay
            except (AnnotaskError, OSError) as error:
                if delay != RETRY_SECONDS:
                    logging.getLogger(__name__).warning("Background write failed: %s", error)
                if is_disk_full(error):
                    self._wanted = True
                delay = RETRY_SECONDS
            with self._guard:
                if last or not self._wanted:
                    self._thread = None
                    atexit.unregister(self.close)
                    return
