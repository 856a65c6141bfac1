"""The apps that are mounted under Jupyter's own address, and the rules that lead requests to them."""

import asyncio
import re
import threading
from itertools import count
from typing import Any
from urllib.parse import urlsplit

from tornado import web
from tornado.httputil import HTTPMessageDelegate, HTTPServerRequest
from tornado.routing import Router

from annotask_jupyter.server.proxy import pages
from annotask_jupyter.server.proxy.exchange import Exchange, Reply

SETTING = "annotask_prefixes"


class Prefixes(Router):
    def __init__(self, web_app: web.Application, app_origin: str) -> None:
        self.app_origin = app_origin
        self.app_host = urlsplit(app_origin).netloc
        self.loop: asyncio.AbstractEventLoop | None = None
        """Jupyter's, once a request has come."""
        self._root = f"{web_app.settings['base_url']}__annotask/apps/"
        self._prefix = re.compile(re.escape(self._root) + "[^/]*")
        self._mounted: dict[str, Router] = {}
        self._guard = threading.Lock()
        web_app.settings[SETTING] = self

    def add(self, name: str, proxy: Router) -> str:
        """Its prefix. The same command may run twice, and the second then gets a number."""
        with self._guard:
            candidates = (self._root + name + (f"-{number}" if number > 1 else "") for number in count(1))
            prefix = next(each for each in candidates if each not in self._mounted)
            self._mounted[prefix] = proxy
        return prefix

    def remove(self, prefix: str) -> None:
        self._mounted.pop(prefix, None)

    def find_handler(self, request: HTTPServerRequest, **kwargs: Any) -> HTTPMessageDelegate | None:
        if not (prefix := self._prefix.match(request.path)):
            # A login on the apps' host would give them the rights that it is there to withhold.
            return Exchange(request, _only_apps) if request.host.lower() == self.app_host else None
        self.loop = asyncio.get_running_loop()
        proxy = self._mounted.get(prefix[0])
        return proxy.find_handler(request) if proxy else Exchange(request, _no_app)


async def _no_app(exchange: Exchange) -> Reply:
    return pages.notice(
        404, "No app is shown here", "It has stopped. Start it again, and open it from Annotask."
    )


async def _only_apps(exchange: Exchange) -> Reply:
    detail = "It is named in c.Annotask.app_origin. Open Jupyter at its own address."
    return pages.notice(404, "This host only shows apps", detail)
