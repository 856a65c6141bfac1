import socket
import subprocess
import sys
from pathlib import Path

import pytest

from annotask_jupyter import Workbench
from tests.support.projects import png, png_url, refused
from tests.support.server import JupyterServer


@pytest.fixture
def tasks(root):
    with Workbench(root) as workbench:
        yield workbench.tasks


def test_the_loop_needs_no_server(tasks, root):
    (root / "a.py").write_text("x = 1\n")
    task = tasks.create("Make it two", file="a.py", line=1)
    for value in (3, 2):
        tasks.claim(task.id)
        (root / "a.py").write_text(f"x = {value}\n")
        assert tasks.submit(task.id, "Changed")["status"] == "review"
        if value == 3:
            assert tasks.deny(task.id, "Not three", revert=True).feedback == "Not three"
            assert tasks.context(task.id).excerpt == "x = 1"
    assert "+x = 2" in tasks.review(task.id).files[0].diff
    assert tasks.undo(task.id, "a.py").reverted == tasks.redo(task.id).reverted == ["a.py"]
    assert tasks.reply(task.id, "Thanks") == tasks.messages(task.id)[0]
    assert tasks.accept(task.id).status == "accepted"
    assert (tasks.list(), [one.id for one in tasks.list(archived=True)]) == ([], [task.id])
    tasks.delete(task.id)
    with refused("not_found"):
        tasks.get(task.id, archived=True)


def test_a_task_in_a_worktree_is_checked_accepted_and_reopened(desk):
    desk.write("a.txt", "old\n")
    desk.commit_all()
    picture = desk.user("screenshots.upload", data=png_url())["filename"]
    with Workbench(desk.root) as wb:
        task = wb.tasks.create("x", screenshot=picture)
        assert wb.tasks.screenshot(task.id) == png()
        there = Path(wb.tasks.isolate(task.id).folder)
        wb.tasks.submit(wb.tasks.claim(task.id).id, "Done")
        (there / "a.txt").write_text("new\n")
        assert wb.tasks.include(task.id).paths == ["a.txt"]
        wb.runs.settings(checkCommand="grep new a.txt")
        assert (wb.tasks.check(task.id).state, desk.read("a.txt")) == ("passed", "old\n")
        wb.tasks.accept(task.id)
        assert (wb.tasks.reopen(task.id).status, desk.read("a.txt")) == ("review", "new\n")


def test_agents_are_let_and_forbidden_to_run_cells(desk):
    with Workbench(desk.root) as wb:
        for allow in (True, False):
            wb.notebooks.allow_runs(allow)
            assert desk.user("notebooks.grant")["allow"] is allow


def test_a_denial_whose_undo_conflicts_says_so(tasks, root):
    task = tasks.claim(tasks.create("x").id)
    (root / "a.txt").write_text("agent")
    tasks.submit(task.id, "Done")
    (root / "a.txt").write_text("user")
    with refused("conflict", "denied.*a.txt"):
        tasks.deny(task.id, "No", revert=True)
    assert tasks.get(task.id).status == "denied"


def test_mistakes_are_refused_by_name(tasks):
    task = tasks.create("x")
    mistakes = {
        "fiel": lambda: tasks.create("x", fiel="a.txt"),
        "descripton": lambda: tasks.update(task.id, descripton="y"),
        "timeout": lambda: tasks.verify(task.id, timeout=5),
        "description": lambda: tasks.create("  "),
        "feedback": lambda: tasks.deny(task.id, ""),
    }
    for field, mistake in mistakes.items():
        with refused("validation_failed", f"^{field}: "):
            mistake()
    with refused("body_too_large", "^description: "):
        tasks.create("x" * 5_000_000)


def test_a_frame_has_typed_columns_even_when_empty(tasks):
    empty = tasks.to_frame()
    tasks.create("one", file="a.py", line=3), tasks.create("two")
    frame = tasks.to_frame()
    assert list(frame.columns) == list(empty.columns)
    assert (list(frame.description), str(frame.line.dtype), frame.createdAt.dt.year.min() > 2000) == (
        ["one", "two"],
        "Int64",
        True,
    )


def test_script_stays_text_in_every_repr(tasks, root):
    script = "<img src=x onerror=alert(1)>"
    task = tasks.claim(tasks.create(script, file=script).id)
    (root / script).write_text(script)
    tasks.submit(task.id, script)
    for shown in (tasks, tasks.list(), tasks.get(task.id), tasks.review(task.id)):
        assert "&lt;img" in shown._repr_html_()
        assert "<img" not in shown._repr_html_()


def test_the_default_project_is_the_nearest_one_upward(root, monkeypatch):
    (root / "repo/.git").mkdir(parents=True)
    for folder, expected in (("repo/src", "repo"), ("loose", "loose")):
        (root / folder).mkdir()
        monkeypatch.chdir(root / folder)
        assert Workbench().root == root / expected
    monkeypatch.setenv("ANNOTASK_ROOT", str(root))
    assert Workbench().root == root
    with refused("not_found", "^root: "):
        Workbench(root / "missing")


def test_with_a_server_the_default_is_its_project_and_agents_can_find_it(root, monkeypatch):
    (root / ".git").mkdir()  # above the server's root, so out of its reach
    (root / "served/notebooks").mkdir(parents=True)
    monkeypatch.chdir(root / "served/notebooks")
    with JupyterServer(root / "served") as server, Workbench() as workbench:
        task = workbench.tasks.create("From a cell")
        assert (root / "served/.annotask/server.json").exists()
        assert server.user.get(f"tasks/{task.id}").json()["description"] == "From a cell"
        with socket.create_server(("127.0.0.1", 0)) as listener:
            app = workbench.apps.attach(port := listener.getsockname()[1])
            assert [(one.id, one.port) for one in workbench.apps.list()] == [(app.id, port)]


def test_the_store_api_loads_no_server_or_ui_library(root):
    script = "import sys, annotask_jupyter as a; a.Workbench().tasks.list(); print(*sys.modules)"
    loaded = subprocess.run(
        [sys.executable, "-c", script], cwd=root, capture_output=True, text=True
    ).stdout.split()
    assert "pydantic" in loaded
    assert not {"tornado", "jupyter_server", "mcp", "ipywidgets", "aiohttp", "pandas"} & set(loaded)
