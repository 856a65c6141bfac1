"""The user's app, run from a task's worktree so that the result can be tried before it is accepted."""

import threading
from contextlib import suppress

from annotask_jupyter.apps.manager import Apps
from annotask_jupyter.apps.models import App, Home, StartApp
from annotask_jupyter.core import redirection
from annotask_jupyter.core.errors import AnnotaskError
from annotask_jupyter.core.project import Project
from annotask_jupyter.review import isolated
from annotask_jupyter.review.history import Histories
from annotask_jupyter.workflows.isolation import setup

MAX_COPIES = 4


class Trial:
    """A worktree runs one app at a time, which ends with it."""

    is_per_folder = True

    def __init__(self, place: Project) -> None:
        self._place = place
        self._apps = place.service(Apps)
        self._guard = threading.Lock()
        self._is_closed = False
        self._request: StartApp | None = None
        self._version: object = None

    def start(self, task_id: str, wanted: StartApp | None, fallback: StartApp | None) -> App | None:
        """The copy that runs, if it has the task's latest work. None if no command is known."""
        with self._guard:
            if self._is_closed:
                raise AnnotaskError("conflict", "task_id: this task's worktree has just been removed")
            if not (request := wanted or self._request or fallback):
                return None
            version, copies = self._version_of(task_id), self._copies()
            # One that failed stays, with its log, until it is restarted.
            if copies and (request, version) == (self._request, self._version):
                return copies[-1]
            others = [app for app in self._apps.describe_all() if app.taskId not in (None, task_id)]
            self._stop([*copies, *others[: 1 - MAX_COPIES]])
            app = self._apps.start(self._moved(request), Home(self._place, task_id))
            self._request, self._version = request, version
            return app.describe()

    def close(self) -> None:
        with self._guard:
            self._is_closed = True
            self._stop(self._copies())

    def _version_of(self, task_id: str) -> object:
        """Many apps read their code once, so a round, an undo, an update or a set-up needs a new start."""
        isolation = isolated.load(self._place, task_id)
        history = self._place.service(Histories).load(task_id)
        changes = [(step.path, step.after) for step in history.standing()]
        return isolation and isolation.origin, changes, setup.prepared(self._place).at

    def _moved(self, request: StartApp) -> StartApp:
        root, worktree = self._place.main.root, self._place.root
        command = [redirection.moved(word, root, worktree) for word in request.command or ()]
        cwd = redirection.moved(request.cwd, root, worktree)
        return request.model_copy(update={"command": command, "cwd": cwd, "port": None})

    def _copies(self) -> list[App]:
        return self._apps.running_from(self._place)

    def _stop(self, apps: list[App]) -> None:
        for app in apps:
            with suppress(AnnotaskError):  # it has just been stopped
                self._apps.stop(app.id)
