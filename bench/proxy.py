"""Both mounts beside jupyter-server-proxy, all in front of one Vite server. Alone: python -m bench.proxy"""

import asyncio
import json
import os
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable, Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack, closing, contextmanager
from dataclasses import dataclass
from functools import cache, partial
from http.client import HTTPConnection, HTTPResponse
from pathlib import Path
from unittest.mock import patch

import psutil
from playwright.sync_api import sync_playwright

from annotask_jupyter.apps.ports import answering
from bench.servers import Server, running
from bench.timing import medians, report
from tests.browser.studio import system_chromium
from tests.support.ports import free_port

MODULES = 500
CONNECTIONS = 6
"""As many as a browser opens to one host."""
REPORT = "fetch(`took?${performance.now()}`)"
VITE_CONFIG = """
const megabyte = Buffer.alloc(1e6, 'x');
async function download(request, response) {
  response.writeHead(200, { 'Content-Type': 'application/octet-stream', 'Content-Length': 1e8 });
  for (let sent = 0; sent < 100; sent++) await new Promise((done) => response.write(megabyte, done));
  response.end();
}
function stream(request, response) {
  response.writeHead(200, { 'Content-Type': 'text/plain' }).write('first');
  setTimeout(() => response.end('last'), 300);
}
let waiting;
function took({ url }, response) {
  if (!url.includes('?')) return void (waiting = response);
  waiting.end(url.split('?')[1]);
  response.end();
}
const configureServer = ({ config, middlewares }) =>
  [download, stream, took].forEach((serve) => middlewares.use(config.base + serve.name, serve));
export default { plugins: [{ name: 'bench', configureServer }] };
"""


@dataclass
class Way:
    """How a logged-in browser reaches the app's first page."""

    server: Server
    port: int
    path: str
    cookies: str
    page_url: str
    closed_port: int = 1
    """The browser cannot reach it, as behind a hub."""

    @contextmanager
    def get(self, name: str) -> Iterator[HTTPResponse]:
        with closing(HTTPConnection("127.0.0.1", self.port, timeout=120)) as connection:
            connection.request("GET", self.path + name, headers={"Cookie": self.cookies})
            response = connection.getresponse()
            assert response.status == 200, response.read()
            yield response


@contextmanager
def _vite(folder: Path) -> Iterator[tuple[int, str]]:
    """Its port and base path. The peer can show Vite only under a base path, so all sides get that one."""
    for index in range(MODULES):
        children = range(index * 8 + 1, min(index * 8 + 9, MODULES))
        imports = "".join(f"import './m{child}.js';\n" for child in children)
        code = "".join(f"export const f{line} = (x) => x * {line} + {index};\n" for line in range(30))
        (folder / f"m{index}.js").write_text(imports + code + ("" if index else REPORT))
    (folder / "index.html").write_text('<!doctype html><script type="module" src="/m0.js"></script>')
    (folder / "vite.config.mjs").write_text(VITE_CONFIG)
    install = ["npm", "install", "--prefix", str(folder), "--ignore-scripts", "--no-audit", "vite@8"]
    subprocess.run(install, check=True, capture_output=True)
    port = free_port()
    base = f"/proxy/absolute/{port}/"
    command = [
        "node",
        "node_modules/vite/bin/vite.js",
        "--host=127.0.0.1",
        f"--port={port}",
        f"--base={base}",
    ]
    with subprocess.Popen(command, cwd=folder, stdin=subprocess.PIPE, stdout=subprocess.DEVNULL) as vite:
        try:
            while not answering(port):
                assert vite.poll() is None, "Vite did not start"
                time.sleep(0.1)
            yield port, base
        finally:
            vite.terminate()


def _cookies_from(port: int, path: str, **headers: str) -> str:
    with closing(HTTPConnection("127.0.0.1", port)) as connection:
        connection.request("GET", path, headers=headers)
        cookies = connection.getresponse().headers.get_all("Set-Cookie", [])
    return "; ".join(cookie.partition(";")[0] for cookie in cookies)


def _token(server: Server) -> str:
    return server.headers["Authorization"].removeprefix("token ")


def _ours(server: Server, mount: str, app_port: int, base: str) -> Way:
    app_id = json.loads(server.request("POST", "/__annotask/api/apps", {"port": app_port}))["id"]
    app, origin = f"/__annotask/api/apps/{app_id}", f"http://127.0.0.1:{server.port}"
    server.request("PUT", f"{app}/consent", {"allow": True})
    ticket = json.loads(server.request("POST", f"{app}/ticket", {"origin": origin, "mount": mount}))
    port = ticket["port"] if mount == "port" else server.port
    login = _cookies_from(server.port, f"/api/me?token={_token(server)}")
    cookies = f"{login}; {_cookies_from(port, ticket['path'], Cookie=login)}"
    shell = f"http://localhost:{server.port}/__annotask/?app={app_id}&route={base}&token={_token(server)}"
    return Way(
        server, port, ticket["prefix"] + base, cookies, shell, ticket["port"] if mount == "prefix" else 1
    )


@contextmanager
def _peer(folder: Path, base: str) -> Iterator[Way]:
    """It is installed apart, since it would add routes to every other server."""
    install = [sys.executable, "-m", "uv", "pip", "install", "--python", sys.executable, "--no-deps"]
    packages = ["--target", str(folder), "jupyter-server-proxy==4.*", "simpervisor"]
    subprocess.run([*install, *packages], check=True, capture_output=True)
    with ExitStack() as stack:
        with patch.dict(os.environ, PYTHONPATH=str(folder), JUPYTER_CONFIG_PATH=str(folder / "etc/jupyter")):
            server = stack.enter_context(running(0))
        login = _cookies_from(server.port, f"/api/me?token={_token(server)}")
        yield Way(
            server, server.port, base, login, f"http://localhost:{server.port}{base}?token={_token(server)}"
        )


def _fetch_modules(way: Way) -> None:
    """With a client that costs next to nothing, so that the time is the proxy's and Vite's."""

    async def fetch(indexes: range) -> None:
        reader, writer = await asyncio.open_connection("127.0.0.1", way.port)
        headers = f"Host: 127.0.0.1:{way.port}\r\nCookie: {way.cookies}\r\nAccept: */*"
        for index in indexes:
            writer.write(f"GET {way.path}m{index}.js HTTP/1.1\r\n{headers}\r\n\r\n".encode())
            head = (await reader.readuntil(b"\r\n\r\n")).lower()
            assert head.startswith(b"http/1.1 200"), head
            length = head.partition(b"content-length:")[2].partition(b"\r")[0]
            await (reader.readexactly(int(length)) if length else reader.readuntil(b"\r\n0\r\n\r\n"))
        writer.close()

    async def fetch_all() -> None:
        await asyncio.gather(*(fetch(range(first, MODULES, CONNECTIONS)) for first in range(CONNECTIONS)))

    asyncio.run(fetch_all())


def _load_page(vite: Way, way: Way) -> float:
    """With an empty cache, from the app's navigation until its last module has run.

    Nothing drives the browser: a driver's own work on each request would be most of the time.
    """
    with tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as profile:
        once_idle = f"data:text/html,<meta http-equiv=refresh content='2;url={way.page_url}'>"
        flags = [
            "--headless",
            "--no-sandbox",
            "--disable-background-networking",
            f"--user-data-dir={profile}",
        ]
        flags.append(f"--host-resolver-rules=MAP localhost:{way.closed_port} ~NOTFOUND")
        quiet = subprocess.DEVNULL
        with subprocess.Popen([_chromium(), *flags, once_idle], stdout=quiet, stderr=quiet) as browser:
            try:
                with vite.get("took") as response:
                    return float(response.read()) / 1000
            finally:
                browser.terminate()


@cache
def _chromium() -> str:
    with sync_playwright() as playwright:
        return system_chromium() or playwright.chromium.executable_path


def _download(way: Way) -> None:
    with way.get("download") as response:
        size, space = 0, bytearray(1 << 20)
        while count := response.readinto(space):
            size += count
    assert size == 100_000_000


def _first_byte(way: Way) -> float:
    start = time.perf_counter()
    with way.get("stream") as response:
        response.read(1)
        return time.perf_counter() - start


def _worst_while_downloading(way: Way, sample: Callable[[], float]) -> float:
    with ThreadPoolExecutor(1) as pool:
        download, samples = pool.submit(_download, way), [sample()]
        while not download.done():
            samples.append(sample())
            time.sleep(0.005)
        download.result()
    return max(samples)


def _memory_growth(way: Way) -> float:
    process = psutil.Process(way.server.process.pid)
    with way.get("m0.js"):
        before = process.memory_info().rss
    return max(0.1, (_worst_while_downloading(way, lambda: process.memory_info().rss) - before) / 1e6)


def _longest_stall(way: Way) -> float:
    def wait() -> float:
        start = time.perf_counter()
        way.server.request("GET", "/api/me")
        return time.perf_counter() - start

    return _worst_while_downloading(way, wait)


def run() -> None:
    with ExitStack() as stack:
        app, peer = (Path(stack.enter_context(tempfile.TemporaryDirectory())) for _ in range(2))
        port, base = stack.enter_context(_vite(app))
        ways = [_ours(stack.enter_context(running(0)), mount, port, base) for mount in ("port", "prefix")]
        ways.append(stack.enter_context(_peer(peer, base)))

        def show(work: str, figures: list[float], goal: str = "2x", unit: str = "ms") -> None:
            for mount, figure in zip(("own port", "prefix"), figures, strict=False):
                report(f"{work} ({mount})", figure, figures[-1], goal, unit)

        def compare(work: str, measure: Callable[[Way], object], goal: str = "2x") -> None:
            show(work, medians(*(partial(measure, way) for way in ways), repeats=5), goal)

        show("Server memory for a 100 MB download", list(map(_memory_growth, ways)), "no growth", "MB")
        compare("A 100 MB download", _download)
        compare("Jupyter's slowest answer meanwhile", _longest_stall, "")
        compare("A stream's first byte", _first_byte, "not held back")
        compare(f"Fetching {MODULES} modules from Vite", _fetch_modules)
        direct = Way(ways[0].server, port, base, "", f"http://localhost:{port}{base}")
        floor, *loads = medians(*(partial(_load_page, direct, way) for way in (direct, *ways)), repeats=5)
        show("A cold load of them in Chromium", loads)
        report("The same load with no proxy", floor)


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as scratch:
        os.environ |= {f"JUPYTER_{name}_DIR": f"{scratch}/{name}" for name in ("DATA", "CONFIG", "RUNTIME")}
        run()
