"""Tasks and snapshots, through each interface, beside upstream."""

import json
import secrets
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable
from contextlib import ExitStack
from functools import partial
from itertools import cycle
from pathlib import Path
from typing import Any

import psutil
from websockets.sync.client import ClientConnection, connect

from annotask_jupyter import Workbench
from annotask_jupyter.core.project import Project
from annotask_jupyter.review.snapshots import Snapshots
from bench.servers import Server, built_peer, running, task_id
from bench.timing import medians, report

TASKS = "/__annotask/api/tasks"


def update(server: Server) -> None:
    server.request("PATCH", f"{TASKS}/{task_id(50)}", {"notes": secrets.token_hex(8)})


def tool(server: Server, name: str, **arguments: object) -> None:
    call = {"name": f"annotask_{name}", "arguments": arguments}
    reply = server.request(
        "POST", "/__annotask/mcp", {"jsonrpc": "2.0", "id": 1, "method": "tools/call", "params": call}
    )
    if json.loads(reply)["result"].get("isError"):
        raise RuntimeError(reply[:200])


def compare(
    name: str, work: Callable[[Server], object], servers: list[Server], repeats: int, goal: str = ""
) -> None:
    def settle() -> None:
        time.sleep(0.8)  # neither side pays for the other's background writes
        for server in servers:
            server.reconnect()

    ours, *peer = medians(*(partial(work, server) for server in servers), repeats=repeats, between=settle)
    report(name, ours, peer[0] if peer else None, goal)


def edit_reaches_page(servers: list[Server]) -> None:
    sizes = [0.0 for _ in servers]

    def work(server: Server, page: ClientConnection) -> float:
        start = time.perf_counter()
        update(server)
        frame = page.recv(decode=False)
        elapsed = time.perf_counter() - start
        sizes[servers.index(server)] = len(frame) / 1000
        return elapsed

    def page_of(server: Server) -> Any:
        url = f"ws://127.0.0.1:{server.port}/__annotask/ws" + ("?deltas=1" if server is servers[0] else "")
        return connect(url, additional_headers=server.headers, max_size=None, proxy=None)

    with ExitStack() as stack:
        pages = {server.port: stack.enter_context(page_of(server)) for server in servers}
        name = "An edit reaches an open page, 1,000 tasks"
        compare(name, lambda server: work(server, pages[server.port]), servers, 100, "5x")
    report("Bytes sent for that edit", sizes[0], sizes[1] if sizes[1:] else None, "100x", "KB")


def other_interfaces(servers: list[Server], peer: Path | None, count: str) -> None:
    def cli(server: Server, *args: str) -> None:
        program = [str(Path(sys.executable).with_name("annotask"))]
        if peer and server is not servers[0]:
            program = ["node", str(peer / "dist/cli.js")]
        subprocess.run([*program, *args, "--mcp"], cwd=server.root, check=True, stdout=subprocess.DEVNULL)

    statuses = {server.port: cycle(["denied", "pending"]) for server in servers}

    def resolve(server: Server) -> None:
        tool(server, "update_task", task_id=task_id(50), resolution=secrets.token_hex(8))

    compare(f"MCP: update a task among {count}", resolve, servers, 50)
    compare(f"MCP: list {count} tasks", lambda server: tool(server, "get_tasks"), servers, 10)
    compare(f"CLI: list {count} tasks", lambda server: cli(server, "tasks"), servers, 5)
    compare(
        f"CLI: update a task among {count}",
        lambda one: cli(one, "update-task", task_id(1), f"--status={next(statuses[one.port])}"),
        servers,
        5,
    )
    with Workbench(servers[0].root) as workbench:
        change = partial(workbench.tasks.update, task_id(50), notes="x")
        report(f"Python: update a task among {count}", medians(change, repeats=100)[0])
        report(f"Python: list {count} tasks", medians(workbench.tasks.list, repeats=10)[0])


def server_work(servers: list[Server], count: int, peer: Path | None) -> None:
    ours, goal = servers[0], {100: "1x", 1000: "4x", 10_000: "30x"}[count]
    compare(f"Update a task among {count:,}", update, servers, 50 if count > 1000 else 200, goal)
    if count == 1000:
        compare("List 1,000 tasks", lambda server: server.request("GET", TASKS), servers, 100, "2x")
        edit_reaches_page(servers)
        one, bare = (partial(ours.request, "GET", path) for path in (f"{TASKS}/{task_id(50)}", "/api/me"))
        read, floor = medians(one, bare, repeats=1000)
        report("Read one task, beside Jupyter's own GET /api/me", read, floor, "0.83x")
        compare("Read one task", lambda server: server.request("GET", f"{TASKS}/{task_id(50)}"), servers, 500)
    if count >= 1000:
        other_interfaces(servers, peer, f"{count:,}")


def memory() -> None:
    def resident(count: int) -> float:
        with running(count) as server:
            server.request("POST", TASKS, {"type": "annotation", "description": "x"})
            time.sleep(2)  # the checkpoint is part of the cost
            server.request("GET", TASKS)
            return psutil.Process(server.process.pid).memory_info().rss / 1e6

    report("Server memory for 10,000 tasks", resident(10_000) - resident(0), goal="under 100 MB", unit="MB")


def snapshots() -> None:
    with tempfile.TemporaryDirectory() as folder:
        root = Path(folder)
        for index in range(2000):
            (root / f"package{index % 20}/module{index % 200}").mkdir(parents=True, exist_ok=True)
            (root / f"package{index % 20}/module{index % 200}/{index}.py").write_text(secrets.token_hex(2000))

        def git(*args: str) -> None:
            identity = ("-c", "user.name=bench", "-c", "user.email=bench@example.invalid")
            subprocess.run(["git", *identity, *args], cwd=root, check=True, capture_output=True)

        time.sleep(1)  # or git takes every file for just written, and reads it at each status
        for command in ("init", "add -A", "commit -m Start"):
            git(*command.split())
        project = Project(root)

        def take() -> None:
            with project.lock():
                project.service(Snapshots).take()

        start = time.perf_counter()
        take()
        report("First snapshot of 2,000 files", 1000 * (time.perf_counter() - start))
        ours, status = medians(take, partial(git, "status", "--porcelain"), repeats=50)
        report("Snapshot of 2,000 unchanged files, beside git status", ours, status, "0.33x")
        with Workbench(root) as workbench:

            def whole_round() -> None:
                task = workbench.tasks.claim(workbench.tasks.create("x").id)
                (root / "package0/module0/0.py").write_text(secrets.token_hex(2000))
                workbench.tasks.submit(task.id, "Done")
                workbench.tasks.review(task.id)
                workbench.tasks.undo(task.id)

            report("Create, claim, submit, review and undo there", medians(whole_round, repeats=10)[0])


def run() -> None:
    peer = built_peer()
    for count in (100, 1000, 10_000):
        with ExitStack() as stack:
            sides = [None, peer] if peer else [None]
            server_work([stack.enter_context(running(count, side)) for side in sides], count, peer)
    memory()
    snapshots()
