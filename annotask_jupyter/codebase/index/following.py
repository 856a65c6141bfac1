"""Learns which of the project's files change, for as long as somebody asks about them."""

import atexit
import logging
import threading
import time
from collections.abc import Callable

UNASKED_SECONDS = 600

Changed = Callable[[set[str] | None], None]
"""Called with the absolute paths, or with None once the watch is set."""


class Follower:
    """It watches each folder by itself, since a recursive watch would take in `node_modules` and `.git`."""

    def __init__(self, folders: frozenset[str], changed: Changed, asked_at: Callable[[], float]) -> None:
        self.folders = folders
        self.is_watching = False
        self._changed = changed
        self._asked_at = asked_at
        self._stop = threading.Event()
        self._thread = threading.Thread(target=self._run, name="annotask-follow", daemon=True)
        self._thread.start()
        # A thread that is still in the watcher's native code can abort the interpreter's exit.
        atexit.register(self.close)

    @property
    def has_ended(self) -> bool:
        return self._stop.is_set()

    def stop(self) -> None:
        self._stop.set()
        self.is_watching = False

    def close(self) -> None:
        self.stop()
        self._thread.join()

    def _run(self) -> None:
        import watchfiles

        batches = watchfiles.watch(
            *self.folders,
            recursive=False,
            watch_filter=None,
            debounce=100,
            step=25,
            rust_timeout=100,
            yield_on_timeout=True,
            stop_event=self._stop,
            raise_interrupt=False,
            force_polling=False,
        )
        try:
            for count, batch in enumerate(batches):
                if time.monotonic() - self._asked_at() > UNASKED_SECONDS:
                    self.stop()
                elif count == 0:
                    # The first batch proves that the watch is set; what happened before it was not seen.
                    self.is_watching = not self._stop.is_set()
                    self._changed(None)
                elif batch:
                    self._changed({path for _, path in batch})
        except FileNotFoundError:
            self.stop()
        except (OSError, RuntimeError) as error:
            # The system's limit on watches is the usual cause. Each query then looks at the files itself.
            logging.getLogger(__name__).debug("Cannot watch the project's files: %s", error)
        finally:
            self.is_watching = False
            atexit.unregister(self.close)
