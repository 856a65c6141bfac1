"""The worktree routes, beside the git commands that a user would type for the same result."""

import secrets
import subprocess
import tempfile
import time
from functools import partial
from pathlib import Path

from bench.servers import serving
from bench.timing import medians, report

API = "/__annotask/api"


def git(folder: Path, *args: str | Path) -> None:
    identity = ("-c", "user.name=bench", "-c", "user.email=bench@example.invalid")
    subprocess.run(["git", *identity, *args], cwd=folder, check=True, capture_output=True)


def make_repository(root: Path, files: int) -> None:
    for index in range(files):
        (folder := root / f"package{index % 50}").mkdir(parents=True, exist_ok=True)
        (folder / f"{index}.py").write_text(secrets.token_hex(2000))
    for command in ("init -b main", "add -A", "commit -m Start"):
        git(root, *command.split())


def _measure(root: Path, files: int) -> None:
    make_repository(root, files)
    with serving(root) as server:

        def create(name: str) -> None:
            fields = {"terminalId": name, "agentProvider": "shell", "workspaceMode": "worktree"}
            server.request("POST", f"{API}/terminals", fields)

        def ours() -> None:
            create("one")
            server.request("DELETE", f"{API}/terminals/one")

        def by_hand() -> None:
            git(root, "worktree", "add", "-b", "by-hand", root.with_name("by-hand"))
            git(root, "worktree", "remove", root.with_name("by-hand"))
            git(root, "branch", "-d", "by-hand")

        name = f"Make and delete a worktree terminal, {files:,} files, beside git worktree"
        own, theirs = medians(ours, by_hand, repeats=5)
        report(name, own, theirs)
        create("kept")
        time.sleep(1)  # or git takes every file for just written
        status = partial(server.request, "GET", f"{API}/tentacles/kept/git/status")
        own, theirs = medians(status, partial(git, root, "status"), repeats=20)
        report("Its status, beside git status", own, theirs)


def run() -> None:
    for files in (100, 5000):
        with tempfile.TemporaryDirectory() as folder:
            _measure(Path(folder, "project"), files)
