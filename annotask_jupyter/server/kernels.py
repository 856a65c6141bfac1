"""Lends an open notebook's kernel to a run in a worker thread, and ends a worktree's kernels with it."""

import asyncio
import logging
import os
from pathlib import Path
from typing import Any

from jupyter_core.utils import ensure_async
from jupyter_server.serverapp import ServerApp

from annotask_jupyter.core.project import Project
from annotask_jupyter.notebooks.kernels import Kernels, OwnKernel
from annotask_jupyter.server import activity
from annotask_jupyter.server.managers import WORKTREE_DRIVE
from annotask_jupyter.workflows.isolation.places import Places

_SHUT_DOWN_SECONDS = 30


def drive_root(project: Project) -> Path:
    """The folder that paths on Lab's drive for worktrees start from."""
    return Path(os.path.realpath(project.private / "worktrees"))


def install(project: Project, serverapp: ServerApp) -> None:
    kernels: Any = serverapp.kernel_manager  # its methods are synchronous or not, by configuration
    loop = serverapp.io_loop.asyncio_loop  # type: ignore[attr-defined]

    async def interrupt(kernel_id: str) -> None:
        await ensure_async(kernels.interrupt_kernel(kernel_id))

    def file_of(path: str) -> Path:
        if path.startswith(WORKTREE_DRIVE):
            return Path(os.path.realpath(drive_root(project) / path.removeprefix(WORKTREE_DRIVE)))
        # jupyter-collaboration may put its drive's name first.
        return Path(os.path.realpath(os.path.join(serverapp.root_dir, path.removeprefix("RTC:"))))

    async def end_sessions() -> None:
        for session in await serverapp.session_manager.list_sessions():
            if (session["path"] or "").startswith(f"{WORKTREE_DRIVE}{project.worktree_id}/"):
                await serverapp.session_manager.delete_session(session["id"])

    def shut_down() -> None:
        try:
            asyncio.run_coroutine_threadsafe(end_sessions(), loop).result(_SHUT_DOWN_SECONDS)
        except Exception as error:  # a kernel that will not end must not keep the worktree
            logging.getLogger(__name__).warning("A kernel in %s did not end: %r", project.root, error)
        project.events.emit("worktree:closed", {"worktreeId": project.worktree_id})

    def find(file: Path) -> OwnKernel | None:
        sessions = asyncio.run_coroutine_threadsafe(serverapp.session_manager.list_sessions(), loop).result()
        for session in sessions:
            if file_of(session["path"] or "") == file and (kernel_id := session["kernel"]["id"]) in kernels:
                return lend(kernel_id)
        return None

    def lend(kernel_id: str) -> OwnKernel | None:
        manager = kernels.get_kernel(kernel_id)
        # A kernel behind a gateway has no process or ports here.
        if not (process := getattr(manager.provisioner, "process", None)):
            return None
        return OwnKernel(
            dict(manager.get_connection_info()),
            interrupt=lambda: asyncio.run_coroutine_threadsafe(interrupt(kernel_id), loop),
            is_busy=lambda: manager.execution_state == "busy",
            # Jupyter restarts a dead kernel on the same ports, so only the process tells.
            is_alive=lambda: process.poll() is None,
        )

    project.service(Kernels).find = find
    if not serverapp.gateway_config.gateway_enabled:
        project.service(Kernels).specs = serverapp.kernel_spec_manager
    if project is project.main:
        loop.call_soon_threadsafe(activity.install, project, serverapp)
        project.service(Places).on_open.append(lambda place: install(place, serverapp))
    else:
        project.service(Kernels).shut_down = shut_down
