"""The server extension. Loading it registers routes; it reads and writes no project."""

from pathlib import Path
from typing import Any

from jupyter_server.extension.application import ExtensionApp
from jupyter_server.serverapp import ServerApp
from traitlets import TraitError, Unicode, validate

from annotask_jupyter.apps.mounts import as_origin
from annotask_jupyter.server import api, rooms, shell, user_saves, worktree_drive
from annotask_jupyter.server.mcp_http import McpEndpoint, McpHandler
from annotask_jupyter.server.message_stream import MessageStreamHandler
from annotask_jupyter.server.projects import SETTING, Projects
from annotask_jupyter.server.proxy.prefixes import Prefixes
from annotask_jupyter.server.socket import EventSocket
from annotask_jupyter.server.spawn import SpawnHandler
from annotask_jupyter.server.terminal_sockets import TerminalEventSocket, TerminalSocket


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
        root = Path(self.serverapp.root_dir).resolve()
        self._projects = Projects(
            self.serverapp, root, (root / Path(self.project_root).expanduser()).resolve()
        )
        self._mcp = {"endpoint": McpEndpoint(), "for_runs": McpEndpoint(for_runs=True)}
        self.serverapp.web_app.settings[SETTING] = self._projects
        Prefixes(self.serverapp.web_app, self.app_origin)
        user_saves.install(self.serverapp.contents_manager, self._projects)
        worktree_drive.start_kernels_in_worktrees(self.serverapp.kernel_manager, self._projects)
        routes: list[tuple[Any, ...]] = [
            ("ws", EventSocket),
            ("mcp/?", McpHandler, self._mcp),
            ("api/tasks/(?P<task_id>[^/]+)/messages/stream", MessageStreamHandler),
            ("api/agent/spawn", SpawnHandler),
            ("api/terminals/(?P<terminal_id>[^/]+)/ws", TerminalSocket),
            ("api/terminal-events/ws", TerminalEventSocket),
            *api.routes(),
            *worktree_drive.HANDLERS,
            *shell.HANDLERS,
            (".*", api.OperationHandler, {"operations": {}}),
        ]
        self.handlers.extend((f"/__annotask/{pattern}", *rest) for pattern, *rest in routes)
        self.handlers.append(("/__annotask", api.AddSlash))

    async def _start_jupyter_server_extension(self, serverapp: ServerApp) -> None:
        # Only now is the port known, which server.json must name.
        await self._projects.start()
        if "jupyter_server_ydoc" in serverapp.extension_manager.extension_apps:
            rooms.install()

    async def stop_extension(self) -> None:
        for endpoint in self._mcp.values():
            await endpoint.stop()
        await self._projects.stop()
