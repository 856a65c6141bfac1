"""Finds the Jupyter server that holds a folder, and calls operations on it."""

import os
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path
from typing import Any
from urllib.parse import quote, urlencode

from annotask_jupyter.core import documents, jsonio
from annotask_jupyter.core.errors import AnnotaskError
from annotask_jupyter.core.jsonio import Json
from annotask_jupyter.core.models import Image, Markdown, Ok
from annotask_jupyter.core.operations import Operation, plain_result
from annotask_jupyter.core.project import STORE_NAME

SERVER_FILE = "server.json"
URL_VARIABLE = "ANNOTASK_URL"
"""Where a run finds the server that started it."""


@dataclass(frozen=True)
class Server:
    url: str
    """With the base URL, and no slash at the end."""
    token: str
    root: Path | None = None

    def address(self, path: str, project: Path | None, /, **query: Any) -> str:
        """The URL of `path` under `__annotask/`. It holds no token."""
        if project and self.root and project.is_relative_to(self.root):
            query["project"] = project.relative_to(self.root).as_posix()
        return f"{self.url}/__annotask/{path}" + (f"?{urlencode(query, doseq=True)}" if query else "")

    def call(
        self, declared: Operation, arguments: Json, project: Path | None, timeout: float | None = 90
    ) -> Any:
        from http.client import HTTPException
        from urllib.request import HTTPHandler, HTTPSHandler, OpenerDirector, Request, UnknownHandler

        if not (route := declared.route):
            raise AnnotaskError("not_found", f"{declared.name} has no HTTP route")
        fields = dict(arguments)
        path = route.template.format(
            **{name: quote(str(fields.pop(name)), safe="") for name in route.parameters}
        )
        query = {} if route.has_body else {name: value for name, value in fields.items() if value is not None}
        headers = {"Content-Type": "application/json"} | (
            {"Authorization": f"Bearer {self.token}"} if self.token else {}
        )
        # A server with no login still checks XSRF, by comparing these two.
        headers |= {"Cookie": "_xsrf=00", "X-XSRFToken": "00"}
        # With no proxy and no redirects, the token goes to this server and nowhere else.
        opener = OpenerDirector()
        opener.add_handler(HTTPHandler())
        opener.add_handler(HTTPSHandler())
        opener.add_handler(UnknownHandler())  # for a server on a Unix socket
        try:
            body = jsonio.encode(fields) if route.has_body else None
            request = Request(self.address(path, project, **query), body, headers, method=route.method)
            with opener.open(request, timeout=timeout) as response:
                status, data = response.status, response.read()
        except (OSError, HTTPException, ValueError) as error:
            raise AnnotaskError("server_unreachable", f"Cannot reach {self.url}: {error}") from None
        if status == 200 and declared.output is Image:
            return plain_result(Image(data))
        if status == 200 and declared.output is Markdown:
            return data.decode()
        if status == route.status == 204:
            return plain_result(Ok())
        with suppress(ValueError, KeyError, TypeError):
            reply = jsonio.decode(data)
            if status == route.status:
                return reply
            raise AnnotaskError(reply["error"]["code"], reply["error"]["message"])
        raise AnnotaskError(
            "server_unreachable", f"{self.url} does not run annotask-jupyter (HTTP {status})."
        )


def running_servers() -> dict[int, Server]:
    """By process id, from Jupyter's own records. Only they say where the user's token may be sent."""
    from jupyter_core.paths import jupyter_runtime_dir

    found = {}
    for path in Path(jupyter_runtime_dir()).glob("jpserver-*.json"):
        import psutil

        with suppress(AnnotaskError, OSError, KeyError, TypeError, psutil.Error):
            record = documents.read_json(path)
            # A killed server leaves its record, and its process id may since have been given to another.
            if psutil.Process(record["pid"]).create_time() <= path.stat().st_mtime + 5:
                token = record["token"] or os.environ.get("JUPYTERHUB_API_TOKEN", "")
                found[record["pid"]] = Server(
                    record["url"].rstrip("/"), token, Path(record["root_dir"]).resolve()
                )
    return found


def server_for(folder: Path) -> Server | None:
    """The running server that `server.json` names, else the one whose root is nearest above `folder`."""
    servers = running_servers()
    with suppress(AnnotaskError, KeyError, TypeError):
        return servers[documents.read_json(folder / STORE_NAME / SERVER_FILE)["pid"]]
    above = [server for server in servers.values() if server.root and folder.is_relative_to(server.root)]
    return max(above, key=lambda server: len(str(server.root)), default=None)


def named_server(url: str) -> Server:
    """A server that the user named. ANNOTASK_TOKEN holds its key or token, unless it is one of their own."""
    if not url.startswith(("http://", "https://")):
        raise AnnotaskError("validation_failed", f"server: {url} is not an http or https URL")
    url = url.rstrip("/").removesuffix("/__annotask")
    for server in running_servers().values():
        if server.url.replace("//127.0.0.1:", "//localhost:") == url.replace("//127.0.0.1:", "//localhost:"):
            return Server(server.url, os.environ.get("ANNOTASK_TOKEN", server.token), server.root)
    return Server(url, os.environ.get("ANNOTASK_TOKEN", ""))
