"""A task's way through a worktree, beside the git commands that carry uncommitted work there and back."""

import secrets
import subprocess
import tempfile
import time
from contextlib import closing
from pathlib import Path
from statistics import median

from annotask_jupyter.workflows.isolation.lifecycle import Lifecycle
from annotask_jupyter.workflows.session import Session
from bench.timing import medians, report
from bench.worktrees import git, make_repository


def _measure(root: Path, files: int) -> None:
    make_repository(root, files)
    (root / "package0/0.py").write_text("uncommitted\n")
    other = root.with_name("by-hand")
    with closing(Session(root)) as session:
        times: dict[str, list[float]] = {"isolation.create": [], "review.get": [], "tasks.update": []}

        def timed(name: str, **arguments: str) -> dict[str, str]:
            began = time.perf_counter()
            result: dict[str, str] = session.call(name, **arguments)
            times[name].append(1000 * (time.perf_counter() - began))
            return result

        def ours() -> float:
            task = session.call("tasks.create", type="annotation", description="Bench")["id"]
            folder = Path(timed("isolation.create", task_id=task)["folder"])
            session.call("tasks.update", task_id=task, status="in_progress")
            (folder / "package1/1.py").write_text(secrets.token_hex(2000))
            session.call("tasks.update", task_id=task, status="review")
            timed("review.get", task_id=task)
            timed("tasks.update", task_id=task, status="accepted")
            session.project.service(Lifecycle).close()
            return times["isolation.create"][-1] / 1000

        def by_hand() -> float:
            began = time.perf_counter()
            git(root, "worktree", "add", "--detach", other)
            git(root, "diff", "--binary", f"--output={other}.patch")
            git(other, "apply", f"{other}.patch")
            spent = time.perf_counter() - began
            git(root, "worktree", "remove", "--force", other)
            return spent

        name = f"Give a task a worktree, {files:,} files, beside git worktree and git apply"
        own, theirs = medians(ours, by_hand, repeats=5)
        report(name, own, theirs)
        report("Its review", median(times["review.get"]))
        report("Accept it", median(times["tasks.update"]))


def _measure_setup(root: Path, files: int) -> None:
    make_repository(root, 100)
    for number in range(files):
        (package := root / f"node_modules/p{number // 20}").mkdir(parents=True, exist_ok=True)
        (package / f"{number}.js").write_text(secrets.token_hex(2000))
    with closing(Session(root)) as session:

        def ours() -> float:
            session.call("isolation.confirm_setup")
            task = session.call("tasks.create", type="annotation", description="Bench")["id"]
            session.call("isolation.create", task_id=task)
            session.call("isolation.confirm_setup", suggested=True)
            began = time.perf_counter()
            session.call("isolation.set_up", task_id=task)
            return time.perf_counter() - began

        def by_hand() -> float:
            began = time.perf_counter()
            subprocess.run(["cp", "-a", "node_modules", f"../{secrets.token_hex(4)}"], cwd=root, check=True)
            return time.perf_counter() - began

        own, theirs = medians(ours, by_hand, repeats=3)
        report(f"Set a worktree up with {files:,} files of packages, beside cp", own, theirs)


def run() -> None:
    for files in (100, 5000):
        with tempfile.TemporaryDirectory() as folder:
            _measure(Path(folder, "project"), files)
            _measure_setup(Path(folder, "with-packages"), files)
