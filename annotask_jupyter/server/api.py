"""HTTP routes for the registry's operations. This parses and formats; it holds no rules."""

import re
from contextlib import suppress
from datetime import UTC, datetime
from typing import Any

from jupyter_server.auth.decorator import allow_unauthenticated
from jupyter_server.base.handlers import JupyterHandler
from tornado.iostream import StreamClosedError

from annotask_jupyter.core import jsonio
from annotask_jupyter.core.errors import AnnotaskError
from annotask_jupyter.core.jsonio import Json
from annotask_jupyter.core.models import Image, Markdown, OpenModel, Stored
from annotask_jupyter.core.operations import Operation, encode_result
from annotask_jupyter.server.bodies import BodyHandler
from annotask_jupyter.workflows.registry import OPERATIONS

_JUPYTERS_PARAMETERS = ("project", "token", "_xsrf")

_PART_BYTES = 2 * 1024 * 1024


def routes() -> list[tuple[str, type[BodyHandler], Json]]:
    by_path: dict[str, dict[str, Operation]] = {}
    for declared in OPERATIONS:
        if declared.route:
            by_path.setdefault(declared.route.template, {})[declared.route.method] = declared
    # A fixed path must be tried before a template that would also match it.
    return [
        (
            re.sub(r"\\\{(\w+)\\\}", r"(?P<\1>[^/]+)", re.escape(path)),
            OperationHandler,
            {"operations": methods},
        )
        for path, methods in sorted(by_path.items(), key=lambda item: item[0].count("{"))
    ]


def parse_body(body: bytes) -> Json:
    try:
        value = jsonio.decode(body or b"{}")
    except ValueError as problem:
        if "recursion limit" in str(problem):
            raise AnnotaskError(
                "validation_failed", f"body: nested deeper than {jsonio.MAX_DEPTH} levels"
            ) from None
        raise AnnotaskError("invalid_json", f"body: {problem}") from None
    if not isinstance(value, dict):
        raise AnnotaskError("body_not_object", "body: must be a JSON object")
    return value


def _clamp(text: str, limits: list[Any]) -> str | int:
    """Upstream's routes pull a number into range, where its tools refuse it."""
    with suppress(ValueError):
        for limit in limits:
            if hasattr(limit, "ge") and int(text) < limit.ge:
                return int(limit.ge)
            if hasattr(limit, "le") and int(text) > limit.le:
                return int(limit.le)
    return text


class _MarkdownReply(Stored[Markdown]):
    pass


def _sendable(result: Any) -> Image | Stored[Any]:
    if isinstance(result, Image | Stored):
        return result
    return _MarkdownReply(result.encode()) if isinstance(result, Markdown) else Stored(encode_result(result))


class OperationHandler(BodyHandler):
    def initialize(self, operations: dict[str, Operation]) -> None:
        self._routes = [declared.route for declared in operations.values() if declared.route]
        self._operation = operations.get(self.request.method or "")
        self.own_origin_only = bool(self._operation and self._operation.own_origin)
        if self._operation and self._operation.route:
            self.max_body_bytes = self._operation.route.max_body_bytes

    @property
    def action(self) -> str:
        return "execute" if self._operation and self._operation.executes else super().action

    @allow_unauthenticated
    def options(self, *args: Any, **kwargs: Any) -> None:
        """Annotask answers a preflight with 200, and Octogent with 204."""
        if not self._refused and any(route.is_octogents for route in self._routes):
            self.set_status(204)

    def no_such_route(self) -> AnnotaskError:
        """Annotask answers a wrong method with 404, and Octogent with 405."""
        if not any(route.is_octogents for route in self._routes):
            return super().no_such_route()
        return AnnotaskError("method_not_allowed", f"method: this route takes {self._methods()}")

    def write_error(self, status_code: int, **kwargs: Any) -> None:
        if not self._operation and self._routes:
            self.set_header("Allow", self._methods())
        super().write_error(status_code, **kwargs)

    def _methods(self) -> str:
        return ", ".join(route.method for route in self._routes)

    async def respond(self, **path: str) -> None:
        if not (declared := self._operation) or not (route := declared.route):
            raise self.no_such_route()
        declared.admit(self.call.caller)
        if self.request.method != "GET":
            self.settings["api_last_activity"] = datetime.now(UTC)  # so that a hub does not cull the server

        if route.session_field and (terminal_id := self._named_terminal()):
            path[route.session_field] = terminal_id

        def parse() -> Any:
            return declared.parse((parse_body(self.body) if route.has_body else self._query(declared)) | path)

        reply = await declared.serve(self.call, parse, _sendable)
        self.set_status(route.status)
        if isinstance(reply, Image):
            self.set_header("Content-Type", reply.mime_type)
            self.set_header("Cache-Control", "private, max-age=3600" if "filename" in path else "no-store")
        elif isinstance(reply, _MarkdownReply) or declared.output is Markdown:
            self.set_header("Content-Type", "text/markdown; charset=utf-8")
        else:
            self.set_header("Content-Type", "application/json")
            if reply.etag:
                self.set_header("Etag", f'W/"{reply.etag}"')
                if self.check_etag_header():
                    self.set_status(304)
        await self._finish_with(b"" if self.get_status() in (204, 304) else reply.data)

    async def _finish_with(self, data: bytes) -> None:
        """A long reply goes in parts, since copying it whole would hold up the event loop."""
        if len(data) > _PART_BYTES:
            self.set_header("Content-Length", len(data))
            with suppress(StreamClosedError):
                for start in range(0, len(data), _PART_BYTES):
                    self.write(data[start : start + _PART_BYTES])
                    await self.flush()
            data = b""
        self.finish(data or None)

    def compute_etag(self) -> None:
        """Hashing each reply would hold up the event loop. Those worth caching bring their own tag."""

    def _named_terminal(self) -> str:
        return self.request.headers.get("X-Octogent-Session") or self.get_query_argument(
            "octogent_session", ""
        )

    def _query(self, declared: Operation) -> Json:
        fields, is_open = declared.input.model_fields, issubclass(declared.input, OpenModel)
        return {
            name: _clamp(text, fields[name].metadata if name in fields else [])
            for name in self.request.query_arguments
            if name in fields or (is_open and name not in _JUPYTERS_PARAMETERS)
            if (text := self.get_query_argument(name, strip=False))
        }


class AddSlash(JupyterHandler):
    @allow_unauthenticated
    def get(self) -> None:
        query = f"?{self.request.query}" if self.request.query else ""
        self.redirect(f"{self.base_url}__annotask/{query}")
