"""The server extension. Jupyter imports it at every start, so it loads nothing more until we are used."""

import asyncio
import os
from typing import Any

from jupyter_server.extension.application import ExtensionApp
from jupyter_server.serverapp import ServerApp
from tornado.routing import AnyMatches, Rule
from traitlets import TraitError, Unicode, validate

from annotask_jupyter.core.folders import STORE_NAME, private_folders
from annotask_jupyter.core.origins import as_origin
from annotask_jupyter.server import managers
from annotask_jupyter.server.standby import Standby


class Annotask(ExtensionApp):
    name = "annotask_jupyter"

    project_root = Unicode(
        "",
        config=True,
        help="The project for requests that name none: a folder, relative to root_dir. Default: root_dir.",
    )
    app_origin = Unicode(
        "",
        config=True,
        help="A second origin that leads to this server, such as https://apps.example.org. Where the browser"
        " cannot reach an app's port, the app is shown there, and so cannot act as the user.",
    )

    @validate("app_origin")
    def _is_origin(self, proposal: Any) -> str:
        try:
            return proposal.value and as_origin(proposal.value.removesuffix("/"))
        except ValueError as problem:
            raise TraitError(f"Annotask.app_origin: {problem}") from None

    def initialize_handlers(self) -> None:
        assert self.serverapp is not None
        self._standby = Standby(self.serverapp, self.project_root, self.app_origin)
        self._starting = asyncio.Lock()
        self.serverapp.web_app.default_router.rules.insert(0, Rule(AnyMatches(), self._standby))
        managers.start_kernels_in_worktrees(self.serverapp.kernel_manager, self._standby)

    async def _start_jupyter_server_extension(self, serverapp: ServerApp) -> None:
        # Not earlier: Jupytext replaces the manager as it loads.
        managers.tell_of_user_saves(serverapp.contents_manager, self._standby)
        if "jupyter_server_ydoc" in serverapp.extension_manager.extension_apps:
            managers.merge_into_rooms()
        # Only now is the port known, which server.json must name.
        async with self._starting:
            if await asyncio.to_thread(self._has_work):
                await (await asyncio.to_thread(self._standby.load)).projects.start()

    def _has_work(self) -> bool:
        """Agents look for server.json in the default project's store, and a killed server leaves runs."""
        has_store = os.path.isdir(self._standby.default / STORE_NAME)
        return has_store or any(private_folders().glob("*/runs/*.lock"))

    async def stop_extension(self) -> None:
        async with self._starting:
            await self._standby.stop()
