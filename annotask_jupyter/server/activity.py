"""Tells Jupyter when a project's agents are at work, and the project when its user's kernels are."""

import os
from datetime import UTC, datetime
from pathlib import Path
from typing import Any

from jupyter_core.utils import ensure_async
from jupyter_server.serverapp import ServerApp

from annotask_jupyter.core.project import Project
from annotask_jupyter.notebooks.kernels import Kernels
from annotask_jupyter.review.kernel_times import KernelClock
from annotask_jupyter.terminals.manager import Terminals
from annotask_jupyter.workflows.runs.queue import RunQueue


def install(project: Project, serverapp: ServerApp) -> None:
    """On the event loop."""
    _report_agents(project, serverapp.web_app)
    _follow_kernels(project, serverapp.kernel_manager)


def _report_agents(project: Project, web_app: Any) -> None:
    """A hub's culler and `shutdown_no_activity_timeout` both go by `last_activity`."""
    last_activity, seen = web_app.last_activity, dict[str, int]()

    def with_agents() -> Any:
        nonlocal seen
        before, seen = seen, {key: one.scrollback.end for key, one in project.service(Terminals).live.items()}
        if seen != before or project.service(RunQueue).jobs or project.service(Kernels).is_running:
            web_app.settings["annotask_last_activity"] = datetime.now(UTC)
        return last_activity()

    web_app.last_activity = with_agents


def _follow_kernels(project: Project, manager: Any) -> None:
    clock, start, remove = project.service(KernelClock), manager.start_kernel, manager.remove_kernel

    def follow(kernel_id: str) -> None:
        kernel = manager.get_kernel(kernel_id)

        def note(change: object = None) -> None:
            # A kernel behind a gateway was not launched here.
            folder = (getattr(kernel, "_launch_args", None) or {}).get("cwd")
            if folder and Path(os.path.realpath(folder)).is_relative_to(project.root):
                is_lent = project.service(Kernels).is_running
                is_busy = getattr(kernel, "execution_state", "") == "busy"
                clock.note(kernel_id, is_busy=is_busy and not is_lent)

        kernel.observe(note, "execution_state")
        note()

    async def start_kernel(*args: Any, **options: Any) -> Any:
        follow(kernel_id := await ensure_async(start(*args, **options)))
        return kernel_id

    def remove_kernel(kernel_id: str) -> Any:
        clock.note(kernel_id, is_busy=False)
        return remove(kernel_id)

    manager.start_kernel, manager.remove_kernel = start_kernel, remove_kernel
    for kernel_id in manager.list_kernel_ids():
        follow(kernel_id)
