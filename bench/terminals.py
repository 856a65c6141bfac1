"""Our terminals beside Jupyter's own, on one server."""

import json
import os
import statistics
import subprocess
import tempfile
import threading
import time
from collections.abc import Callable
from contextlib import ExitStack, suppress
from functools import partial
from multiprocessing import get_context
from multiprocessing.synchronize import Event
from pathlib import Path

import psutil
from websockets.sync.client import ClientConnection, connect

from bench.servers import Server, acknowledge_at_once, serving
from bench.timing import medians, report

FLOOD_BYTES = 50_000_000
LINE = "a line of a build's log, about as long as most of them are, and no longer"


def _connect(port: int, headers: dict[str, str], path: str) -> ClientConnection:
    url = f"ws://127.0.0.1:{port}/{path}"
    return connect(url, additional_headers=headers, max_size=None, proxy=None, close_timeout=0)


class Shell:
    def __init__(self, server: Server, stack: ExitStack, *, ours: bool) -> None:
        if ours:
            made = json.loads(server.request("POST", "/__annotask/api/terminals", {"agentProvider": "shell"}))
            self.path = f"__annotask/api/terminals/{made['terminalId']}/ws"
        else:
            self.path = f"terminals/websocket/{json.loads(server.request('POST', '/api/terminals'))['name']}"
        self._ours = ours
        self.socket = stack.enter_context(_connect(server.port, server.headers, self.path))
        self.run("true")

    def type(self, data: str) -> None:
        self.socket.send(json.dumps({"type": "input", "data": data} if self._ours else ["stdin", data]))

    def expect(self, text: bytes) -> None:
        while text not in self.socket.recv(60, decode=False)[-400:]:
            pass

    def run(self, command: str) -> None:
        self.type(f"{command}; echo fin'ished'\r")
        self.expect(b"finished")

    def echo(self) -> None:
        self.type("~")
        self.expect(b"~")


def _drain(port: int, headers: dict[str, str], paths: list[str], done: Event) -> None:
    def read(path: str) -> None:
        with suppress(TimeoutError), _connect(port, headers, path) as socket:
            while not done.is_set():
                socket.recv(5, decode=False)

    for path in paths:
        threading.Thread(target=read, args=(path,)).start()


def _bare_pty(folder: str) -> None:
    ours, theirs = os.openpty()
    with subprocess.Popen(["cat", "log"], cwd=folder, stdout=theirs), suppress(OSError):
        os.close(theirs)
        while os.read(ours, 1 << 16):
            pass
    os.close(ours)


def _worst(work: Callable[[], object]) -> float:
    """The 99th percentile, in milliseconds."""
    times = []
    for _ in range(500):
        start = time.perf_counter()
        work()
        times.append(1000 * (time.perf_counter() - start))
        time.sleep(0.005)
    return statistics.quantiles(times, n=100)[98]


def _kernel_round_trip(server: Server, stack: ExitStack) -> Callable[[], None]:
    kernel = json.loads(server.request("POST", "/api/kernels"))["id"]
    socket = stack.enter_context(_connect(server.port, server.headers, f"api/kernels/{kernel}/channels"))

    def round_trip() -> None:
        header = {
            "msg_id": str(time.time_ns()),
            "msg_type": "execute_request",
            "session": "s",
            "version": "5.3",
        }
        request = {"header": header, "parent_header": {}, "metadata": {}, "channel": "shell"}
        socket.send(json.dumps(request | {"content": {"code": "pass", "silent": True}}))
        while json.loads(socket.recv(60))["msg_type"] != "execute_reply":
            acknowledge_at_once(socket.socket)

    round_trip()
    return round_trip


def _crowded(server: Server, typist: Shell, stack: ExitStack) -> None:
    shells = [Shell(server, stack, ours=True) for _ in range(31)]
    round_trip, process = _kernel_round_trip(server, stack), psutil.Process(server.process.pid)
    time.sleep(3)  # their records are still being written and mirrored
    process.cpu_percent()
    time.sleep(5)
    report("The server's CPU with 32 idle terminals", process.cpu_percent(), goal="none", unit="%")
    report("A kernel's round trip with no flood, 99th percentile", _worst(round_trip))
    processes = get_context("spawn")
    paths, done = [shell.path for shell in shells[:4]], processes.Event()
    (reader := processes.Process(target=_drain, args=(server.port, server.headers, paths, done))).start()
    for shell in shells[:4]:
        shell.type(f'yes "{LINE}"\r')
        shell.socket.close()
    time.sleep(2)
    report("An echo, four of 32 terminals flooding, 99th percentile", _worst(typist.echo), goal="20 ms")
    report("A kernel's round trip meanwhile, 99th percentile", _worst(round_trip), goal="20 ms")

    def interrupt() -> float:
        shells[4].type(f'yes "{LINE}"\r')
        for _ in range(50):
            shells[4].socket.recv(decode=False)
        start = time.perf_counter()
        shells[4].type("\x03")
        shells[4].expect(b"\\u001b[?2004h")
        return time.perf_counter() - start

    report("From Ctrl-C to the prompt, in a fifth flood", medians(interrupt, repeats=5)[0], goal="at once")
    done.set()
    reader.join()


def _hooks(server: Server, terminal: Shell) -> None:
    """An agent waits for each of its hooks."""
    path = f"/__annotask/api/hooks/post-tool-use?octogent_session={terminal.path.split('/')[-2]}"
    small, large = ({"tool_name": "Read", "tool_response": "x" * size} for size in (100, 500_000))
    times = medians(
        lambda: server.request("POST", path, small), lambda: server.request("POST", path, large), repeats=100
    )
    report("A hook", times[0])
    report("A hook with 500 kB of a tool's output", times[1])


def run() -> None:
    with tempfile.TemporaryDirectory() as folder, serving(Path(folder)) as server, ExitStack() as stack:
        Path(folder, "log").write_text(f"{LINE}\n" * (FLOOD_BYTES // (len(LINE) + 1)))
        ours, theirs = Shell(server, stack, ours=True), Shell(server, stack, ours=False)
        floods = (partial(ours.run, "cat log"), partial(theirs.run, "cat log"), partial(_bare_pty, folder))
        times = medians(*floods, repeats=5)
        report("50 MB of output, beside Jupyter's terminal", times[0], times[1], "2x")
        report("The same, beside a bare PTY with no server or client", times[0], times[2])
        for shell in (ours, theirs):
            shell.type("stty -icanon; echo re'ady'; cat >/dev/null\r")
            shell.expect(b"ready")
        times = medians(ours.echo, theirs.echo, repeats=1000)
        report("An echo, beside Jupyter's terminal", times[0], times[1], "1x")
        _hooks(server, ours)
        _crowded(server, ours, stack)
