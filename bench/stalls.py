"""A server extension that tells the event loop's longest stalls since it was last asked, at `GET /stalls`.

They are in CPU time, so that other programs on the machine do not count.
"""

import asyncio
import gc
import threading
import time
from typing import Any

from jupyter_server.serverapp import ServerApp
from tornado.ioloop import PeriodicCallback
from tornado.web import RequestHandler

FLAG = f"--ServerApp.jpserver_extensions={__name__}=True"
_BEAT_MS = 4


class Stalls:
    def __init__(self) -> None:
        self.longest = dict.fromkeys(("on_loop", "held", "collecting"), 0.0)
        self._beat = self._clocks()
        self._collection = 0.0

    def note(self, kind: str, seconds: float) -> None:
        self.longest[kind] = max(self.longest[kind], 1000 * seconds)

    def beat(self) -> None:
        """If the loop is late while other threads compute, one of them has Python's lock."""
        before, self._beat = self._beat, self._clocks()
        passed, computed = (now - then for now, then in zip(self._beat, before, strict=True))
        self.note("held", min(passed, computed))

    def on_collection(self, phase: str, details: object) -> None:
        if phase == "stop":
            self.note("collecting", time.thread_time() - self._collection)
        self._collection = time.thread_time()

    @staticmethod
    def _clocks() -> tuple[float, float]:
        own = time.thread_time()
        return time.perf_counter() - own, time.process_time() - own


def _load_jupyter_server_extension(app: ServerApp) -> None:
    stalls, step = Stalls(), asyncio.Handle._run

    def timed_step(handle: asyncio.Handle) -> None:
        start = time.thread_time()
        step(handle)
        if threading.current_thread() is threading.main_thread():  # other threads have loops of their own
            stalls.note("on_loop", time.thread_time() - start)

    class Handler(RequestHandler):
        def get(self) -> None:
            stalls.beat()
            self.finish(stalls.longest)
            stalls.longest = dict.fromkeys(stalls.longest, 0.0)

    asyncio.Handle._run = timed_step  # type: ignore[method-assign,assignment]
    gc.callbacks.append(stalls.on_collection)
    PeriodicCallback(stalls.beat, _BEAT_MS).start()
    app.web_app.add_handlers(".*", [("/stalls", Handler)])


def _jupyter_server_extension_points() -> list[dict[str, Any]]:
    return [{"module": __name__}]
