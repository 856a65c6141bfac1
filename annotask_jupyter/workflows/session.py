"""Runs operations from outside the server: for the Python API, the CLI and a widget's comm."""

import os
from contextlib import suppress
from dataclasses import replace
from pathlib import Path
from typing import Any

from annotask_jupyter.agents.provider import KEY_VARIABLE
from annotask_jupyter.core import jsonio
from annotask_jupyter.core.callers import AGENT, USER, Caller
from annotask_jupyter.core.errors import AnnotaskError
from annotask_jupyter.core.operations import Call, Operation, plain_result
from annotask_jupyter.core.project import nearest_project
from annotask_jupyter.workflows import keys
from annotask_jupyter.workflows.lookup import BY_NAME
from annotask_jupyter.workflows.projects import open_project
from annotask_jupyter.workflows.remote import URL_VARIABLE, Server, named_server, server_for


def default_root() -> Path:
    """ANNOTASK_ROOT, else the project that JupyterLab would choose for the current folder."""
    if named := os.environ.get("ANNOTASK_ROOT"):
        return Path(named)
    here = Path.cwd().resolve()
    nearest = nearest_project(here)
    if nearest == here or not (server := server_for(here)):
        return nearest or here
    if nearest and server.root and nearest.is_relative_to(server.root):
        return nearest
    # The server cannot reach above its root, and only it knows its default project.
    with suppress(AnnotaskError):
        return Path(server.call(BY_NAME["projects.locate"], {"path": str(here)}, None, timeout=30)["root"])
    return nearest or here


class Session:
    """Store operations run in this process. Live ones go to the server; all do, if `server` is a URL.

    Inside a run the caller is that run's agent, and every write goes to the server, which knows its rights.
    """

    def __init__(
        self, root: str | os.PathLike[str] | None = None, caller: Caller = USER, server: str | None = None
    ) -> None:
        folder = default_root() if root is None else Path(root).expanduser()
        if not folder.is_dir():
            raise AnnotaskError("not_found", f"root: {folder} is not a folder")
        self.project = open_project(folder)
        self._run_key = os.environ.get(KEY_VARIABLE, "")
        self.caller = AGENT if self._run_key and caller.role == "user" else caller
        self._named = named_server(server) if server else None

    def server(self) -> Server:
        """The server that holds this project, with the token or key that fits our caller."""
        if self._run_key:
            own = default_root().resolve()
            if own not in (self.project.root, self.project.main.root):
                raise AnnotaskError("forbidden", f"root: this run may work only in {own}")
            return Server(os.environ.get(URL_VARIABLE, ""), self._run_key)
        server = self._named or server_for(self.project.main.root)
        if server is None:
            raise AnnotaskError(
                "server_unreachable",
                f"This needs a Jupyter server, and none is running for {self.project.root}."
                " Start `jupyter lab` in that folder or one above it.",
            )
        if self.caller.role == "agent" and not server.token.startswith(keys.PREFIX):
            return replace(server, token=keys.agent_key(self.project))
        return server

    def shell_url(self, **query: str) -> str:
        """The address at which a person opens this project. On a hub it is not the one that we call."""
        server = self.server()
        public = server.call(BY_NAME["login"], {}, self.project.main.root)["url"]
        return replace(server, url=public).address("", self.project.main.root, **query)

    def goes_to_server(self, declared: Operation) -> bool:
        # Only the server knows which worktree a terminal's key opens.
        if self._run_key and (declared.writes or (declared.route and "OCTOGENT_SESSION_ID" in os.environ)):
            return True
        # Without a run's key, the server would take the call to be about the user's own folder.
        prefers = (declared.runs_code or declared.prefers_server) and (
            self._run_key or not self.project.worktree_id
        )
        return bool(declared.live or self._named or (prefers and server_for(self.project.main.root)))

    def call(self, name: str, /, **arguments: Any) -> Any:
        """Run an operation. The result is what an HTTP client would get, parsed."""
        if not (declared := BY_NAME.get(name)):
            raise AnnotaskError("not_found", f"There is no operation {name}")
        args = declared.parse(arguments := jsonio.as_json(arguments))
        if self.goes_to_server(declared):
            timeout = None if declared.runs_code else 90
            return self.server().call(declared, arguments, self.project.main.root, timeout)
        call, had_store = Call(self.project, self.caller), self.project.store.is_dir()
        if declared.is_async:
            import asyncio
            from concurrent.futures import ThreadPoolExecutor

            # A kernel's own loop is already running in this thread.
            with ThreadPoolExecutor(1) as thread:
                result = thread.submit(asyncio.run, declared.serve(call, lambda: args, plain_result)).result()
        else:
            result = plain_result(declared.invoke(call, args))
        if not had_store and self.project.store.is_dir():
            self._tell_server()
        return result

    def close(self) -> None:
        self.project.main.close()

    def _tell_server(self) -> None:
        """Any request makes the server write `server.json` into a new store, where agents look for it."""
        with suppress(AnnotaskError):
            self.server().call(BY_NAME["status"], {}, self.project.root, timeout=10)
