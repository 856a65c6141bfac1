"""Slow work on threads of its own, so that the project's workers stay free. Callers share what is running."""

import asyncio
import threading
from collections.abc import Callable, Hashable
from concurrent.futures import Future
from typing import Any, TypeVar

T = TypeVar("T")


class Errands:
    def __init__(self, project: object) -> None:
        self._running: dict[Hashable, Future[Any]] = {}
        self._guard = threading.Lock()

    def run(self, key: Hashable, work: Callable[[], T]) -> asyncio.Future[T]:
        """The work goes on if the caller stops waiting."""
        with self._guard:
            if (future := self._running.get(key)) is None:
                future = Future()
                future.set_running_or_notify_cancel()
                arguments = (key, work, future)
                threading.Thread(target=self._do, args=arguments, name="annotask-errand", daemon=True).start()
                self._running[key] = future
        return asyncio.wrap_future(future)

    def _do(self, key: Hashable, work: Callable[[], Any], future: Future[Any]) -> None:
        result, error = None, None
        try:
            result = work()
        except Exception as raised:
            error = raised
        with self._guard:
            del self._running[key]
        future.set_exception(error) if error else future.set_result(result)
