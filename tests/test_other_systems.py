"""No test runs on macOS or Windows. These keep what they lack off the main path."""

import os
import subprocess
import sys
from pathlib import Path
from types import SimpleNamespace

import pytest

from annotask_jupyter.core import documents
from tests.cli.program import ANNOTASK, Cli
from tests.support.main_job import review_a_task, run_an_app, run_the_notebook
from tests.support.server import JupyterServer, failure

CHECKOUT = Path(__file__).parents[1]
# Reached only from a terminal or from an agent that the server runs, which are refused on Windows.
POSIX_ONLY = ("terminals/", "agents/process.py", "workflows/runs/")


@pytest.mark.full
def test_the_main_job_needs_nothing_that_windows_lacks(root, monkeypatch):
    monkeypatch.setenv("PYTHONPATH", str(CHECKOUT / "tests/support/as_windows"))
    with JupyterServer(root) as server:
        review_a_task(server)
        run_the_notebook(server)
        run_an_app(server, ANNOTASK, sys.executable)

        for view in ("agent/detect", "agent/settings", "components", "terminal-snapshots"):
            server.user.get(view).raise_for_status()
        task = server.user.post("tasks", json={"type": "annotation", "description": "Run me"}).json()
        run = server.user.post("runs", json={"task_id": task["id"], "providerId": "claude-local"})
        assert failure(run)[2].startswith("On Windows the server cannot run agents.")
        terminal = server.user.post("terminals", json={"agentProvider": "shell"})
        assert "On Windows Annotask has no terminals." in terminal.text
    assert "Windows has no" not in server.log.read_text()


@pytest.mark.full
def test_only_terminals_and_runs_use_what_windows_lacks(tmp_path):
    check = [sys.executable, "-m", "mypy", "--platform=win32", f"--cache-dir={tmp_path}", "annotask_jupyter"]
    done = subprocess.run(check, cwd=CHECKOUT, capture_output=True, text=True)
    errors = [
        line.removeprefix("annotask_jupyter/") for line in done.stdout.splitlines() if ": error" in line
    ]
    assert errors, done.stderr
    assert [error for error in errors if not error.startswith(POSIX_ONLY)] == []


def test_on_windows_a_write_waits_for_whoever_has_the_file_open(tmp_path, monkeypatch):
    refusals = [PermissionError()] * 2

    def replace(temp, path):
        if refusals:
            raise refusals.pop()
        os.replace(temp, path)

    monkeypatch.setattr(documents, "sys", SimpleNamespace(platform="win32"))
    monkeypatch.setattr(Path, "replace", replace)
    documents.write_bytes(tmp_path / "file", b"new")
    assert (tmp_path / "file").read_bytes() == b"new"


@pytest.mark.full
def test_the_cli_writes_any_text_to_a_pipe_with_a_windows_code_page(tmp_path):
    (folder := tmp_path / "日本").mkdir()
    assert r"\u65e5\u672c" in Cli(folder)("doctor", env=os.environ | {"PYTHONIOENCODING": "cp1252"}).stdout
