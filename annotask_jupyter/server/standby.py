"""All that an unused server holds of us. The rest is loaded when something first needs it."""

import asyncio
import os
import threading
from collections.abc import Awaitable
from pathlib import Path
from typing import TYPE_CHECKING, Any
from urllib.parse import urlsplit

from jupyter_server.auth.decorator import authorized
from jupyter_server.base.handlers import APIHandler
from jupyter_server.serverapp import ServerApp
from tornado import web
from tornado.httputil import HTTPMessageDelegate, HTTPServerRequest
from tornado.routing import Router

from annotask_jupyter.core.folders import STORE_NAME
from annotask_jupyter.server.collecting import ShortCollections

if TYPE_CHECKING:
    from annotask_jupyter.server.service import Service

# Lab hears this on Jupyter's own stream of events, so it needs no socket of ours to wait on.
_IN_USE_EVENT = {"$id": "urn:annotask-jupyter:in-use", "version": "1", "type": "object", "properties": {}}
_CANNOT_LOAD = "annotask-jupyter cannot load. If packages have changed since Jupyter started, restart it."


class Standby(Router):
    """It comes before Jupyter's handlers, which would hold an app's body whole and read its arguments."""

    def __init__(self, serverapp: ServerApp, project_root: str, app_origin: str) -> None:
        self.root = Path(serverapp.root_dir).resolve()
        self.default = (self.root / Path(project_root).expanduser()).resolve()
        self._serverapp = serverapp
        self._app_origin, self._app_host = app_origin, urlsplit(app_origin).netloc or None
        self._prefix = f"{serverapp.base_url}__annotask"
        self._service: Service | None = None
        self._loading = threading.Lock()
        self._collections = ShortCollections()
        assert serverapp.event_logger is not None
        self._events = serverapp.event_logger
        self._events.register_event_schema(_IN_USE_EVENT)

    def find_handler(self, request: HTTPServerRequest, **kwargs: Any) -> HTTPMessageDelegate | None:
        if request.host.lower() != self._app_host:
            if request.path == f"{self._prefix}/in-use":
                return self._serverapp.web_app.get_handler_delegate(request, _InUse, {"standby": self})
            if request.path != self._prefix and not request.path.startswith(f"{self._prefix}/"):
                return None
        return self._service.find_handler(request) if self._service else _Waiting(self, request)

    async def handler_once_loaded(self, request: HTTPServerRequest) -> HTTPMessageDelegate:
        try:
            service = await asyncio.to_thread(self.load)
        except Exception:
            return self._serverapp.web_app.get_handler_delegate(request, _Unloadable)
        return service.find_handler(request)

    def load(self) -> "Service":
        """It blocks, for a few tenths of a second at first."""
        with self._loading:
            if not self._service:
                self._collections.start()
                try:
                    from annotask_jupyter.server.service import Service
                except Exception:
                    self._serverapp.log.exception(_CANNOT_LOAD)
                    raise
                self._service = Service(self._serverapp, self.root, self.default, self._app_origin)
                self._serverapp.io_loop.add_callback(
                    self._events.emit, schema_id=_IN_USE_EVENT["$id"], data={}
                )
            return self._service

    def is_in_use(self, *api_paths: str) -> bool:
        """Whether anyone has called us, or one of these lies in a project with a store. It reads the disk."""
        return bool(self._service) or any(
            (folder == self.default or folder.is_relative_to(self.root))
            and os.path.isdir(folder / STORE_NAME)
            for file in self.files_at(*api_paths)
            for folder in (file, *file.parents)
        )

    def files_at(self, *api_paths: str) -> set[Path]:
        """A save follows a link to its target; a delete or a rename acts on the link itself."""
        given = [self.root / path.strip("/") for path in api_paths if "\0" not in path]
        targets = {Path(os.path.realpath(file)) for file in given}
        return targets | {Path(os.path.realpath(file.parent), file.name) for file in given}

    async def stop(self) -> None:
        if self._service or self._loading.locked():
            await (await asyncio.to_thread(self.load)).stop()
            self._collections.stop()


class _Waiting(HTTPMessageDelegate):
    """A request that came before the service was loaded. Tornado reads no further until it is."""

    _handler = HTTPMessageDelegate()

    def __init__(self, standby: Standby, request: HTTPServerRequest) -> None:
        self._standby, self._request = standby, request

    async def headers_received(self, start_line: Any, headers: Any) -> None:
        self._handler = await self._standby.handler_once_loaded(self._request)
        if prepared := self._handler.headers_received(start_line, headers):
            await prepared

    def data_received(self, chunk: bytes) -> Awaitable[None] | None:
        return self._handler.data_received(chunk)

    def finish(self) -> None:
        self._handler.finish()

    def on_connection_close(self) -> None:
        self._handler.on_connection_close()


class _Unloadable(web.RequestHandler):
    def check_xsrf_cookie(self) -> None:
        """It does nothing that needs the check, which would hide the cause."""

    def prepare(self) -> None:
        self.set_status(500)
        self.finish({"error": {"code": "internal_error", "message": _CANNOT_LOAD}})


class _InUse(APIHandler):
    """Lab asks this, and loads its own side only on a yes."""

    auth_resource = "annotask"
    _track_activity = False

    def initialize(self, standby: Standby) -> None:
        self._standby = standby

    @web.authenticated
    @authorized
    async def get(self) -> None:
        paths = self.get_query_arguments("path", strip=False)
        self.finish({"inUse": await asyncio.to_thread(self._standby.is_in_use, *paths)})
