"""A real Jupyter server on loopback, with Jupyter's folders in scratch space."""

import json
import os
import secrets
import signal
import subprocess
import sys
import time
from contextlib import asynccontextmanager
from pathlib import Path
from urllib.parse import quote

import httpx

from tests.support.ports import free_port

# It is plain HTTP, and loading the certificates for each client would take longer than most tests.
LOOPBACK = {"trust_env": False, "verify": False}


def wait_for(condition, what="a condition", timeout=60):
    deadline = time.monotonic() + timeout
    while not (value := condition()):
        assert time.monotonic() < deadline, f"gave up waiting for {what}"
        time.sleep(0.02)
    return value


class JupyterServer:
    """`user` and `agent` are HTTP clients rooted at `__annotask/api/`. `app` is "server" or "lab"."""

    def __init__(self, root, *args, base_url="/user/a/", app="server", python=sys.executable):
        self.root = Path(root)
        self.token = secrets.token_hex(16)
        self._runtime = Path(os.environ["JUPYTER_RUNTIME_DIR"])
        self._runtime.mkdir(parents=True, exist_ok=True)
        self.log = self._runtime / f"{self.token[:8]}.log"
        others = [] if app == "lab" else ["jupyterlab", "jupyter_lsp", "notebook_shim"]
        command = [
            *(python, "-m", "jupyterlab" if app == "lab" else "jupyter_server"),
            *("--no-browser", "--allow-root", "--ip=127.0.0.1", f"--port={free_port()}"),
            f"--ServerApp.root_dir={self.root}",
            f"--ServerApp.base_url={base_url}",
            f"--IdentityProvider.token={self.token}",
            *(f"--ServerApp.jpserver_extensions={name}=False" for name in others),
            *(["--LabApp.news_url=", "--LabApp.extension_manager=readonly"] if app == "lab" else []),
            *(["--LabApp.check_for_updates_class=jupyterlab.NeverCheckForUpdate"] if app == "lab" else []),
            *args,
        ]
        with self.log.open("wb") as log:
            self.process = subprocess.Popen(
                command, cwd=self.root, stdin=subprocess.DEVNULL, stdout=log, stderr=log
            )
        self.url = wait_for(self._answering_url, "the server to start", timeout=120)
        """With the base URL, and a slash at the end."""
        self.api = f"{self.url}__annotask/api/"
        self.user = self.client(self.token)

    def _answering_url(self):
        assert self.process.poll() is None, self.log.read_text()
        try:
            url = json.loads((self._runtime / f"jpserver-{self.process.pid}.json").read_text())["url"]
            return url if httpx.get(f"{url}api", **LOOPBACK).is_success else None
        except (OSError, ValueError, httpx.TransportError):
            return None

    def client(self, token=None, **params):
        headers = {"Authorization": f"Bearer {token}"} if token else {}
        return httpx.Client(base_url=self.api, headers=headers, params=params, timeout=60, **LOOPBACK)

    def agent_key(self, project="."):
        """The project must have been written to: until then it has no server.json."""
        self.user.get("status", params={"project": project})
        return json.loads((self.root / project / ".annotask/server.json").read_text())["token"]

    @property
    def agent(self):
        return self.client(self.agent_key())

    @asynccontextmanager
    async def mcp(self, token=None, project="", **options):
        """The official MCP client, with the agent key unless another token is given."""
        import httpx2
        from mcp import Client
        from mcp.client.streamable_http import streamable_http_client

        headers = {"Authorization": f"Bearer {token or self.agent_key()}"}
        url = f"{self.url}__annotask/mcp?project={quote(project)}"
        async with (
            httpx2.AsyncClient(headers=headers, timeout=90, **LOOPBACK) as http,
            Client(streamable_http_client(url, http_client=http), **options) as client,
        ):
            yield client

    def stop(self):
        self.user.close()
        if self.process.poll() is None:
            self.process.send_signal(signal.SIGTERM)
            try:
                self.process.wait(30)
            finally:
                self.process.kill()

    def __enter__(self):
        return self

    def __exit__(self, *exc_info):
        self.stop()


def failure(response):
    """The status, code and message of a reply, which must have the spec's error shape."""
    body = response.json()
    assert list(body) == ["error"]
    assert list(body["error"]) == ["code", "message"]
    return response.status_code, body["error"]["code"], body["error"]["message"]
