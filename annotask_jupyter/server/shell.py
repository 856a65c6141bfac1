"""The standalone page at `__annotask/`, and the scripts and styles it loads."""

import re
from pathlib import Path
from typing import Any

from jupyter_server.auth.decorator import allow_unauthenticated, authorized
from jupyter_server.base.handlers import JupyterHandler
from tornado import web

STATIC = Path(__file__).parent.parent / "static"

# Its links are relative, so it works under any base URL.
_PAGE = """<!doctype html>
<html lang="en">
<meta charset="utf-8">
<meta name="viewport" content="width=device-width, initial-scale=1">
<title>Annotask</title>
<link rel="icon" href="static/icon.svg">
<link rel="stylesheet" href="static/shell.css">
{preloads}
<script type="module" src="static/shell.js"></script>
<body></body>
</html>
"""


def _page() -> str:
    """It names the chunks that shell.js imports, so that the browser fetches them alongside it."""
    chunks = re.findall(rb'from"\./(chunk-\w+\.js)"', (STATIC / "shell.js").read_bytes())
    links = (f'<link rel="modulepreload" href="static/{chunk.decode()}">' for chunk in chunks)
    return _PAGE.format(preloads="".join(links))


class ShellPage(JupyterHandler):
    auth_resource = "annotask"

    @property
    def content_security_policy(self) -> str:
        # The shell probes the port of an app's proxy. A policy cannot name an IPv6 host.
        probed = {"localhost": "localhost", "127.0.0.1": "127.0.0.1", "[::1]": "*"}.get(
            self.request.host_name
        )
        rules = (
            "default-src 'none'",
            "script-src 'self'",
            "style-src 'self'",
            "img-src 'self' data:",
            f"connect-src 'self' http://{probed}:*" if probed else "connect-src 'self'",
            # An app's proxy may be on another port or host, and its links may lead the frame anywhere.
            "frame-src http: https:",
            "base-uri 'none'",
            "form-action 'none'",
            "frame-ancestors 'none'",
        )
        return "; ".join(rules)

    @web.authenticated
    @authorized
    def get(self) -> None:
        self.xsrf_token  # noqa: B018 - reading it sets the cookie that the page sends back
        # The address may hold a token.
        self.set_header("Referrer-Policy", "same-origin")
        self.set_header("Cache-Control", "no-store")
        self.finish(_page())


class ShellFile(web.StaticFileHandler):
    """The package's own built files. They need no login: a hub would refuse a script's request for one."""

    @allow_unauthenticated
    async def get(self, path: str, include_body: bool = True) -> None:
        await super().get(path, include_body)

    def set_extra_headers(self, path: str) -> None:
        # A chunk is named after its content. The icon is asked for again whenever the address changes.
        is_lasting = path.startswith("chunk-") or path.endswith(".svg")
        self.set_header("Cache-Control", "max-age=604800, immutable" if is_lasting else "no-cache")
        self.set_header("X-Content-Type-Options", "nosniff")


HANDLERS: list[tuple[Any, ...]] = [
    ("", ShellPage),
    (r"static/([\w-]+\.(?:js|css|svg))", ShellFile, {"path": str(STATIC)}),
]
