"""Who is calling, about which project, and whether they may. Every handler of ours starts here."""

import os
import re
from functools import cached_property
from typing import Any
from urllib.parse import urlsplit

from jupyter_core.utils import ensure_async
from jupyter_server.auth import User
from jupyter_server.base.handlers import JupyterHandler
from tornado import web

from annotask_jupyter.core.callers import Call, Caller
from annotask_jupyter.core.errors import AnnotaskError, ErrorCode
from annotask_jupyter.server.projects import SETTING, Projects
from annotask_jupyter.server.visitors import name_of
from annotask_jupyter.workflows import keys

RESOURCE = "annotask"
_LOCAL_HOSTS = ("localhost", "127.0.0.1", "::1")
_SAFE_METHODS = ("GET", "HEAD", "OPTIONS")
_STATUSES: dict[ErrorCode, int] = {
    "unauthorized": 403,
    "forbidden": 403,
    "forbidden_origin": 403,
    "forbidden_host": 403,
    "origin_port_mismatch": 403,
    "permission_exceeds_cap": 403,
    "not_found": 404,
    "method_not_allowed": 405,
    "task_already_running": 409,
    "agent_not_ready": 409,
    "too_many_agents": 503,
    "conflict": 409,
    "damaged_file": 409,
    "kernel_failed": 409,
    "body_too_large": 413,
    "internal_error": 500,
    "server_unreachable": 503,
    "storage_failed": 507,
}


def status_of(error: AnnotaskError) -> int:
    return _STATUSES.get(error.code, 400)


class AccessHandler(JupyterHandler):
    call: Call
    own_origin_only = False

    @property
    def action(self) -> str:
        """What Jupyter's authorizer is asked to allow."""
        return "read" if self.request.method in _SAFE_METHODS else "write"

    @property
    def content_security_policy(self) -> str:
        return "default-src 'none'; frame-ancestors 'none'"

    async def admit(self) -> None:
        """Set `call`, or raise."""
        self.current_user = self._jupyter_current_user = None
        self.set_header("Cache-Control", "no-store")
        if not self.check_host():
            raise AnnotaskError("forbidden_host", f"Host: this server does not answer as {self.request.host}")
        self.set_cors_headers()
        if self.request.method == "OPTIONS":
            return
        writes = self.request.method not in _SAFE_METHODS or "Upgrade" in self.request.headers
        if writes and not self._origin_is(local=True):
            raise AnnotaskError("forbidden_origin", f"Origin: {self.get_origin()} is not local")
        if self.own_origin_only and not self._origin_is(local=False):
            message = (
                f"Origin: only this server's own pages may start or stop agents, not {self.get_origin()}"
            )
            raise AnnotaskError("origin_port_mismatch", message)
        projects: Projects = self.settings[SETTING]
        name = self.get_query_argument("project", "", strip=False)
        key = self.request.headers.get("Authorization", "").partition(" ")[2].strip()
        if not key.startswith(keys.PREFIX):
            await self._admit_user()
            projects.address.learn(self.request)
            # On a hub, each guest who opens a terminal or a kernel has the server's own token too.
            person = "" if key and key == self.identity_provider.token else name_of(self.current_user)
            self.call = Call(await projects.named(name), Caller("user", person=person))
        elif not (call := await projects.opened_by(key)):
            raise AnnotaskError("unauthorized", "Authorization: this server does not know that agent key")
        elif name and not await projects.is_name_of(name, call.project):
            raise AnnotaskError("forbidden", "project: this agent key is for another project")
        else:
            self.current_user = self._jupyter_current_user = User("annotask-agent")
            self.call = call

    async def _admit_user(self) -> None:
        try:
            await JupyterHandler.prepare(self, _redirect_to_login=False)
        except web.HTTPError as error:
            if self.current_user:
                self._require_own_origin()
                raise AnnotaskError("forbidden", f"X-XSRFToken: {error.log_message or 'is wrong'}") from None
        if not self.current_user:
            message = "Authorization: log in to Jupyter, or send the token in .annotask/server.json as Bearer"
            raise AnnotaskError("unauthorized", message)
        if not self.token_authenticated:
            self._require_own_origin()
        if not await ensure_async(
            self.authorizer.is_authorized(self, self.current_user, self.action, RESOURCE)
        ):
            raise AnnotaskError("forbidden", f"You may not {self.action} {RESOURCE} on this server.")

    def _require_own_origin(self) -> None:
        # Cookies ignore ports, so the browser sends the user's login with any local app's requests.
        if not self._origin_is(local=False):
            raise AnnotaskError("forbidden_origin", f"Origin: {self.get_origin()} cannot use Jupyter's login")

    def _origin_is(self, *, local: bool) -> bool:
        """Whether the request is from no page, from this server's, or, with `local`, from this machine."""
        if (origin := self.get_origin()) is None:
            return True
        try:
            parts = urlsplit(origin.lower())
        except ValueError:
            return False
        own = parts.netloc == self.request.host.lower() or origin == self.allow_origin != "*"
        if pattern := None if self.allow_origin else self.allow_origin_pat:
            # Like `*`, a pattern that fits any site does not name one of ours.
            own |= bool(re.fullmatch(pattern, origin) and not re.fullmatch(pattern, "https://any.invalid"))
        return own or (local and parts.hostname in _LOCAL_HOSTS)

    def check_host(self) -> bool:
        return self._host_is_ours

    @cached_property
    def _host_is_ours(self) -> bool:
        allowed = os.environ.get("ANNOTASK_ALLOWED_HOSTS", "").lower().replace(" ", "").split(",")
        return self.request.host_name in filter(None, allowed) or super().check_host()

    def set_cors_headers(self) -> None:
        """Local pages may call us with a token. No other origin ever gets the user's login."""
        if (origin := self.get_origin()) and self._origin_is(local=True):
            self.set_header("Access-Control-Allow-Origin", origin)
            self.set_header("Access-Control-Allow-Headers", "authorization, content-type, last-event-id")
            self.set_header("Access-Control-Allow-Methods", "GET, POST, PUT, PATCH, DELETE")
            self.set_header("Vary", "Origin")

    def set_secure_cookie(self, *args: Any, **kwargs: Any) -> None:
        """A call to the API with a token is not a login, so it gets no login cookie."""

    def log_exception(self, *exc_info: Any) -> None:
        if not isinstance(exc_info[1], AnnotaskError):
            super().log_exception(*exc_info)

    def write_error(self, status_code: int, **kwargs: Any) -> None:
        error = kwargs.get("exc_info", (None, None))[1]
        if not isinstance(error, AnnotaskError):
            if status_code in (404, 405):
                error = self.no_such_route()
            elif isinstance(error, web.HTTPError) and status_code < 500:
                error = AnnotaskError(
                    "validation_failed", f"request: {error.get_message() or 'is malformed'}"
                )
            else:
                error = AnnotaskError(
                    "internal_error", "This is a fault in annotask-jupyter; see Jupyter's log."
                )
        self.set_status(status_of(error))
        self.set_header("Cache-Control", "no-store")
        self.set_cors_headers()
        self.finish(error.envelope())

    def no_such_route(self) -> AnnotaskError:
        return AnnotaskError(
            "not_found", f"There is no route {self.request.method} {self.request.path[:200]}"
        )
