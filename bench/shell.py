"""From opening the shell to the note box of a first pin, on one Vite app, with an empty browser cache."""

import json
import statistics
import subprocess
import tempfile
import time
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from dataclasses import dataclass
from pathlib import Path

import httpx
from playwright.sync_api import Browser, Page, Request, sync_playwright

from bench.dev_servers import installed_packages, write_app
from bench.servers import built_peer, serving
from bench.timing import report
from tests.browser.studio import launch_chromium
from tests.support.ports import free_port

VISITS = 15
COMPONENTS = 20
VITE = ["node", "node_modules/vite/bin/vite.js", "--host", "127.0.0.1"]
PEER_CONFIG = """import react from '@vitejs/plugin-react';
import { annotask } from 'PLUGIN';
export default { plugins: [react(), annotask()] };
"""
# In every frame. It presses Pin the moment that exists, and notes when the app and the note box appear.
WATCHER = """(({ pin, note }) => {
  const seen = new Set();
  const once = (name, selector, act) => {
    const element = !seen.has(name) && selector && document.querySelector(selector);
    if (element) seen.add(name), act(element);
  };
  const now = () => performance.timeOrigin + performance.now();
  new MutationObserver(() => {
    once('pin', pin, (button) => setTimeout(() => button.click()));
    once('app', '.card h2', () => ((window.drawnAt = now()), console.info('drawn')));
    once('note', note, () => (window.noteAt = now()));
  }).observe(document, { childList: true, subtree: true });
})"""
INLINE_BYTES = """[...document.scripts].map((script) => script.text)
  .filter((text) => text.includes('annotask')).reduce((sum, text) => sum + new Blob([text]).size, 0)"""


@dataclass
class Side:
    url: str
    pin: str = ""
    note: str = ""


@contextmanager
def vite(folder: Path) -> Iterator[str]:
    port = free_port()
    quiet, url = subprocess.DEVNULL, f"http://127.0.0.1:{port}/"
    process = subprocess.Popen([*VITE, "--port", str(port)], cwd=folder, stdin=quiet, stdout=quiet)
    try:
        with httpx.Client(trust_env=False, transport=httpx.HTTPTransport(retries=8), timeout=120) as client:
            client.get(url).raise_for_status()
        yield url
    finally:
        process.terminate()
        process.wait()


@contextmanager
def ours(folder: Path) -> Iterator[Side]:
    with serving(folder) as server:
        server.request("POST", "/__annotask/api/apps", {"command": VITE})
        while json.loads(server.request("GET", "/__annotask/api/apps"))["apps"][0]["state"] == "starting":
            time.sleep(0.1)
        token = server.headers["Authorization"].split()[1]
        url = f"http://127.0.0.1:{server.port}/__annotask/?token={token}"
        yield Side(url, ".at-tools .at-primary", "[aria-label='New task'] textarea")


@contextmanager
def theirs(folder: Path, peer: Path) -> Iterator[Side]:
    (folder / "vite.config.js").write_text(PEER_CONFIG.replace("PLUGIN", (peer / "dist/index.js").as_uri()))
    with vite(folder) as url:
        yield Side(f"{url}__annotask/", "[data-testid='tool-pin']", ".pending-task-panel textarea")


def _is_the_tools(request: Request) -> bool:
    return request.resource_type == "script" and "/__annotask" in request.url


def _click_until_noted(page: Page, scripts: list[Request]) -> list[Request]:
    """Returns the scripts that had been asked for before the click that worked."""
    deadline = time.monotonic() + 30
    while time.monotonic() < deadline:
        before = list(scripts)
        page.mouse.click(300, 300)
        if page.evaluate("new Promise((done) => setTimeout(() => done(window.noteAt), 10))"):
            return before
    raise RuntimeError(f"No pin could be made at {page.url}")


def visit(browser: Browser, side: Side) -> tuple[float, float]:
    """Milliseconds, and kilobytes of the tool's own JavaScript. With no tool, until the app shows."""
    with browser.new_context(viewport={"width": 1440, "height": 900}) as context:
        context.add_init_script(f"{WATCHER}({json.dumps({'pin': side.pin, 'note': side.note})})")
        page = context.new_page()
        scripts: list[Request] = []
        page.on("request", lambda request: scripts.append(request) if _is_the_tools(request) else None)
        time.sleep(0.5)  # the new context's own start is not the page's
        with page.expect_console_message(lambda message: message.text == "drawn"):
            page.goto(side.url, wait_until="commit")
        if not side.pin:
            return page.evaluate("drawnAt - performance.timeOrigin"), 0
        loaded = _click_until_noted(page, scripts)
        size = sum(len(response.body()) for request in loaded if (response := request.response()))
        size += sum(frame.evaluate(INLINE_BYTES) for frame in page.frames)
        return page.evaluate("noteAt - performance.timeOrigin"), size / 1000


def compare(packages: Path, peer: Path | None, visits: int = VISITS) -> None:
    with tempfile.TemporaryDirectory() as scratch, ExitStack() as stack:

        def app(name: str) -> Path:
            write_app(Path(scratch, name), "Vite", "react", COMPONENTS, packages)
            return Path(scratch, name).resolve()

        sides = [Side(stack.enter_context(vite(app("alone")))), stack.enter_context(ours(app("ours")))]
        sides += [stack.enter_context(theirs(app("theirs"), peer))] if peer else []
        browser = launch_chromium(stack.enter_context(sync_playwright()))
        # The first two turns fill Vite's own caches.
        turns = [[visit(browser, side) for side in sides] for _ in range(2 + visits)][2:]
    (alone, _), (our_time, our_size), *other = (
        [statistics.median(figures) for figures in zip(*results, strict=True)]
        for results in zip(*turns, strict=True)
    )
    their_time, their_size = other[0] if other else (None, None)
    report("From opening the shell to the first pin's note box", our_time, their_time, "2x")
    report("The app alone, with no shell", alone)
    report("What the shell adds to that", our_time - alone, their_time and their_time - alone)
    report("JavaScript of the tool's own by then", our_size, their_size, "2x", "KB")


def run() -> None:
    with installed_packages() as packages:
        compare(packages, built_peer())
