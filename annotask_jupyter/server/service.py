"""Our side of a server that is in use: its projects and its routes."""

import re
from pathlib import Path
from typing import Any

from jupyter_server.serverapp import ServerApp
from tornado.httputil import HTTPMessageDelegate, HTTPServerRequest
from tornado.routing import PathMatches

from annotask_jupyter.server import api, shell, worktree_drive
from annotask_jupyter.server.mcp_http import McpEndpoint, McpHandler
from annotask_jupyter.server.message_stream import MessageStreamHandler
from annotask_jupyter.server.projects import SETTING, Projects
from annotask_jupyter.server.proxy.prefixes import Prefixes
from annotask_jupyter.server.socket import EventSocket
from annotask_jupyter.server.spawn import SpawnHandler
from annotask_jupyter.server.terminal_sockets import TerminalEventSocket, TerminalSocket
from annotask_jupyter.server.user_saves import UserSaves


class Service:
    def __init__(self, serverapp: ServerApp, root: Path, default: Path, app_origin: str) -> None:
        self._web_app = serverapp.web_app
        self.projects = self._web_app.settings[SETTING] = Projects(serverapp, root, default)
        self.user_saves = UserSaves(self.projects)
        self._prefixes = Prefixes(self._web_app, app_origin)
        self._mcp = {"endpoint": McpEndpoint(), "for_runs": McpEndpoint(for_runs=True)}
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
        prefix = re.escape(f"{serverapp.base_url}__annotask")
        self._routes = [(PathMatches(f"{prefix}/{pattern}"), target) for pattern, *target in routes]

    def find_handler(self, request: HTTPServerRequest) -> HTTPMessageDelegate:
        if of_an_app := self._prefixes.find_handler(request):
            return of_an_app
        for matcher, target in self._routes:
            # The first test only spares a call for each of some 200 routes.
            if matcher.regex.match(request.path) and (arguments := matcher.match(request)) is not None:
                return self._web_app.get_handler_delegate(request, *target, **arguments)
        return self._web_app.get_handler_delegate(request, api.AddSlash)

    def kernel_options(self, path: str, environment: dict[str, str]) -> dict[str, Any]:
        return worktree_drive.kernel_options(self.projects, path, environment)

    async def stop(self) -> None:
        for endpoint in self._mcp.values():
            await endpoint.stop()
        await self.projects.stop()
