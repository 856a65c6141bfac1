"""A project as it is in a task's worktree."""

from collections.abc import Callable
from pathlib import Path
from typing import Any, TypeVar

from annotask_jupyter.core.events import Events, Listener
from annotask_jupyter.core.locking import WriteLock
from annotask_jupyter.core.project import Project

PLACES = "places"
# These name files by path, so a client would take them for news of the user's own.
_ABOUT_FILES = ("notebook:", "index:", "components:")

T = TypeVar("T")


class _PlaceEvents(Events):
    def __init__(self, shared: Events, worktree_id: str) -> None:
        self._shared, self._worktree_id = shared, worktree_id
        self._endings: list[Callable[[], object]] = []

    def subscribe(self, listener: Listener) -> Callable[[], object]:
        self._endings.append(ending := self._shared.subscribe(listener))
        return ending

    def emit(self, name: str, data: Any = None) -> None:
        if name.startswith(_ABOUT_FILES):
            name, data = f"worktree:{name}", {"worktreeId": self._worktree_id, **data}
        self._shared.emit(name, data)

    def close(self) -> None:
        while self._endings:
            self._endings.pop()()


class Place(Project):
    """Its root is the worktree. The store, the private folder, the lock and the events are `main`'s.

    So are the services, but for those whose class has `is_per_folder = True`.
    """

    def __init__(self, main: Project, root: Path, worktree_id: str, task_id: str) -> None:
        super().__init__(root)
        self.main, self.worktree_id, self.task_id = main, worktree_id, task_id
        self.id, self.store = main.id, main.store
        self.state = main.store / PLACES / worktree_id
        self.events = self._events = _PlaceEvents(main.events, worktree_id)
        self.on_agent_touch, self.place_of = main.on_agent_touch, main.place_of
        self.recover, self.recover_file = main.recover, main.recover_file

    def service(self, kind: Callable[[Project], T]) -> T:
        return super().service(kind) if getattr(kind, "is_per_folder", False) else self.main.service(kind)

    def ensure_store(self) -> None:
        self.main.ensure_store()

    def lock(self) -> WriteLock:
        return self.main.lock()

    def close(self) -> None:
        self._events.close()
        super().close()
