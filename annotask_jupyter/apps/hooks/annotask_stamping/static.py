"""Stamps HTML files that a server sends as they are."""

from __future__ import annotations

import io
import os
import re
from functools import wraps

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

    from . import Hook


def patch_http_server(socketserver: Any, hook: Hook) -> None:
    def on_subclass(handler: Any, /, **options: Any) -> None:
        super(socketserver.BaseRequestHandler, handler).__init_subclass__(**options)
        if handler.__name__ == "SimpleHTTPRequestHandler" and "send_head" in vars(handler):
            _stamp_sent_files(handler, hook)

    socketserver.BaseRequestHandler.__init_subclass__ = classmethod(on_subclass)


def _stamp_sent_files(handler: Any, hook: Hook) -> None:
    original = handler.send_head

    @wraps(original)
    def send_head(self: Any) -> Any:
        # It picks the file and sends its length in one step, so the head is held back.
        connection, self.wfile = self.wfile, io.BytesIO()
        try:
            body = original(self)
        finally:
            head, self.wfile = self.wfile.getvalue(), connection
        if page := _stamped(hook, getattr(body, "name", None)):
            body.close()
            body = io.BytesIO(page)
            head = re.sub(rb"(?<=\nContent-Length: )\d+", b"%d" % len(page), head)
        connection.write(head)
        return body

    handler.send_head = send_head


def patch_werkzeug(utils: Any, hook: Hook) -> None:
    # Before 2.0, Flask sent files itself.
    if not (original := getattr(utils, "send_file", None)):
        return

    @wraps(original)
    def send_file(path_or_file: Any, *args: Any, **kwargs: Any) -> Any:
        response = original(path_or_file, *args, **kwargs)
        if isinstance(path_or_file, (str, os.PathLike)) and _is_whole_page(response):
            path = os.path.join(kwargs.get("_root_path") or "", path_or_file)
            if response.direct_passthrough and (page := _stamped(hook, path)):
                getattr(response.response, "close", lambda: None)()
                response.set_data(page)
        return response

    utils.send_file = send_file


def patch_starlette(responses: Any, hook: Hook) -> None:
    original = responses.FileResponse.__call__

    @wraps(original)
    async def call(self: Any, scope: Any, receive: Any, send: Any) -> Any:
        is_partial = any(name == b"range" for name, _ in scope.get("headers", ()))
        page = not is_partial and _is_whole_page(self) and _stamped(hook, os.fspath(self.path))
        if not page:
            return await original(self, scope, receive, send)
        self.set_stat_headers(os.stat(self.path))
        self.headers["content-length"] = str(len(page))
        self.body = b"" if scope.get("method") == "HEAD" else page
        return await responses.Response.__call__(self, scope, receive, send)

    responses.FileResponse.__call__ = call


def _is_whole_page(response: Any) -> bool:
    """A download is the user's file, to the byte."""
    headers = response.headers
    return bool(
        response.status_code in (200, 404)
        and headers.get("content-type", "").startswith("text/html")
        and not headers.get("content-disposition", "").startswith("attachment")
    )


def _stamped(hook: Hook, path: object) -> bytes | None:
    if not isinstance(path, str) or not path.lower().endswith((".html", ".htm", ".xhtml")):
        return None
    with hook:
        # Here, because most programs that import a server never send a page with it.
        from . import markup, project

        if file := project.project_file(hook.root, path):
            with open(path, "rb") as saved:
                data = saved.read()
            # Stamps are ASCII, so the other bytes can pass through in whatever encoding they have.
            page = markup.stamp_html(data.decode("latin-1"), file, hook.mfe, markup.checksum_of(data))
            return page.encode("latin-1")
    return None
