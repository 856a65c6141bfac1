"""The projects that this server holds, opened as requests name them."""

import asyncio
import os
import threading
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from functools import partial
from pathlib import Path
from typing import Any

from jupyter_server.serverapp import ServerApp

from annotask_jupyter import __version__
from annotask_jupyter.codebase.index.service import Index
from annotask_jupyter.core import documents, paths
from annotask_jupyter.core.callers import AGENT, Call
from annotask_jupyter.core.errors import AnnotaskError
from annotask_jupyter.core.project import STORE_NAME, Project
from annotask_jupyter.server import kernels, proxy
from annotask_jupyter.server.visitors import PublicAddress
from annotask_jupyter.terminals.manager import Terminals
from annotask_jupyter.workflows import app_schemas, checks, keys
from annotask_jupyter.workflows.code_intel.recording import HookRecorder
from annotask_jupyter.workflows.design_session import upkeep
from annotask_jupyter.workflows.hosting import Hosting
from annotask_jupyter.workflows.isolation.lifecycle import Lifecycle
from annotask_jupyter.workflows.projects import open_project
from annotask_jupyter.workflows.remote import SERVER_FILE
from annotask_jupyter.workflows.runs import records
from annotask_jupyter.workflows.runs.queue import RunQueue
from annotask_jupyter.workflows.runs.supervision import Supervisor
from annotask_jupyter.workflows.swarms.coordinator import Coordinator
from annotask_jupyter.workflows.terminals import launching, recording

SETTING = "annotask_projects"
_REMEMBERED_NAMES = 1000


class Projects:
    def __init__(self, serverapp: ServerApp, root: Path, default: Path) -> None:
        self.root = root
        self.default = default
        self.address = PublicAddress(serverapp)
        self._serverapp = serverapp
        self._open: dict[Path, Project] = {}
        self._opening = threading.Lock()
        self._published: set[Project] = set()
        # Only projects in use are remembered, so that the others are looked at again next time.
        self._by_name: dict[str, Project] = {}
        self._by_key: dict[str, Project] = {}

    def may_hold(self, folder: Path) -> bool:
        """The default project may lie outside the root."""
        return folder == self.default or folder.is_relative_to(self.root)

    async def named(self, name: str) -> Project:
        """The project for `?project=name`."""
        if not (project := self._by_name.get(name)):
            project = await asyncio.to_thread(lambda: self.at(self._folder(name)))
            if project in self._published and len(self._by_name) < _REMEMBERED_NAMES:
                self._by_name[name] = project
        return project

    async def is_name_of(self, name: str, project: Project) -> bool:
        """It opens no other project, and does not tell whether there is one."""
        project = project.main
        if self._by_name.get(name) is project:
            return True
        with suppress(AnnotaskError):
            return await asyncio.to_thread(self._folder, name) == project.root
        return False

    async def opened_by(self, key: str) -> Call | None:
        if key.startswith(keys.RUN_PREFIX):
            for project in self._open.copy().values():
                if call := project.service(keys.RunKeys).holder(key):
                    return call
            return None
        if key not in self._by_key:
            root = await asyncio.to_thread(keys.project_of, key)
            if root is None or not self.may_hold(root):
                return None
            self._by_key[key] = await asyncio.to_thread(self.at, root)
        return Call(self._by_key[key], AGENT)

    def at(self, root: Path) -> Project:
        """It blocks on the disk."""
        with self._opening:
            if root not in self._open:
                self._open[root] = self._host(open_project(root))
        project = self._open[root]
        if project not in self._published:
            self._publish(project)
        return project

    async def start(self) -> None:
        if await asyncio.to_thread(os.path.isdir, self.default / STORE_NAME):
            await self.named("")
        await asyncio.to_thread(self._open_abandoned)

    async def stop(self) -> None:
        # Not on the loop's own threads: closing waits for work that needs them, and there are only a few.
        loop, projects = asyncio.get_running_loop(), list(self._open.values())
        with ThreadPoolExecutor(len(projects) or 1) as threads:
            closings = [loop.run_in_executor(threads, self._close, project) for project in projects]
            await asyncio.gather(*closings, return_exceptions=True)
        await asyncio.gather(*closings)

    def _open_abandoned(self) -> None:
        """Opening a project closes out the runs that a killed server left in it."""
        for root in keys.folders_with_keys():
            if root.is_relative_to(self.root) and records.held_files(Project(root)) and root.is_dir():
                self.at(root)

    def _folder(self, name: str) -> Path:
        folder = paths.inside(self.root, name, "project") if name else self.default
        hidden = folder != self.default and {".git", STORE_NAME} & set(folder.relative_to(self.root).parts)
        if hidden or not os.path.isdir(folder):
            raise AnnotaskError("not_found", f"project: {name or folder} is not a project folder")
        return folder

    def _host(self, project: Project) -> Project:
        project.host = next(iter(self._open.values()), project)
        hosting = project.service(Hosting)
        hosting.server_root, hosting.default_project = self.root, self.default
        hosting.browser_url = self.address.url
        hosting.local_url = lambda: str(self._serverapp.connection_url).rstrip("/")
        project.service(Index).serve()
        proxy.install(project, self._serverapp)
        kernels.install(project, self._serverapp)
        checks.install(project)
        app_schemas.install(project)
        upkeep.install(project)
        project.service(Terminals).launcher = partial(launching.launch, project)
        project.service(recording.Recorder).catch_up()

        def publish_in_new_store(name: str, data: Any) -> None:
            vanished = name == "file:changed" and data in ("", SERVER_FILE)
            if name == "store:created" or (vanished and not (project.store / SERVER_FILE).exists()):
                self._publish(project)

        project.events.subscribe(publish_in_new_store)
        project.service(HookRecorder)
        project.service(Supervisor)
        project.service(Coordinator).serve(self._serverapp.io_loop.asyncio_loop)  # type: ignore[attr-defined]
        project.service(Lifecycle).tidy()
        return project

    def _publish(self, project: Project) -> None:
        """Tell outside agents where we are, once the folder is in use as a project."""
        if not project.store.is_dir():
            return
        server = self._serverapp
        try:
            project.ensure_store()  # the key must never lie where git would see it
            record = {"url": server.connection_url.rstrip("/"), "port": server.port, "pid": os.getpid()}
            record |= {"version": __version__, "token": keys.agent_key(project)}
            documents.write_json(project.store / SERVER_FILE, record, 0o600)
        except (AnnotaskError, OSError) as error:
            server.log.warning("Cannot write %s: %s", project.store / SERVER_FILE, error)
        else:
            self._published.add(project)
            project.watch()

    @staticmethod
    def _close(project: Project) -> None:
        project.service(RunQueue).close()  # first, since closing a run out needs the other services
        project.service(Coordinator).close()
        project.service(Terminals).close()
        project.close()
        with suppress(AnnotaskError, OSError, KeyError, TypeError):
            if documents.read_json(project.store / SERVER_FILE)["pid"] == os.getpid():
                (project.store / SERVER_FILE).unlink()
