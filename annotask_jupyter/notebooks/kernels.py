"""The kernels that open notebooks already have. The server fills this in; elsewhere there are none."""

import threading
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from annotask_jupyter.core.errors import AnnotaskError
from annotask_jupyter.core.project import Project


@dataclass(frozen=True)
class OwnKernel:
    """Its calls may be made from any thread."""

    connection: Any
    interrupt: Callable[[], object]
    is_busy: Callable[[], bool]
    is_alive: Callable[[], bool]


class Kernels:
    is_per_folder = True

    def __init__(self, project: Project) -> None:
        self.find: Callable[[Path], OwnKernel | None] = lambda file: None
        self.specs: Any = None
        """The server's own list of kernels, which may have more than are on disk, such as conda's."""
        self.shut_down: Callable[[], None] = lambda: None
        """In a worktree, it ends the kernels of the notebooks that were opened from there."""
        self._stops: dict[str, threading.Event] = {}
        self._guard = threading.Lock()

    @contextmanager
    def running(self, key: str, what: str) -> Iterator[threading.Event]:
        """Claim `key` for one run. The event is set when the run should stop."""
        with self._guard:
            if key in self._stops:
                raise AnnotaskError("conflict", f"{what} is being run already")
            self._stops[key] = stop = threading.Event()
        try:
            yield stop
        finally:
            del self._stops[key]

    @property
    def is_running(self) -> bool:
        return bool(self._stops)

    def stop(self, key: str) -> bool:
        if stop := self._stops.get(key):
            stop.set()
        return stop is not None

    def close(self) -> None:
        for key in list(self._stops):
            self.stop(key)
        self.shut_down()
