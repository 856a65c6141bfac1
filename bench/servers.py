"""The two servers under test, each on a scratch project with the same tasks."""

import json
import os
import secrets
import socket
import subprocess
import sys
import tempfile
import time
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, field
from http.client import HTTPConnection
from pathlib import Path
from typing import Any

from tests.support.ports import free_port

PEER_SCRIPT = """
const [module, projectRoot, port] = process.argv.slice(1);
import(module).then((peer) => peer.startStandaloneServer({ projectRoot, port: Number(port) }));
"""


def built_peer() -> Path | None:
    """Upstream Annotask's folder, if one is named."""
    return Path(os.environ["ANNOTASK_PEER"]).resolve() if os.environ.get("ANNOTASK_PEER") else None


def task_id(index: int) -> str:
    return f"task-1700000000000-{index:05}"


def seed(root: Path, count: int) -> None:
    """Tasks of about 1 KB, in upstream's file."""
    tasks = [
        {
            "id": task_id(index),
            "type": "annotation",
            "status": "pending",
            "createdAt": 1,
            "updatedAt": 1,
            "description": secrets.token_hex(150),
            "file": f"src/page{index % 40}.html",
            "line": index % 90 + 1,
            "route": f"/page/{index % 40}",
            "viewport": {"width": 1280, "height": 800},
            "context": {
                "element_tag": "button",
                "element_classes": "cta",
                "element_text": secrets.token_hex(200),
            },
            "visual": {"kind": "pin", "annotationId": secrets.token_hex(8), "x": index, "y": 20},
        }
        for index in range(count)
    ]
    (root / ".annotask").mkdir()
    (root / ".annotask/tasks.json").write_text(json.dumps({"version": "1.0", "tasks": tasks}, indent=2))


def acknowledge_at_once(connection: socket.socket) -> None:
    """Call it after each message from a kernel's WebSocket, on which Jupyter leaves Nagle's algorithm on.

    Each small message then waits for the last one's acknowledgement, which Linux delays by 40 ms.
    """
    if hasattr(socket, "TCP_QUICKACK"):
        connection.setsockopt(socket.IPPROTO_TCP, socket.TCP_QUICKACK, 1)


@dataclass
class Server:
    root: Path
    port: int
    process: subprocess.Popen[bytes]
    headers: dict[str, str] = field(default_factory=dict)

    def __post_init__(self) -> None:
        self._connection = HTTPConnection("127.0.0.1", self.port)

    def request(self, method: str, path: str, body: Any = None, **headers: str) -> bytes:
        headers |= {"Content-Type": "application/json", "Accept": "application/json", **self.headers}
        self._connection.request(method, path, json.dumps(body).encode() if body else None, headers)
        response = self._connection.getresponse()
        data = response.read()
        if response.status >= 300:
            raise RuntimeError(f"{method} {path}: {response.status} {data[:200]!r}")
        return data

    def reconnect(self) -> None:
        """Node drops a connection that has been idle for five seconds."""
        self._connection.close()

    def wait(self) -> None:
        for _ in range(600):
            try:
                self.request("GET", "/__annotask/api/tasks")
                return
            except OSError:
                self.reconnect()
                time.sleep(0.1)
        raise RuntimeError("the server did not start")


@contextmanager
def serving(root: Path, peer: Path | None = None, *, flags: Sequence[str] = ()) -> Iterator[Server]:
    token = secrets.token_hex(16)
    port = free_port()
    if peer:
        command = ["node", "-e", PEER_SCRIPT, (peer / "dist/standalone.js").as_uri(), str(root), str(port)]
    else:
        command = [sys.executable, "-m", "jupyter_server", "--allow-root", "--ip=127.0.0.1", f"--port={port}"]
        command += flags
    environment, quiet = os.environ | ({} if peer else {"JUPYTER_TOKEN": token}), subprocess.DEVNULL
    process = subprocess.Popen(command, cwd=root, env=environment, stdin=quiet, stdout=quiet, stderr=quiet)
    try:
        server = Server(root, port, process, {} if peer else {"Authorization": f"token {token}"})
        server.wait()
        yield server
    finally:
        process.terminate()
        process.wait()


@contextmanager
def running(count: int, peer: Path | None = None) -> Iterator[Server]:
    with tempfile.TemporaryDirectory() as folder:
        seed(Path(folder), count)
        with serving(Path(folder), peer) as server:
            yield server
