"""The schemas that the project's running apps serve. Only an app's own port is asked."""

import asyncio
import marshal
import tempfile
import threading
import time
from pathlib import Path
from typing import TYPE_CHECKING

from annotask_jupyter.apps.manager import Apps
from annotask_jupyter.apps.ports import Address
from annotask_jupyter.codebase.facts.reading import MAX_DATA_BYTES
from annotask_jupyter.codebase.index.view import Code
from annotask_jupyter.codebase.index.workers import Workers
from annotask_jupyter.codebase.schemas.catalog import Schemas
from annotask_jupyter.core.errors import AnnotaskError
from annotask_jupyter.core.jsonio import Json
from annotask_jupyter.core.project import Project

if TYPE_CHECKING:
    import aiohttp

UPDATED = "schemas:updated"
OPENAPI_PATHS = (
    *("/openapi.json", "/api/openapi.json", "/api/v1/openapi.json", "/openapi.yaml", "/swagger.json"),
    *("/api/schema/", "/api-docs", "/v3/api-docs", "/swagger/v1/swagger.json"),
)
GRAPHQL_PATHS = ("/graphql", "/api/graphql")
REQUEST_SECONDS = 5.0
WAIT_SECONDS = 1.0
"""How long a query waits for the apps. What comes later is announced, and is in the next answer."""
FRESH_SECONDS, SEARCH_SECONDS = 2.0, 60.0
"""How long a schema is trusted, and the least time between searches, which put 404s in the app's log."""


def _introspection() -> Json:
    from graphql import get_introspection_query

    return {"query": get_introspection_query()}


def _facts(body: bytes) -> Json:
    """Parsed as the index parses a file, in another process: a large one would hold up Jupyter's loop."""
    name = "schema.json" if body.lstrip(b"\xef\xbb\xbf \t\r\n").startswith(b"{") else "schema.yaml"
    found, workers = [], Workers()
    with tempfile.TemporaryDirectory() as folder:
        (file := Path(folder, name)).write_bytes(body)
        try:
            workers.read([(str(file), name)], lambda _, facts: found.append(facts))
        finally:
            workers.close()
    return marshal.loads(found[0]) if found[0] else {}


class _AskedApp:
    def __init__(self, project: Project, address: Address, is_ours: bool) -> None:
        self.address = address
        self.facts: dict[str, Json] = {}
        """By path."""
        self._events, self._is_ours = project.events, is_ours
        self._bodies: dict[str, bytes] = {}
        self._thread: threading.Thread | None = None
        self._asked_at = self._searched_at = float("-inf")
        self._asked_for = self._searched_for = 0
        self._is_slow = False

    def refresh(self, code: Code) -> None:
        now, version = time.monotonic(), code.scanned_at
        if self._thread and self._thread.is_alive():
            return
        searches = version != self._searched_for and now - self._searched_at > SEARCH_SECONDS
        if searches or (self.facts and (version != self._asked_for or now - self._asked_at > FRESH_SECONDS)):
            self._asked_at, self._asked_for = now, version
            if searches:
                self._searched_at, self._searched_for = now, version
            self._thread = threading.Thread(
                target=self._ask, args=(searches,), name="annotask-schemas", daemon=True
            )
            self._thread.start()

    def wait(self) -> None:
        """An app that was slow the last time is not waited for."""
        if self._thread and not self._is_slow:
            self._thread.join(max(0, self._asked_at + WAIT_SECONDS - time.monotonic()))

    def _ask(self, searches: bool) -> None:
        import aiohttp  # slow, and most servers never show an app

        before = self.facts
        try:
            asyncio.run(self._ask_paths(searches))
            self._is_slow = time.monotonic() - self._asked_at > WAIT_SECONDS and not searches
        except (TimeoutError, OSError, AnnotaskError, aiohttp.ClientError):
            # It may be reloading, so what it said last is kept, and a search is tried again.
            self._is_slow = time.monotonic() - self._asked_at > WAIT_SECONDS
            if searches:
                self._searched_for = 0
                self._searched_at = time.monotonic() - SEARCH_SECONDS + REQUEST_SECONDS
        if self.facts is not before:
            self._events.emit(UPDATED, {"port": self.address.port})

    async def _ask_paths(self, searches: bool) -> None:
        import aiohttp

        async with aiohttp.ClientSession(
            f"http://{self.address.authority}",
            headers={
                "Host": f"localhost:{self.address.port}",
                "Accept": "application/json, */*;q=0.5",
                "Accept-Encoding": "identity",
            },
            timeout=aiohttp.ClientTimeout(total=REQUEST_SECONDS),
            cookie_jar=aiohttp.DummyCookieJar(),
            auto_decompress=False,
        ) as session:
            for paths in (OPENAPI_PATHS, GRAPHQL_PATHS):
                for path in [path for path in paths if path in self.facts] or (paths if searches else ()):
                    if self._keep(path, await self._fetch(session, path)):
                        break

    async def _fetch(self, session: "aiohttp.ClientSession", path: str) -> bytes:
        """Empty for anything but a plain answer. It stops just past the size limit."""
        method, sent = ("POST", _introspection()) if path in GRAPHQL_PATHS else ("GET", None)
        async with session.request(method, path, json=sent, allow_redirects=False) as response:
            body = bytearray()
            if response.status == 200 and "html" not in response.content_type:
                while len(body) <= MAX_DATA_BYTES and (chunk := await response.content.readany()):
                    body += chunk
            return bytes(body)

    def _keep(self, path: str, body: bytes) -> bool:
        if body != self._bodies.get(path, b""):
            self._bodies[path] = body
            is_cued = any(cue in body for cue in (b"openapi", b"swagger", b"__schema"))
            others = {known: facts for known, facts in self.facts.items() if known != path}
            facts = _facts(body) if is_cued else {}
            if facts or path in self.facts:
                self.facts = others | ({path: facts | {"in_repo": self._is_ours}} if facts else {})
        return path in self.facts


class AppSchemas:
    def __init__(self, project: Project) -> None:
        self._project = project
        self._asked: dict[tuple[str, Address], _AskedApp] = {}
        self._guard = threading.Lock()

    def ask(self, code: Code) -> dict[str, Json]:
        """The facts of each schema, by its address. Nothing is fetched until somebody wants to know."""
        with self._guard:
            asked = self._asked = {
                (app.id, address): self._asked.get((app.id, address))
                or _AskedApp(self._project, address, app.command is not None)
                for app, address in self._project.service(Apps).listening()
            }
            for one in asked.values():
                one.refresh(code)
        for one in asked.values():
            one.wait()
        return {
            f"http://localhost:{one.address.port}{path}": facts
            for one in asked.values()
            for path, facts in one.facts.items()
        }


def install(project: Project) -> None:
    project.service(Schemas).ask_apps = project.service(AppSchemas).ask
