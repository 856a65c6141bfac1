"""Slow work on threads of its own, so that the project's workers stay free. Callers share what is running."""

import asyncio
import threading
from collections.abc import Callable, Hashable
from concurrent.futures import Future
from typing import Any, TypeVar

T = TypeVar("T")


def on_own_thread(work: Callable[[], T]) -> Future[T]:
    done: Future[T] = Future()
    # Running, it cannot be cancelled by one of several callers who gives up.
    done.set_running_or_notify_cancel()

    def run() -> None:
        try:
            done.set_result(work())
        except Exception as error:
            done.set_exception(error)

    threading.Thread(target=run, name="annotask-errand", daemon=True).start()
    return done


class Errands:
    def __init__(self, project: object) -> None:
        self._running: dict[Hashable, Future[Any]] = {}
        self._guard = threading.Lock()

    def run(self, key: Hashable, work: Callable[[], T]) -> asyncio.Future[T]:
        """The work goes on if the caller stops waiting."""
        with self._guard:
            if key not in self._running:
                self._running[key] = on_own_thread(lambda: self._do(key, work))
            future = self._running[key]
        return asyncio.wrap_future(future)

    def _do(self, key: Hashable, work: Callable[[], T]) -> T:
        try:
            return work()
        finally:
            with self._guard:
                del self._running[key]
