"""The limits that the scripted model sends, as the real CLIs pass them on."""

import json
import subprocess
from urllib.parse import urlsplit

import pytest

from tests.support.limits import iso, soon
from tests.support.server import wait_for


def subscribe(crew, hours, week, reset):
    """Claude Code heeds these headers only with a subscription's token."""
    login = {"ANTHROPIC_API_KEY": "", "CLAUDE_CODE_OAUTH_TOKEN": "scripted-subscription"}
    crew.sandbox.connect(crew.model, urlsplit(crew.server.url).port, **login)
    told = {"status": "allowed", "representative-claim": "five_hour", "reset": reset}
    told |= {"5h-utilization": hours, "5h-reset": reset, "7d-utilization": week, "7d-reset": reset + 60}
    crew.model.headers = {f"anthropic-ratelimit-unified-{name}": value for name, value in told.items()}


def figures(crew, route="claude/usage"):
    found = crew.user.get(route).json()
    return [
        found[name] for name in ("source", "primaryUsedPercent", "secondaryUsedPercent", "primaryResetAt")
    ]


def give_status_line(crew, command, **options):
    (crew.root / ".claude").mkdir()
    entry = {"statusLine": {"type": "command", "command": command, **options}}
    (crew.root / ".claude/settings.json").write_text(json.dumps(entry))


def test_claude_code_in_a_terminal_tells_its_limits_and_keeps_the_users_status_line(served):
    with served.project() as crew:
        subscribe(crew, 0.42, 0.07, reset := soon())
        give_status_line(
            crew, """sed -n 's/.*"five_hour":{"used_percentage":\\([0-9]*\\).*/mine says \\1/p'"""
        )
        terminal = crew.start(initialPrompt="Say hello")
        crew.wait_for_text(terminal, "mine says 42")
        crew.wait(terminal, lambda: figures(crew) == ["status-line", 42, 7, iso(reset)], "the figures")


@pytest.mark.full
def test_a_repositorys_status_line_does_not_run_before_it_is_trusted(served):
    with served.project(trusted=False) as crew:
        give_status_line(crew, "touch ran")
        terminal = crew.start()
        crew.wait_for_text(terminal, "trust")
        crew.wait_for_state(terminal, "waiting_for_user")
        assert not (crew.root / "ran").exists()
        crew.trust(terminal)
        crew.wait(terminal, (crew.root / "ran").exists, "the status line")


@pytest.mark.full
def test_the_users_own_timer_still_redraws_and_that_renews_no_figure(served):
    with served.project() as crew:
        subscribe(crew, 0.31, 0.08, reset := soon())
        give_status_line(crew, "echo >> redraws", refreshInterval=1)
        terminal = crew.start(initialPrompt="Say hello")
        crew.wait(terminal, lambda: figures(crew) == ["status-line", 31, 8, iso(reset)], "the figures")

        def after_redraws(count):
            wanted = (redraws := crew.root / "redraws").stat().st_size + count
            crew.wait(terminal, lambda: redraws.stat().st_size >= wanted, "the redraws")
            return crew.user.get("claude/usage").json()["fetchedAt"]

        first = after_redraws(3)
        assert after_redraws(3) == first
        crew.send(terminal, "Once more")
        crew.wait(terminal, lambda: after_redraws(1) > first, "the next reply to renew them")


@pytest.mark.full
def test_a_run_of_claude_code_tells_its_limits(served):
    with served.project() as crew:
        subscribe(crew, 0.55, 0.2, reset := soon(4000))
        task = crew.user.post("tasks", json={"type": "annotation", "description": "Look"}).json()
        crew.user.post("runs", json={"task_id": task["id"], "providerId": "claude-local"}).raise_for_status()
        wait_for(lambda: figures(crew) == ["run-output", 55, 20, iso(reset)], "the figures")


@pytest.mark.full
def test_codex_logs_its_limits_and_a_fork_does_not_make_them_new(served):
    with served.project("codex") as crew:

        def codex(*args):
            command = [crew.sandbox.bin / "codex", "exec", "--json", *args]
            said = subprocess.check_output(command, cwd=crew.root, stdin=subprocess.DEVNULL, timeout=60)
            return json.loads(said.splitlines()[0])["thread_id"]

        codex("Say hello")
        assert "hold no limits" in crew.user.get("codex/usage").json()["message"]
        told = {"primary-used-percent": 12.5, "primary-window-minutes": 300, "primary-reset-at": soon()}
        told |= {"secondary-used-percent": 40, "credits-has-credits": "true", "credits-unlimited": "false"}
        crew.model.headers = {
            f"x-codex-{name}": value for name, value in (told | {"credits-balance": 8}).items()
        }
        thread = codex("Say hello")
        assert figures(crew, "codex/usage") == ["session-log", 12.5, 40, iso(told["primary-reset-at"])]
        first = crew.user.get("codex/usage").json()
        assert first["creditsBalance"] == 8

        crew.model.headers = {}
        for again in ("fork", "resume"):
            codex(again, thread, "Once more")
            assert crew.user.get("codex/usage").json() == first
