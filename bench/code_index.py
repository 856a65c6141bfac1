"""The code index beside upstream's scanners, on the repositories that ANNOTASK_REPOSITORIES lists."""

import json
import os
import secrets
import shutil
import statistics
import tempfile
import threading
import time
from collections.abc import Callable
from contextlib import ExitStack
from dataclasses import replace
from functools import partial
from pathlib import Path

import psutil

from bench.servers import Server, built_peer, serving
from bench.timing import medians, report

API = "/__annotask/api"
QUESTIONS = ("component-usage", "data-sources", "api-schemas", "component-examples/Button")
STARTS = 3


def _timed(work: Callable[[], object]) -> float:
    start = time.perf_counter()
    work()
    return 1000 * (time.perf_counter() - start)


def _ask_all(server: Server) -> None:
    for question in QUESTIONS:
        server.request("GET", f"{API}/{question}")


def _reconnect(servers: list[Server]) -> None:
    for server in servers:
        server.reconnect()


def _copy(repository: Path, to: Path) -> Path:
    return shutil.copytree(repository, to, symlinks=True, ignore=shutil.ignore_patterns(".git", ".annotask"))


def _first_answers(root: Path, peer: Path | None) -> float:
    with serving(root, peer) as server:
        return _timed(partial(_ask_all, server))


def _edit_shows(server: Server) -> float:
    name = f"Probe{secrets.token_hex(4)}"
    start = time.perf_counter()
    (server.root / "probe.jsx").write_text(f"import {{ {name} }} from 'kit';\nexport default <{name} />;\n")
    while not json.loads(server.request("GET", f"{API}/component-examples/{name}"))["total_found"]:
        time.sleep(0.005)
    return time.perf_counter() - start


def _during_scan(root: Path) -> tuple[float, float, float, float]:
    """The scan's time, the memory that it adds, and the median and 99th percentile of other requests."""
    with serving(root) as server:
        other, process = replace(server), psutil.Process(server.process.pid)
        before, waits = process.memory_info().rss, []
        scan = threading.Thread(target=_ask_all, args=(server,))
        start = time.perf_counter()
        scan.start()
        while scan.is_alive():
            waits.append(_timed(partial(other.request, "GET", f"{API}/status")))
            time.sleep(0.005)
        took, memory = time.perf_counter() - start, process.memory_info().rss - before
        return 1000 * took, memory / 1e6, statistics.median(waits), statistics.quantiles(waits, n=100)[-1]


def _compare(repository: Path, scratch: Path, peer: Path | None) -> None:
    name, sides = repository.name, [None, peer] if peer else [None]
    roots = [
        [_copy(repository, scratch / f"{side}-{n}") for n in range(STARTS)] for side in range(len(sides))
    ]
    for work, goal in (("cold", "2x"), ("after a restart", "10x")):
        turns = [
            [_first_answers(own[n], side) for own, side in zip(roots, sides, strict=True)]
            for n in range(STARTS)
        ]
        ours, *theirs = map(statistics.median, zip(*turns, strict=True))
        report(f"{name}: first four answers, {work}", ours, next(iter(theirs), None), goal)
    with ExitStack() as stack:
        servers = [stack.enter_context(serving(own[0], side)) for own, side in zip(roots, sides, strict=True)]
        for question in QUESTIONS:
            asks = (partial(server.request, "GET", f"{API}/{question}") for server in servers)
            ours, *theirs = medians(*asks, repeats=15, between=partial(_reconnect, servers))
            report(f"{name}: {question}, warm", ours, next(iter(theirs), None), "20x")
        report(
            f"{name}: a saved edit shows",
            medians(partial(_edit_shows, servers[0]), repeats=10)[0],
            goal="300 ms",
        )


def _scale(repository: Path, scratch: Path) -> None:
    for number in range(10):
        _copy(repository, scratch / "ten" / str(number))
    one, ten = _during_scan(_copy(repository, scratch / "one")), _during_scan(scratch / "ten")
    name = repository.name
    report(f"{name} ten times over: cold, beside ten times its time", ten[0], 10 * one[0], "1x")
    report(f"{name} ten times over: memory, beside ten times its own", ten[1], 10 * one[1], "1x", "MB")
    report("Another request during that scan, median", ten[2], goal="10 ms")
    report("Another request during that scan, 99th percentile", ten[3], goal="10 ms")
    with serving(scratch / "ten") as server:
        (edit,) = medians(partial(_edit_shows, server), repeats=10)
        report(f"{name} ten times over: a saved edit shows", edit, goal="300 ms")


def run() -> None:
    peer = built_peer()
    repositories = [Path(one) for one in os.environ.get("ANNOTASK_REPOSITORIES", "").split(os.pathsep) if one]
    if not repositories:
        print("| The code index: ANNOTASK_REPOSITORIES names no checkouts to scan | | | | |")
    for repository in repositories:
        with tempfile.TemporaryDirectory() as scratch:
            Path(scratch).chmod(0o755)  # the peer may run as another user
            _compare(repository, Path(scratch), peer)
            if repository is repositories[0]:
                _scale(repository, Path(scratch))
