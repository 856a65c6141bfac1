"""Gives a task a worktree, and finds the one that it has."""

import os
import re
import secrets
import threading
import unicodedata
from collections.abc import Callable
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING

from annotask_jupyter.core import documents
from annotask_jupyter.core.callers import USER
from annotask_jupyter.core.errors import AnnotaskError
from annotask_jupyter.core.jsonio import Json
from annotask_jupyter.core.locking import WriteLock
from annotask_jupyter.core.place import Place
from annotask_jupyter.core.project import Project, private_folders
from annotask_jupyter.design.revised import SessionFile
from annotask_jupyter.review import isolated
from annotask_jupyter.review.history import Histories
from annotask_jupyter.review.isolated import Isolation
from annotask_jupyter.tasks.store import TaskStore

if TYPE_CHECKING:
    from annotask_jupyter.deck.worktree_model import Worktree

_ROOT_FILE = "root.json"


class Places:
    """The worktrees that this process has opened."""

    def __init__(self, project: Project) -> None:
        self.on_open: list[Callable[[Project], None]] = []
        """The server adds what a worktree needs of it. They are called once for each."""
        self.is_accepting = False
        """Set under the project's lock."""
        self._project = project
        self._open: dict[str, Place] = {}
        self._guard = threading.RLock()

    @cached_property
    def making(self) -> WriteLock:
        """Held while a worktree is made or removed. Take it before the project's lock, never after."""
        return WriteLock(self._project.private / "places.lock", self._make_private_folder)

    def opened(self, isolation: Isolation) -> Place:
        with self._guard:
            if isolation.id not in self._open:
                from annotask_jupyter.deck import worktrees

                project, found = self._project, worktrees.find(self._project, isolation.id)
                root = found.folder if found else project.private / "worktrees" / isolation.id
                self._open[isolation.id] = place = Place(project, root, isolation.id, isolation.task_id)
                for install in self.on_open:
                    install(place)
            return self._open[isolation.id]

    def all(self) -> list[Place]:
        return list(self._open.copy().values())

    def shut(self, worktree_id: str) -> None:
        """End what runs in it. That may wait for threads which need the project's lock."""
        if place := self._open.pop(worktree_id, None):
            place.close()

    def close(self) -> None:
        for place in self.all():
            self.shut(place.worktree_id)

    def _make_private_folder(self) -> None:
        self._project.private.mkdir(mode=0o700, parents=True, exist_ok=True)


def isolation_of(project: Project, task_id: str) -> Isolation | None:
    found = isolated.load(project, task_id)
    if found and found.landing:
        from annotask_jupyter.workflows.isolation import accepting

        found = accepting.after_crash(project.main, task_id)
    return found if found and found.state == "open" and is_genuine(project, found) else None


def is_genuine(project: Project, isolation: Isolation) -> bool:
    """A clone or an agent can write the store, so the private folder must agree on whose worktree it is."""
    from annotask_jupyter.deck import worktrees

    worktree = worktrees.find(project.main, isolation.id)
    return not worktree or worktree.task_id == isolation.task_id


def place_of(project: Project, task_id: str) -> Project:
    """Where the task's files are: in its worktree, or else in the user's folder."""
    found = isolation_of(project, task_id)
    return project.service(Places).opened(found) if found else project.main


def owner_of(folder: Path) -> tuple[Path, str] | None:
    """For a folder in a task's worktree, the project's own folder and the worktree's id."""
    if not folder.is_relative_to(home := Path(os.path.realpath(private_folders()))):
        return None
    match folder.relative_to(home).parts:
        case [key, "worktrees", worktree_id, *_] if root := documents.read_json(home / key / _ROOT_FILE):
            return Path(root), worktree_id
    return None


def with_id(project: Project, worktree_id: str) -> Place | None:
    found = (one for one in isolated.listed(project) if one.id == worktree_id and one.state == "open")
    return next((project.service(Places).opened(one) for one in found if is_genuine(project, one)), None)


def why_not(project: Project, task: Json) -> str | None:
    """What keeps the task in the user's folder."""
    if isolation_of(project, task["id"]):
        return None
    if task.get("status") == "in_progress":
        return "This task is in progress in your folder. Release it first, or run it there."
    if task.get("type") == "wireframe_apply" or project.service(SessionFile).mentions(task["id"]):
        return (
            "This task belongs to the design session, which follows the files in your folder. Run it there."
        )
    if isolated.own_steps(project.service(Histories).load(task["id"])):
        return "This task has changes in your folder. Undo them first, or run it there."
    return None


def isolate(project: Project, task_id: str, stop: threading.Event | None = None) -> Project:
    """The task's worktree, made and set up if need be. It can take long: do not hold the project's lock."""
    from annotask_jupyter.workflows.isolation import ending, filling, setup, updating

    project = project.main
    project.service(TaskStore).get(task_id)
    # The checkout is the slow part, so those of several tasks overlap.
    checkout = None if _whole_place(project, task_id) else _check_out(project, task_id)
    with project.service(Places).making:
        try:
            ending.sweep(project)
            if place := _whole_place(project, task_id):
                updating.refresh(place, task_id)
            else:
                checkout = checkout or _check_out(project, task_id)
                place = _move_in(project, task_id, checkout)
        finally:
            # It failed, or another caller was first.
            saved = isolated.load(project, task_id)
            if checkout and not (saved and saved.id == checkout.id):
                ending.remove(project, checkout.id, is_saved=True)
    if project.service(TaskStore).get(task_id).status != "in_progress" and not setup.prepared(place).setup:
        filling.set_up(place, task_id, stop=stop)
    return place


def _whole_place(project: Project, task_id: str) -> Project | None:
    place = place_of(project, task_id)
    return place if place is not project and place.root.is_dir() else None


def _check_out(project: Project, task_id: str) -> "Worktree":
    from annotask_jupyter.deck import worktrees

    _check(project, task := project.service(TaskStore).get(task_id).task())
    project.write_private(_ROOT_FILE, str(project.root))
    return worktrees.create(project, _name_for(task), task_id=task_id)


def _move_in(project: Project, task_id: str, worktree: "Worktree") -> Place:
    from annotask_jupyter.deck import worktrees
    from annotask_jupyter.workflows.isolation import ending, filling

    store, lost = project.service(TaskStore), isolation_of(project, task_id)
    origin = lost.origin if lost else filling.users_files(project, store.get(task_id).task()).id
    isolation = Isolation(task_id=task_id, id=worktree.id, origin=origin)
    filling.fill(place := project.service(Places).opened(isolation), isolation)
    with store.holding(task_id) as task:
        _check(project, task)  # it may have been claimed meanwhile
        if lost and task.get("status") == "in_progress":
            store.update(task_id, {"status": "pending"}, USER)
        isolated.save(project, isolation)
        shown = {"id": worktree.id, "branch": worktree.branch, "folder": str(place.root)}
        store.update(task_id, {"worktree": shown}, USER)
    # Besides a lost one, there may be a checkout that a killed server never moved into.
    others = {one.id for one in worktrees.listed(project) if one.task_id == task_id} - {worktree.id}
    for other in others | ({lost.id} if lost else set()):
        ending.remove(project, other, is_saved=False)
    return place


def _check(project: Project, task: Json) -> None:
    if reason := why_not(project, task):
        raise AnnotaskError("conflict", f"worktree: {reason}")


def _name_for(task: Json) -> str:
    """It is never used twice, so nothing that is left of an earlier worktree can get in the way."""
    text = unicodedata.normalize("NFKD", str(task.get("description"))[:200]).encode("ascii", "ignore")
    words = [word[:16] for word in re.findall(r"[a-z0-9]+", text.decode().lower())[:3]]
    return "-".join(["task", *words, secrets.token_hex(3)])
