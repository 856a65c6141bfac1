"""Runs from Python and from the command line."""

import json
import subprocess
import sys

import pytest

from annotask_jupyter import Workbench
from tests.agents.staging import DONE
from tests.support.projects import refused


def test_python_starts_stops_and_waits(stage):
    stage.script("pause()", 'sys.exit("<b>broken")', DONE)
    with Workbench(stage.root) as wb:
        first, second = (wb.tasks.create("Fix it").id for _ in range(2))
        with refused("validation_failed", "provider: .* providerId"):
            wb.runs.start(first, provider="claude-local")
        run = wb.runs.start(first, mode="plan")
        stage.paused()
        with pytest.raises(TimeoutError, match=run.id):
            wb.runs.wait(timeout=0)
        wb.runs.stop(run)
        assert [(one.state, one.mode) for one in wb.runs.wait(run)] == [("stopped", "plan")]
        assert [one.taskId for one in wb.runs.all()] == [first, second]
        wb.runs.wait()
        failed, done = wb.runs.list()
        assert "broken" in repr(failed)
        assert "[done]" in repr(done)
        assert "&lt;b&gt;broken" in wb.runs._repr_html_()
        with refused("not_found"):
            wb.runs.wait("run-unknown")


def test_settings_need_no_server(root):
    flags = ["--provider-id", "codex-local", "--check-command", "pytest -q", "--no-auto-run"]
    with Workbench(root) as wb:
        assert wb.runs.settings(autoRun=True, checkRetries=2).autoRun
        with refused("validation_failed", "auto_run"):
            wb.runs.settings(auto_run=True)
        command = [sys.executable, "-m", "annotask_jupyter.cli", "agent-settings", "--root", root, *flags]
        shown = json.loads(subprocess.check_output(command))
        assert shown == wb.runs.settings().model_dump()
    chosen = [shown[name] for name in ("providerId", "checkCommand", "autoRun", "checkRetries")]
    assert chosen == ["codex-local", "pytest -q", False, 2]
