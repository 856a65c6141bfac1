"""Lab's `Worktree:` drive: Jupyter's own contents API, on the worktrees of tasks.

They lie in the private folder, which Jupyter does not serve. A path begins with a worktree's id.
"""

import asyncio
import os
import re
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager, suppress
from pathlib import Path
from typing import Any

from jupyter_server.base.handlers import path_regex
from jupyter_server.services.contents import handlers
from jupyter_server.services.contents.largefilemanager import AsyncLargeFileManager
from tornado import web

from annotask_jupyter.core import redirection
from annotask_jupyter.core.errors import AnnotaskError
from annotask_jupyter.core.place import Place
from annotask_jupyter.core.project import Project, private_folders
from annotask_jupyter.server.kernels import drive_root
from annotask_jupyter.server.projects import SETTING, Projects
from annotask_jupyter.tasks.store import TaskStore
from annotask_jupyter.workflows.isolation import places, updating


def place_for(projects: Projects, path: str) -> Place:
    """It blocks on the disk."""
    worktree_id = path.strip("/").partition("/")[0]
    if re.fullmatch(r"[a-z0-9-]{1,100}", worktree_id):
        for folder in private_folders().glob(f"*/worktrees/{worktree_id}"):
            root, _ = places.owner_of(folder.resolve()) or (None, None)
            place = (
                places.with_id(projects.at(root), worktree_id) if root and projects.may_hold(root) else None
            )
            if place and place.task_id in place.service(TaskStore).read().entries:
                return place
    raise web.HTTPError(
        404, "There is no such worktree. One is removed when its task is accepted or deleted."
    )


class _Files(AsyncLargeFileManager):
    is_per_folder = True

    def __init__(self, place: Project) -> None:
        assert isinstance(place, Place)
        # Not from the user's configuration, which is about their own root.
        super().__init__(root_dir=str(drive_root(place)), delete_to_trash=False)
        self._place = place
        self._top = Path(self.root_dir, place.worktree_id)

    def _get_os_path(self, path: str) -> str:
        found: str = os.path.normpath(super()._get_os_path(path))  # type: ignore[no-untyped-call]
        if not Path(found).is_relative_to(self._top):
            raise web.HTTPError(404, "%s is outside the worktree", path)
        return found

    async def check(self, path: str) -> None:
        """A link may lead to the user's folder, as those of the set-up do, but no further."""
        real = Path(await asyncio.to_thread(os.path.realpath, self._get_os_path(path.strip("/"))))
        if not (real.is_relative_to(self._top) or real.is_relative_to(self._place.main.root)):
            raise web.HTTPError(403, "%s is a link that leaves the project", path)

    async def save(self, model: Any, path: str = "") -> Any:
        async with self._users_edit(path):
            return await super().save(model, path)  # type: ignore[no-untyped-call]

    async def delete_file(self, path: str) -> None:
        async with self._users_edit(path):
            await super().delete_file(path)  # type: ignore[no-untyped-call]

    async def rename_file(self, old_path: str, new_path: str) -> None:
        async with self._users_edit(old_path, new_path):
            await super().rename_file(old_path, new_path)  # type: ignore[no-untyped-call]

    async def restore_checkpoint(self, checkpoint_id: str, path: str) -> None:
        async with self._users_edit(path):
            await super().restore_checkpoint(checkpoint_id, path)  # type: ignore[no-untyped-call]

    @asynccontextmanager
    async def _users_edit(self, *paths: str) -> AsyncIterator[None]:
        """It joins the task's changes, so that Accept brings it to the user's folder too."""
        place, files = self._place, [Path(self._get_os_path(path.strip("/"))) for path in paths]
        if any(place.root.is_relative_to(file) for file in files):
            raise web.HTTPError(400, "A worktree cannot be renamed, and is removed only with its task.")
        for path in paths:
            await self.check(path)
        yield
        inside = [
            file.relative_to(place.root).as_posix() for file in files if file.is_relative_to(place.root)
        ]
        with suppress(AnnotaskError):  # a round that is under way takes it in by itself
            await place.in_thread(updating.include, place, place.task_id, inside)
        place.events.emit("review:updated", {"taskId": place.task_id, "reason": "worktree"})


class _OnDrive(handlers.ContentsAPIHandler):
    _files: _Files

    @property
    def contents_manager(self) -> Any:
        return self._files

    async def prepare(self) -> None:  # type: ignore[override]
        await super().prepare()
        # Without a login, the method itself refuses.
        if self.current_user and self.request.method != "OPTIONS":
            path = self.path_kwargs["path"]
            place = await asyncio.to_thread(place_for, self.settings[SETTING], path)
            self._files = await place.in_thread(place.service, _Files)
            self._files.notary = self.settings["contents_manager"].notary
            await self._files.check(path)


class _Contents(_OnDrive, handlers.ContentsHandler):
    pass


class _Checkpoints(_OnDrive, handlers.CheckpointsHandler):
    pass


class _Checkpoint(_OnDrive, handlers.ModifyCheckpointsHandler):
    pass


HANDLERS = [
    (f"worktree-files{path_regex}/checkpoints", _Checkpoints),
    (rf"worktree-files{path_regex}/checkpoints/(?P<checkpoint_id>[\w-]+)", _Checkpoint),
    (f"worktree-files{path_regex}", _Contents),
]


def kernel_options(projects: Projects, path: str, given: dict[str, str]) -> dict[str, Any]:
    """How to start a kernel in a folder of the drive, with the `given` environment. It blocks on the disk."""
    place = place_for(projects, path)
    folder = Path(os.path.normpath(drive_root(place) / path.strip("/")))
    if not (folder.is_relative_to(drive_root(place) / place.worktree_id) and folder.is_dir()):
        folder = place.root
    environment = given | redirection.variables(place, given)
    if name := given.get("JPY_SESSION_NAME"):
        environment["JPY_SESSION_NAME"] = str(folder / os.path.basename(name))
    return {"path": None, "cwd": str(folder), "env": environment}
