"""The commands that need no server."""

import json
import os
import pty
import subprocess
import sys
from base64 import b64encode
from contextlib import closing

import click
import pytest

from annotask_jupyter.cli import annotask
from annotask_jupyter.workflows.registry import OPERATIONS
from annotask_jupyter.workflows.session import Session

PNG = b"\x89PNG\r\n\x1a\n picture"
HOSTILE = "\x1b]0;title\x07\x1b[2J\x9b31m\rover\u202e"


@pytest.fixture
def session(root):
    with closing(Session(root)) as opened:
        yield opened


def create(session, description="Fix it", **fields):
    return session.call("tasks.create", type="annotation", description=description, **fields)["id"]


def finish(session, task_id, file, text):
    session.call("tasks.update", task_id=task_id, status="in_progress")
    file.write_text(text)
    session.call("tasks.update", task_id=task_id, status="review", resolution=f"Done {HOSTILE}")


def test_every_declared_command_has_help_and_offers_its_required_fields(cli):
    listing = cli("help").stdout
    for operation in (each for each in OPERATIONS if each.command):
        command = annotask.get_command(click.Context(annotask), operation.command.name)
        required = {name for name, field in operation.input.model_fields.items() if field.is_required()}
        assert required <= {param.name for param in command.params}
        assert command.help
        assert f"\n  {operation.command.name} " in listing


@pytest.mark.parametrize("command", [["tasks"], ["tentacle", "list"]], ids=["command", "subcommand"])
def test_a_flags_value_is_not_taken_for_the_command(cli, root, command):
    *group, last = command
    (root / (folder := "create" if group else "status")).mkdir()
    assert cli.json(*group, "--root", folder, last, "--pretty") == cli.json(*command, "--pretty")


def test_an_agents_loop_with_upstreams_flags(cli, root):
    (root / "page.html").write_text("<p>\n<h1>old</h1>\n")
    task_id = cli.json("create-task", "Héllo", "--file=page.html", "--line=2")["id"]
    summary = {"id": task_id, "type": "annotation", "status": "pending", "description": "Héllo"}
    listed = {"version": "1.0", "total": 1, "count": 1, "tasks": [summary | {"file": "page.html", "line": 2}]}
    assert cli("tasks").stdout == json.dumps(listed, separators=(",", ":"), ensure_ascii=False) + "\n"
    assert cli("--pretty", "tasks").stdout == json.dumps(listed, indent=2, ensure_ascii=False) + "\n"
    assert cli.json("tasks", "--status=review")["tasks"] == []
    assert "tasks" not in cli.json("tasks", "--status=review", "--mcp")
    assert cli.json("code-context", task_id, "--context-lines=0", cwd=root / ".annotask")["excerpt"] == (
        "<h1>old</h1>"
    )

    assert "createdAt" not in cli.json("update-task", task_id, "--status=in_progress", "--mcp")
    ask = {"message": "a=b", "questions": [{"id": "q", "text": "Which?", "type": "text"}]}
    asked = cli.json("update-task", task_id, f"--ask={json.dumps(ask)}")
    assert (asked["status"], asked["agent_feedback"][0]["message"]) == ("needs_info", "a=b")


@pytest.mark.parametrize(
    ("args", "code"),
    [
        (["task"], "usage"),
        (["no-such-command"], "usage"),
        (["tasks", "--limit=many"], "invalid_argument"),
        (["update-task", "{id}", "--ask=["], "invalid_argument"),
        (["task", "task-missing"], "not_found"),
        (["code-context", "{id}"], "no_file_reference"),
        (["update-task", "{id}", "--status=review"], "invalid_transition"),
        (["update-task", "{id}", "--status=accepted", "--agent"], "forbidden"),
        (["run", "--app-port=1234"], "server_unreachable"),
    ],
)
def test_under_mcp_a_failure_is_json_on_standard_output(cli, session, args, code):
    task_id = create(session)
    done = cli(*(arg.format(id=task_id) for arg in args), "--mcp", code=1)
    assert (json.loads(done.stdout)["error"]["code"], done.stderr) == (code, "")


def test_without_mcp_a_failure_is_a_sentence_on_standard_error_and_writes_nothing(cli, root):
    done = cli("task", "task-missing", code=1)
    assert (done.stdout, "task-missing" in done.stderr) == ("", True)
    assert cli.json("status", code=1)["status"] == "unreachable"
    assert list(root.iterdir()) == []


def test_screenshot_is_saved_where_asked(cli, session, root):
    data = "data:image/png;base64," + b64encode(PNG).decode()
    task_id = create(session, screenshot=session.call("screenshots.upload", data=data)["filename"])
    cli("screenshot", task_id, "--output=new/a=b.png")
    assert (root / "new/a=b.png").read_bytes() == PNG
    with open(cli("screenshot", task_id).stdout.strip(), "rb") as stored:
        assert stored.read() == PNG


def test_review_shows_the_evidence_and_no_text_can_drive_the_terminal(cli, session, root):
    page = root / "page.html"
    page.write_text("<h1>old</h1>\n")
    task_id = create(session, f"Fix {HOSTILE}\n+fake line", file="page.html", line=1)
    finish(session, task_id, page, "<h1>old</h1>\n")
    assert "Warning (no_changes)" in cli("review", task_id).stdout
    session.call("tasks.update", task_id=task_id, status="denied", feedback="Nothing changed")
    finish(session, task_id, page, f"<h1>new{HOSTILE}</h1>\n")

    shown = cli("review", task_id).stdout
    for part in ("page.html:1", "Round 2", "Reviewer: Nothing changed", "\n-<h1>old</h1>\n+<h1>new\\x1b]0;"):
        assert part in shown
    assert "\n+fake line" not in shown
    as_json = cli("task", task_id).stdout
    assert HOSTILE in json.loads(as_json)["description"]
    assert not set("\x1b\x07\x9b\r\u202e") & set(shown + as_json)


def test_undo_restores_and_fails_on_a_conflict(cli, session, root):
    page = root / "page.html"
    page.write_text("old\n")
    task_id = create(session)
    finish(session, task_id, page, "new\n")
    page.write_text("mine\n")
    assert cli.json("undo", task_id, code=1)["conflicts"] == ["page.html"]
    page.write_text("new\n")
    cli("undo", task_id, "--paths=page.html")
    assert page.read_text() == "old\n"


def test_prune_lists_first_and_removes_only_when_told(cli, session, root):
    task_id = create(session, "An old task")
    finish(session, task_id, root / "page.html", "new\n")
    session.call("tasks.update", task_id=task_id, status="accepted")
    assert "Nothing is old enough" in cli("prune", "--yes").stdout
    assert "An old task" in cli("prune", "--days=0").stdout
    keyboard, terminal = pty.openpty()
    for answer, left in ((b"n\n", 1), (b"y\n", 0)):
        os.write(keyboard, answer)
        cli("prune", "--days=0", stdin=terminal)
        assert session.call("tasks.list", archived=True)["total"] == left
    os.close(keyboard)
    os.close(terminal)


def test_doctor_names_a_damaged_file_and_a_missing_git(cli, session, root):
    create(session)
    assert "Open tasks: 1" in cli("doctor").stdout
    spec = root / ".annotask/design-spec.json"
    spec.write_text('{\n"a": oops}')
    report = cli("doctor", code=1, env=os.environ | {"PATH": ""}).stdout
    assert "git is not on PATH" in report
    assert f"{spec} is damaged" in report
    assert "line 2" in report
    assert spec.read_text() == '{\n"a": oops}'


def test_with_no_command_it_watches_the_store(cli, session):
    create(session, "Earlier")
    with cli.running() as watch:
        watch.await_text("Watching")
        task_id = create(session, f"Later {HOSTILE}")
        shown = watch.await_text(f"{task_id} pending: Later \\x1b")
    assert "Earlier" not in shown
    assert watch.process.returncode == 0


def test_listing_tasks_loads_nothing_heavy(root):
    code = """
import atexit, sys
from annotask_jupyter.cli import main
heavy = {"aiohttp", "jupyter_server", "mcp", "tornado", "ipywidgets"}
atexit.register(lambda: print(sorted(heavy & sys.modules.keys())))
main()
"""
    done = subprocess.run([sys.executable, "-c", code, "tasks"], cwd=root, capture_output=True, text=True)
    assert done.stdout.splitlines()[1:] == ["[]"]
