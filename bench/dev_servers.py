"""What stamping adds to a JavaScript dev server's start and to its pages."""

import json
import os
import shutil
import statistics
import subprocess
import tempfile
import time
from collections.abc import Iterator
from contextlib import contextmanager
from itertools import pairwise
from pathlib import Path

import httpx
from playwright.sync_api import Browser, sync_playwright

from annotask_jupyter.apps.environment import app_environment
from annotask_jupyter.apps.log import Log
from annotask_jupyter.apps.process import ProcessGroup
from bench.timing import TURNS, report
from tests.browser.studio import launch_chromium
from tests.support.ports import free_port

APPS = Path(__file__).parents[1] / "tests/browser/frameworks/js_apps"
COMMANDS = {"Vite": "vite", "webpack": "webpack serve --mode development"}
PHASES = ("start", "first load", "reload")
CASES = (("Vite", "react", 20), ("Vite", "react", 500), ("Vite", "vue", 200), ("webpack", "react", 200))

_LOGIC = """
const format = (value) => new Intl.NumberFormat('en', { maximumFractionDigits: 1 }).format(value);
const trail = { name: 'Trail NUMBER', length: NUMBER / 7, climb: NUMBER * 3, tags: ['lake', 'ridge'] };
const summary = [trail.length, trail.climb].map(format).join(' and ');
"""
_MARKUP = """<article class="card">
  <header><h2>{trail.name}</h2><span class="badge">New</span></header>
  <p class="summary">{summary}</p>
  <dl><dt>Length</dt><dd>{format(trail.length)}</dd></dl>
  <footer><button type="button">Save</button></footer>
</article>"""


def write_app(folder: Path, tool: str, framework: str, count: int, packages: Path) -> None:
    """The tests' app, with `count` components of ten elements each."""
    shutil.copytree(APPS / framework, folder)
    is_react = framework == "react"
    ending = "jsx" if is_react else "vue"

    def component(script: str, markup: str) -> str:
        if is_react:
            markup = markup.replace("class=", "className=")
            return f"{script}\nexport default function Part() {{ return ({markup}); }}\n"
        markup = markup.replace("{", "{{").replace("}", "}}")
        return f"<script setup>{script}</script>\n<template>{markup}</template>\n"

    names = [f"Card{number}" for number in range(count)]
    for number, name in enumerate(names):
        (folder / f"src/{name}.{ending}").write_text(
            component(_LOGIC.replace("NUMBER", str(number)), _MARKUP)
        )
    imports = "".join(f"import {name} from './{name}.{ending}';\n" for name in names)
    page = component(imports, "<main>" + "\n".join(f"<{name} />" for name in names) + "</main>")
    if is_react:
        (folder / "src/App.tsx").write_text(page.replace("default function Part", "function App"))
    else:
        (folder / "src/App.vue").write_text(page)
    package = {"scripts": {"dev": COMMANDS[tool]}} | ({"type": "module"} if tool == "Vite" else {})
    (folder / "package.json").write_text(json.dumps(package))
    (folder / "node_modules").mkdir()
    for installed in packages.iterdir():
        (folder / "node_modules" / installed.name).symlink_to(installed)


def _session(browser: Browser, folder: Path, is_stamped: bool) -> list[float]:
    """Milliseconds for each phase. The start ends when the server gives its first page."""
    port = free_port()
    url, log = f"http://127.0.0.1:{port}/", Log()
    environment = app_environment(os.environ, folder, folder, None) if is_stamped else dict(os.environ)
    command = ["npm", "run", "dev", "--", "--host", "127.0.0.1", "--port", str(port)]
    with browser.new_context() as context, httpx.Client(trust_env=False, timeout=120) as client:
        page = context.new_page()
        moments = [time.perf_counter()]
        server = ProcessGroup(command, folder, environment, log)
        try:
            while url not in log.since(0)[0]:
                if server.exit_code() is not None:
                    raise RuntimeError(log.since(0)[0])
                time.sleep(0.005)
            client.get(url).raise_for_status()
            moments.append(time.perf_counter())
            for _ in PHASES[1:]:
                page.goto(url, timeout=120_000)
                page.evaluate("async () => { while (!document.querySelector('h2')) await scheduler.yield() }")
                moments.append(time.perf_counter())
            if page.evaluate("document.querySelector('h2').hasAttribute('data-annotask-line')") != is_stamped:
                raise RuntimeError(f"The page is not as expected:\n{log.since(0)[0]}")
        finally:
            server.stop()
    return [1000 * (end - start) for start, end in pairwise(moments)]


def _compare(browser: Browser, packages: Path, tool: str, framework: str, count: int) -> None:
    with tempfile.TemporaryDirectory() as scratch:
        sides = {is_stamped: Path(scratch).resolve() / str(is_stamped) for is_stamped in (True, False)}
        samples: dict[bool, list[list[float]]] = {True: [], False: []}
        for is_stamped, folder in sides.items():
            write_app(folder, tool, framework, count, packages)
            _session(browser, folder, is_stamped)  # fills the tool's own caches
        for _ in range(TURNS):
            for is_stamped, folder in sides.items():
                samples[is_stamped].append(_session(browser, folder, is_stamped))
    for index, phase in enumerate(PHASES):
        ours, plain = (statistics.median(run[index] for run in samples[side]) for side in (True, False))
        report(
            f"{tool}, {count} {framework.title()} components: {phase}, beside no stamps", ours, plain, "0.91x"
        )


@contextmanager
def installed_packages() -> Iterator[Path]:
    with tempfile.TemporaryDirectory() as folder:
        shutil.copy(APPS / "package.json", folder)
        install = ["npm", "install", "--ignore-scripts", "--no-audit", "--no-fund", "--no-package-lock"]
        subprocess.run(install, cwd=folder, check=True, capture_output=True)
        yield Path(folder, "node_modules")


def run() -> None:
    with installed_packages() as packages, sync_playwright() as playwright:
        browser = launch_chromium(playwright)
        for case in CASES:
            _compare(browser, packages, *case)
