"""An app's proxy on a loopback port of its own, which makes it an origin of its own."""

import errno
import secrets
import socket
import zlib

from tornado.httpserver import HTTPServer

from annotask_jupyter.apps.supervisor import SupervisedApp
from annotask_jupyter.server.proxy import pages
from annotask_jupyter.server.proxy.exchange import Exchange, Reply
from annotask_jupyter.server.proxy.proxy import Proxy
from annotask_jupyter.server.proxy.relay import MAX_HEADER_BYTES
from annotask_jupyter.server.proxy.site import Site

PROBE_PATH = "/__annotask_probe__"
# Above those that Linux hands out.
_USUAL_PORTS = range(61000, 65536)


class PortProxy(Proxy):
    def __init__(self, app: SupervisedApp, site: Site) -> None:
        self._sockets = _listen(_usual_port(app))
        self.port: int = self._sockets[0].getsockname()[1]
        self.probe = secrets.token_hex(8)
        self._hosts = {f"{host}:{self.port}" for host in ("localhost", "127.0.0.1", "[::1]")}
        super().__init__(app, site, f"annotask-app-{self.port}")

    async def start(self) -> None:
        self._server = HTTPServer(self, max_header_size=MAX_HEADER_BYTES, chunk_size=256 * 1024)
        for listener in self._sockets:
            listener.setblocking(False)
        self._server.add_sockets(self._sockets)

    async def stop(self) -> None:
        self._server.stop()
        await super().stop()
        await self._server.close_all_connections()

    async def screen(self, exchange: Exchange, target: str) -> Reply | None:
        if exchange.request.host.lower() not in self._hosts:
            return pages.refusal("This address answers only as localhost.")
        if target == PROBE_PATH:
            headers = [("Access-Control-Allow-Origin", "*"), ("Cache-Control", "no-store")]
            return Reply(200, headers, self.probe.encode())
        return None

    def origin(self, exchange: Exchange, shell_origin: str) -> str:
        return f"http://{exchange.request.host}"

    def cookie_attributes(self, shell_origin: str) -> str:
        return "SameSite=Strict"

    def shell_for_stranger(self, exchange: Exchange) -> str:
        return f"http://{exchange.request.host_name}:{self._site.serverapp.port}{self.shell_path}"


def _usual_port(app: SupervisedApp) -> int:
    """The same at each start, since a browser keeps an app's storage, and often its login, by the port."""
    identity = ascii((str(app.home.place.root / app.request.cwd), app.request.command or app.request.port))
    return _USUAL_PORTS[zlib.crc32(identity.encode()) % len(_USUAL_PORTS)]


def _listen(port: int) -> list[socket.socket]:
    """One port on both loopback addresses, since `localhost` can mean either. `port`, if it is free."""
    while True:
        try:
            first = socket.create_server(("127.0.0.1", port))
        except OSError:
            first = socket.create_server(("127.0.0.1", 0))
        port = 0
        try:
            return [first, socket.create_server(("::1", first.getsockname()[1]), family=socket.AF_INET6)]
        except OSError as error:
            if error.errno != errno.EADDRINUSE:
                return [first]
            first.close()
